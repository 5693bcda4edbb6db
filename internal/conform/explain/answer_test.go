package explain

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

// grid32 reads float32 rows that are parted by slashes. Without one, the array is 1-D.
func grid32(t *testing.T, text string) tensor.Array {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Float, Size: 4}}
	var cells []byte
	for _, word := range strings.Fields(strings.ReplaceAll(text, "/", " ")) {
		item, err := meta.DType.Encode(word)
		if err != nil {
			t.Fatal(err)
		}
		cells = append(cells, item...)
	}
	meta.Shape = tensor.Shape{len(cells) / 4}
	if rows := strings.Count(text, "/") + 1; rows > 1 {
		meta.Shape = tensor.Shape{rows, len(cells) / 4 / rows}
	}
	return tensor.FromBytes(meta, cells)
}

const varied = "3 41 15 92 6 / 53 5 89 79 32 / 38 46 26 4 33 / 83 27 95 2 88"

func TestSimplestAnswer(t *testing.T) {
	for _, c := range []struct{ in, pad, want string }{
		{varied, "-w 0 -m wrap", "--width 0,0;0,0"},
		{varied, "-w 1 -m constant --value 0", "--width 1,1;1,1"},
		{varied, "-w 1 -m symmetric", "--width 1,1;1,1 --mode edge"},
		{varied, "-w 0;2 -m edge;wrap", "--width 0,0;2,2 --mode wrap"},
		{varied, "-w 1;2 -m symmetric", "--width 1,1;2,2 --mode symmetric"},
		{varied, "-w 2 -m edge,wrap", "--width 2,2;2,2 --mode edge,wrap"},
		{varied, "-w 2 -m constant,edge;wrap --value 9", "--width 2,2;2,2 --mode constant,edge;wrap --value 9"},
		{varied, "-w 2 -m mean --stat-length 1", "--width 2,2;2,2 --mode edge"},
		{varied, "-w 2 -m mean --stat-length 9", "--width 2,2;2,2 --mode mean"},
		{varied, "-w 2 -m maximum --stat-length 3", "--width 2,2;2,2 --mode maximum --stat-length 3"},
		{varied, "-w 1 -m linear_ramp --end-value 0.1", "--width 1,1;1,1 --value 0.1"},
		{varied, "-w 3 -m linear_ramp", "--width 3,3;3,3 --mode linear_ramp"},
		{varied, "-w 7 -m linear_ramp --end-value 0;0", "--width 7,7;7,7 --mode linear_ramp --end-value 0;0"},
		{varied, "-w 2 -m reflect --reflect-type odd", "--width 2,2;2,2 --mode reflect --reflect-type odd"},
		{varied, "-w 2 -m reflect,constant --reflect-type odd --value 9", "--width 2,2;2,2 --mode reflect,constant --reflect-type odd --value 9"},
		{varied, "-w 2,0;0,2 --value 7;9", "--width 2,0;0,2 --value 7,9"},
		{varied, "-w 2,0;2,2 --value 7;8,9", "--width 2,0;2,2 --value 7;8,9"},
		{varied, "-w 0;-3,3 -m reflect", "--width 0,0;-3,3 --mode reflect"},
		{varied, "--interior 0,2 --value 7", "--width 0,0;0,0 --interior 0,2 --value 7"},
		{"inf 1 / 2 6", "-w 0;2,0 -m linear_ramp --end-value 9", "--width 0,0;2,0 --mode linear_ramp --end-value 9"},
		{"7 5 / 1 9 / 3 2", "-w 2,0;-1,1 -m median;reflect", "--width 2,0;-1,1 --mode median,reflect"},
		{"1 9 4", "-w 2 -m maximum", "--width 2,2 --value 9"},
		{"0 0 0", "-w 1,3", "--width 2,2 --mode edge"},
	} {
		scope, in := newScope(t), grid32(t, c.in)
		padded, err := padWith(scope, in, strings.Fields(c.pad))
		if err != nil {
			t.Fatal(err)
		}
		answer, err := Find(scope, in, padded, Options{})
		if got := strings.Join(answer.Args, " "); got != c.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", c.pad, got, err, c.want)
		}
	}
}

