package dtype

import (
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func bigEndian(d Type) Type {
	d.BigEndian = true
	return d
}

func field(name string, d Type) Field { return Field{Name: name, Type: d} }

func gap(size int) Field { return Field{Type: plain(Void, size)} }

func record(fields ...Field) Type {
	d := Type{Kind: Record, Fields: fields}
	for _, f := range fields {
		d.Size += f.Type.Size
	}
	return d
}

func subarray(elem Type, shape ...int) Type {
	return Type{Kind: Subarray, Size: product(shape) * elem.Size, Elem: &elem, Shape: shape}
}

func TestEqualTellsEveryDifference(t *testing.T) {
	distinctTypes := func() []Type {
		i2 := plain(Int, 2)
		return []Type{
			i2, bigEndian(i2), plain(Int, 4), plain(Uint, 2), plain(Float, 2), plain(Void, 2),
			plain(Void, 2).Viewed(BFloat16), datetime("s", 1), datetime("s", 2), datetime("ms", 1),
			subarray(i2, 2, 3), subarray(i2, 3, 2), subarray(bigEndian(i2), 2, 3),
			record(field("a", i2)), record(field("b", i2)), record(field("a", bigEndian(i2))),
			record(Field{"a", new("x"), i2}), record(Field{"a", new("y"), i2}),
			record(field("a", i2), gap(2)), record(gap(2), field("a", i2)),
		}
	}
	// Two lists, so that equal dtypes share no pointers.
	for i, a := range distinctTypes() {
		for j, b := range distinctTypes() {
			if a.Equal(b) != (i == j) {
				t.Errorf("%v equal to %v: %t", a, b, a.Equal(b))
			}
		}
	}
}

func TestLeavesLocateEveryValue(t *testing.T) {
	u1, i2, f4 := plain(Uint, 1), plain(Int, 2), plain(Float, 4)
	point := record(field("tag", u1), gap(1), field("xy", subarray(i2, 2)))
	d := record(gap(3), field("points", subarray(point, 2, 1, 5)), field("weight", f4))
	type located struct {
		name                 string
		dtype                Type
		offset, count        int
		shape, grid, strides []int
	}
	want := []located{
		{"points.tag", u1, 3, 10, []int{2, 1, 5}, []int{2, 5}, []int{30, 6}},
		{"points.xy", i2, 5, 20, []int{2, 1, 5, 2}, []int{2, 5, 2}, []int{30, 6, 2}},
		{"weight", f4, 63, 1, nil, nil, []int{}},
	}
	var got []located
	for _, leaf := range d.Leaves() {
		grid, strides := leaf.Grid()
		got = append(got, located{leaf.Name(), *leaf.Type, leaf.Offset, leaf.Count(), leaf.Shape(), grid, strides})
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestDeepRecordsTakeMemoryInProportionToTheirHeader(t *testing.T) {
	const fieldCount = 20_000
	fields := make([]Field, fieldCount)
	for i := range fields {
		fields[i] = field(strconv.Itoa(i), plain(Uint, 1))
	}
	deep := record(fields...)
	manyEmpty := plain(Bytes, 0)
	for range 20 {
		deep = record(field(strings.Repeat("n", 500), subarray(deep, slices.Repeat([]int{1}, 64)...)))
		manyEmpty = subarray(manyEmpty, 16)
	}
	item := make([]byte, deep.Size)
	for name, use := range map[string]func(){
		"Leaves":                    func() { deep.Leaves() },
		"String":                    func() { _ = deep.String() },
		"Native":                    func() { deep.Native() },
		"SameFields":                func() { SameFields(deep, deep, Type.Equal) },
		"Encode":                    func() { _, _ = deep.Encode("1") },
		"Spell":                     func() { deep.Spell(item) },
		"Spell of nested subarrays": func() { manyEmpty.Spell(nil) },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		use()
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1000*fieldCount {
			t.Errorf("%s allocated %d bytes", name, allocated)
		}
	}
}

func TestViewedChangesOnlyVoidFieldsOfTheFormatsSize(t *testing.T) {
	d := record(field("a", plain(Void, 2)), gap(2), field("b", plain(Void, 4)))
	if got, want := d.Viewed(BFloat16).String(), `{"a": bfloat16, "": V2, "b": V4}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if d.Fields[0].Type.Kind != Void {
		t.Error("the original dtype was changed")
	}
}
