package tile

import (
	"bytes"
	"math"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

func TestClustersAgainstTheReference(t *testing.T) {
	several := 0
	for seed, r := range tensortest.Seeds(1200) {
		ref, scope := randomTiling(r, 1), tensortest.Scope(t, r)
		in := tensortest.Random(r, tensortest.Void(r), ref.shape)
		padded, err := pad.Pad(in.File(), pad.Uniform(ref.grid.Widths(), pad.Side{Mode: pad.Wrap}))
		if err != nil {
			t.Fatal(err)
		}
		c := planClusters(padded, ref.grid, scope.Budget())
		if !ref.grid.IsUniform() || math.IsInf(c.cost, 1) {
			continue
		}
		if c.places.Count() > 1 {
			several++
		}
		var want []byte
		for _, tile := range ref.cut(in) {
			want = append(want, tile.Data...)
		}
		tiles, _ := Cut(padded, ref.grid, nil)
		inClusters := tiles.WithProducer(func(work.Budget) tensor.Producer { return c.produce })
		if !bytes.Equal(tensortest.Save(t, scope, inClusters), want) {
			t.Fatalf("seed %d: wrong cells from clusters of %v", seed, c.places.Part)
		}
	}
	if several == 0 {
		t.Error("no case had several clusters")
	}
}

func TestAFortranArrayIsCutIntoAFileWithFewReads(t *testing.T) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Float, Size: 4}, Shape: tensor.Shape{2000, 2000}, Order: tensor.Fortran}
	rule := Axis{Core: 16, Last: Shift}
	file := &tensortest.CountingFile{Reader: bytes.NewReader(make([]byte, meta.Bytes()))}
	tiles, _ := Cut(blockio.FromFile(meta, file), NewGrid(meta.Shape, []int{0, 1}, []Axis{rule, rule}), nil)
	scope := work.NewScope(t.Context(), work.NewBudget(1, 128<<10, 0))
	defer scope.Close()

	tensortest.Stream(t, scope, tiles)
	inOrder := file.Calls
	file.Calls = 0
	tensortest.Save(t, scope, tiles)
	if 3*file.Calls > 2*inOrder {
		t.Errorf("it takes %d reads into a file, and %d into a pipe", file.Calls, inOrder)
	}
}
