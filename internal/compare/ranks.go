package compare

import (
	"math"

	"example.com/tpad.git/internal/simd"
)

// Ranks stand for the errors of cells, as simd.Rank describes. They are in the order of exceeds,
// NaN included.
type ranks[R simd.Rank] []R

func isError[R simd.Rank](rank R) bool { return rank > 0 || rank == 0 && !simd.IsShort[R]() }

func errorOf[R simd.Rank](rank R) float64 {
	if simd.IsShort[R]() {
		return float64(rank)
	}
	return math.Float64frombits(uint64(rank))
}

// survey counts the mismatches. If there are any, it also returns the greatest rank.
func (r ranks[R]) survey() (mismatched int, greatest R) {
	done, mismatched, greatest := simd.Survey(r)
	for _, rank := range r[done:] {
		if isError(rank) {
			mismatched++
		}
		greatest = max(greatest, rank)
	}
	return mismatched, greatest
}

// within is the ranks from one position up to another, either of which may be out of range.
func (r ranks[R]) within(from, to int) ranks[R] {
	to = min(max(to, 0), len(r))
	return r[min(max(from, 0), to):to]
}

func (r ranks[R]) count() int {
	if len(r) == 0 {
		return 0
	}
	mismatched, _ := r.survey()
	return mismatched
}

// first is the position of the first mismatch, or len(r).
func (r ranks[R]) first() int {
	i := 0
	for i < len(r) && !isError(r[i]) {
		i++
	}
	return i
}

// last is the position of the last mismatch, or -1.
func (r ranks[R]) last() int {
	i := len(r) - 1
	for i >= 0 && !isError(r[i]) {
		i--
	}
	return i
}

// halve stores the greater of each two ranks in dst, which may start where r does, and returns those.
func (r ranks[R]) halve(dst ranks[R]) ranks[R] {
	dst = dst[:len(r)/2]
	for i := simd.Halve(dst, r); i < len(dst); i++ {
		dst[i] = max(r[2*i], r[2*i+1])
	}
	return dst
}

// gather fills dst with ranks that lie some way apart, and returns it.
func (r ranks[R]) gather(dst ranks[R], apart int) ranks[R] {
	for i := simd.Gather(dst, r, apart); i < len(dst); i++ {
		dst[i] = r[i*apart]
	}
	return dst
}
