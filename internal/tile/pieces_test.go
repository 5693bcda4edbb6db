package tile

import (
	"runtime"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

func allocatedBy(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestATileForEveryCellTakesLittleMemory(t *testing.T) {
	shape := tensor.Shape{200_000}
	j := Joining{Grid: NewGrid(shape, []int{0}, []Axis{{Core: 1, Last: Shift}}), Blend: Crop}
	count := 0
	allocated := allocatedBy(func() {
		for p := range j.pieces(tensor.Whole(shape)) {
			if p.number != count || p.box.Start[0] != count || p.box.Shape[0] != 1 || p.start[0] != 0 {
				t.Fatalf("piece %d is %+v", count, p)
			}
			count++
		}
	})
	if count != shape[0] || allocated > 1<<20 {
		t.Errorf("%d pieces took %d bytes", count, allocated)
	}
}

func TestADeepOverlapIsWeighedInLittleMemory(t *testing.T) {
	shape := tensor.Shape{10_000}
	j := Joining{Grid: NewGrid(shape, []int{0}, []Axis{{Core: 1000, Overlap: 999, Last: Shift}}), Blend: Mean}
	b := newBlender(j, nil, dtype.Type{Kind: dtype.Float, Size: 4}, work.Budget{})
	m, totals := new(mixture), make([]float64, shape[0])
	m.moveTo(tensor.Whole(shape))
	for pass := range 2 {
		if allocated := allocatedBy(func() { b.addUpWeights(totals, m) }); allocated > 16<<20 {
			t.Errorf("pass %d took %d bytes", pass, allocated)
		}
		for i, total := range totals {
			if want := min(i+1, 1000, shape[0]-i); total != float64(want) {
				t.Fatalf("pass %d: cell %d weighs %v, want %d", pass, i, total, want)
			}
		}
	}
}

func TestAnEmptyBoxHasNoPieces(t *testing.T) {
	j := Joining{Grid: NewGrid(tensor.Shape{8}, []int{0}, []Axis{{Core: 4, Last: Shift}}), Blend: Crop}
	for p := range j.pieces(tensor.Box{Start: []int{2}, Shape: tensor.Shape{0}}) {
		t.Errorf("it has %+v", p)
	}
}