func TestOptions(t *testing.T) {
	for _, c := range []struct {
		in, padded string
		opt        Options
		want       string
	}{
		{"1 2", "1 1 2 2", Options{}, "[--width 1,1 --mode edge] edge"},
		{"1 2", "1 1 2 2", Options{Only: &spec.Mode{Mode: pad.Symmetric}}, "[--width 1,1 --mode symmetric] symmetric"},
		{"1 2", "1 1 2 2", Options{Only: &spec.Mode{Mode: pad.Wrap}}, "[] <nil>"},
		{"1 2", "0 1 2 3", Options{Only: &spec.Mode{Mode: pad.Reflect, Odd: true}}, "[--width 1,1 --mode reflect --reflect-type odd] reflect-odd"},
		{"5 5", "5 5 5 5", Options{Widths: [][2]int{{0, 2}}}, "[--width 0,2 --mode edge] edge"},
		{"5 5", "5 5 5 5", Options{Widths: [][2]int{{7, 2}}}, "[--width 1,1 --mode edge] edge"},
		{"1 2 4", "1 1 1 2 4 1 2", Options{}, "[--width 2,2 --mode edge,wrap] <nil>"},
		{"1 2", "1 2 -0.0", Options{}, "[--width 0,1] constant"},
		{"1 2", "1 2 -0.0", Options{Rule: compare.Rule{Bitwise: true}}, "[--width 0,1 --value -0.0] constant"},
		{"1 2", "1 2 2.1 1.9", Options{Rule: compare.Rule{Atol: compare.Distance{High: 0.2}}}, "[--width 0,2 --mode edge] edge"},
	} {
		answer, err := Find(newScope(t), grid32(t, c.in), grid32(t, c.padded), c.opt)
		if got := fmt.Sprint(answer.Args, answer.Only); got != c.want || err != nil {
			t.Errorf("%s with %+v: got %s (%v), want %s", c.padded, c.opt, got, err, c.want)
		}
	}
}

// Each side is judged against its neighbours in the padded array, so errors that are within
// the tolerance can add up to one that is not. Only the last comparison sees that.
func TestSidesThatFitOneByOneAreNotEnough(t *testing.T) {
	in := grid32(t, "10 20 / 30 40")
	opt := Options{Only: &spec.Mode{Mode: pad.Edge}, Rule: compare.Rule{Atol: compare.Distance{High: 1}}}
	for corner, isEdge := range map[string]bool{"40.9": true, "41.6": false} {
		padded := grid32(t, "10 20 20 / 30 40 40 / 30 40.8 "+corner)
		answer, err := Find(newScope(t), in, padded, opt)
		if err != nil || answer.Found != isEdge {
			t.Errorf("with %s in the corner: got %q (%v)", corner, answer.Args, err)
		}
	}
}

func TestNotes(t *testing.T) {
	const square = "11 12 / 13 14"
	for _, c := range []struct {
		in, padded string
		corners    bool
		want       []string
	}{
		{square, "0 11 12 0 / 11 11 12 12 / 13 13 14 14 / 0 13 14 0", true,
			[]string{"lies at [1:3, 1:3]", "Every side is edge.", "corners are wrong, in 4 cells", "[0, 0]: it holds 0, where the pad gives 11", "never written"}},
		{square, "1 1 1 1 / 2 11 12 2 / 2 13 14 2 / 1 1 1 1", true,
			[]string{"Axis 1, after, is constant 2.", "from last to first"}},
		{"1 2 3 4 5", "4 3 1 2 3 4 5 4 3", false,
			[]string{"copies the input at 3, 2 on that axis, where reflect copies 2, 1", "The first is [0]", "Axis 0, after, is reflect."}},
		{"1 2 3", "1 2 3 3 3 8 3", false,
			[]string{"differs from edge in 1 of 4 cells", "[5]: it holds 8, where edge gives 3"}},
		{"1 2 / 3 8", "1 2 1.5000001 / 3 8 5.5000005", false, []string{"is mean but for rounding"}},
		{"1 2 3 4 5 6", "7 1 2 3 4 0 0 7 7 7", false,
			[]string{"lies nowhere", "nearest at [1:7]", "2 of 6 cells, all within [5:7]", "where the input has 5 at [4]"}},
		{"1 2 3", "7 8", false, []string{"shrinks from 3 to 2"}},
		{"1 2 3", square, false, []string{"keeps the number of axes"}},
	} {
		answer, err := Find(newScope(t), grid32(t, c.in), grid32(t, c.padded), Options{})
		if err != nil || answer.Found {
			t.Errorf("%s: got %+v, %v", c.padded, answer, err)
		}
		notes := strings.Join(answer.Notes, "\n")
		if strings.Contains(notes, "corners") != c.corners {
			t.Errorf("%s: wrong about the corners:\n%s", c.padded, notes)
		}
		for _, want := range c.want {
			if !strings.Contains(notes, want) {
				t.Errorf("%s: no %q in:\n%s", c.padded, want, notes)
			}
		}
	}
}

