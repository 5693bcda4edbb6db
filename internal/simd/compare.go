package simd

import "math"

// Passed is the error of a pair that matches. It is below every real error.
const Passed = -1.0

// Limits say which pairs of floats are usual: those that surely pass or surely fail a
// tolerance, and have no greater errors than others had. With these terms,
//
//	d      |got - want|
//	need   d rounded up, less Rtol*|size|
//	doubt  Slack*d + Tiny if |size| > ExactUpTo, and otherwise 0
//	steps  the ulps between the coarse values, in units of a float64's last bit
//
// a pair passes if d == 0, need + doubt <= PassesUpTo or steps < PassingSteps. It is usual
// if all of these hold:
//
//	it passes, or need - doubt > FailsOver && need + doubt <= PassingAtol
//	d <= Abs
//	!(d/|size| > Rel)
//	steps <= Steps
//	it is not +0 and -0, if SeesSigns
type Limits struct {
	Abs, Rel, PassingAtol       float64
	Rtol, PassesUpTo, FailsOver float64
	Slack, Tiny, ExactUpTo      float64
	LeastNormal                 float64 // of the format in which steps are counted
	Steps, PassingSteps         uint64
	CountsSteps                 bool // if not, steps have no part in the definition
	SeesSigns                   bool
	ExactDistances              bool // a promise that d is never rounded
}

// Pairs are floats to be compared, and the sizes that their errors are relative to. The coarse
// floats are the same, rounded to the format in which steps are counted.
type Pairs struct{ Got, Want, Sizes, CoarseGot, CoarseWant []float64 }

// Screen stores d or Passed for each usual pair from a position on, and returns the position
// at which it stops. That may be up to three pairs before one that is unusual.
func Screen(errs []float64, p *Pairs, from int, limits *Limits) int {
	to := from + roundDown(len(errs)-from, float64sPerVector)
	if !hasAVX2() || to == from {
		return from
	}
	_, _, _, _, _ = p.Got[to-1], p.Want[to-1], p.Sizes[to-1], p.CoarseGot[to-1], p.CoarseWant[to-1] // the assembly checks no bounds
	if !limits.CountsSteps && !limits.SeesSigns {
		from = passClearly(&errs[0], p, from, to, limits)
	}
	if from == to {
		return to
	}
	return screen(&errs[0], p, from, to, limits)
}

// StepsWithin reports whether it is sure that no two IEEE floats of a size are more than some
// steps apart. It is never sure of floats that do not fill a vector.
func StepsWithin(got, want []byte, size int, most uint64) bool {
	const vectorBytes = 8 * float64sPerVector
	n := len(got)
	if !hasAVX2() || n < vectorBytes {
		return false
	}
	want = want[:n] // the assembly checks no bounds
	switch size {
	case 2:
		return stepsWithin16(&got[0], &want[0], n, min(most, math.MaxUint16))
	case 4:
		return stepsWithin32(&got[0], &want[0], n, min(most, math.MaxUint32))
	case 8:
		return stepsWithin64(&got[0], &want[0], n, most)
	}
	return false
}

// ShortLimits say which pairs of integers of 8 or 16 bits are usual. With d for |got - want|,
// they are those with d <= Abs and d <= Base + Times*min(|want|, Cap) + Fraction*|want|>>16.
// Times*Cap must fit 16 bits.
type ShortLimits struct{ Abs, Base, Cap, Times, Fraction, PassesUpTo uint16 }

// ScreenShorts stores d for each pair of packed integers, or 0 if that is at most PassesUpTo.
// It reports whether it has, and all were usual. It does nothing with too few to fill a vector.
func ScreenShorts(errs []uint16, got, want []byte, size int, signed bool, limits *ShortLimits) bool {
	n := len(errs)
	if !hasAVX2() || n < shortsPerVector {
		return false
	}
	got, want = got[:n*size], want[:n*size] // the assembly checks no bounds
	switch {
	case size == 1 && signed:
		return screenInt8(&errs[0], &got[0], &want[0], n, limits)
	case size == 1:
		return screenUint8(&errs[0], &got[0], &want[0], n, limits)
	case signed:
		return screenInt16(&errs[0], &got[0], &want[0], n, limits)
	}
	return screenUint16(&errs[0], &got[0], &want[0], n, limits)
}

// ScreensShorts reports whether ScreenShorts has kernels.
func ScreensShorts() bool { return hasAVX2() }

// MeasureComplex stores |got - want| and |want| for the leading pairs of complex numbers,
// and returns how many. With a the greater part and b the lesser, a magnitude is worked
// out as a * sqrt(1 + (b/a)²), or is 0 if both are.
func MeasureComplex(distances, sizes, got, want []float64) int {
	n := roundDown(len(distances), float64sPerVector)
	if !hasAVX2() || n == 0 {
		return 0
	}
	sizes, got, want = sizes[:n], got[:2*n], want[:2*n] // the assembly checks no bounds
	measureComplex(&distances[0], &sizes[0], &got[0], &want[0], n)
	return n
}
