package render

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// floats makes a float64 array in C order.
func floats(shape tensor.Shape, values ...float64) tensor.Array {
	var data []byte
	for _, v := range values {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
	}
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Float, Size: 8}, Shape: shape}
	return blockio.FromFile(meta, bytes.NewReader(data))
}

// counting makes a uint8 array whose cells count up in C order.
func counting(shape ...int) tensor.Array {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: shape}
	data := make([]byte, meta.Bytes())
	for i := range data {
		data[i] = byte(i)
	}
	return tensor.FromBytes(meta, data)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func selection(t *testing.T, a tensor.Array, slice string) Selection {
	var index table.List[table.Slice]
	var err error
	if slice != "" {
		index, err = table.ParseList("--slice", slice, table.Entry.Slice)
		check(t, err)
	}
	scope := work.NewScope(t.Context(), work.ProcessBudget())
	t.Cleanup(scope.Close)
	s, err := Select(scope, a, index, table.Table[int]{})
	check(t, err)
	return s
}

func TestGrid(t *testing.T) {
	for _, c := range []struct {
		array tensor.Array
		slice string
		width int
		want  string
	}{
		{counting(), "", 0, "0\n"},
		{counting(3, 4), "::-2,1:", 0, "9  10  11\n1   2   3\n"},
		{counting(2, 2, 1, 2), "1", 0, "[1, 0, :, :]\n4  5\n\n[1, 1, :, :]\n6  7\n"},
		{counting(1024), "", 0, "0  1  2  3  4  ...  251  252  253  254  255\n"},
		{counting(9), "", 15, "0  1  ...  7  8\n"},
	} {
		got, err := Style{Width: c.width}.Grid(selection(t, c.array, c.slice))
		if err != nil || got != c.want {
			t.Errorf("%v[%s]: got %q (%v), want %q", c.array.Shape, c.slice, got, err, c.want)
		}
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{`é "a"`: `é "a"`, "\x1b[2J\n": `\x1b[2J\n`, "\xff": `\xff`, "\u202e": `\u202e`} {
		if got := Printable(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func differingPair(t *testing.T) compare.Pair {
	got, want := floats(tensor.Shape{2, 2}, 1, 3, 1, 6), floats(tensor.Shape{2, 2}, 1, 2, 1, 2)
	result, err := compare.Arrays(work.NewScope(t.Context(), work.Budget{}), got, want, compare.Options{MaxReport: 5})
	check(t, err)
	return compare.Pair{Name: "a", Got: got.Meta, Want: want.Meta, Result: result}
}

func TestPairJSON(t *testing.T) {
	const first = `{"index":[0,1],"got":"3","want":"2"}`
	for want, pair := range map[string]compare.Pair{
		`{"name":"","equal":false,"compared":0,"mismatched":0}`:                                             {},
		`{"name":"<a>","equal":false,"reason":"missing","missing_from":"want","compared":0,"mismatched":0}`: compare.MissingPair("<a>", true),
		`"mismatches":[` + first + `],"box":[[0,2],[1,2]]}`:                                                 differingPair(t),
	} {
		if got := PairJSON(pair, 1); !strings.HasSuffix(got, want) {
			t.Errorf("got %s, want it to end in %s", got, want)
		}
	}
}

func TestReport(t *testing.T) {
	report := Style{}.Report(differingPair(t))
	for _, want := range []string{"differ a: 2 of 4 cells (50%)", "within [0:2, 1:2]", "--atol 4", "worst  [1, 1]", "first  [0, 1]", " .#\n"} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in:\n%s", want, report)
		}
	}
	if got := (Style{}).Verdict(compare.Pair{Name: "a"}); got != "differ a: not compared\n" {
		t.Errorf("a pair with no verdict gave %q", got)
	}
}

func checkColors(t *testing.T, drawn image.Image, want ...color.RGBA) {
	t.Helper()
	if got := drawn.(*picture).colors; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestImage(t *testing.T) {
	s := selection(t, floats(tensor.Shape{2, 1, 3}, 0, 5, 10, math.NaN(), math.Inf(1), math.Inf(-1)), "::-1")
	s.border = [][2]int{{0, 0}, {0, 0}, {0, 0}}
	drawn, _, err := s.Image()
	check(t, err)
	checkColors(t, drawn, magenta, white, black, black, color.RGBA{128, 128, 128, 255}, white)

	s = selection(t, counting(2), "")
	s.border = [][2]int{{1, 0}}
	drawn, _, err = s.Image()
	check(t, err)
	checkColors(t, drawn, color.RGBA{0, 60, 80, 255}, white)

	if _, _, err := selection(t, counting(2, 2, 2), "").Image(); err == nil {
		t.Error("three axes were drawn")
	}
}

func TestPixelsAverageOrSampleTheirCells(t *testing.T) {
	for sampled, want := range map[bool][]float64{false: {0.5, 2.5, 4}, true: {0, 2, 4}} {
		s := selection(t, counting(5), "")
		r := raster{axes: [2]int{noAxis, 0}, per: [2]int{1, 2}, pixels: [2]int{1, 3}, sampled: sampled}
		got, err := r.means(s.scope, s.cells)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("sampled %t: got %v (%v), want %v", sampled, got, err, want)
		}
	}
}

func TestHeatImage(t *testing.T) {
	checkColors(t, HeatImage(differingPair(t).Heat), slate, color.RGBA{240, 98, 49, 255}, slate, yellow)
}