// Whatever is wrong with an array, there is a true answer or a report.
func TestDamagedPads(t *testing.T) {
	scope, reports := newScope(t), 0
	for seed, r := range tensortest.Seeds(80) {
		d, values := randomType(r)
		shape := make(tensor.Shape, r.IntN(3))
		for axis := range shape {
			shape[axis] = r.IntN(6)
		}
		in := randomInput(r, d, values, shape)
		padded, err := padWith(scope, in, randomPad(r, shape, values, false, false))
		if err != nil || padded.Bytes() == 0 {
			continue
		}
		cells, _ := padded.ReadAll(scope)
		cells[r.IntN(len(cells))] ^= 1
		padded = tensor.FromBytes(padded.Meta, cells)
		answer, err := Find(scope, in, padded, Options{})
		switch {
		case err != nil || answer.Found == (len(answer.Notes) > 0):
			t.Errorf("seed %d: got %+v, %v", seed, answer, err)
		case !answer.Found:
			reports++
		case checkFound(scope, in, padded) != "":
			t.Errorf("seed %d: %q is wrong", seed, answer.Args)
		}
	}
	if reports < tensortest.Scaled(25) {
		t.Errorf("only %d reports", reports)
	}
}

// These inputs fit in up to a million places. The work is counted in bytes read.
func TestRepetitiveDataTakesFewPasses(t *testing.T) {
	uint8Type := dtype.Type{Kind: dtype.Uint, Size: 1}
	zeros := func([]int) byte { return 0 }
	checks := func(index []int) byte { return byte(index[0]+index[1]) % 2 }
	flawed := func(index []int) byte {
		if slices.Equal(index, []int{401, 77}) {
			return 9
		}
		return checks(index)
	}
	for _, c := range []struct {
		shape tensor.Shape
		cell  func([]int) byte
		pad   string
	}{
		{tensor.Shape{300000}, zeros, "-w 1000001,70000 --value 0,7"},
		{tensor.Shape{300000}, zeros, "-w 1000001,270000 -m linear_ramp --end-value 3"},
		{tensor.Shape{500, 500}, zeros, "-w 900,100;200,800 -m linear_ramp --end-value 3"},
		{tensor.Shape{500, 500}, checks, "-w 900,100;201,800 -m wrap,symmetric"},
		{tensor.Shape{500, 500}, flawed, "-w 301,700;700,101 -m reflect"},
	} {
		scope := newScope(t)
		meta := tensor.Meta{DType: uint8Type, Shape: c.shape}
		in := tensortest.Build(meta, func(index []int) []byte { return []byte{c.cell(index)} }).File()
		padded, err := padWith(scope, in, strings.Fields(c.pad))
		if err != nil {
			t.Fatal(err)
		}
		var read atomic.Int64
		counted := tensor.New(padded.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
			reader, err := padded.Open(scope, access)
			return tensor.ReaderFunc(func(b tensor.Block) error {
				read.Add(int64(b.Shape.Cells()))
				return reader.Read(b)
			}), err
		})
		if problem := checkFound(scope, in, counted); problem != "" {
			t.Errorf("%s: %s", c.pad, problem)
		}
		if passes := int(read.Load()) / padded.Bytes(); passes > 100 {
			t.Errorf("%s: %d passes", c.pad, passes)
		}
	}
}
