package compare

import "example.com/tpad.git/internal/dtype"

// A Matcher holds single cells to a rule. One goroutine may use it.
type Matcher struct{ worker worker }

// NewMatcher returns a Matcher for two dtypes that are no obstacle under the rule.
func NewMatcher(rule Rule, got, want dtype.Type) *Matcher {
	return &Matcher{newWorker(rule, got, want)}
}

// Match reports whether two items match.
func (m *Matcher) Match(got, want []byte) bool {
	if m.worker.areIdentical(got, want) {
		return true
	}
	m.worker.judgeCells(got, want, 1)
	return m.worker.errs.at(0) == passed
}
