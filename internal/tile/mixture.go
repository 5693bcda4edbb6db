package tile

import (
	"bytes"
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// A row is some neighbouring cells of one tile.
type row struct {
	items        []byte
	position     int       // of the first in the mixture
	weights      []float64 // each is multiplied by scale, and raised to least
	scale, least float64
	values       []float64 // room for the items as floats
}

// A mixture is what is known so far of the cells of a box. They lie in C order.
type mixture struct {
	dtype         dtype.Type
	items         []byte    // from the first tile, and in the end the result
	sums, weights []float64 // not yet set where the state is unseen
	states        []byte
	vectors       *simd.Mixture // the same memory, if the items are little-endian float32
}

func newMixture(d dtype.Type, items []byte, sums, weights []float64, states []byte) *mixture {
	m := &mixture{dtype: d, items: items, sums: sums, weights: weights, states: states}
	if d.Kind == dtype.Float && d.Size == 4 && !d.BigEndian {
		m.vectors = &simd.Mixture{Items: buffer.Cast[float32](items), Sums: sums, Weights: weights, States: states}
	}
	return m
}

// The states of a cell, which are also those of a simd.Mixture.
const (
	unseen   = 0
	agreed   = 1 // every tile so far has the same bits
	disputed = 2
)

// add adds some cells of a row.
func (m *mixture) add(r *row, from, to int) {
	if m.vectors != nil && from < to {
		values := buffer.Cast[float32](r.items)[from:to]
		from += m.vectors.Add(r.position+from, values, r.weights[from:to], r.scale, r.least)
	}
	if from < to {
		m.addPlainly(*r, from, to)
	}
}

func (m *mixture) addPlainly(r row, from, to int) {
	size := m.dtype.Size
	items, values := r.items[from*size:to*size], r.values[from:to]
	m.dtype.Swap(items)
	dtype.Widen(values, items, m.dtype)
	m.dtype.Swap(items)
	r.items, r.values, r.weights = items, values, r.weights[from:to]
	r.position += from
	switch size {
	case 1:
		addWords[uint8](m, r)
	case 2:
		addWords[uint16](m, r)
	case 4:
		addWords[uint32](m, r)
	default:
		addWords[uint64](m, r)
	}
}

// addWords compares items as words. The conversions stop the compiler from fusing operations.
func addWords[W uint8 | uint16 | uint32 | uint64](m *mixture, r row) {
	n := len(r.values)
	words, firsts := buffer.Cast[W](r.items)[:n], buffer.Cast[W](m.items)[r.position:][:n]
	sums, totals, states := m.sums[r.position:][:n], m.weights[r.position:][:n], m.states[r.position:][:n]
	weights, scale, least := r.weights[:n], r.scale, r.least
	for i, v := range r.values {
		weight := float64(scale * weights[i])
		if weight < least {
			weight = least
		}
		if states[i] == unseen {
			firsts[i], sums[i], totals[i], states[i] = words[i], float64(weight*v), weight, agreed
			continue
		}
		sums[i] += float64(weight * v)
		totals[i] += weight
		if words[i] != firsts[i] {
			states[i] = disputed
		}
	}
}

// finish gives each disputed cell its weighted mean.
func (m *mixture) finish() {
	size, from := m.dtype.Size, 0
	if m.vectors != nil {
		from = m.vectors.Finish()
	}
	for {
		skipped := bytes.IndexByte(m.states[from:], disputed)
		if skipped < 0 {
			return
		}
		from += skipped
		to := from
		for to < len(m.states) && m.states[to] == disputed {
			m.sums[to] /= m.weights[to]
			to++
		}
		means, items := m.sums[from:to], m.items[from*size:to*size]
		if m.dtype.IsInteger() {
			for i, mean := range means {
				means[i] = math.RoundToEven(mean)
			}
		}
		dtype.Narrow(items, means, m.dtype)
		m.dtype.Swap(items)
		from = to
	}
}
