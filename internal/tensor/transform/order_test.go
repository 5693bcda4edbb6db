package transform_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

func TestManySmallItemsInFortranOrderAreNotReadCellByCell(t *testing.T) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Float, Size: 8}, Shape: tensor.Shape{5000, 16}, Order: tensor.Fortran}
	stored := tensortest.Cells{Meta: meta, Data: tensortest.Bytes(rand.New(rand.NewPCG(1, 2)), meta.Bytes())}
	want := tensortest.Build(tensor.Meta{DType: meta.DType, Shape: meta.Shape}, stored.At)
	file := &tensortest.CountingFile{Reader: bytes.NewReader(stored.Data)}
	scope := work.NewScope(t.Context(), work.NewBudget(1, 512<<10, 1<<20))
	defer scope.Close()

	reader, err := transform.ItemsInC(blockio.FromFile(meta, file)).Open(scope, tensor.Access{Order: tensor.C, Random: true})
	if err != nil {
		t.Fatal(err)
	}
	var got []byte
	for i := range meta.Shape[0] {
		item := tensor.NewBlock(tensor.Whole(meta.Shape).Along(0, i, 1), tensor.C, meta.DType.Size)
		if err := reader.Read(item.Block); err != nil {
			t.Fatal(err)
		}
		got = append(got, item.Bytes()...)
		item.Release()
	}
	if !bytes.Equal(got, want.Data) || file.Calls > 100 {
		t.Errorf("the items are wrong, or took %d reads", file.Calls)
	}
}
