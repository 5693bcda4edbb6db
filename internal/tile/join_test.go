package tile

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// A strictArrival has only the tiles that have been awaited and not released.
type strictArrival struct {
	tiles             []tensortest.Cells
	released, awaited int
	mostHeld          int
}

func (a *strictArrival) Await(count int) error {
	a.awaited = max(a.awaited, count)
	a.mostHeld = max(a.mostHeld, a.awaited-a.released)
	return nil
}

func (a *strictArrival) Release(count int) { a.released = max(a.released, count) }

func (a *strictArrival) open(scope *work.Scope) (ReadFunc, error) {
	return OneByOne(func(number int, b tensor.Block) error {
		if number < a.released || number >= a.awaited {
			return fmt.Errorf("tile %d is read while %d to %d are there", number, a.released, a.awaited-1)
		}
		reader, _ := a.tiles[number].File().Open(scope, tensor.Access{Random: true})
		return reader.Read(b)
	}), nil
}

// joinSlowly takes the mean, cell by cell, of the kept tiles that count for it. The tiles are int8.
func (ref reference) joinSlowly(blend Blend, tiles []tensortest.Cells, isKept []bool, hole byte) tensortest.Cells {
	return tensortest.Build(tensor.Meta{DType: tiles[0].DType, Shape: ref.shape}, func(index []int) []byte {
		sum, count, place := 0.0, 0.0, 0
		ref.each(func(along []int, box tensor.Box) {
			weight, inTile := 1.0, make([]int, len(index))
			for axis, cell := range index {
				weight *= ref.weight(blend, axis, along[axis], cell)
				inTile[axis] = cell - box.Start[axis]
			}
			if weight > 0 && isKept[place] {
				sum, count = sum+float64(int8(tiles[place].At(inTile)[0])), count+1
			}
			place++
		})
		if count == 0 {
			return []byte{hole}
		}
		return []byte{byte(int8(math.RoundToEven(sum / count)))}
	})
}

func TestKeptTilesAreJoinedInAnyOrder(t *testing.T) {
	const hole = 77
	int8s := dtype.Type{Kind: dtype.Int, Size: 1}
	for seed, r := range tensortest.Seeds(400) {
		ref := randomTiling(r, 1)
		j := Joining{Grid: ref.grid, Blend: []Blend{Crop, Mean}[seed%2]}
		if r.IntN(3) > 0 {
			j.Kept = new(Kept)
		}
		var all, kept []tensortest.Cells
		var isKept []bool
		ref.each(func(_ []int, box tensor.Box) {
			all, isKept = append(all, tensortest.Random(r, int8s, box.Shape)), append(isKept, j.Kept == nil || r.IntN(2) == 0)
			if place := len(all) - 1; isKept[place] {
				kept = append(kept, all[place])
				if j.Kept != nil {
					j.Kept.Keep(place, 1)
				}
			}
		})
		want := ref.joinSlowly(j.Blend, all, isKept, hole)
		joinFrom := func(arrival *strictArrival) tensor.Array {
			joined, err := j.Join(int8s, arrival.open)
			if err != nil {
				t.Fatal(err)
			}
			return j.FillHoles(joined, tensor.Constant{hole})
		}

		atHand := joinFrom(&strictArrival{tiles: kept, awaited: len(kept)})
		tensortest.Check(t, r, seed, j.InTileOrder(atHand, Storage{Item: 1, AreFiles: seed%3 == 0, AreFortran: seed%5 == 0}), want)
		for _, write := range []func(testing.TB, *work.Scope, tensor.Array) []byte{tensortest.Stream, tensortest.Save} {
			arrival := &strictArrival{tiles: kept}
			if got := write(t, tensortest.Scope(t, r), j.AsTheyArrive(joinFrom(arrival), arrival)); !bytes.Equal(got, want.Data) {
				t.Fatalf("seed %d: as they arrive, got %v, want %v", seed, got, want.Data)
			}
		}
	}
}

