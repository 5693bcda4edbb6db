package explain

import (
	"bytes"
	"hash/crc32"
	"math"
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

const (
	// glanceCells is how many cells are compared first. Most wrong guesses fail there.
	glanceCells   = 256
	mostWitnesses = 4
)

// cellsAtOnce is how many cells to hold in one block, as items or as 64-bit numbers.
func (f *finder) cellsAtOnce() int {
	return max(1, 4*f.scope.Budget().BlockBytes()/max(f.in.DType.Size, 8))
}

// lanes reads a box with each lane along an axis in one piece. The lanes follow each
// other in C order. The caller releases the memory.
func (f *finder) lanes(a tensor.Array, box tensor.Box, axis int) *buffer.Buffer {
	item := a.DType.Size
	layout := tensor.Packed(box.Shape.With(axis, 1), tensor.C, item*box.Shape[axis])
	layout.Shape, layout.Item, layout.Strides[axis] = box.Shape, item, item
	memory := buffer.Borrow(box.Shape.Cells() * item)
	f.read(a, tensor.Block{View: tensor.NewView(layout, memory.Bytes()), Start: box.Start})
	return memory
}

// cell reads one item.
func (f *finder) cell(a tensor.Array, index []int) []byte {
	item := make([]byte, a.DType.Size)
	layout := tensor.Packed(tensor.Ones(len(index)), tensor.C, len(item))
	f.read(a, tensor.Block{View: tensor.NewView(layout, item), Start: index})
	return item
}

// number reads one cell of a padded array of numbers.
func (f *finder) number(index []int) dtype.Number {
	d := f.padded.DType
	return d.Native().Number(native(f.cell(f.padded, index), d))
}

func (f *finder) read(a tensor.Array, block tensor.Block) {
	f.charge(a.Meta, block.Shape)
	f.reading(a, func(r tensor.Reader) error { return r.Read(block) })
}

// charge counts the effort of reading a box. In a file, each of its stretches also
// costs a call, or the bytes up to the next one.
func (f *finder) charge(m tensor.Meta, box tensor.Shape) {
	const callEffort = 4 << 10
	bytes := box.Cells() * m.DType.Size
	f.effort -= bytes
	if m.Bytes() <= smallBytes || bytes == 0 {
		return
	}
	f.effort -= 2 * callEffort // one here, and one for the array that it is held against
	stretch := m.DType.Size
	for _, axis := range m.Order.Axes(len(box)) {
		if box[axis] < m.Shape[axis] {
			skipped := stretch * (m.Shape[axis] - box[axis])
			f.effort -= bytes / (stretch * box[axis]) * min(skipped, callEffort)
			return
		}
		stretch *= box[axis]
	}
}

// reading opens an array for the length of one call.
func (f *finder) reading(a tensor.Array, use func(tensor.Reader) error) {
	f.fail(f.scope.Child().Run(func(scope *work.Scope) error {
		reader, err := a.Open(scope, tensor.Access{Order: a.Order, Random: true})
		if err != nil {
			return err
		}
		return use(reader)
	}))
}

// shifted returns an array whose cell i is a's cell i + by, to be held against padded.
// Only the cells that a has may be read.
func (f *finder) shifted(a tensor.Array, by []int) tensor.Array {
	return tensor.New(f.padded.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		reader, err := a.Open(scope, access)
		return transform.Shift(reader, by), err
	})
}

// matches reports whether an array agrees with padded in a box. If not, a cell where
// they differ becomes the first witness.
func (f *finder) matches(a tensor.Array, box tensor.Box) bool {
	f.effort -= trialEffort
	var first []tensor.Box
	if box.Shape.Cells() > glanceCells {
		for _, witness := range f.witnesses {
			first = append(first, cellBox(nearestIn(box, witness)))
		}
	}
	wrong := f.difference(a, box, first...)
	if wrong == nil {
		return f.err == nil
	}
	others := slices.DeleteFunc(f.witnesses, func(w []int) bool { return slices.Equal(w, wrong) })
	f.witnesses = slices.Insert(others[:min(len(others), mostWitnesses-1)], 0, wrong)
	return false
}

// difference returns a cell of a box in which an array differs from padded, or nil. It
// looks in the given parts first, and then in memory order.
func (f *finder) difference(a tensor.Array, box tensor.Box, first ...tensor.Box) (index []int) {
	if box.Shape.Cells() == 0 || a.DType.Size == 0 || f.stopped() {
		return nil
	}
	blocks := tensor.Consecutive(box, f.in.Order, f.scope.Budget().BlockBytes()/a.DType.Size)
	if glance := tensor.Consecutive(blocks.At(0), f.in.Order, glanceCells); glance.Count() > 1 {
		first = append(first, glance.At(0))
	}
	f.reading(a, func(reader tensor.Reader) (err error) {
		for i := 0; i < len(first)+blocks.Count() && index == nil && err == nil && !f.stopped(); i++ {
			if i < len(first) {
				index, err = f.differenceIn(reader, first[i])
			} else {
				index, err = f.differenceIn(reader, blocks.At(i-len(first)))
			}
		}
		return err
	})
	return index
}

