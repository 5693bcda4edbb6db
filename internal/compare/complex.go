package compare

import (
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// complexPairs are complex numbers as float64s, with the magnitudes that judging them takes.
type complexPairs struct {
	got, want        []float64 // two parts to a number
	distances, sizes []float64 // |got - want| and |want|, as hypot gives them
}

func (p *complexPairs) at(i int) (got, want dtype.Number) {
	re, im := 2*i, 2*i+1
	return dtype.Number{Re: p.got[re], Im: p.got[im]}, dtype.Number{Re: p.want[re], Im: p.want[im]}
}

// measure fills in the magnitudes. Square roots are slow, but in a loop of their own the
// processor overlaps them.
func (p *complexPairs) measure() {
	for i := simd.MeasureComplex(p.distances, p.sizes, p.got, p.want); i < len(p.distances); i++ {
		got, want := p.at(i)
		p.distances[i] = hypot(got.Re-want.Re, got.Im-want.Im)
		p.sizes[i] = hypot(want.Re, want.Im)
	}
}

// isMeasured reports whether both magnitudes of a pair are finite numbers, and the pair is unequal.
func (p *complexPairs) isMeasured(i int) bool {
	return p.distances[i] > 0 && p.distances[i]+p.sizes[i] <= math.MaxFloat64
}

// complexes is judge.values for complex numbers, but faster.
func (j *judge) complexes(f *field, got, want []byte, count int, fail *failures) {
	floats, memory := buffer.BorrowOf[float64](6 * count)
	defer memory.Release()
	p := &complexPairs{floats[:2*count], floats[2*count : 4*count], floats[4*count : 5*count], floats[5*count:]}
	dtype.Widen(p.got, got, *f.got.Type)
	dtype.Widen(p.want, want, *f.want.Type)
	p.measure()
	for i := 0; i < count; i++ {
		got, want := p.at(i)
		var pass bool
		var err Distance
		if p.isMeasured(i) {
			err = Distance{High: p.distances[i]}
			pass = j.unequalFinite(f, got, want, err, p.sizes[i])
		} else {
			pass, err = j.numbers(f, got, want)
		}
		if pass {
			i += j.countUsualPasses(f, p, i+1)
		} else {
			fail.add(i, err)
		}
	}
}

// countUsualPasses counts the pairs from a position on that clearly pass, and raise none
// of the greatest errors.
func (j *judge) countUsualPasses(f *field, p *complexPairs, from int) int {
	zeroPasses := j.passesZero()
	for i := from; i < len(p.distances); i++ {
		got, want := p.at(i)
		d, size := p.distances[i], p.sizes[i]
		clearlyWithin := d*(1+4*slack)+nearUnderflow < j.Atol.High+j.Rtol.High*size
		passes := clearlyWithin || zeroPasses && got.Re == 0 && got.Im == 0
		if !passes || !p.isMeasured(i) || !(d <= j.MaxAbs.High) || d/size > j.MaxRel {
			return i - from
		}
		var steps uint64
		if f.ulpFormat == dtype.Float64 { // this saves two calls, which take as long as the rest
			steps = max(float64Steps(got.Re, want.Re), float64Steps(got.Im, want.Im))
		} else if f.ulpFormat != nil {
			steps = max(stepsBetween(f.ulpFormat, got.Re, want.Re), stepsBetween(f.ulpFormat, got.Im, want.Im))
		}
		if steps > j.MaxULP {
			return i - from
		}
	}
	return len(p.distances) - from
}
