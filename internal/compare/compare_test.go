package compare

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

// A value is a cell as the reference sees it: an exact fraction, or else NaN or an infinity.
type value struct {
	exact   *big.Rat
	special float64
	ordinal *big.Int // among the floats of its type
}

func decode(kind string, bits uint64) value {
	var v float64
	var size uint64
	switch kind {
	case "i1":
		return value{exact: big.NewRat(int64(int8(bits)), 1)}
	case "i8":
		return value{exact: big.NewRat(int64(bits), 1)}
	case "u8":
		return value{exact: new(big.Rat).SetUint64(bits)}
	case "f4":
		v, size = float64(math.Float32frombits(uint32(bits))), bits&(1<<31-1)
	case "f8":
		v, size = math.Float64frombits(bits), bits&(1<<63-1)
	}
	ordinal := new(big.Int).SetUint64(size)
	if v < 0 {
		ordinal.Neg(ordinal)
	}
	return value{new(big.Rat).SetFloat64(v), v, ordinal}
}

func randomBits(r *rand.Rand, kind string) uint64 {
	v := []float64{0, 1, -3, 100, 0.1, r.NormFloat64(), r.NormFloat64(), 1 << 53, 1 << 62, 1e-42, 5e-324, math.MaxFloat32, -math.MaxFloat64, math.Inf(1), math.NaN()}[r.IntN(1+r.IntN(15))]
	switch kind {
	case "f4":
		return uint64(math.Float32bits(float32(v)))
	case "f8":
		return math.Float64bits(v)
	}
	return []uint64{0, 1, 100, 1 << 53, 1 << 62, 1<<63 - 1, 1 << 63, 1<<64 - 3}[r.IntN(1+r.IntN(8))]
}

// stored stores C-order cells in a random memory order and byte order.
func stored(r *rand.Rand, kind string, shape tensor.Shape, cells []uint64) tensor.Array {
	size := int(kind[1] - '0')
	m := tensor.Meta{DType: dtype.Type{Kind: dtype.Kind(kind[0]), Size: size, BigEndian: size > 1 && r.IntN(4) == 0}, Shape: shape, Order: r.IntN(2) == 0}
	layout, data := tensor.Packed(shape, m.Order, size), make([]byte, m.Bytes())
	for i, bits := range cells {
		item := data[layout.Box([]int{i / shape[1], i % shape[1]}, nil).Offset:][:size]
		copy(item, binary.LittleEndian.AppendUint64(nil, bits))
		if m.DType.BigEndian {
			slices.Reverse(item)
		}
	}
	return tensor.FromBytes(m, data)
}

