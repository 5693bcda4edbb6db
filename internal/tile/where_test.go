package tile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

// cutAxes lists the axes that are cut.
func (ref reference) cutAxes() (axes []int) {
	for axis, isCut := range ref.isCut {
		if isCut {
			axes = append(axes, axis)
		}
	}
	return axes
}

// alignedTiling is a random tiling in which a short axis lies anywhere in its core.
func alignedTiling(r *rand.Rand) reference {
	var ref reference
	var rules []Axis
	rank := 1 + r.IntN(3)
	for range rank {
		n := 1 + r.IntN(30/rank)
		rule, cores, isCut := Axis{}, [][2]int{{0, n}}, r.IntN(4) > 0
		if isCut {
			rule, cores = randomRule(r, n)
			rule.Lead = r.IntN(max(rule.Core-n, 0) + 1)
			cores[0] = [2]int{-rule.Lead, cores[0][1] - rule.Lead}
			rules = append(rules, rule)
		}
		ref.shape, ref.cores = append(ref.shape, n), append(ref.cores, cores)
		ref.halos, ref.isCut = append(ref.halos, rule.Halo), append(ref.isCut, isCut)
	}
	ref.grid = NewGrid(ref.shape, ref.cutAxes(), rules)
	return ref
}

// A maskKind is a dtype, with items that mark a cell and items that do not.
type maskKind struct {
	dtype   dtype.Type
	on, off []any
}

func maskKinds() []maskKind {
	nan := math.NaN()
	return []maskKind{
		{dtype.Type{Kind: dtype.Bool, Size: 1}, []any{true}, []any{false}},
		{dtype.Type{Kind: dtype.Int, Size: 1}, []any{int8(-1), int8(-128), int8(2)}, []any{int8(0)}},
		{dtype.Type{Kind: dtype.Uint, Size: 8}, []any{uint64(1), uint64(1 << 63)}, []any{uint64(0)}},
		{dtype.Type{Kind: dtype.Float, Size: 2}, []any{uint16(1), uint16(0xFC00)}, []any{uint16(0), uint16(0x8000), uint16(0x7E00)}},
		{dtype.Type{Kind: dtype.Float, Size: 8, BigEndian: true}, []any{5e-324, math.Inf(-1)}, []any{0.0, math.Copysign(0, -1), nan}},
		{dtype.Type{Kind: dtype.Complex, Size: 16}, []any{1i, 2 + 0i, 1 - 1i}, []any{0i, complex(nan, 1), complex(1, nan)}},
	}
}

func (k maskKind) item(r *rand.Rand, isOn bool) []byte {
	values, order := k.off, binary.ByteOrder(binary.LittleEndian)
	if isOn {
		values = k.on
	}
	if k.dtype.BigEndian {
		order = binary.BigEndian
	}
	item, _ := binary.Append(nil, order, values[r.IntN(len(values))])
	return item
}

// randomMask returns a mask, and a function that says whether it marks a cell of the array.
func (ref reference) randomMask(r *rand.Rand) (tensortest.Cells, func(index []int) bool) {
	kind := maskKinds()[r.IntN(len(maskKinds()))]
	meta := tensor.Meta{DType: kind.dtype, Order: r.IntN(2) == 0}
	hasAllAxes, isThumbnail := r.IntN(2) == 0, r.IntN(2) == 0
	inMask := map[int]int{}
	for axis, n := range ref.shape {
		if isThumbnail {
			n = 1 + r.IntN(n)
		}
		if ref.isCut[axis] {
			inMask[axis] = len(meta.Shape)
			meta.Shape = append(meta.Shape, n)
		} else if hasAllAxes {
			meta.Shape = append(meta.Shape, 1+r.IntN(4))
		}
	}
	key := func(entry func(axis int) int) (text string) {
		for _, axis := range ref.cutAxes() {
			text += fmt.Sprint(entry(axis), ",")
		}
		return text
	}
	density, marked := r.Float64()*r.Float64(), map[string]bool{}
	mask := tensortest.Build(meta, func(index []int) []byte {
		isOn := r.Float64() < density
		if isOn {
			marked[key(func(axis int) int { return index[inMask[axis]] })] = true
		}
		return kind.item(r, isOn)
	})
	return mask, func(index []int) bool {
		return marked[key(func(axis int) int { return index[axis] * meta.Shape[inMask[axis]] / ref.shape[axis] })]
	}
}

// keeps says of each tile whether a percentage of its core, and at least one cell, is marked.
func (ref reference) keeps(isMarked func(index []int) bool, percent int) (keeps []bool) {
	ref.each(func(place []int, _ tensor.Box) {
		cells, marked := 0, 0
	nextCell:
		for index := range tensortest.Indices(ref.shape) {
			for axis, i := range index {
				if core := ref.cores[axis][place[axis]]; i < core[0] || i >= core[1] {
					continue nextCell
				}
			}
			cells++
			if isMarked(index) {
				marked++
			}
		}
		keeps = append(keeps, marked > 0 && 100*marked >= percent*cells)
	})
	return keeps
}

