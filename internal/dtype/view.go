package dtype

import (
	"fmt"
	"strings"
)

// A View reads items as floats of a format that NumPy lacks, and so stores as another dtype.
type View struct {
	Format *FloatFormat
	// Stored is the kind that the view applies to: Void, Int or Uint. It always applies to
	// void items too, so that an integer result can be compared with a void one.
	Stored Kind
}

// Views lists the formats that NumPy lacks.
func Views() []*FloatFormat {
	var views []*FloatFormat
	for _, format := range floatFormats {
		if !format.InNumPy {
			views = append(views, format)
		}
	}
	return views
}

// PossibleViews lists the formats that a void dtype may stand for.
func (d Type) PossibleViews() []*FloatFormat {
	var views []*FloatFormat
	for _, format := range Views() {
		if d.Kind == Void && d.Size == format.Size {
			views = append(views, format)
		}
	}
	return views
}

// FormatNames lists the names of formats.
func FormatNames(formats []*FloatFormat) []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.Name
	}
	return names
}

// ViewHint is the end of a message that suggests the views that fit d. It is empty if none does.
func (d Type) ViewHint() string {
	switch views := d.PossibleViews(); len(views) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("; if these are %s, add --view %[1]s", views[0].Name)
	default:
		return fmt.Sprintf("; if these are %d-bit floats, add --view with one of %s", 8*d.Size, strings.Join(FormatNames(views), ", "))
	}
}

// ParseView reads a format's name, alone or after an integer type: bfloat16 or uint16=bfloat16.
func ParseView(text string) (*View, error) {
	stored, name, hasStored := strings.Cut(strings.ToLower(text), "=")
	if !hasStored {
		name = stored
	}
	for _, format := range Views() {
		if format.Name != strings.TrimSpace(name) {
			continue
		}
		if !hasStored {
			return &View{format, Void}, nil
		}
		unsigned, signed := Type{Kind: Uint, Size: format.Size}, Type{Kind: Int, Size: format.Size}
		for _, d := range []Type{unsigned, signed} {
			if strings.TrimSpace(stored) == d.String() {
				return &View{format, d.Kind}, nil
			}
		}
		return nil, fmt.Errorf("%s can be stored as %v or %v, as in %[2]v=%[1]s", format.Name, unsigned, signed)
	}
	return nil, fmt.Errorf("it takes one of %s, alone or as in uint16=bfloat16", strings.Join(FormatNames(Views()), ", "))
}

// String spells the view as ParseView reads it.
func (v View) String() string {
	if v.Stored == Void {
		return v.Format.Name
	}
	return fmt.Sprintf("%v=%s", Type{Kind: v.Stored, Size: v.Format.Size}, v.Format.Name)
}

// Apply returns d with every part that the view applies to read as a float.
func (v View) Apply(d Type) Type {
	return d.mapLeaves(func(leaf Type) Type {
		if (leaf.Kind == Void || leaf.Kind == v.Stored) && leaf.Size == v.Format.Size {
			leaf.StoredAs = leaf.Kind
			leaf.Kind = Float
			leaf.View = v.Format
		}
		return leaf
	})
}

// Viewed returns d with every void of the format's size read as a float of that format.
func (d Type) Viewed(format *FloatFormat) Type { return View{format, Void}.Apply(d) }
