package tile

import (
	"bytes"

	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// This file has the loops of a blend.

func addWeighted(sums, values []float64, step int, rows *simd.Rows) {
	if !simd.AddWeighted(sums, values, step, rows) {
		addWeightedPlainly(sums, values, step, rows)
	}
}

// addWeightedPlainly has conversions that stop the compiler from fusing operations.
func addWeightedPlainly(sums, values []float64, step int, rows *simd.Rows) {
	n := len(rows.Weights)
	for r, start := range rows.Starts {
		rowSums, rowValues := sums[start:][:n], values[r*step:][:n]
		for i, weight := range rows.Weights {
			weight = float64(rows.Scales[r] * weight)
			if weight < rows.Least {
				weight = rows.Least
			}
			rowSums[i] += float64(weight * rowValues[i])
		}
	}
}

// divide turns sums into means, and reports whether any is NaN.
func divide(sums, totals []float64) bool {
	done, hasNaN := simd.Divide(sums, totals)
	for i := done; i < len(sums); i++ {
		sums[i] /= totals[i]
		hasNaN = hasNaN || sums[i] != sums[i]
	}
	return hasNaN
}

// An agreement finds the cells in which all tiles have the same bits.
type agreement struct {
	size           int // of an item
	firsts, states *buffer.Buffer
}

// The states of a cell.
const (
	unseen = iota
	agreed
	disputed
)

func newAgreement(cells, size int) *agreement {
	a := &agreement{size, buffer.Borrow(cells * size), buffer.Borrow(cells)}
	clear(a.states.Bytes())
	return a
}

func (a *agreement) release() {
	a.firsts.Release()
	a.states.Release()
}

// add takes rows of items, which start at the given cells, counted from a first one.
func (a *agreement) add(items []byte, first int, starts []int) {
	switch a.size {
	case 1:
		compareWords[uint8](a, items, first, starts)
	case 2:
		compareWords[uint16](a, items, first, starts)
	case 4:
		compareWords[uint32](a, items, first, starts)
	default:
		compareWords[uint64](a, items, first, starts)
	}
}

func compareWords[W comparable](a *agreement, items []byte, first int, starts []int) {
	words := buffer.Cast[W](items)
	n := len(words) / len(starts)
	for r, start := range starts {
		firsts, states := buffer.Cast[W](a.firsts.Bytes())[first+start:][:n], a.states.Bytes()[first+start:][:n]
		for i, word := range words[r*n:][:n] {
			if states[i] == unseen {
				firsts[i], states[i] = word, agreed
			} else if word != firsts[i] {
				states[i] = disputed
			}
		}
	}
}

// apply gives each agreed cell its bits. An unseen one is a hole, which may hold anything.
func (a *agreement) apply(items []byte) {
	states := a.states.Bytes()
	next := func(state byte, from int) int {
		if i := bytes.IndexByte(states[from:], state); i >= 0 {
			return from + i
		}
		return len(states)
	}
	for from := next(agreed, 0); from < len(states); {
		to := next(disputed, from)
		copy(items[from*a.size:to*a.size], a.firsts.Bytes()[from*a.size:])
		from = next(agreed, to)
	}
}
