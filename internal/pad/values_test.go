package pad

import (
	"slices"
	"testing"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

// One side takes an array, and all the others are constant zeros.
func TestValuesAreCroppedWithTheInputAndGoOnIntoCorners(t *testing.T) {
	for seed, r := range tensortest.Seeds(1000) {
		in := tensortest.Random(r, tensortest.Void(r), append(tensortest.Shape(r, 9), 2))
		widths := make([][2]int, len(in.Shape))
		for axis, n := range in.Shape {
			widths[axis] = [2]int{max(r.IntN(4)-1, 1-n), r.IntN(3)}
		}
		filled := r.IntN(len(widths))
		widths[filled][After]++
		shape := in.Shape.With(filled, widths[filled][After])
		for axis := range shape {
			if r.IntN(3) == 0 {
				shape[axis] = 1
			}
		}
		values := tensortest.Random(r, in.DType, shape)
		axes := Uniform(widths, Side{})
		axes[filled].Sides[After].Mode, axes[filled].Sides[After].Values = FromArray, values.File()
		out := must(Pad(in.Array(r), axes))

		want := tensortest.Build(out.Meta, func(index []int) []byte {
			source := slices.Clone(index)
			last := -1 // the last axis on which the cell is padding, which owns it
			for axis, n := range in.Shape {
				source[axis] -= widths[axis][Before]
				if source[axis] < 0 || source[axis] >= n {
					last = axis
				}
			}
			if last < 0 {
				return in.At(source)
			}
			if last != filled || source[filled] < 0 {
				return nil
			}
			source[filled] -= in.Shape[filled]
			for axis, n := range shape {
				if axis != filled {
					source[axis] = max(source[axis], -widths[axis][Before], 0)
				}
				source[axis] = min(source[axis], n-1)
			}
			return values.At(source)
		})
		tensortest.Check(t, r, seed, out, want)
	}
}

func TestValuesOfTheWrongShapeAreRefused(t *testing.T) {
	in := tensor.FromReader(tensor.Meta{DType: float32Type, Shape: tensor.Shape{3, 4}}, nil)
	for _, c := range []struct {
		shape tensor.Shape
		fits  bool
	}{{nil, true}, {tensor.Shape{4}, true}, {tensor.Shape{2, 1}, true}, {tensor.Shape{3}, false}, {tensor.Shape{3, 4}, false}, {tensor.Shape{1, 1, 4}, false}} {
		values := tensor.FromReader(tensor.Meta{DType: float32Type, Shape: c.shape}, nil)
		_, err := Pad(in, []Axis{{Sides: [2]Side{{Width: 2, Mode: FromArray, Values: values}}}, {}})
		if _, refused := err.(*ValuesError); refused == c.fits {
			t.Errorf("%v: %v", c.shape, err)
		}
	}
}