func TestTheTilesHeldDoNotGrowWithTheFirstAxis(t *testing.T) {
	rule := Axis{Core: 4, Overlap: 1, Last: Shift}
	var held []int
	for _, n := range []int{31, 301} {
		grid := NewGrid(tensor.Shape{n, 13, 13}, []int{0, 1, 2}, []Axis{rule, rule, rule})
		tile := tensortest.Random(rand.New(rand.NewPCG(0, 0)), dtype.Type{Kind: dtype.Int, Size: 1}, grid.Box(0).Shape)
		j, arrival := Joining{Grid: grid, Blend: Mean}, &strictArrival{tiles: slices.Repeat([]tensortest.Cells{tile}, grid.Count())}
		joined, _ := j.Join(tile.DType, arrival.open)
		tensortest.Save(t, work.NewScope(t.Context(), work.NewBudget(2, 16, 0)), j.AsTheyArrive(joined, arrival))
		held = append(held, arrival.mostHeld)
	}
	const layerAndTwoRows = 16 + 2*4
	if held[0] != held[1] || held[0] > layerAndTwoRows {
		t.Errorf("it holds %v tiles", held)
	}
}

func TestTilesThatAreThinOnTheLastAxesAreWrittenInLongStretches(t *testing.T) {
	shape := tensor.Shape{600, 20, 3}
	thin := Axis{Core: 1, Last: Shift}
	for _, axes := range [][]int{{2}, {1}, {1, 2}} {
		grid := NewGrid(shape, axes, []Axis{thin, thin})
		tile := tensortest.Random(rand.New(rand.NewPCG(0, 0)), dtype.Type{Kind: dtype.Int, Size: 1}, grid.Box(0).Shape)
		j, arrival := Joining{Grid: grid, Blend: Crop}, &strictArrival{tiles: slices.Repeat([]tensortest.Cells{tile}, grid.Count())}
		joined, _ := j.Join(tile.DType, arrival.open)
		scope := work.NewScope(t.Context(), work.NewBudget(1, 2<<10, 0))
		err := j.AsTheyArrive(joined, arrival).Producer(scope.Budget())(scope, func(b tensor.Block) error {
			if b.Shape.Stretch(shape, tensor.C.Axes(len(shape))) < 16 {
				return fmt.Errorf("a block of %v is written", b.Shape)
			}
			return nil
		})
		if err != nil {
			t.Errorf("cut on axes %v: %v", axes, err)
		}
	}
}

func TestNarrowTilesAreNotReadAgainForEachBlockOfAPipe(t *testing.T) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Int, Size: 1}, Shape: tensor.Shape{100, 4000}}
	in := tensortest.Cells{Meta: meta, Data: tensortest.Bytes(rand.New(rand.NewPCG(0, 0)), meta.Bytes())}
	j := Joining{Grid: NewGrid(meta.Shape, []int{1}, []Axis{{Core: 2, Last: Shift}}), Blend: Crop}
	reads := 0
	joined, _ := j.Join(meta.DType, func(scope *work.Scope) (ReadFunc, error) {
		reader, err := in.File().Open(scope, tensor.Access{Random: true})
		return OneByOne(func(number int, b tensor.Block) error {
			reads++
			return reader.Read(b.MovedTo(1, 2*number+b.Start[1]))
		}), err
	})
	scope := work.NewScope(t.Context(), work.NewBudget(1, 4<<10, 1<<20))
	defer scope.Close()
	if got := tensortest.Stream(t, scope, j.InTileOrder(joined, Storage{Item: 1})); !bytes.Equal(got, in.Data) || reads > 2*j.Grid.Count() {
		t.Errorf("the array is wrong, or %d tiles took %d reads", j.Grid.Count(), reads)
	}
	reads = 0
	scope.SetSampling(true)
	if _, err := j.InTileOrder(joined, Storage{Item: 1}).Open(scope, tensor.Access{Random: true}); err != nil || reads > 0 {
		t.Errorf("opening it for a sample took %d reads (%v)", reads, err)
	}
}

