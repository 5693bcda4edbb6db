package tile

import (
	"bytes"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

func TestLargeFortranTilesAreNotReadAgainForEachBlock(t *testing.T) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{64, 64, 64}, Order: tensor.Fortran}
	grid := NewGrid(meta.Shape, []int{2}, []Axis{{Parts: 2}})
	scope := work.NewScope(t.Context(), work.NewBudget(1, 4<<10, 1<<20))
	defer scope.Close()
	file := &tensortest.CountingFile{Reader: bytes.NewReader(make([]byte, meta.Bytes()))}
	in := blockio.FromFile(meta, file)
	all, err := Cut(in, grid, nil)
	if err != nil {
		t.Fatal(err)
	}
	kept := &Kept{}
	kept.Keep(1, 1)
	some, err := Cut(in, grid, kept)
	if err != nil {
		t.Fatal(err)
	}
	cutter, err := NewCutter(scope, in, grid, nil, true)
	if err != nil {
		t.Fatal(err)
	}
	for name, tiles := range map[string]tensor.Array{"all tiles": all, "kept tiles": some, "one tile": cutter.Tile(1)} {
		file.BytesRead = 0
		tensortest.Stream(t, scope, tiles)
		if file.BytesRead > 4*tiles.Bytes() {
			t.Errorf("%s: %d bytes were read for %d", name, file.BytesRead, tiles.Bytes())
		}
	}
}

func TestSmallTilesTakeFewReads(t *testing.T) {
	scope := work.NewScope(t.Context(), work.NewBudget(1, 64<<10, 0))
	defer scope.Close()
	rule := Axis{Core: 16, Overlap: 2, Last: Shift}
	grid := NewGrid(tensor.Shape{1200, 1200}, []int{0, 1}, []Axis{rule, rule})
	check := func(name string, file *tensortest.CountingFile, a tensor.Array) {
		tensortest.Stream(t, scope, a)
		if 4*file.Calls > grid.Count() || file.BytesRead > 4*int(file.Size()) {
			t.Errorf("%s: %d calls read %d bytes of %d, for %d tiles", name, file.Calls, file.BytesRead, file.Size(), grid.Count())
		}
	}
	open := func(m tensor.Meta) (*tensortest.CountingFile, tensor.Array) {
		file := &tensortest.CountingFile{Reader: bytes.NewReader(make([]byte, m.Bytes()))}
		return file, blockio.FromFile(m, file)
	}
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Float, Size: 4}, Shape: tensor.Shape{1200, 1200}}
	for name, order := range map[string]tensor.Order{"cutting C order": tensor.C, "cutting Fortran order": tensor.Fortran} {
		meta.Order = order
		file, in := open(meta)
		tiles, _ := Cut(in, grid, nil)
		check(name, file, tiles)
	}

	file, results := open(tensor.Meta{DType: meta.DType, Shape: tensor.Shape{grid.Count(), 16, 16}})
	joined, _ := Joining{Grid: grid, Blend: Crop}.Join(meta.DType, stacked(results))
	check("joining", file, joined)
}

// The rows of tiles are longer than a band, and blocks end elsewhere than bands do.
func TestBatchesAcrossBands(t *testing.T) {
	for seed, r := range tensortest.Seeds(40) {
		in := tensortest.Random(r, dtype.Type{Kind: dtype.Uint, Size: 1}, tensor.Shape{5, 900 + r.IntN(900)})
		grid := NewGrid(in.Shape, []int{0, 1}, []Axis{{Core: 3, Last: Shift}, {Core: 3, Overlap: r.IntN(2), Last: Shift}})
		scope := work.NewScope(t.Context(), work.NewBudget(1+r.IntN(3), 20+r.IntN(40), 0))
		cutter, err := NewCutter(scope, in.File(), grid, nil, true)
		if err != nil {
			t.Fatal(err)
		}
		first, repeats := r.IntN(9), 2*r.IntN(2)
		meta := tensor.Meta{DType: in.DType, Shape: tensor.Shape{grid.Count() - first + repeats, 3, 3}}
		batch := tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
			return cutter.OpenBatch(scope, first, meta.Shape[0], access)
		})
		want := tensortest.Build(meta, func(index []int) []byte {
			start := grid.Box(min(first+index[0], grid.Count()-1)).Start
			return in.At([]int{start[0] + index[1], start[1] + index[2]})
		})
		if !bytes.Equal(tensortest.Stream(t, scope, batch), want.Data) {
			t.Errorf("seed %d: the tiles differ", seed)
		}
		scope.Close()
	}
}

