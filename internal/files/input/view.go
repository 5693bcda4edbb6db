package input

import (
	"fmt"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/work"
)

func (in *Input) applyView(name string, d dtype.Type) dtype.Type {
	view := in.opener.View
	if view == nil {
		return d
	}
	viewed := view.Apply(d)
	if !viewed.Equal(d) || d.View == view.Format {
		in.reporter.Used("--view")
	} else {
		in.reporter.UnusedSoFar("--view", "in "+name+", it "+whyNotViewed(view, d))
	}
	return viewed
}

func whyNotViewed(view *dtype.View, d dtype.Type) string {
	format := view.Format
	items := fmt.Sprintf("%d-byte void", format.Size)
	if view.Stored != dtype.Void {
		items = fmt.Sprintf("%v and %s", dtype.Type{Kind: view.Stored, Size: format.Size}, items)
	}
	why := fmt.Sprintf("applies to %s items, so these stay %v", items, d)
	if (d.Kind == dtype.Int || d.Kind == dtype.Uint) && d.Size == format.Size {
		why += fmt.Sprintf("; to read their bits as floats, use --view %v", dtype.View{Format: format, Stored: d.Kind})
	}
	return why
}

// CheckView warns if the view changes nothing about an array that it might seem to.
func (o *Opener) CheckView(scope *work.Scope, a *Array) {
	d := a.DType
	if o.View == nil || d.Size != o.View.Format.Size || d.View == o.View.Format || d.Kind == dtype.Record {
		return
	}
	scope.Reporter().Warn(fmt.Sprintf("%s: --view %v %s", a.Name, o.View, whyNotViewed(o.View, d)))
	scope.Reporter().Used("--view") // this warning is enough
}
