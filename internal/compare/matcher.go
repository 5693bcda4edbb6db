package compare

import (
	"bytes"

	"example.com/tpad.git/internal/dtype"
)

// A Matcher holds single cells to a rule. One goroutine may use it.
type Matcher struct {
	worker      worker
	bytesDecide bool // items match only if their bytes do
}

// NewMatcher returns a Matcher for two dtypes that are no obstacle under the rule.
func NewMatcher(rule Rule, got, want dtype.Type) *Matcher {
	isExact := rule.Atol.High == 0 && rule.Rtol.High == 0
	areIntegers := got.Equal(want) && (got.Kind == dtype.Int || got.Kind == dtype.Uint)
	return &Matcher{newWorker(rule, got, want), isExact && areIntegers}
}

// Match reports whether two items match.
func (m *Matcher) Match(got, want []byte) bool {
	if m.bytesDecide {
		return bytes.Equal(got, want)
	}
	if m.worker.areIdentical(got, want) {
		return true
	}
	m.worker.judgeCells(got, want, 1)
	return m.worker.errs.at(0) == passed
}
