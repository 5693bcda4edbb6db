package compare

import (
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// complexPairs are complex numbers as float64s, with the magnitudes that judging them takes.
type complexPairs struct {
	simd.Pairs                 // two parts to a number
	distances, sizes []float64 // |got - want| and |want|, as magnitude gives them
	areModerate      bool      // it is sure that no size is over largestUsual
}

func (p *complexPairs) at(i int) (got, want dtype.Number) {
	re, im := 2*i, 2*i+1
	return dtype.Number{Re: p.Got[re], Im: p.Got[im]}, dtype.Number{Re: p.Want[re], Im: p.Want[im]}
}

// measure fills in the magnitudes. Square roots are slow, but in a loop of their own the
// processor overlaps them.
func (p *complexPairs) measure() {
	for i := simd.MeasureComplex(p.distances, p.sizes, p.Got, p.Want); i < len(p.distances); i++ {
		got, want := p.at(i)
		p.distances[i] = magnitude(dtype.Number{Re: got.Re - want.Re, Im: got.Im - want.Im})
		p.sizes[i] = magnitude(want)
	}
}

// complexes is judge.values for complex numbers, but faster.
func (j *judge) complexes(f *field, got, want []byte, errs []float64) {
	sizes, memory := buffer.BorrowOf[float64](len(errs))
	defer memory.Release()
	p := complexPairs{distances: errs, sizes: sizes}
	p.Pairs, _ = j.widen(f, got, want, 2*len(errs))
	p.measure()
	p.areModerate = simd.CountBetween(sizes, 0, largestUsual) == len(sizes)
	f.screen.prepare(f, got, want, j.MaxULP)
	for i := f.screen.complexes(&p, 0); i < len(errs); i = f.screen.complexes(&p, i+1) {
		x, y := p.at(i)
		errs[i] = j.unusual(f, got, want, i, x, y)
	}
}

// origins stand for want when distances are screened as reals.
var origins [valuesAtOnce]float64

// byDistance settles leading pairs by their magnitudes alone, if their parts do not matter. It
// returns the position at which it stops.
func (s *screen) byDistance(p *complexPairs, from int) int {
	if s.CountsSteps || s.SeesSigns || !p.areModerate {
		return from
	}
	limits := s.Limits
	limits.ExactUpTo = -1 // square roots are rounded
	pairs := simd.Pairs{Got: p.distances, Want: origins[:], Sizes: p.sizes, CoarseGot: origins[:], CoarseWant: origins[:]}
	return simd.Screen(p.distances, &pairs, from, &limits)
}

// complexes is reals for complex numbers. It stores the errors in place of the distances.
func (s *screen) complexes(p *complexPairs, from int) int {
	const retryEvery = 64 // trying at once would be wasted on pairs that all tie
	for i := from; i < len(p.distances); i++ {
		if (i-from)%retryEvery == 0 {
			i = s.byDistance(p, i)
			if i == len(p.distances) {
				break
			}
			from = i
		}
		got, want := p.at(i)
		if s.SeesSigns && (areOppositeZeros(got.Re, want.Re) || areOppositeZeros(got.Im, want.Im)) {
			return i
		}
		sameRe, sameIm := got.Re == want.Re, got.Im == want.Im
		if sameRe && sameIm {
			p.distances[i] = passed.High
			continue
		}
		d, size := p.distances[i], p.sizes[i]
		var steps uint64
		if s.CountsSteps {
			steps = s.steps(p.CoarseGot[2*i], p.CoarseWant[2*i])
			steps = max(steps, s.steps(p.CoarseGot[2*i+1], p.CoarseWant[2*i+1]))
		}
		if !s.raisesNothing(d, size, steps) || !(size <= largestUsual) {
			return i
		}
		if s.passesZero && got.Re == 0 && got.Im == 0 { // with an rtol of 1, every such pair is a tie
			p.distances[i] = passed.High
			continue
		}
		need, doubt := d-float64(s.Rtol*size), s.doubt(d)
		switch { // if only one part differs, no square root is taken
		case size <= s.ExactUpTo && sameIm:
			need, doubt = distanceUp(got.Re, want.Re), 0
		case size <= s.ExactUpTo && sameRe:
			need, doubt = distanceUp(got.Im, want.Im), 0
		}
		err, isClear := s.verdict(d, need, doubt, steps)
		if !isClear {
			return i
		}
		p.distances[i] = err
	}
	return len(p.distances)
}