func tolerance(t *testing.T, v float64) Distance {
	parsed, err := ParseTolerance(strconv.FormatFloat(v, 'e', -1, 64))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestVerdictsAgainstExactArithmetic(t *testing.T) {
	kinds, differing := []string{"i1", "i8", "u8", "f4", "f8"}, 0
	for seed, r := range tensortest.Seeds(3000) {
		gotKind := kinds[r.IntN(len(kinds))]
		wantKind := gotKind
		atol, rtol := []float64{0, 0, 0.25, 1, 2, 1 << 40}[r.IntN(6)], []float64{0, 0, 0.5, 1.0 / (1 << 20)}[r.IntN(4)]
		rule := Rule{Atol: tolerance(t, atol), Rtol: tolerance(t, rtol), NaNDiffers: r.IntN(5) == 0, ULP: uint64(r.IntN(2) * r.IntN(4))}
		if r.IntN(4) == 0 {
			wantKind, rule.IgnoreDType, rule.ULP = kinds[r.IntN(len(kinds))], true, 0
		}
		shape := tensor.Shape{1 + r.IntN(6), 1 + r.IntN(20)}
		got, want := make([]uint64, shape.Cells()), make([]uint64, shape.Cells())
		var bad [][]int
		maxAbs, maxULP, measurable, inBorder, rarity := new(big.Rat), new(big.Int), true, 0, 1+r.IntN(60)
		for i := range got {
			want[i] = randomBits(r, wantKind)
			got[i] = want[i] + uint64(r.IntN(2)*r.IntN(3))
			if gotKind != wantKind || r.IntN(rarity) == 0 {
				got[i] = randomBits(r, gotKind)
			}
			g, w := decode(gotKind, got[i]), decode(wantKind, want[i])
			var pass bool
			if g.exact == nil || w.exact == nil {
				pass = g.special == w.special || math.IsNaN(g.special) && math.IsNaN(w.special) && !rule.NaNDiffers
				measurable = measurable && pass
			} else {
				d := new(big.Rat).Sub(g.exact, w.exact)
				bound := new(big.Rat).Mul(new(big.Rat).SetFloat64(rtol), new(big.Rat).Abs(w.exact))
				pass = d.Abs(d).Cmp(bound.Add(bound, new(big.Rat).SetFloat64(atol))) <= 0
				maxAbs = slices.MaxFunc([]*big.Rat{maxAbs, d}, (*big.Rat).Cmp)
				if gotKind == wantKind && g.ordinal != nil {
					steps := new(big.Int).Sub(g.ordinal, w.ordinal)
					pass = steps.Abs(steps).Uint64() <= rule.ULP || pass
					maxULP = slices.MaxFunc([]*big.Int{maxULP, steps}, (*big.Int).Cmp)
				}
			}
			if !pass {
				bad = append(bad, []int{i / shape[1], i % shape[1]})
				if i < shape[1] || i%shape[1] >= shape[1]-2 {
					inBorder++
				}
			}
		}

		a, b := stored(r, gotKind, shape, got), stored(r, wantKind, shape, want)
		opt := Options{Rule: rule, MaxReport: 5, Border: [][2]int{{1, 0}, {0, 2}}}
		scope := work.NewScope(t.Context(), work.NewBudget(1+r.IntN(3), 32<<r.IntN(9), 0))
		result, err := Arrays(scope, a, b, opt)
		sameFirst := slices.EqualFunc(result.First, bad[:min(5, len(bad))], func(m Mismatch, index []int) bool { return slices.Equal(m.Index, index) })
		if err != nil || result.Mismatched != len(bad) || !sameFirst || result.InBorder != inBorder || result.Equal() != (bad == nil) {
			t.Fatalf("seed %d: %s against %s: found %+v (%v), but these differ: %v", seed, gotKind, wantKind, result, err, bad)
		}
		if wantAbs, _ := maxAbs.Float64(); measurable && result.MaxAbs.High != wantAbs && math.Abs(result.MaxAbs.High/wantAbs-1) > 1e-15 {
			t.Fatalf("seed %d: the greatest error is %v, not %v", seed, wantAbs, result.MaxAbs)
		}
		if gotKind == wantKind && result.MaxULP != maxULP.Uint64() {
			t.Fatalf("seed %d: the most steps are %v, not %v", seed, maxULP, result.MaxULP)
		}
		if bad == nil || !result.CanPass() {
			continue
		}
		differing++
		pasted, _ := ParseTolerance(result.PassingAtol.String())
		for atol, passes := range map[Distance]bool{pasted: true, {High: math.Nextafter(pasted.High, 0)}: false} {
			opt.Atol = atol
			extreme := pasted.High < 1e-280 || result.MaxAbs.High > 1e300 // the suggestion is rounded further up
			if again, _ := Arrays(scope, a, b, opt); (again.Mismatched == 0) != passes && (passes || !extreme) {
				t.Fatalf("seed %d: --atol %v was suggested, and %v leaves %d mismatches", seed, result.PassingAtol, atol, again.Mismatched)
			}
		}
	}
	if differing < tensortest.Scaled(500) {
		t.Errorf("only %d cases tried a suggested tolerance", differing)
	}
}

func TestToleranceTypedAsDigitsIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(0, 0))
	got, want := stored(r, "i8", tensor.Shape{1, 1}, []uint64{1<<53 + 4}), stored(r, "i8", tensor.Shape{1, 1}, []uint64{0})
	for text, mismatched := range map[string]int{"9007199254740995": 1, "9007199254740996": 0} {
		atol, _ := ParseTolerance(text)
		if result, err := Arrays(work.NewScope(t.Context(), work.Budget{}), got, want, Options{Rule: Rule{Atol: atol}, MaxReport: 1}); err != nil || result.Mismatched != mismatched {
			t.Errorf("--atol %s: %d mismatches (%v)", text, result.Mismatched, err)
		}
	}
}

func TestOneBadCellSurvivesShrinking(t *testing.T) {
	h := NewHeat(tensor.Shape{1_000_000, 70_000, 3})
	h.raise(h.bin([]int{999_999, 0, 2}), 1e-300)
	small := h.Shrink([2]int{12, 48})
	if at := slices.IndexFunc(small.Cells, func(heat float32) bool { return heat > 0 }); at != (small.Size[0]-1)*small.Size[1] || small.Axes != [2]int{0, 1} {
		t.Errorf("the mark is at %d of %v, on axes %v", at, small.Size, small.Axes)
	}
}
