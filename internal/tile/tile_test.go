package tile

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// A reference tiling lists every core and halo, worked out one step at a time.
type reference struct {
	shape tensor.Shape
	cores [][][2]int // for each axis, each core's start and end
	halos [][2]int
	isCut []bool
	grid  Grid
}

func randomTiling(r *rand.Rand, scale int) reference {
	ref := reference{shape: make(tensor.Shape, 1+r.IntN(3))}
	var axes []int
	var rules []Axis
	for axis := range ref.shape {
		n := 1 + r.IntN(24/len(ref.shape))
		rule, cores, isCut := Axis{}, [][2]int{{0, n}}, r.IntN(4) > 0
		if isCut {
			rule, cores = randomRule(r, n)
			axes, rules = append(axes, axis), append(rules, rule)
		}
		ref.shape[axis] = n
		ref.cores, ref.halos, ref.isCut = append(ref.cores, cores), append(ref.halos, rule.Halo), append(ref.isCut, isCut)
	}
	var mappings []Mapping
	for _, axis := range axes {
		mappings = append(mappings, Mapping{Axis: axis, Scale: Scale{scale, 1}})
	}
	ref.grid = NewGrid(ref.shape, axes, rules).ForResults(ref.shape, axes, mappings)
	for _, axis := range axes {
		ref.shape[axis] *= scale
		ref.halos[axis] = [2]int{ref.halos[axis][0] * scale, ref.halos[axis][1] * scale}
		for i, core := range ref.cores[axis] {
			ref.cores[axis][i] = [2]int{core[0] * scale, core[1] * scale}
		}
	}
	return ref
}

func randomRule(r *rand.Rand, n int) (rule Axis, cores [][2]int) {
	rule.Halo = [2]int{r.IntN(3), r.IntN(3)}
	if r.IntN(4) == 0 {
		rule.Parts = 1 + r.IntN(n)
		for start, left := 0, rule.Parts; left > 0; left-- {
			end := start + (n-start+left-1)/left
			cores, start = append(cores, [2]int{start, end}), end
		}
		return rule, cores
	}
	k := 1 + r.IntN(6)
	rule.Core, rule.Overlap, rule.Last = k, r.IntN(k), []Last{Shift, Pad, Drop}[r.IntN(3)]
	if n < k {
		rule.Last = Shift
		return rule, [][2]int{{0, k}}
	}
	start := 0
	for ; start+k <= n; start += k - rule.Overlap {
		cores = append(cores, [2]int{start, start + k})
	}
	if cores[len(cores)-1][1] < n && rule.Last == Shift {
		cores = append(cores, [2]int{n - k, n})
	} else if cores[len(cores)-1][1] < n && rule.Last == Pad {
		cores = append(cores, [2]int{start, start + k})
	}
	return rule, cores
}

// each calls do for every tile in order, with its place along each axis and its box.
func (ref reference) each(do func(place []int, box tensor.Box)) {
	var counts tensor.Shape
	for _, cores := range ref.cores {
		counts = append(counts, len(cores))
	}
	for place := range tensortest.Indices(counts) {
		var box tensor.Box
		for axis, i := range place {
			from, to := ref.cores[axis][i][0]-ref.halos[axis][0], ref.cores[axis][i][1]+ref.halos[axis][1]
			box.Start, box.Shape = append(box.Start, from), append(box.Shape, to-from)
		}
		do(place, box)
	}
}

// cut cuts with periodic halos.
func (ref reference) cut(in tensortest.Cells) (tiles []tensortest.Cells) {
	ref.each(func(_ []int, box tensor.Box) {
		tiles = append(tiles, tensortest.Build(tensor.Meta{DType: in.DType, Shape: box.Shape}, func(index []int) []byte {
			source := make([]int, len(index))
			for axis, n := range in.Shape {
				source[axis] = ((box.Start[axis]+index[axis])%n + n) % n
			}
			return in.At(source)
		}))
	})
	return tiles
}

