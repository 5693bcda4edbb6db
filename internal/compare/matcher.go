package compare

import (
	"bytes"

	"example.com/tpad.git/internal/dtype"
)

// A Matcher holds single cells to a rule. One goroutine may use it.
type Matcher struct {
	worker  worker
	want    dtype.Type
	isExact bool // items are numbers of one dtype, and there is no tolerance

	// The last item that hasOneEncoding was asked about, and its answer. A search asks about few.
	last       []byte
	lastHasOne bool
}

// NewMatcher returns a Matcher for two dtypes that are no obstacle under the rule.
func NewMatcher(rule Rule, got, want dtype.Type) *Matcher {
	hasTolerance := rule.Atol.High != 0 || rule.Rtol.High != 0 || rule.ULP != 0
	return &Matcher{worker: newWorker(rule, got, want), want: want, isExact: !hasTolerance && got.Equal(want) && want.IsNumber()}
}

// Match reports whether two items match.
func (m *Matcher) Match(got, want []byte) bool {
	if m.isExact && m.hasOneEncoding(want) {
		return bytes.Equal(got, want)
	}
	if m.worker.areIdentical(got, want) {
		return true
	}
	m.worker.judgeCells(got, want, 1)
	return m.worker.errs.at(0) == passed
}

// hasOneEncoding reports whether no other bytes can stand for an item's number.
func (m *Matcher) hasOneEncoding(item []byte) bool {
	if m.want.Kind != dtype.Float && m.want.Kind != dtype.Complex {
		return m.want.Kind == dtype.Int || m.want.Kind == dtype.Uint
	}
	if !bytes.Equal(item, m.last) {
		m.last = append(m.last[:0], item...)
		n := m.want.Number(inNativeOrder(&m.worker.swapped[1], item, &m.want))
		hasZero := n.Re == 0 || m.want.Kind == dtype.Complex && n.Im == 0
		m.lastHasOne = !hasZero && !n.IsNaN()
	}
	return m.lastHasOne
}
