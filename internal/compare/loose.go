package compare

import (
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// Loose gives some cells a wider tolerance than the rule does. The arrays are then
// opened twice, once for those cells and once for the others.
type Loose struct {
	Cells tensor.Array // bools, in the arrays' shape
	Atol  float64
}

// passes divides a comparison into parts that each have one rule.
func (opt Options) passes() []Options {
	if opt.Loose == nil {
		return []Options{opt}
	}
	strict, loose := opt, opt
	strict.Mask = opt.maskOf(false)
	loose.Mask = opt.maskOf(true)
	loose.SignedZero = false
	if atol := (Distance{High: opt.Loose.Atol}); atol.exceeds(loose.Atol) {
		loose.Atol = atol
	}
	return []Options{strict, loose}
}

// maskOf marks those of the compared cells that are loose, or those that are not.
func (opt Options) maskOf(isLoose bool) *tensor.Array {
	compared := tensor.FromReader(opt.Loose.Cells.Meta, tensor.Constant{1})
	if opt.Mask != nil {
		compared = *opt.Mask
	}
	return new(transform.Pairwise(compared, opt.Loose.Cells, func(compared, loose []byte) bool {
		return compared[0] != 0 && (loose[0] != 0) == isLoose
	}))
}
