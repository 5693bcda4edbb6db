package spec

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/transform"
	"example.com/tpad.git/internal/work"
)

// A FillArray is one --fill: an array that gives the padding of an axis its values.
type FillArray struct {
	table.Origin
	axis   int   // as typed, so it may count from the end
	ends   []int // pad.Before, pad.After or both
	path   string
	values tensor.Array

	mutex sync.Mutex
	fits  *dtype.Type // the last dtype that all the values were found to fit
}

func parseFillArray(text string) (*FillArray, error) {
	place, path, _ := strings.Cut(text, "=")
	a := &FillArray{Origin: table.Origin{Flag: "--fill", Text: text}, path: path}
	axis, side, hasSide := strings.Cut(strings.ToLower(place), ":")
	switch side := strings.TrimSpace(side); {
	case !hasSide:
		a.ends = []int{pad.Before, pad.After}
	case side == "before":
		a.ends = []int{pad.Before}
	case side == "after":
		a.ends = []int{pad.After}
	}
	number, err := strconv.Atoi(strings.TrimSpace(axis))
	if err != nil || a.ends == nil || path == "" {
		return a, a.Errorf("write it as AXIS=FILE, AXIS:before=FILE or AXIS:after=FILE")
	}
	a.axis = number
	return a, nil
}

func (f *Fill) loadArrays(scope *work.Scope, opener *input.Opener, dir string) error {
	loaded := map[string]tensor.Array{} // a pipe can be read only once
	for _, a := range f.Arrays {
		if _, known := loaded[a.path]; !known {
			in, err := opener.Open(scope, input.Under(dir, a.path))
			if err != nil {
				return err
			}
			held, err := in.Hold(scope)
			if err != nil {
				return err
			}
			opener.CheckView(held)
			loaded[a.path] = held.Array
		}
		a.values = loaded[a.path]
	}
	return nil
}

// checkArrays refuses a fill array for an axis that does not exist, and two for one side.
func (f *Fill) checkArrays(rank int) error {
	for _, a := range f.Arrays {
		axis, err := table.Axis(a.axis, rank)
		if err != nil {
			return a.Errorf("%w", err)
		}
		for _, end := range a.ends {
			if first := f.arrayFor(axis, end, rank); first != a {
				return a.Errorf("axis %d already has --fill %q", axis, first.Text)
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
		if (a.axis == axis || a.axis == axis-rank) && slices.Contains(a.ends, end) {
			return a
		}
	}
	return nil
}

// idleArrayWarnings tells of each fill array whose sides get no padding.
func (f *Fill) idleArrayWarnings(widths [][2]int) []string {
	var warnings []string
	for _, a := range f.Arrays {
		axis, _ := table.Axis(a.axis, len(widths)) // checkArrays has checked it
		if !slices.ContainsFunc(a.ends, func(end int) bool { return widths[axis][end] > 0 }) {
			warnings = append(warnings, a.Errorf("axis %d has no padding there to fill", axis).Error())
		}
	}
	return warnings
}

// as returns the values in another dtype, having checked that all of them fit it.
func (a *FillArray) as(scope *work.Scope, d dtype.Type) (tensor.Array, error) {
	converted, err := transform.Convert(a.values, d)
	if err != nil || d.Equal(a.values.DType) {
		return converted, err
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.fits != nil && a.fits.Equal(d) {
		return converted, nil
	}
	if err := readThrough(scope, converted); err != nil {
		return converted, err
	}
	a.fits = &d
	return converted, nil
}

// readThrough reads every cell of an array in order, to see whether that can be done.
func readThrough(scope *work.Scope, a tensor.Array) error {
	return scope.Child().Run(func(scope *work.Scope) error {
		scope.UseOneWorker() // so that the first bad value is the one reported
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
