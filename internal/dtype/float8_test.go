package dtype

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"os"
	"strings"
	"testing"
)

func mustView(t *testing.T, text string) *View {
	t.Helper()
	view, err := ParseView(text)
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func mustReal(t *testing.T, text string) float64 {
	t.Helper()
	v, err := parseReal(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// The table is by ml_dtypes: see scripts/float8.py.
func TestFloat8AgreesWithMLDTypes(t *testing.T) {
	table, err := os.ReadFile("testdata/float8.tsv")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[*FloatFormat]int{}
	for line := range strings.Lines(string(table)) {
		fields := strings.Fields(line)
		format := mustView(t, fields[0]).Format
		rows[format]++
		item, _ := hex.DecodeString(fields[1])
		d := plain(Void, 1).Viewed(format)
		checkFloat8Value(t, d, item, mustReal(t, fields[2]))
		for _, source := range fields[3:] {
			checkFloat8Rounding(t, d, source, item)
		}
	}
	for _, format := range plain(Void, 1).PossibleViews() {
		if rows[format] != 256 {
			t.Errorf("%s has %d rows", format.Name, rows[format])
		}
	}
}

func checkFloat8Value(t *testing.T, d Type, item []byte, want float64) {
	for _, count := range []int{1, 300} { // decoded one by one, and through a table
		values := make([]float64, count)
		Widen(values, bytes.Repeat(item, count), d)
		if got := values[count-1]; !sameFloat(got, want) || math.Signbit(got) != math.Signbit(want) {
			t.Errorf("%v: %x is read as %v, want %v", d, item, got, want)
		}
	}
	if shown := d.Spell(item); shown != SpellFloat(want) {
		t.Errorf("%v: %v is shown as %s", d, want, shown)
	}
}

// checkFloat8Rounding wants a cast to give the item, and a constant too unless it overflows.
func checkFloat8Rounding(t *testing.T, d Type, source string, item []byte) {
	v := mustReal(t, source)
	if got := d.View.encode(v); got != uint64(item[0]) {
		t.Errorf("%v: %s is rounded to %02x, want %x", d, source, got, item)
	}
	result := d.Number(item)
	overflows := result.IsNaN() && !math.IsNaN(v) || result.IsInf() && !math.IsInf(v, 0)
	got, err := d.Encode(source)
	if overflows != errors.Is(err, errTooLarge) || !overflows && !bytes.Equal(got, item) {
		t.Errorf("%v: the constant %s gives %x, %v; a cast gives %x", d, source, got, err, item)
	}
}

func FuzzParseView(f *testing.F) {
	f.Add("uint16=bfloat16")
	f.Add(" Float8_E4M3FN")
	f.Fuzz(func(t *testing.T, text string) {
		view, err := ParseView(text)
		if err == nil && *mustView(t, view.String()) != *view {
			t.Errorf("%q is spelled %v, which is another view", text, view)
		}
	})
}