func TestWhereAgainstTheReference(t *testing.T) {
	for seed, r := range tensortest.Seeds(1500) {
		ref := alignedTiling(r)
		mask, isMarked := ref.randomMask(r)
		percent, cover := []int{0, 0, 25, 50, 100, 1 + r.IntN(100)}[r.IntN(6)], (*big.Rat)(nil)
		if percent > 0 {
			cover = big.NewRat(int64(percent), 100)
		}
		kept, err := Where(tensortest.Scope(t, r), ref.grid, ref.shape, mask.Array(r), cover)
		if err != nil && strings.Contains(err.Error(), "swapped") {
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		want := ref.keeps(isMarked, percent)
		for place, keeps := range want {
			if _, isKept := kept.Number(place); isKept != keeps {
				t.Fatalf("seed %d: tile %d is kept: %v, want %v", seed, place, isKept, keeps)
			}
		}
		if (kept != nil) != slices.Contains(want, false) {
			t.Fatalf("seed %d: %v stands for %v", seed, kept, want)
		}
	}
}

func TestAThumbnailOfAHugeArrayIsExact(t *testing.T) {
	shape := tensor.Shape{1 << 60}
	grid := NewGrid(shape, []int{0}, []Axis{{Parts: 4}})
	cells := make([]byte, 64)
	cells[47], cells[48], cells[63] = 1, 1, 1
	mask := tensor.FromBytes(tensor.Meta{DType: dtype.Type{Kind: dtype.Bool, Size: 1}, Shape: tensor.Shape{64}}, cells)
	kept, err := Where(work.NewScope(t.Context(), work.Budget{}), grid, shape, mask, big.NewRat(1, 8))
	if err != nil || kept.Count(grid) != 1 || kept.Place(0) != 3 {
		t.Errorf("got %v and %v, want the last tile alone", kept, err)
	}
}

func TestSwappedThumbnails(t *testing.T) {
	for _, c := range []struct {
		array, mask [2]int
		want        bool
	}{
		{[2]int{4000, 6000}, [2]int{60, 40}, true},
		{[2]int{6001, 4033}, [2]int{63, 93}, true}, // a 64th, rounded down
		{[2]int{4000, 6000}, [2]int{40, 60}, false},
		{[2]int{4000, 6000}, [2]int{50, 50}, false},
		{[2]int{4000, 6000}, [2]int{90, 40}, false},
		{[2]int{4000, 4000}, [2]int{41, 40}, false},
		{[2]int{4000, 4001}, [2]int{41, 40}, true}, // a 100th, rounded up
	} {
		if got := areSwapped(maskAxis{n: c.array[0], m: c.mask[0]}, maskAxis{n: c.array[1], m: c.mask[1]}); got != c.want {
			t.Errorf("%v of %v is swapped: %v", c.mask, c.array, got)
		}
	}
}

// readOnlyWithin returns an array of which it is an error to read a cell outside some boxes.
func readOnlyWithin(a tensor.Array, boxes []tensor.Box) tensor.Array {
	return tensor.New(a.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		reader, err := a.Open(scope, access)
		return tensor.ReaderFunc(func(b tensor.Block) error {
			for index := range tensortest.Indices(b.Shape) {
				cell := tensor.Box{Start: slices.Clone(b.Start), Shape: tensor.Ones(len(index))}
				for axis, i := range index {
					cell.Start[axis] += i
				}
				if !slices.ContainsFunc(boxes, func(box tensor.Box) bool { return box.Intersect(cell).Shape.Cells() == 1 }) {
					return fmt.Errorf("cell %v was read, which no kept tile has", cell.Start)
				}
			}
			return reader.Read(b)
		}), err
	})
}

func TestKeptTilesAloneAreReadAndCut(t *testing.T) {
	for seed, r := range tensortest.Seeds(400) {
		ref := alignedTiling(r)
		in := tensortest.Random(r, tensortest.Void(r), ref.shape)
		widths := ref.grid.Widths()
		padded, err := pad.Pad(in.File(), pad.Uniform(widths, pad.Side{Mode: pad.Wrap}))
		if err != nil {
			t.Fatal(err)
		}
		var want []tensortest.Cells
		var boxes []tensor.Box
		var all, origins []byte
		kept, tiles, place := &Kept{}, ref.cut(in), -1
		ref.each(func(_ []int, box tensor.Box) {
			place++
			if r.IntN(3) == 0 {
				return
			}
			kept.Keep(place, 1)
			for _, axis := range ref.cutAxes() {
				origins = binary.LittleEndian.AppendUint64(origins, uint64(box.Start[axis]))
				box.Start[axis] += widths[axis][0]
			}
			want, boxes, all = append(want, tiles[place]), append(boxes, box), append(all, tiles[place].Data...)
		})
		scope := tensortest.Scope(t, r)
		if padded.Order == tensor.C || !isWorthTransposing(padded.Meta, ref.grid, kept, scope.Budget()) {
			padded = readOnlyWithin(padded, boxes)
		}

		cutter, err := NewCutter(scope, padded, ref.grid, kept, r.IntN(4) > 0)
		if err != nil {
			t.Fatal(err)
		}
		for number, tile := range want {
			tensortest.Check(t, r, seed, cutter.Tile(number), tile)
		}
		if stack, _ := Cut(padded, ref.grid, kept); ref.grid.IsUniform() && !bytes.Equal(tensortest.Stream(t, scope, stack), all) {
			t.Fatalf("seed %d: the array of tiles differs", seed)
		}
		if got, _ := Origins(ref.grid, kept); !bytes.Equal(tensortest.Stream(t, tensortest.Scope(t, r), got), origins) {
			t.Fatalf("seed %d: the origins differ", seed)
		}
	}
}
