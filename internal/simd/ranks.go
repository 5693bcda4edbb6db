package simd

import "unsafe"

// A Rank stands for an error, and is greater for a greater one. An int64 is the bits of a
// float64, and negative if there is no error. A uint16 is a whole error, or 0 if there is none.
type Rank interface{ int64 | uint16 }

const shortsPerVector = 16

// IsShort reports whether ranks are uint16.
func IsShort[R Rank]() bool { return ^R(0) > 0 }

// inVectors is how many of n ranks a kernel takes.
func inVectors[R Rank](n int) int {
	switch {
	case !hasAVX2():
		return 0
	case IsShort[R]():
		return roundDown(n, shortsPerVector)
	}
	return roundDown(n, float64sPerVector)
}

// Survey looks at leading ranks, and returns how many those are and how many are errors. If
// any is, it also returns the greatest.
func Survey[R Rank](ranks []R) (n, errors int, greatest R) {
	n = inVectors[R](len(ranks))
	switch {
	case n == 0:
		return 0, 0, 0
	case IsShort[R]():
		passes, most := surveyShorts(unsafe.Pointer(&ranks[0]), n)
		return n, n - passes, R(most)
	}
	passes, most := survey(unsafe.Pointer(&ranks[0]), n)
	return n, n - passes, R(most)
}

// Halve fills the start of dst with the greater of each two ranks of src, and returns how
// many it stores. The slices may start at the same place.
func Halve[R Rank](dst, src []R) int {
	n := inVectors[R](len(dst))
	if n == 0 {
		return 0
	}
	src = src[:2*n] // the assembly checks no bounds
	if IsShort[R]() {
		halveShorts(unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), n)
	} else {
		halve(unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), n)
	}
	return n
}

// Gather fills the start of dst with ranks of src that lie some way apart, and returns how many.
func Gather[R Rank](dst, src []R, apart int) int {
	n := inVectors[R](len(dst))
	if n == 0 {
		return 0
	}
	_ = src[(n-1)*apart] // the assembly checks no bounds
	if IsShort[R]() {
		gatherShorts(unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), n, apart)
	} else {
		gather(unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), n, apart)
	}
	return n
}

// RaiseHeat raises heats to their errors, and returns how many it has seen to: all or none.
// Finite errors are first brought between two positive bounds, which must hold all short ones.
// NaN counts as infinity.
func RaiseHeat[R Rank](heat []float32, ranks []R, least, most float64) int {
	n := inVectors[R](len(ranks))
	if n == 0 {
		return 0
	}
	heat = heat[:len(ranks)] // the assembly checks no bounds
	raise := func(from, count int) {
		if IsShort[R]() {
			raiseHeatShorts(&heat[from], unsafe.Pointer(&ranks[from]), count)
		} else {
			raiseHeat(&heat[from], unsafe.Pointer(&ranks[from]), count, least, most)
		}
	}
	raise(0, n)
	if last := inVectors[R](min(n, shortsPerVector)); n < len(ranks) { // raising some twice does no harm
		raise(len(ranks)-last, last)
	}
	return len(ranks)
}
