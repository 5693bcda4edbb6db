package pad

import (
	"math/rand/v2"
)

// selectNth moves the value of rank k to x[k], and none greater before it. Random
// pivots keep every input from being slow; the result does not depend on them.
func selectNth[F ordered](x []F, k int) {
	const few = 8
	for len(x) > few {
		pivot := choosePivot(x, k)
		split := partition(x, pivot)
		if split == 0 { // the pivot is the least: set all its equals aside
			split = partitionEquals(x, pivot)
			if k < split {
				return
			}
		}
		if k < split {
			x = x[:split]
		} else {
			x, k = x[split:], k-split
		}
	}
	for i := 1; i < len(x); i++ { // an insertion sort
		for j := i; j > 0 && x[j] < x[j-1]; j-- {
			x[j], x[j-1] = x[j-1], x[j]
		}
	}
}

// choosePivot returns a value of x that is likely to leave few on the side of rank k.
func choosePivot[F ordered](x []F, k int) F {
	const sampleSize, margin = 64, 5
	if len(x) < 16*sampleSize {
		a, b, c := x[rand.IntN(len(x))], x[rand.IntN(len(x))], x[rand.IntN(len(x))]
		return max(min(a, b), min(max(a, b), c)) // the middle one of the three
	}
	sample := x[:sampleSize]
	for i := range sample {
		j := i + rand.IntN(len(x)-i)
		x[i], x[j] = x[j], x[i]
	}
	// Aim a little past k towards the middle, so that k falls in the smaller part.
	rank := k * sampleSize / len(x)
	if rank < sampleSize/2 {
		rank = min(rank+margin, sampleSize/2)
	} else {
		rank = max(rank-margin, sampleSize/2)
	}
	selectNth(sample, rank)
	return sample[rank]
}

// partition moves the values below the pivot to the front and counts them. It
// swaps every time, since a branch here would be mispredicted half the time.
func partition[F ordered](x []F, pivot F) (below int) {
	for i, v := range x {
		x[i], x[below] = x[below], v
		below += oneIf(v < pivot)
	}
	return below
}

// partitionEquals does the same for the values that equal the least.
func partitionEquals[F ordered](x []F, least F) (equal int) {
	for i, v := range x {
		x[i], x[equal] = x[equal], v
		equal += oneIf(v <= least)
	}
	return equal
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
