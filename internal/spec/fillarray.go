package spec

import (
	"os"
	"slices"
	"strings"
	"sync"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// A FillArray is one --fill: an array that gives the padding of some axes its values.
type FillArray struct {
	table.Origin
	axes   []int  // as typed, so they may count from the end
	ends   []int  // pad.Before, pad.After or both
	source string // what follows the =

	// It has a file, whose values are set once it is loaded, or else a list that was typed in its place.
	path   input.Path
	values tensor.Array
	list   []*table.Entry

	mutex sync.Mutex
	fits  *dtype.Type // the last dtype that all the values were found to fit
}

func parseFillArray(text, dir string) (*FillArray, error) {
	place, source, _ := strings.Cut(text, "=")
	a := &FillArray{Origin: table.Origin{Flag: "--fill", Text: text}, source: source}
	axes, side, hasSide := strings.Cut(strings.ToLower(place), ":")
	switch side := strings.TrimSpace(side); {
	case !hasSide:
		a.ends = []int{pad.Before, pad.After}
	case side == "before":
		a.ends = []int{pad.Before}
	case side == "after":
		a.ends = []int{pad.After}
	}
	list, err := table.ParseList("--fill", axes, table.Entry.Int)
	if err != nil || len(list.Values) == 0 || slices.Contains(list.Values, nil) || a.ends == nil || source == "" {
		return a, a.Errorf("write it as AXIS=FILE, AXIS:before=FILE or AXIS:after=FILE, or as in 0,1=[255,165,0]")
	}
	for _, axis := range list.Values {
		a.axes = append(a.axes, *axis)
	}
	path := input.Under(dir, source)
	if isTypedList(source, path) {
		return a, a.parseList()
	}
	a.path = input.ParsePath(path)
	return a, nil
}

func (f *Fill) loadArrays(scope *work.Scope, opener *input.Opener) error {
	loaded := map[input.Path]tensor.Array{} // a pipe can be read only once
	for _, a := range f.Arrays {
		if a.list != nil {
			continue
		}
		if _, known := loaded[a.path]; !known {
			in, err := opener.Open(scope, a.path)
			if err != nil {
				return err
			}
			held, err := in.Hold(scope)
			if err != nil {
				return err
			}
			opener.CheckView(scope, held)
			loaded[a.path] = held.Array
		}
		a.values = loaded[a.path]
	}
	return nil
}

// isTypedList reports whether text is a list in brackets, and not the name of a file.
func isTypedList(text, path string) bool {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "]") {
		return false
	}
	_, err := os.Lstat(path)
	return err != nil
}

func (a *FillArray) parseList() error {
	list, err := table.ParseList(a.Flag, a.source, table.Keep)
	if err != nil {
		return err
	}
	if len(list.Values) == 0 {
		return a.Errorf("the list is empty")
	}
	a.list = list.Values
	return nil
}

// checkArrays refuses a fill array for an axis that does not exist, and two for one side.
func (f *Fill) checkArrays(rank int) error {
	for _, a := range f.Arrays {
		for _, typed := range a.axes {
			axis, err := table.Axis(typed, rank)
			if err != nil {
				return a.Errorf("%w", err)
			}
			for _, end := range a.ends {
				if first := f.arrayFor(axis, end, rank); first != a {
					return a.Errorf("axis %d already has --fill %q", axis, first.Text)
				}
			}
		}
	}
	return nil
}

// assignArrays gives each fill array its sides.
func (f *Fill) assignArrays(scope *work.Scope, d dtype.Type, axes []pad.Axis) error {
	if err := f.checkArrays(len(axes)); err != nil {
		return err
	}
	for axis := range axes {
		for end := range axes[axis].Sides {
			a := f.arrayFor(axis, end, len(axes))
			if a == nil {
				continue
			}
			values, err := a.as(scope, d)
			if err != nil {
				return a.Errorf("%w", err)
			}
			axes[axis].Sides[end].Mode = pad.FromArray
			axes[axis].Sides[end].Values = values
		}
	}
	return nil
}

// arrayFor returns the first fill array that names a side, or nil.
func (f *Fill) arrayFor(axis, end, rank int) *FillArray {
	for _, a := range f.Arrays {
		namesAxis := slices.Contains(a.axes, axis) || slices.Contains(a.axes, axis-rank)
		if namesAxis && slices.Contains(a.ends, end) {
			return a
		}
	}
	return nil
}

// idleArrayWarnings tells of each fill array none of whose sides gets any padding.
func (f *Fill) idleArrayWarnings(widths [][2]int) []string {
	var warnings []string
	for _, a := range f.Arrays {
		used, axis := false, 0
		for _, typed := range a.axes {
			axis, _ = table.Axis(typed, len(widths)) // checkArrays has checked it
			used = used || slices.ContainsFunc(a.ends, func(end int) bool { return widths[axis][end] > 0 })
		}
		if !used {
			warnings = append(warnings, a.Errorf("axis %d has no padding there to fill", axis).Error())
		}
	}
	return warnings
}

// as returns the values in a dtype, having checked that all of them fit it.
func (a *FillArray) as(scope *work.Scope, d dtype.Type) (tensor.Array, error) {
	if a.list != nil {
		return encodeList(a.list, d)
	}
	converted, err := transform.Convert(a.values, d)
	if err != nil || d.Equal(a.values.DType) {
		return converted, err
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.fits != nil && a.fits.Equal(d) {
		return converted, nil
	}
	if err := checkValues(scope, converted); err != nil {
		return converted, err
	}
	a.fits = &d
	return converted, nil
}

// encodeList makes an array of typed values, each read as --value is.
func encodeList(list []*table.Entry, d dtype.Type) (tensor.Array, error) {
	items := make([]tensor.Constant, len(list))
	for i, entry := range list {
		item, err := encodeEntry(table.Or(entry, defaultValue), d)
		if err != nil {
			return tensor.Array{}, err
		}
		items[i] = item
	}
	return tensor.FromReader(tensor.Meta{DType: d, Shape: tensor.Shape{len(items)}}, tensor.ReaderFunc(func(b tensor.Block) error {
		for i := b.Start[0]; i < b.Start[0]+b.Shape[0]; i++ {
			if err := items[i].Read(b.Along(0, i, 1)); err != nil {
				return err
			}
		}
		return nil
	})), nil
}

// checkValues reads every cell of an array, and reports the first that cannot be read.
func checkValues(scope *work.Scope, a tensor.Array) error {
	if readThrough(scope.Child(), a) == nil {
		return nil
	}
	inOrder := scope.Child()
	inOrder.UseOneWorker() // several may have met a later bad value first
	return readThrough(inOrder, a)
}

func readThrough(scope *work.Scope, a tensor.Array) error {
	return scope.Run(func(scope *work.Scope) error {
		reader, err := a.Open(scope, tensor.Access{Order: a.Order})
		if err != nil {
			return err
		}
		return tensor.Blocks(a.Meta, scope.Budget()).Each(scope, func(_ int, box tensor.Box) error {
			block := tensor.NewBlock(box, a.Order, a.DType.Size)
			defer block.Release()
			return reader.Read(block.Block)
		})
	})
}
