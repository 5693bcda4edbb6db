package compare

import (
	"math"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

func TestAMatcherAgreesWithAComparisonOfOneCell(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), 1, 1 + 0x1p-23, 2, math.NaN(), math.Inf(1)}
	types := []dtype.Type{{Kind: dtype.Float, Size: 2}, {Kind: dtype.Float, Size: 4}, {Kind: dtype.Complex, Size: 8}, {Kind: dtype.Int, Size: 2}}
	rules := []Rule{{}, {SignedZero: true}, {NaNDiffers: true}, {Bitwise: true}, {ULP: 1}, {Atol: Distance{High: 1}}, {Rtol: Distance{High: 1}}}
	for seed, r := range tensortest.Seeds(400) {
		d, rule := types[r.IntN(len(types))], rules[r.IntN(len(rules))]
		d.BigEndian = r.IntN(2) == 0
		random := func() []byte {
			item, parts := make([]byte, d.Size), []float64{values[r.IntN(len(values))], values[r.IntN(len(values))]}
			dtype.Narrow(item, parts[:d.Size/d.Part().Size], d)
			item[0] ^= byte(r.IntN(4) / 3) // which makes another NaN
			d.Swap(item)
			return item
		}
		matcher, meta := NewMatcher(rule, d, d), tensor.Meta{DType: d}
		for range 40 {
			got, want := random(), random()
			result, err := Arrays(work.NewScope(t.Context(), work.Budget{}), tensor.FromBytes(meta, got), tensor.FromBytes(meta, want), Options{Rule: rule})
			if err != nil || matcher.Match(got, want) != result.Equal() {
				t.Fatalf("seed %d: %x and %x of %v are equal under %+v: %t (%v)", seed, got, want, d, rule, result.Equal(), err)
			}
		}
	}
}