func join(t *testing.T, ref reference, tiles []tensortest.Cells, blend Blend) tensor.Array {
	t.Helper()
	joined, err := Joining{Grid: ref.grid, Blend: blend}.Join(tiles[0].DType, func(scope *work.Scope) (ReadFunc, error) {
		return OneByOne(func(number int, b tensor.Block) error {
			reader, _ := tiles[number].File().Open(scope, tensor.Access{Random: true})
			return reader.Read(b)
		}), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return transform.Crop(joined, tensor.Whole(ref.coveredShape()))
}

func (ref reference) coveredShape() tensor.Shape {
	shape := slices.Clone(ref.shape)
	for axis, cores := range ref.cores {
		shape[axis] = min(shape[axis], cores[len(cores)-1][1])
	}
	return shape
}

func TestCutAgainstTheReference(t *testing.T) {
	for seed, r := range tensortest.Seeds(600) {
		ref := randomTiling(r, 1)
		in := tensortest.Random(r, tensortest.Void(r), ref.shape)
		padded, err := pad.Pad(in.File(), pad.Uniform(ref.grid.Widths(), pad.Side{Mode: pad.Wrap}))
		if err != nil {
			t.Fatal(err)
		}
		want, all := ref.cut(in), []byte{}
		cutter, err := NewCutter(tensortest.Scope(t, r), padded, ref.grid, nil, r.IntN(4) > 0)
		if err != nil || ref.grid.Count() != len(want) {
			t.Fatalf("seed %d: %d tiles, want %d (%v)", seed, ref.grid.Count(), len(want), err)
		}
		for number, tile := range want {
			tensortest.Check(t, r, seed, cutter.Tile(number), tile)
			all = append(all, tile.Data...)
		}
		tensortest.Check(t, r, seed, cutter.Tile(0), want[0]) // out of order
		if ref.grid.Cells() != float64(len(all)/in.DType.Size) {
			t.Fatalf("seed %d: the tiles have %v cells", seed, ref.grid.Cells())
		}
		if stack, _ := Cut(padded, ref.grid, nil); ref.grid.IsUniform() && !bytes.Equal(tensortest.Stream(t, tensortest.Scope(t, r), stack), all) {
			t.Fatalf("seed %d: wrong cells in the one array of tiles", seed)
		}
	}
}

// Random bits include NaNs with payloads, and integers that float64 cannot hold.
func TestEveryBlendGivesBackTheBitsThatWereCut(t *testing.T) {
	for seed, r := range tensortest.Seeds(600) {
		ref := randomTiling(r, 1)
		d := dtype.Type{Kind: []dtype.Kind{dtype.Float, dtype.Int}[r.IntN(2)], Size: 2 << r.IntN(3), BigEndian: r.IntN(4) == 0}
		in := tensortest.Random(r, d, ref.shape)
		want := tensortest.Build(tensor.Meta{DType: d, Shape: ref.coveredShape()}, in.At)
		tensortest.Check(t, r, seed, join(t, ref, ref.cut(in), []Blend{Crop, Mean, Hann, Gaussian}[seed%4]), want)
	}
}

func TestBlendsAgainstTheirDefinitions(t *testing.T) {
	d := dtype.Type{Kind: dtype.Int, Size: 4, BigEndian: true}
	for seed, r := range tensortest.Seeds(400) {
		ref, blend := randomTiling(r, 1+r.IntN(4)/3), []Blend{Crop, Mean, Hann, Gaussian}[seed%4]
		var tiles []tensortest.Cells
		ref.each(func(_ []int, box tensor.Box) { tiles = append(tiles, tensortest.Random(r, d, box.Shape)) })
		shape := ref.coveredShape()
		sums, weights := make([]float64, shape.Cells()), make([]float64, shape.Cells())
		number := 0
		ref.each(func(place []int, box tensor.Box) {
			for index := range tensortest.Indices(box.Shape) {
				weight, position := 1.0, 0
				for axis, i := range index {
					cell := box.Start[axis] + i
					weight *= ref.weight(blend, axis, place[axis], cell)
					position = position*shape[axis] + cell
				}
				if weight > 0 && blend == Gaussian {
					weight = max(weight, 0.001)
				}
				if weight > 0 {
					sums[position] += float64(weight * float64(int32(binary.BigEndian.Uint32(tiles[number].At(index)))))
					weights[position] += weight
				}
			}
			number++
		})
		joined := join(t, ref, tiles, blend)
		got := tensortest.Stream(t, tensortest.Scope(t, r), joined)
		for i := range sums {
			cell, exact := float64(int32(binary.BigEndian.Uint32(got[4*i:]))), sums[i]/weights[i]
			if blend == Mean && cell != math.RoundToEven(exact) || !(math.Abs(cell-exact) < 0.5001) {
				t.Fatalf("seed %d: cell %d under %s is %v, want %v", seed, i, blend, cell, exact)
			}
		}
		if !bytes.Equal(tensortest.Stream(t, tensortest.Scope(t, r), joined), got) {
			t.Fatalf("seed %d: the bits depend on the budget", seed)
		}
	}
}

// The weights of a core of over 65,536 cells are not kept in a table, but worked out for each block.
func TestAVeryLongCoreIsWeighedByPosition(t *testing.T) {
	const core, overlap = 70_000, 1000
	const n = 2*core - overlap
	ref := reference{
		shape: tensor.Shape{n},
		cores: [][][2]int{{{0, core}, {n - core, n}}},
		isCut: []bool{true},
		grid:  NewGrid(tensor.Shape{n}, []int{0}, []Axis{{Core: core, Overlap: overlap, Last: Shift}}),
	}
	filledWith := func(value float64) tensortest.Cells {
		cell := binary.LittleEndian.AppendUint64(nil, math.Float64bits(value))
		meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Float, Size: 8}, Shape: tensor.Shape{core}}
		return tensortest.Build(meta, func([]int) []byte { return cell })
	}
	joined := join(t, ref, []tensortest.Cells{filledWith(0), filledWith(1)}, Hann)
	got := tensortest.Stream(t, tensortest.Scope(t, rand.New(rand.NewPCG(0, 0))), joined)
	for i := range n {
		first, second := ref.weight(Hann, 0, 0, i), ref.weight(Hann, 0, 1, i)
		cell, want := math.Float64frombits(binary.LittleEndian.Uint64(got[8*i:])), second/(first+second)
		if !(math.Abs(cell-want) < 1e-9) {
			t.Fatalf("cell %d is %v, want %v", i, cell, want)
		}
	}
}

// weight is that of a cell of the array in core i of an axis, or 0 if it does not count.
func (ref reference) weight(blend Blend, axis, i, cell int) float64 {
	cores := ref.cores[axis]
	j, k := float64(cell-cores[i][0]), float64(cores[i][1]-cores[i][0])
	switch {
	case j < 0 || j >= k || cell >= ref.shape[axis]:
		return 0
	case blend == Crop && (i > 0 && cell < (cores[i-1][1]+cores[i][0])/2 || i+1 < len(cores) && cell >= (cores[i][1]+cores[i+1][0])/2):
		return 0
	case blend == Hann && ref.isCut[axis]:
		return math.Pow(math.Sin(math.Pi*(j+1)/(k+1)), 2)
	case blend == Gaussian && ref.isCut[axis]:
		return math.Exp(-math.Pow(j-(k-1)/2, 2) / (2 * math.Pow(k/8, 2)))
	}
	return 1
}