func TestPartsAreNoThinnerWhereTwoTilesNearlyCoincide(t *testing.T) {
	rule := Axis{Core: 16, Last: Shift}
	for _, n := range []int{17, 32} {
		shape := tensor.Shape{n, 1000}
		parts := NewGrid(shape, []int{0, 1}, []Axis{rule, rule}).Parts(tensor.Whole(shape), 1024, 1)
		if want := (tensor.Shape{16, 64}); !slices.Equal(parts.Part, want) {
			t.Errorf("an array of %v has parts of %v, want %v", shape, parts.Part, want)
		}
	}
}

// A float32 cell of -0, or a NaN with a payload, comes through the sums by another way than the rest.
func TestEveryBlendKeepsAgreedSpecialValues(t *testing.T) {
	const signallingNaN, minusZero, infinity = 0x7F80_0001, 0x8000_0000, 0x7F80_0000
	for seed, r := range tensortest.Seeds(200) {
		ref := randomTiling(r, 1)
		choices := []uint32{minusZero, infinity, 1, math.Float32bits(math.MaxFloat32), signallingNaN}[:1+r.IntN(5)]
		in := tensortest.Build(tensor.Meta{DType: dtype.Type{Kind: dtype.Float, Size: 4}, Shape: ref.shape}, func([]int) []byte {
			return buffer.BytesOf([]uint32{choices[r.IntN(len(choices))]})
		})
		want := tensortest.Build(tensor.Meta{DType: in.DType, Shape: ref.coveredShape()}, in.At)
		tensortest.Check(t, r, seed, join(t, ref, ref.cut(in), []Blend{Mean, Hann, Gaussian}[seed%3]), want)
	}
}

func TestTheVectorBlendGivesThePlainOnesBits(t *testing.T) {
	for seed, r := range tensortest.Seeds(500) {
		n, count := 1+r.IntN(20), 1+r.IntN(4)
		random := func(n int) []float64 {
			values := make([]float64, n)
			for i := range values {
				values[i] = r.Float64()
			}
			return values
		}
		rows, step := &simd.Rows{Scales: random(count), Weights: random(n), Least: 0.1}, n*r.IntN(2)
		for i := range count {
			rows.Starts = append(rows.Starts, i*(n+2)+r.IntN(3))
		}
		fast, values, totals := random(count*(n+2)), random(count*n), random(count*(n+2))
		if seed%2 == 0 {
			fast[r.IntN(len(fast))] = math.NaN()
		}
		plain := slices.Clone(fast)
		addWeighted(fast, values, step, rows)
		hasNaN := divide(fast, totals)
		addWeightedPlainly(plain, values, step, rows)
		for i := range plain {
			plain[i] /= totals[i]
		}
		if !bytes.Equal(buffer.BytesOf(fast), buffer.BytesOf(plain)) || hasNaN != (seed%2 == 0) {
			t.Fatalf("seed %d: got %v, want %v; NaN %v", seed, fast, plain, hasNaN)
		}
	}
}

func TestScales(t *testing.T) {
	for text, want := range map[string]Scale{"4": {4, 1}, "1/4": {1, 4}, "0.25": {1, 4}, "6 / 4": {3, 2}, ".5": {1, 2}, "1/2.5": {2, 5}, "010/1": {10, 1}} {
		if got, err := ParseScale(text); got != want || err != nil {
			t.Errorf("%q is %v (%v)", text, got, err)
		}
	}
	for _, text := range []string{"", "0", "-2", "1/0", "1/", "/2", "1/2/3", "1e9999999", "0x10", "99999999999", "1 2"} {
		if got, err := ParseScale(text); err == nil {
			t.Errorf("%q is %v", text, got)
		}
	}
	if quarter := (Scale{1, 4}); quarter.Floor(-5) != -2 || quarter.Floor(7) != 1 || quarter.Ceil(5) != 2 || quarter.Ceil(8) != 2 {
		t.Error("a quarter is rounded wrongly")
	}
}

func FuzzScale(f *testing.F) {
	f.Add("1/4")
	f.Fuzz(func(t *testing.T, text string) {
		scale, err := ParseScale(text)
		if again, _ := ParseScale(scale.String()); err == nil && (again != scale || scale.Num < 1 || scale.Den < 1) {
			t.Errorf("%q is %v, and then %v", text, scale, again)
		}
	})
}
