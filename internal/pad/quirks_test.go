package pad

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

var float32Type = dtype.Type{Kind: dtype.Float, Size: 4}

// The wanted bits are np.pad's.
func TestQuirksOfNumPy(t *testing.T) {
	const naT = 1 << 63
	ticks := func(kind dtype.Kind) dtype.Type { return dtype.Type{Kind: kind, Size: 8} }
	ramp := Side{Width: 7, Mode: LinearRamp, End: dtype.Number{Re: 0.1}}
	ownRamp := ramp
	ownRamp.OwnPrecision = true
	for name, c := range map[string]struct {
		dtype dtype.Type
		cells []uint64
		side  Side
		index int
		want  uint64
	}{
		"a float16 NaN is the maximum": {dtype.Type{Kind: dtype.Float, Size: 2}, []uint64{0x3C00, 0x7E00, 0x4000}, Side{Width: 1, Mode: Maximum}, 0, 0x7E00},
		"NaT is the maximum":           {ticks(dtype.Datetime), []uint64{3, naT, 2}, Side{Width: 1, Mode: Maximum}, 0, naT},
		"NaT spreads in an odd mirror": {ticks(dtype.Timedelta), []uint64{3, naT}, Side{Width: 1, Mode: Reflect, Odd: true}, 0, naT},
		"a ramp works in float64":      {float32Type, []uint64{uint64(math.Float32bits(2.9))}, ramp, 1, 0x3f000000},
		"or else in its own precision": {float32Type, []uint64{uint64(math.Float32bits(2.9))}, ownRamp, 1, 0x3f000001},
	} {
		var data []byte
		for _, cell := range c.cells {
			data = append(data, binary.LittleEndian.AppendUint64(nil, cell)[:c.dtype.Size]...)
		}
		in := tensor.FromBytes(tensor.Meta{DType: c.dtype, Shape: tensor.Shape{len(c.cells)}}, data)
		out := must(must(Pad(in, []Axis{{Sides: [2]Side{c.side}}})).ReadAll(work.NewScope(t.Context(), work.Budget{})))
		var got [8]byte
		copy(got[:c.dtype.Size], out[c.index*c.dtype.Size:])
		if binary.LittleEndian.Uint64(got[:]) != c.want {
			t.Errorf("%s: got the bytes %x, want %#x", name, got, c.want)
		}
	}
}

func TestRefusalsNeedOnlyTheDescription(t *testing.T) {
	refusal := func(n int, side Side) error {
		_, err := Pad(tensor.FromReader(tensor.Meta{DType: float32Type, Shape: tensor.Shape{n}}, nil), []Axis{{Sides: [2]Side{side}}})
		return err
	}
	if _, ok := errors.AsType[*EmptyAxisError](refusal(0, Side{Width: 1, Mode: Edge})); !ok {
		t.Error("an empty axis has an edge")
	}
	if _, ok := errors.AsType[*NoCellsError](refusal(1, Side{Mode: Maximum, StatLength: new(0)})); !ok {
		t.Error("no cells have a maximum")
	}
	if _, ok := errors.AsType[*OverflowError](refusal(1, Side{Width: math.MaxInt64})); !ok {
		t.Error("an axis can overflow")
	}
	err := refusal(1, Side{Width: math.MinInt64})
	if err == nil || !strings.Contains(err.Error(), "cannot crop 9223372036854775808") {
		t.Errorf("the widest crop gives the error %v", err)
	}
}
