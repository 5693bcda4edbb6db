package job

import (
	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/compare/hint"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// mostInflated is the most of one compressed array that is put in a temporary file for a mere hint.
const mostInflated = 1 << 30

// addHint gives a pair that differs its hint, if one is wanted and there is one. A hint is
// advice, so a search that fails, say for want of scratch room, only leaves it out.
func (c *Compare) addHint(scope *work.Scope, pair *compare.Pair, got, want *input.Array) {
	if !c.Hints || pair.Equal() || !canSearch(got) || !canSearch(want) {
		return
	}
	question := hint.Question{
		Got:       got.Again.Array,
		Want:      want.Again.Array,
		Rule:      c.Rule,
		Allow:     c.Allow,
		Transpose: c.Transpose,
		Result:    pair.Result,
	}
	if c.mask != nil {
		question.Mask = &c.mask.Array
	}
	if !question.IsWorthAsking() {
		return
	}
	_ = scope.Quiet().Run(func(scope *work.Scope) error {
		err := openTogether(scope, &question.Got, &question.Want)
		if err == nil {
			pair.Hint, err = hint.Find(scope, question)
		}
		return err
	})
}

func canSearch(a *input.Array) bool {
	return a != nil && a.Again != nil && (!a.Again.Inflates || a.Bytes() <= mostInflated)
}

// openTogether replaces arrays with ones that stay open until the scope closes. Inflating is
// most of what it costs to compare compressed arrays, so here they are inflated side by side.
func openTogether(scope *work.Scope, arrays ...*tensor.Array) error {
	scopes := make([]*work.Scope, len(arrays))
	for i := range scopes {
		scopes[i] = scope.Child()
		scope.OnClose(scopes[i].Close)
	}
	return scope.Each(len(arrays), func(_, i int) error {
		a := arrays[i]
		reader, err := a.Open(scopes[i], tensor.Access{Order: a.Order, Random: true})
		*a = tensor.FromReader(a.Meta, reader)
		return err
	})
}