// Its pieces are alike and evenly spaced, but their tiles are no neighbours.
func TestJoiningOneColumnOfTiles(t *testing.T) {
	scope := work.NewScope(t.Context(), work.Budget{})
	defer scope.Close()
	results := tensor.FromBytes(tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{6, 1, 1}}, []byte("abcdef"))
	grid := NewGrid(tensor.Shape{3, 2}, []int{0, 1}, []Axis{{Parts: 3}, {Parts: 2}})
	joined, _ := Joining{Grid: grid, Blend: Crop}.Join(results.DType, stacked(results))
	column := tensor.Box{Start: []int{0, 1}, Shape: tensor.Shape{3, 1}}
	if got, err := transform.Crop(joined, column).ReadAll(scope); string(got) != "bdf" {
		t.Errorf("got %q (%v)", got, err)
	}
}

func stacked(results tensor.Array) func(*work.Scope) (ReadFunc, error) {
	return func(scope *work.Scope) (ReadFunc, error) {
		reader, err := results.Open(scope, tensor.Access{Random: true})
		return reader.Read, err
	}
}

func TestTilesInUse(t *testing.T) {
	parts, overlapping := Axis{Parts: 3}, Axis{Core: 6, Overlap: 3, Last: Shift}
	for _, c := range []struct {
		axes  []int
		rules []Axis
		want  int
	}{
		{[]int{0, 1}, []Axis{parts, overlapping}, 3},
		{[]int{0, 1}, []Axis{overlapping, parts}, 6},
		{[]int{1, 2}, []Axis{parts, parts}, 9}, // each channel goes through all the tiles
	} {
		if got := (Joining{Grid: NewGrid(tensor.Shape{12, 12, 12}, c.axes, c.rules), Blend: Mean}).InUse(); got != c.want {
			t.Errorf("%v on axes %v: %d tiles are in use, want %d", c.rules, c.axes, got, c.want)
		}
	}
}

func TestAFortranArrayIsTransposedOnlyIfManyOfItsRowsAreKept(t *testing.T) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{1000, 100}, Order: tensor.Fortran}
	grid := NewGrid(meta.Shape, []int{0, 1}, []Axis{{Core: 1, Last: Shift}, {Core: 50, Last: Shift}})
	for count, mostRead := range map[int]int{1: meta.Bytes() / 2, 1500: 8 * meta.Bytes()} {
		scope := work.NewScope(t.Context(), work.NewBudget(1, 4<<10, 1<<20))
		defer scope.Close()
		file, kept := &tensortest.CountingFile{Reader: bytes.NewReader(make([]byte, meta.Bytes()))}, new(Kept)
		kept.Keep(0, count)
		tiles, err := Cut(blockio.FromFile(meta, file), grid, kept)
		if err != nil {
			t.Fatal(err)
		}
		if tensortest.Stream(t, scope, tiles); file.BytesRead > mostRead {
			t.Errorf("%d bytes were read for %d tiles", file.BytesRead, count)
		}
	}
}

func TestAScatteredMaskMakesTransposingWorthwhile(t *testing.T) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{500, 600, 600}, Order: tensor.Fortran}
	grid := NewGrid(meta.Shape, []int{0}, []Axis{{Core: 1, Last: Shift}})
	together, scattered := new(Kept), new(Kept)
	together.Keep(0, 100)
	for i := range 100 {
		scattered.Keep(2*i, 1)
	}
	for kept, want := range map[*Kept]bool{together: false, scattered: true, new(Kept): false} {
		if got := isWorthTransposing(meta, grid, kept, work.Budget{}); got != want {
			t.Errorf("for %d runs it is %v", kept.Runs(), got)
		}
	}
}
