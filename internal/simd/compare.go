package simd

// Limits say how far apart two floats may be. Let d be |got - want|, and let steps be
// their distance in float64 values, or MaxInt64 if their signs differ. A pair is within
// the limits if all of these hold:
//
//	d <= Abs
//	!(d > Rel*|want|)
//	steps <= Steps
//	d < Atol + Rtol*|want| || steps <= PassingSteps
type Limits struct {
	Abs, Rel, Atol, Rtol float64
	Steps, PassingSteps  int64
}

// CountWithin counts the leading pairs that are within limits. It checks four pairs at a
// time, so it may stop up to three pairs early.
func CountWithin(got, want []float64, limits *Limits) int {
	n := roundDown(len(got), float64sPerVector)
	if !hasAVX2() || n == 0 {
		return 0
	}
	want = want[:n] // the assembly checks no bounds
	return countWithin(&got[0], &want[0], n, limits)
}

// FailureLimits say which pairs of floats surely fail a tolerance, but by no more than
// others have. Let d be |got - want|, need be d - Rtol*|want|, and doubt be Slack*d + Tiny.
// Let steps be their distance in float32 values if Narrow is set, and otherwise in float64
// values. A pair is within the limits if all of these hold:
//
//	d <= Abs
//	!(d/|want| > Rel)
//	need - doubt > Atol
//	need + Caution*doubt <= PassingAtol
//	PassingSteps < steps <= Steps
type FailureLimits struct {
	Abs, Rel, Atol, Rtol, PassingAtol float64
	Slack, Tiny, Caution              float64
	Steps, PassingSteps               uint64
	Narrow                            bool
}

// MeasureFailures counts the leading pairs that are within limits, and stores each one's d
// in place of got's value. It may stop up to three pairs early.
func MeasureFailures(got, want []float64, limits *FailureLimits) int {
	n := roundDown(len(got), float64sPerVector)
	if !hasAVX2() || n == 0 {
		return 0
	}
	want = want[:n] // the assembly checks no bounds
	return measureFailures(&got[0], &want[0], n, limits)
}

// MeasureComplex stores |got - want| and |want| for the leading pairs of complex numbers,
// and returns how many. With a the greater part and b the lesser, a magnitude is worked
// out as a * sqrt(1 + (b/a)²), so that of zero is NaN.
func MeasureComplex(distances, sizes, got, want []float64) int {
	n := roundDown(len(distances), float64sPerVector)
	if !hasAVX2() || n == 0 {
		return 0
	}
	sizes, got, want = sizes[:n], got[:2*n], want[:2*n] // the assembly checks no bounds
	measureComplex(&distances[0], &sizes[0], &got[0], &want[0], n)
	return n
}
