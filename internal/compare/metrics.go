package compare

import (
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/work/buffer"
)

// Metrics sum up how alike two arrays of real numbers are. They never decide a verdict.
type Metrics struct {
	RMS    float64 // of got - want
	Cosine float64 // got . want / (|got| |want|)
	SNR    float64 // 20 log10(|want| / |got - want|), in decibels
}

func isReal(d dtype.Type) bool { return d.IsNumber() && d.Kind != dtype.Complex }

// metricSums are the dot products that metrics are made from.
type metricSums struct{ gotGot, wantWant, gotWant, errorError productSum }

// add takes in packed items of a plain real dtype.
func (s *metricSums) add(f *field, gotItems, wantItems []byte, count int) {
	gotType, wantType := *f.got.Type, *f.want.Type
	if gotType.BigEndian || wantType.BigEndian {
		gotNative, wantNative := extract(f.got, gotItems, count), extract(f.want, wantItems, count)
		defer gotNative.Release()
		defer wantNative.Release()
		gotItems, wantItems = gotNative.Bytes(), wantNative.Bytes()
	}
	both, memory := buffer.BorrowOf[float64](2 * count)
	defer memory.Release()
	got := asFloat64s(both[:count], gotItems, &gotType)
	want := asFloat64s(both[count:], wantItems, &wantType)
	isExact := isExactly(got, &gotType) && isExactly(want, &wantType)

	for i, g := range got {
		w := want[i]
		s.gotGot.add(g, g, 0)
		s.wantWant.add(w, w, 0)
		s.gotWant.add(g, w, 0)
		difference := g - w
		if !isExact { // large integers may differ only in what widening lost
			gotLost := gotType.Number(itemRange(gotItems, gotType.Size, i, 1)).Low
			wantLost := wantType.Number(itemRange(wantItems, wantType.Size, i, 1)).Low
			difference += gotLost - wantLost
		}
		if math.IsInf(difference, 0) { // it may only have overflowed
			half := g/2 - w/2
			s.errorError.add(half, half, 2)
		} else if difference != 0 {
			s.errorError.add(difference, difference, 0)
		}
	}
}

func (s *metricSums) merge(other *metricSums) {
	s.gotGot.merge(&other.gotGot)
	s.wantWant.merge(&other.wantWant)
	s.gotWant.merge(&other.gotWant)
	s.errorError.merge(&other.errorError)
}

// metrics applies the formulas, keeping the powers apart so that no step overflows.
func (s *metricSums) metrics(cells int) *Metrics {
	got, gotPower := s.gotGot.total()
	want, wantPower := s.wantWant.total()
	dot, dotPower := s.gotWant.total()
	noise, noisePower := s.errorError.total()
	cosine := math.Ldexp(dot/math.Sqrt(got*want), 2*dotPower-gotPower-wantPower)
	return &Metrics{
		RMS:    math.Ldexp(math.Sqrt(noise/float64(cells)), noisePower),
		Cosine: min(max(cosine, -1), 1), // rounding may have taken it past
		SNR:    float64(10*math.Log10(want/noise)) + float64(20*math.Log10(2)*float64(wantPower-noisePower)),
	}
}