func (f *finder) differenceIn(reader tensor.Reader, box tensor.Box) ([]int, error) {
	meta := tensor.Meta{DType: f.in.DType, Shape: box.Shape, Order: f.in.Order}
	got := tensor.NewBlock(box, meta.Order, meta.DType.Size)
	defer got.Release()
	want := tensor.NewBlock(box, meta.Order, meta.DType.Size)
	defer want.Release()
	f.read(f.padded, want.Block)
	if err := reader.Read(got.Block); err != nil || bytes.Equal(got.Bytes(), want.Bytes()) {
		return nil, err
	}
	if i, sure := f.plainDifference(got.Bytes(), want.Bytes()); sure {
		return indexIn(box, meta.Order, i), nil
	}
	result, err := compare.Arrays(f.scope, tensor.FromBytes(meta, got.Bytes()), tensor.FromBytes(meta, want.Bytes()), compare.Options{Rule: f.Rule})
	if err != nil || result.Equal() {
		return nil, err
	}
	return sum(box.Start, result.First[0].Index), nil
}

// plainDifference finds the first item whose bytes differ, and reports whether that
// surely is a mismatch. It spares most wrong guesses a full comparison.
func (f *finder) plainDifference(got, want []byte) (i int, sure bool) {
	d := f.in.DType
	for got[i] == want[i] {
		i++
	}
	i /= d.Size
	var keys [2]uint64
	makeKeys(keys[:1], slices.Clone(got[i*d.Size:][:d.Size]), d)
	makeKeys(keys[1:], slices.Clone(want[i*d.Size:][:d.Size]), d)
	return i, keys[0] != keys[1] && !f.hasTolerance()
}

func (f *finder) hasTolerance() bool {
	return f.Rule.Atol != compare.Distance{} || f.Rule.Rtol != compare.Distance{} || f.Rule.ULP > 0
}

// makeKeys gives each packed item a number, such that items that compare as equal get
// the same one. It may change the items.
func makeKeys(keys []uint64, items []byte, d dtype.Type) {
	switch {
	case d.Kind == dtype.Record:
		makeRecordKeys(keys, items, d)
	case d.Kind == dtype.Bool:
		for i, b := range items {
			keys[i] = uint64(min(b, 1))
		}
	case d.Size == 1 && !d.IsFloating():
		for i, b := range items {
			keys[i] = uint64(b)
		}
	case d.IsNumber():
		values, memory := buffer.BorrowOf[float64](len(items) / d.Part().Size)
		defer memory.Release()
		widen(values, items, d)
		parts := d.Size / d.Part().Size
		for i := range keys {
			keys[i] = floatKey(values[i*parts])
			if parts == 2 && math.IsNaN(values[2*i+1]) {
				keys[i] = floatKey(math.NaN())
			}
		}
		if !d.IsFloating() && d.Size == 8 { // float64 does not tell all of these apart
			copy(keys, buffer.Cast[uint64](items))
		}
	default:
		for i := range keys {
			keys[i] = uint64(crc32.ChecksumIEEE(items[i*d.Size:][:d.Size]))
		}
	}
}

// makeRecordKeys goes by the first value of each field, and so ignores unused bytes.
func makeRecordKeys(keys []uint64, items []byte, d dtype.Type) {
	clear(keys)
	fieldKeys := make([]uint64, len(keys))
	for _, leaf := range d.Leaves() {
		size := leaf.Type.Size
		if size == 0 || leaf.Count() == 0 {
			continue
		}
		values := buffer.Borrow(len(keys) * size)
		for i := range keys {
			copy(values.Bytes()[i*size:][:size], items[i*d.Size+leaf.Offset:])
		}
		makeKeys(fieldKeys, values.Bytes(), *leaf.Type)
		values.Release()
		for i, key := range fieldKeys {
			keys[i] = keys[i]*hashBase + key
		}
	}
}

// floatKey is the same for both zeros, and for every NaN.
func floatKey(v float64) uint64 {
	switch {
	case v == 0:
		return 0
	case math.IsNaN(v):
		return 1
	}
	// Round numbers differ only in their high bits, which a product would push out.
	bits := math.Float64bits(v)
	return bits ^ bits>>32
}

// widen converts packed numbers or times to floats. It leaves the items native.
func widen(values []float64, items []byte, d dtype.Type) {
	d.Swap(items)
	dtype.Widen(values, items, d.Native())
}

func cellBox(index []int) tensor.Box { return tensor.Box{Start: index, Shape: tensor.Ones(len(index))} }

// nearestIn returns the cell of a box that is nearest to an index.
func nearestIn(box tensor.Box, index []int) []int {
	nearest := make([]int, len(index))
	for axis, i := range index {
		nearest[axis] = min(max(i, box.Start[axis]), box.Start[axis]+box.Shape[axis]-1)
	}
	return nearest
}

// indexIn returns the index of a box's cell number i.
func indexIn(box tensor.Box, order tensor.Order, i int) []int {
	index := make([]int, len(box.Shape))
	for _, axis := range order.Axes(len(index)) {
		index[axis] = box.Start[axis] + i%box.Shape[axis]
		i /= box.Shape[axis]
	}
	return index
}

func sum(a, b []int) []int {
	total := make([]int, len(a))
	for i := range total {
		total[i] = a[i] + b[i]
	}
	return total
}

func negated(a []int) []int {
	opposite := make([]int, len(a))
	for i, v := range a {
		opposite[i] = -v
	}
	return opposite
}

// compareIn compares two arrays in a box. The result's indices are the box's.
func compareIn(scope *work.Scope, got, want tensor.Array, box tensor.Box, rule compare.Rule) (compare.Result, error) {
	return compare.Arrays(scope, transform.Crop(got, box), transform.Crop(want, box), compare.Options{Rule: rule})
}
