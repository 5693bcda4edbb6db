package dtype

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tpad.git/internal/work/buffer"
)

func TestWidenAndNarrowEverySmallFloat(t *testing.T) {
	copyOfFloat16 := *Float16 // has no loop of its own, so it goes through the table
	throughTable := []smallFloat{{plain(Void, 2).Viewed(&copyOfFloat16), 5, 10}, {plain(Void, 1).Viewed(Float8E5M2), 5, 2}}
	for _, s := range append(sixteenBitFloats(), throughTable...) {
		size := s.dtype.Size
		count := 1 << (8 * size)
		itemOf := func(bits int) []byte { return []byte{byte(bits), byte(bits >> 8)}[:size] }
		var items []byte
		for bits := range count {
			items = append(items, itemOf(bits)...)
		}
		wide, single, narrowed := make([]float64, count), make([]float32, count), make([]byte, len(items))
		Widen(wide, items, s.dtype)
		Widen(single, items, s.dtype)
		Narrow(narrowed, wide, s.dtype)

		// NumPy's nan has every bit of the exponent, and the top bit of the fraction.
		numPyNaN := (1<<(s.exponentBits+1) - 1) << (s.fractionBits - 1)
		for bits := range count {
			want, wantItem := s.value(bits), itemOf(bits)
			if math.IsNaN(want) {
				wantItem = itemOf(numPyNaN)
			}
			gotItem := itemAt(narrowed, bits, size)
			if !sameFloat(wide[bits], want) || !sameFloat(float64(single[bits]), want) || !bytes.Equal(gotItem, wantItem) {
				t.Fatalf("%v %#x is %v, but widens to %v and %v, and narrows to %x", s.dtype, bits, want, wide[bits], single[bits], gotItem)
			}
		}
	}
}

func TestWidenAndNarrowOtherNumbers(t *testing.T) {
	for _, c := range []struct {
		dtype  Type
		items  []byte
		values []float64
	}{
		{plain(Bool, 1), []byte{0, 1}, []float64{0, 1}},
		{plain(Int, 1), buffer.BytesOf([]int8{-128, 127}), []float64{-128, 127}},
		{plain(Int, 2), buffer.BytesOf([]int16{-300, 7}), []float64{-300, 7}},
		{plain(Int, 4), buffer.BytesOf([]int32{-1e9, 7}), []float64{-1e9, 7}},
		{plain(Int, 8), buffer.BytesOf([]int64{-1e18, 7}), []float64{-1e18, 7}},
		{plain(Uint, 1), []byte{255, 7}, []float64{255, 7}},
		{plain(Uint, 2), buffer.BytesOf([]uint16{6e4, 7}), []float64{6e4, 7}},
		{plain(Uint, 4), buffer.BytesOf([]uint32{4e9, 7}), []float64{4e9, 7}},
		{plain(Uint, 8), buffer.BytesOf([]uint64{1e19, 7}), []float64{1e19, 7}},
		{datetime("s", 1), buffer.BytesOf([]int64{-5}), []float64{-5}},
		{plain(Float, 8), buffer.BytesOf([]float64{0.1}), []float64{0.1}},
		// More than one vector, so that the plain loop does the rest.
		{plain(Void, 2).Viewed(BFloat16), buffer.BytesOf([]uint16{0, 0x3F80, 0x4000, 0x4040, 0x4080}), []float64{0, 1, 2, 3, 4}},
		{plain(Complex, 8), buffer.BytesOf([]complex64{1 + 2i, 3 + 4i, 5 - 6i}), []float64{1, 2, 3, 4, 5, -6}},
	} {
		values, items := make([]float64, len(c.values)), make([]byte, len(c.items))
		Widen(values, c.items, c.dtype)
		Narrow(items, c.values, c.dtype)
		if !slices.Equal(values, c.values) || !bytes.Equal(items, c.items) {
			t.Errorf("%v: got %v and %x, want %v and %x", c.dtype, values, items, c.values, c.items)
		}
	}
}

func TestAnyByteButZeroIsTrue(t *testing.T) {
	if n := plain(Bool, 1).Number([]byte{200}); n.Re != 1 {
		t.Errorf("200 reads as %v", n.Re)
	}
}

func TestNarrowClampsIntegersAndWritesNumPysNaN(t *testing.T) {
	otherNaN := math.Float64frombits(math.MaxUint64)
	for _, c := range []struct {
		dtype  Type
		values []float64
		want   string
	}{
		{plain(Bool, 1), []float64{-3, 0}, "01 00"},
		{plain(Int, 1), []float64{-129, 128}, "80 7f"},
		{plain(Uint, 2), []float64{-1, 65536}, "0000 ffff"},
		{plain(Int, 8), []float64{-1e19, 1 << 63}, "0000000000000080 ffffffffffffff7f"},
		{plain(Uint, 8), []float64{1 << 64}, "ffffffffffffffff"},
		{plain(Float, 4), []float64{otherNaN}, "0000c07f"},
		{plain(Float, 8), []float64{otherNaN}, "000000000000f87f"},
	} {
		want := fromHex(t, c.want)
		got := bytes.Repeat([]byte{0xEE}, len(want))
		Narrow(got, c.values, c.dtype)
		if !bytes.Equal(got, want) {
			t.Errorf("%v as %v: got %x, want %s", c.values, c.dtype, got, c.want)
		}
	}
}

func BenchmarkSixteenBitFloats(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, 1<<16)
	for i := range values {
		values[i] = r.NormFloat64()
	}
	items, wide := make([]byte, 2*len(values)), make([]float64, len(values))
	for _, d := range []Type{plain(Float, 2), plain(Void, 2).Viewed(BFloat16)} {
		Narrow(items, values, d)
		b.Run("Narrow/"+d.String(), func(b *testing.B) {
			for b.Loop() {
				Narrow(items, values, d)
			}
		})
		b.Run("Widen/"+d.String(), func(b *testing.B) {
			for b.Loop() {
				Widen(wide, items, d)
			}
		})
	}
}
