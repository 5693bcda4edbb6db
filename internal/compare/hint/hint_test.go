package hint

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

var (
	boolType  = dtype.Type{Kind: dtype.Bool, Size: 1}
	uint8Type = dtype.Type{Kind: dtype.Uint, Size: 1}
	bigInt16  = dtype.Type{Kind: dtype.Int, Size: 2, BigEndian: true}
)

// ask compares two arrays and looks for a hint, as the compare command does.
func ask(t *testing.T, scope *work.Scope, q Question) compare.Hint {
	t.Helper()
	options := compare.Options{Rule: q.Rule, Allow: q.Allow, Transpose: q.Transpose}
	options.MaxReport = Witnesses(q.Allow, q.Want.Shape.Cells())
	if q.Mask != nil {
		mask, err := compare.FitMask(*q.Mask, q.Want.Meta)
		if err != nil {
			t.Fatal(err)
		}
		options.Mask = &mask
	}
	var err error
	q.Result, err = compare.Arrays(scope, q.Got, q.Want, options)
	if err != nil {
		t.Fatal(err)
	}
	found, err := Find(scope, q)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func sameHint(a, b compare.Hint) bool { return a.Kind == b.Kind && slices.Equal(a.List, b.List) }

func allowance(t *testing.T, text string) compare.Allowance {
	allow, err := compare.ParseAllowance(text)
	if err != nil {
		t.Fatal(err)
	}
	return allow
}

func randomShape(r *rand.Rand) tensor.Shape {
	shape := make(tensor.Shape, r.IntN(6))
	longest := []int{1, 12, 11, 6, 4, 2}[len(shape)]
	usual := 1 + r.IntN(longest) // equal lengths leave many transposes open
	for axis := range shape {
		shape[axis] = []int{usual, longest, 1 + r.IntN(longest)}[r.IntN(3)]
		if r.IntN(60) == 0 {
			shape[axis] = 0
		}
	}
	return shape
}

// randomValues are dense, of few kinds, sparse, or constant along an axis.
func randomValues(r *rand.Rand) func(index []int) int {
	return []func([]int) int{
		func([]int) int { return r.IntN(200) },
		func([]int) int { return r.IntN(200) },
		func([]int) int { return 5 * r.IntN(2) },
		func([]int) int { return 9 * (r.IntN(20) / 19) },
		func(index []int) int { return 3 * steps(index[:len(index)/2]) },
	}[r.IntN(5)]
}

func rearranged(r *rand.Rand, g grid) grid {
	rank := len(g.shape)
	switch r.IntN(6) {
	case 0:
		shape := slices.Insert(slices.Clone(g.shape), r.IntN(rank+1), 1)
		return grid{shape, g.values}
	case 1:
		return grid{g.transposed(r.Perm(rank)).shape, g.values}
	case 2:
		return g.transposed(r.Perm(rank))
	case 3:
		return g.flipped(r.Perm(rank)[:r.IntN(rank+1)])
	case 4:
		shift := make([]int, rank)
		for axis, n := range g.shape {
			shift[axis] = r.IntN(n/2*2+1) - n/2
		}
		return newGrid(g.shape, func(index []int) int {
			if source := plus(index, shift, -1); g.has(source) {
				return g.at(source)
			}
			return 0
		})
	}
	return g
}

func randomPuzzle(r *rand.Rand) puzzle {
	p := puzzle{want: newGrid(randomShape(r), randomValues(r)), atol: r.IntN(4) / 3}
	p.got = rearranged(r, p.want)
	p.got.values = slices.Clone(p.got.values)
	for i := range p.got.values {
		p.got.values[i] += r.IntN(p.atol + 1)
	}
	for range min(len(p.got.values), r.IntN(2)*r.IntN(3)) {
		p.got.values[r.IntN(len(p.got.values))] += 7
	}
	switch r.IntN(6) {
	case 0:
		p.cells = 1 + r.IntN(3)
	case 1:
		p.percent = 1 + r.IntN(20)
	}
	if r.IntN(4) == 0 {
		shape := slices.Clone(p.want.shape[:r.IntN(len(p.want.shape)+1)])
		if len(shape) > 0 && r.IntN(2) == 0 {
			shape[r.IntN(len(shape))] = 1
		}
		p.mask = new(newGrid(shape, func([]int) int { return min(1, r.IntN(4)) }))
	}
	if r.IntN(5) == 0 {
		axes := r.Perm(len(p.got.shape))
		p.got = p.got.transposed(axes)
		p.transpose = make([]int, len(axes))
		for i, axis := range axes {
			p.transpose[axis] = i
		}
	}
	return p
}

// file stores a grid in a random memory order.
func (g grid) file(r *rand.Rand, d dtype.Type) tensor.Array {
	meta := tensor.Meta{DType: d, Shape: g.shape, Order: tensor.Order(r.IntN(3) == 0).For(g.shape)}
	return tensortest.Build(meta, func(index []int) []byte {
		return binary.BigEndian.AppendUint16(nil, uint16(g.at(index)))[2-d.Size:]
	}).File()
}

func TestFindAgreesWithTryingEverything(t *testing.T) {
	seen := map[compare.HintKind]int{}
	for seed, r := range tensortest.Seeds(4000) {
		p := randomPuzzle(r)
		q := Question{Got: p.got.file(r, uint8Type), Want: p.want.file(r, uint8Type), Transpose: p.transpose}
		q.Rule.Atol.High = float64(p.atol)
		if r.IntN(4) == 0 {
			q.Want, q.Rule.IgnoreDType = p.want.file(r, bigInt16), true
		}
		q.Allow = allowance(t, fmt.Sprint(p.cells))
		if p.percent > 0 {
			q.Allow = allowance(t, fmt.Sprint(p.percent, "%"))
		}
		if p.mask != nil {
			q.Mask = new(p.mask.file(r, boolType))
		}
		got, want := ask(t, tensortest.Scope(t, r), q), p.answer()
		if !sameHint(got, want) {
			t.Fatalf("seed %d: the hint is %v, want %v, for %+v with mask %v", seed, got, want, p, p.mask)
		}
		seen[want.Kind]++
	}
	if len(seen) != 5 {
		t.Errorf("some answer never came up: %v", seen)
	}
}
