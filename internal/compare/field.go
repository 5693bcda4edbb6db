package compare

import (
	"bytes"
	"math"
	"slices"

	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

// A field is a plain value of the items on both sides; a plain dtype has one.
type field struct {
	got, want dtype.Leaf
	// steps is the format in which ulps are counted, the coarser of the two, or
	// nil unless both sides are floats.
	steps    *dtype.FloatFormat
	integers bool // on both sides
	sameType bool
}

func pairFields(got, want dtype.Type) []field {
	var fields []field
	others := want.Leaves()
	for i, leaf := range got.Leaves() {
		f := field{got: leaf, want: others[i]}
		a, b := f.got.Type, f.want.Type
		if f.integers = a.IsInteger() && b.IsInteger(); a.IsFloating() && b.IsFloating() {
			f.steps = a.FloatFormat()
			if b.FloatFormat().Digits < f.steps.Digits {
				f.steps = b.FloatFormat()
			}
		}
		f.sameType = a.Native().Equal(b.Native())
		if f.got.Count() > 0 && f.got.Type.Size+f.want.Type.Size > 0 {
			fields = append(fields, f)
		}
	}
	return fields
}

// A judge holds values to the rule, and keeps the greatest errors that it has seen.
type judge struct {
	Rule
	Errors
	quiet quietZone

	lastClose  [2]dtype.Number
	lastWithin bool
}

// values judges a run of one field's packed native values, and calls fail with
// the position and absolute error of each mismatch.
func (j *judge) values(f *field, got, want []byte, count int, fail func(i int, err Distance)) {
	a, b := f.got.Type, f.want.Type
	if a.IsNumber() && a.Kind != dtype.Complex && b.Kind != dtype.Complex && !j.Bitwise && j.reals(f, got, want, count, fail) {
		return
	}
	for i := range count {
		g, w := got[i*a.Size:][:a.Size], want[i*b.Size:][:b.Size]
		sameBits := f.sameType && bytes.Equal(g, w)
		if sameBits && !j.NaNDiffers {
			continue
		}
		pass, err := false, noSize
		switch {
		case a.IsNumber():
			pass, err = j.numbers(f, a.Number(g), b.Number(w))
		case a.IsTime():
			pass, err = j.times(buffer.Cast[int64](g)[0], buffer.Cast[int64](w)[0])
		default:
			pass = sameBits || a.IsText() && bytes.Equal(bytes.TrimRight(g, "\x00"), bytes.TrimRight(w, "\x00"))
			if !pass {
				j.unmeasurable(err)
			}
		}
		if j.Bitwise {
			pass, j.PassingAtol = false, infinite
		}
		if !pass {
			fail(i, err)
		}
	}
}

// reals is the fast path, for values that float64 holds exactly. It returns false,
// having done nothing, if it does not.
func (j *judge) reals(f *field, got, want []byte, count int, fail func(i int, err Distance)) bool {
	both, memory := buffer.BorrowOf[float64](2 * count)
	defer memory.Release()
	g, w := both[:count], both[count:]
	if !widenExactly(g, got, f.got.Type) || !widenExactly(w, want, f.want.Type) {
		return false
	}
	quiet := j.quietZone(f)
	for i := quiet.skip(g, w, 0); i < count; i = quiet.skip(g, w, i+1) {
		seen := j.Errors
		if pass, err := j.numbers(f, dtype.Number{Re: g[i]}, dtype.Number{Re: w[i]}); !pass {
			fail(i, err)
		}
		if j.MaxAbs.High > seen.MaxAbs.High || j.MaxRel > seen.MaxRel || j.MaxULP > seen.MaxULP {
			quiet = j.quietZone(f)
		}
	}
	return true
}

func widenExactly(dst []float64, src []byte, d dtype.Type) bool {
	dtype.Widen(dst, src, d)
	return d.Size < 8 || d.IsFloating() || !slices.ContainsFunc(dst, func(v float64) bool { return math.Abs(v) >= 1<<52 })
}

// numbers is the definition of a match for numbers.
func (j *judge) numbers(f *field, got, want dtype.Number) (pass bool, err Distance) {
	switch {
	case got == want:
		return true, Distance{}
	case math.Abs(got.Re+got.Im+want.Re+want.Im) <= math.MaxFloat64: // all finite, as is usual
	case got.IsNaN() && want.IsNaN() && !j.NaNDiffers:
		return true, Distance{}
	case got.IsNaN() || want.IsNaN():
		return false, j.unmeasurable(noSize)
	case got.IsInf() || want.IsInf():
		return false, j.unmeasurable(infinite)
	}
	d := distanceBetween(got, want, f.integers)
	j.noteAbs(d)
	if rel := d.High / magnitude(want); rel > j.MaxRel {
		j.MaxRel = rel
	}
	if f.steps != nil {
		steps := stepsBetween(f.steps, got.Re, want.Re)
		if got.Im != want.Im {
			steps = max(steps, stepsBetween(f.steps, got.Im, want.Im))
		}
		if steps != beyondRange {
			j.MaxULP = max(j.MaxULP, steps)
			pass = j.ULP > 0 && steps <= j.ULP
		}
	}
	if pass || j.within(got, want, d.High) {
		return true, d
	}
	j.notePassingAtol(got, want, d, f.integers)
	return false, d
}

// beyondRange stands for the steps to a value that the format cannot reach.
const beyondRange = math.MaxUint64

func stepsBetween(format *dtype.FloatFormat, a, b float64) uint64 {
	m, aFinite := format.Ordinal(a)
	n, bFinite := format.Ordinal(b)
	if !aFinite || !bFinite {
		return beyondRange
	}
	return uint64(max(m, n)) - uint64(min(m, n))
}

// times are not numbers, so no tolerance applies. Their error is in ticks.
func (j *judge) times(got, want int64) (pass bool, err Distance) {
	switch {
	case got == want && (got != dtype.NaT || !j.NaNDiffers):
		return true, Distance{}
	case got == dtype.NaT || want == dtype.NaT:
		return false, j.unmeasurable(noSize)
	}
	d := distanceBetween(dtype.IntNumber(got), dtype.IntNumber(want), true)
	j.noteAbs(d)
	j.PassingAtol = infinite
	return false, d
}

// extract returns a leaf's values from a number of packed items, packed and in the
// machine's byte order. The caller releases them.
func extract(leaf dtype.Leaf, items []byte, count int) tensor.PackedBlock {
	layout := tensor.Layout{
		Offset:  leaf.Offset,
		Shape:   slices.Concat([]int{count}, leaf.Shape),
		Strides: slices.Concat([]int{len(items) / max(count, 1)}, leaf.Strides),
		Item:    leaf.Type.Size,
	}
	values := tensor.NewBlock(tensor.Whole(layout.Shape), tensor.C, layout.Item)
	tensor.Copy(values.View, tensor.NewView(layout, items))
	leaf.Type.Swap(values.Bytes())
	return values
}
