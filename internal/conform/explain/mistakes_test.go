package explain

import (
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
)

// examine takes an array as the result of the pad that some flags ask for.
func examine(t *testing.T, in tensor.Array, flags string, got tensor.Array) *Evidence {
	scope := newScope(t)
	asked, _, err := spec.ParseArgs(strings.Fields(flags), "")
	if err != nil {
		t.Fatal(err)
	}
	want, err := asked.Apply(scope, in)
	if err != nil {
		t.Fatal(err)
	}
	failure := Outcome{Request: NewRequest(want, in.Meta)}
	failure.Pair.Result, err = compare.Arrays(scope, got, want.Array, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	resultAs := func(shape tensor.Shape) (tensor.Array, bool) { return got, slices.Equal(shape, got.Shape) }
	return Examine(Trial{Scope: scope, In: in, Want: want.Array, Fill: want.Fill, ResultAs: resultAs}, failure)
}

// firstMistake names the first mistake that gives a wrong result, and its pad; or else the first symptom.
func firstMistake(evidence *Evidence) (claim, really string) {
	failure := evidence.Outcome
	for _, m := range Mistakes(failure.Only) {
		if answer, gives := m.Gives(evidence); gives {
			failure.Answer = answer
			return m.Claim([]Outcome{failure}), strings.Join(answer.Args, " ")
		}
	}
	i := slices.IndexFunc(Symptoms(), func(s Symptom) bool { return s.Shows(evidence) })
	return Symptoms()[i].Claim, ""
}

func TestMistakesAreNamed(t *testing.T) {
	const row, square = "1 2 3", "1 2 / 3 4"
	for _, c := range []struct{ in, flags, got, claim, really string }{
		{row, "-w 2 -m reflect", "2 1 1 2 3 3 2", "are symmetric padding", "--width 2,2 --mode symmetric"},
		{row, "-w 2 -m reflect", "-1 0 1 2 3 4 5", "are reflect-odd padding", "--width 2,2 --mode reflect --reflect-type odd"},
		{row, "-w 1 --value 7", "0 1 2 3 0", "have another constant: 0 for 7", "--width 1,1"},
		{row, "-w 1 --value 7", "-0.0 1 2 3 -0.0", "have another constant: -0.0 for 7", "--width 1,1 --value -0.0"},
		{row, "-w 1,2 -m replicate", "1 1 1 2 3 3", "have the sides swapped", "--width 2,1 --mode replicate"},
		{row, "-w 1,2 --fill 0:before=[7] --value 5", "5 5 1 2 3 5", "have the sides swapped", "--width 2,1 --value 5"},
		{row, "-w 2 -m wrap", "2 3 1 2 3 3 3", "are edge padding after the data", "--width 2,2 --mode wrap,edge"},
		{row, "-w 2 -m linear_ramp --end-value 9", "0 0.5 1 2 3 1.5 0", "ramp to 0", "--width 2,2 --mode linear_ramp"},
		{square, "-w 0;1 -m maximum --stat-length 1", "2 1 2 2 / 4 3 4 4", "take the whole axis", "--width 0,0;1,1 --mode maximum"},
		{row, "-w 2 -m wrap", "2 3 1 2 3 1 9", "are wrong only in their very last cell", ""},
		{row, "-w 2 -m wrap", "9 3 1 2 3 1 2", "are wrong only in the first cell of a row", ""},
		{row, "-w 2 -m wrap", "2 9 1 2 3 1 2", "are wrong only in the padding before", ""},
		{row, "-w 2 -m wrap", "2 3 1 2 3 9 2", "are wrong only in the padding after", ""},
		{row, "--onnx-pads 4,-5 --value 7", "8 9", "are wrong only in the padding before", ""},
		{row, "--onnx-pads -5,4 --value 7", "9 8", "are wrong only in the padding after", ""},
		{row, "-w 2 -m wrap", "2 3 1 9 3 1 2", "are wrong in the data itself", ""},
		{square, "-w 1,0 -m edge", "9 1 2 / 1 1 2 / 3 3 4", "are wrong only in the corners", ""},
		{square, "-w 0 -m edge", "1 9 / 3 9", "are wrong only in the last cell of a row", ""},
		{square, "-w 0 -m edge", "1 2 / 9 9", "are wrong only after the first item of a batch", ""},
		{square, "-w 3;0 -m reflect", "9 9 / 9 9 / 3 4 / 1 2 / 3 4 / 1 2 / 9 9 / 9 9", "are wrong only in the padding of axes before the last", ""},
		{square, "-w 2 -m reflect --axis 1", "9 2 1 2 1 2 / 3 4 3 4 3 9", "are wrong only in the padding of the last axis", ""},
		{square, "-w 0,2 -m reflect", "1 2 1 9 / 3 4 3 4 / 1 2 1 2 / 9 4 3 4", "are wrong only in the padding after", ""},
		{square, "-w 0,2;2,0 -m reflect", "9 2 1 2 / 3 4 3 4 / 1 2 1 2 / 3 4 3 9", "are wrong only beyond the first mirror image", ""},
	} {
		claim, really := firstMistake(examine(t, grid32(t, c.in), c.flags, grid32(t, c.got)))
		if !strings.HasPrefix(claim, c.claim) || really != c.really {
			t.Errorf("%s for %s: got %q and %q, want %q and %q", c.got, c.flags, claim, really, c.claim, c.really)
		}
	}
}

func TestWrongCells(t *testing.T) {
	for _, c := range []struct{ in, got, want string }{
		{"1 2 3", "1 0 0", "holds 0"},
		{"1 2 3", "1 0 5", ""},
		{"1 -2 -3", "1 2 3", "has the wrong sign"},
		{"1 nan nan", "1 4 5", "should be NaN"},
		{"1 1e-40 2e-40", "1 0 0", "should be a subnormal number"},
		{"1 2049 4099", "1 2048 4100", "holds the right value, rounded to float16"},
		{"1 257 2049", "1 256 2048", "holds the right value, rounded to bfloat16"},
	} {
		claims := append(examine(t, grid32(t, c.in), "-w 0", grid32(t, c.got)).WrongCells(), "")
		if claims[0] != c.want {
			t.Errorf("%s for %s: got %q, want %q", c.got, c.in, claims[0], c.want)
		}
	}
}

func TestAConstantIsSpelledWithItsView(t *testing.T) {
	bfloat16s := func(cells ...byte) tensor.Array {
		d := dtype.Type{Kind: dtype.Float, Size: 2, View: dtype.BFloat16, StoredAs: dtype.Void}
		return tensor.FromBytes(tensor.Meta{DType: d, Shape: tensor.Shape{len(cells) / 2}}, cells)
	}
	one, oneThenTwo := bfloat16s(0x80, 0x3F), bfloat16s(0x80, 0x3F, 0x00, 0x40)
	const want = "--width 0,1 --value 2 --view bfloat16"
	if _, really := firstMistake(examine(t, one, "-w 0,1 --value 7", oneThenTwo)); really != want {
		t.Errorf("got %q, want %q", really, want)
	}
}

// The search leaves out crops for a result that holds its input.
func TestHoldsInput(t *testing.T) {
	for _, c := range []struct {
		flags, got string
		want       bool
	}{
		{"-w 0,1", "1 2 3 9", true},
		{"-w 0,1", "1 9 3 0", false},
		{"-w -1,1", "2 3 9", false},
	} {
		if got := examine(t, grid32(t, "1 2 3"), c.flags, grid32(t, c.got)).HoldsInput; got != c.want {
			t.Errorf("%s for %s: got %v", c.got, c.flags, got)
		}
	}
}
