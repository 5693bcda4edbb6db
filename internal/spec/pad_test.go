package spec_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

// randomGroups gives no group, one for all axes, or one for each.
func randomGroups[T any](r *rand.Rand, rank int, choices ...T) [][2]T {
	groups := make([][2]T, []int{0, 1, rank}[r.IntN(3)])
	for i := range groups {
		groups[i] = [2]T{choices[r.IntN(len(choices))], choices[r.IntN(len(choices))]}
	}
	return groups
}

func randomPad(t *testing.T, r *rand.Rand, rank int) spec.Pad {
	p := spec.Pad{Widths: make([][2]int, rank), OddAfterMode: r.IntN(2) == 0}
	hasGaps := r.IntN(3) == 0
	for axis := range rank {
		p.Widths[axis] = [2]int{r.IntN(9) - 4, r.IntN(7)}
		if hasGaps {
			p.Gaps = append(p.Gaps, r.IntN(3))
		}
	}
	p.SetModes(randomGroups(r, rank, append(pad.Modes(), pad.Constant, pad.Constant)...)...)
	p.ReflectType = []string{"", "odd"}[r.IntN(2)]
	for _, err := range []error{
		p.SetOptions(pad.Constant, randomGroups(r, rank, "0", "-0.0", "nan", "-2.5")...),
		p.SetOptions(pad.LinearRamp, randomGroups(r, rank, "0", "0.1", "-7")...),
		p.SetOptions(pad.Median, randomGroups(r, rank, "_", "1", "2")...),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func TestAPadsArgsParseBackToIt(t *testing.T) {
	scope := work.NewScope(t.Context(), work.ProcessBudget())
	defer scope.Close()
	tried, applied := 0, 0
	for seed, r := range tensortest.Seeds(1000) {
		tried++
		meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Float, Size: 4}, Shape: tensor.Shape{3, 4, 2}[:r.IntN(4)]}
		cells := make([]byte, meta.Bytes())
		for i := range cells {
			cells[i] = byte(60 + r.IntN(8)) // ordinary floats
		}
		in, p := tensor.FromBytes(meta, cells), randomPad(t, r, len(meta.Shape))
		parsed, _, err := spec.ParseArgs(p.Args(), "")
		if err != nil {
			t.Fatalf("seed %d: %q: %v", seed, p.Args(), err)
		}
		direct, directErr := p.Apply(scope, in)
		again, err := parsed.Apply(scope, in)
		if (err == nil) != (directErr == nil) {
			t.Fatalf("seed %d: %q gives the error %v, and the pad itself %v", seed, p.Args(), err, directErr)
		}
		if err != nil {
			continue
		}
		applied++
		if !slices.Equal(again.Widths, p.Widths) || !slices.Equal(again.Gaps, p.Gaps) || !reflect.DeepEqual(again.Fill, p.Fill) {
			t.Errorf("seed %d: %q parses to %+v, want %+v", seed, p.Args(), again.Pad, p)
		}
		got, gotErr := direct.ReadAll(scope)
		want, wantErr := again.ReadAll(scope)
		if gotErr != nil || wantErr != nil || !bytes.Equal(got, want) {
			t.Errorf("seed %d: %q gives other cells than the pad itself (%v, %v)", seed, p.Args(), gotErr, wantErr)
		}
	}
	if applied < tried/2 {
		t.Errorf("only %d of %d pads were valid", applied, tried)
	}
}

func TestTheOrderOfAPadsArgs(t *testing.T) {
	p := spec.Pad{Widths: [][2]int{{1, 2}}, Gaps: []int{3}, Fill: spec.Mode{Mode: pad.Reflect, Odd: true}.Fill(), View: "bfloat16"}
	if err := p.SetOptions(pad.Constant, [2]string{"7", "7"}); err != nil {
		t.Fatal(err)
	}
	for oddAfterMode, want := range map[bool]string{
		false: "--width 1,2 --interior 3 --mode reflect --value 7 --reflect-type odd --view bfloat16",
		true:  "--width 1,2 --interior 3 --mode reflect --reflect-type odd --value 7 --view bfloat16",
	} {
		p.OddAfterMode = oddAfterMode
		if got := strings.Join(p.Args(), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOneMode(t *testing.T) {
	for args, want := range map[string]string{
		"-w 1":                               "constant",
		"-w 1 -m edge,wrap":                  "<nil>",
		"-w 0,1 -m edge,wrap":                "wrap",
		"-w 0 -m edge,wrap":                  "edge",
		"-w 1 -m wrap --axis 1":              "wrap",
		"-w 1 -m reflect --reflect-type odd": "reflect-odd",
		"-w 1 -m wrap --reflect-type odd":    "wrap",
		"-w 1 --fill 0=[1,2,3]":              "<nil>",
	} {
		padded, _, err := apply(t, spec.PadFlags, args)
		if got := fmt.Sprint(padded.OneMode()); err != nil || got != want {
			t.Errorf("%s: got %s (%v), want %s", args, got, err, want)
		}
	}
}

func TestACropPassesTheDataOnlyAsInONNXAndXLA(t *testing.T) {
	for args, passes := range map[string]bool{
		"-w 4,-5":               false,
		"-w 4,-5 --interior 0":  true,
		"--onnx-pads 4,4,-5,-5": true,
	} {
		padded, _, err := apply(t, spec.PadFlags, args)
		if (err == nil) != passes || passes && !slices.Equal(padded.Shape, tensor.Shape{1, 2}) {
			t.Errorf("%s: got shape %v (%v)", args, padded.Shape, err)
		}
	}
}
