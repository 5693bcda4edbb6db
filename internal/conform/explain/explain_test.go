package explain

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

func newScope(t testing.TB) *work.Scope {
	scope := work.NewScope(context.Background(), work.ProcessBudget())
	t.Cleanup(scope.Close)
	return scope
}

// padWith pads an array by flags, and holds the result.
func padWith(scope *work.Scope, in tensor.Array, args []string) (tensor.Array, error) {
	s, _, err := spec.ParseArgs(args, "")
	if err != nil {
		return tensor.Array{}, err
	}
	out, err := s.Apply(scope, in)
	if err != nil {
		return tensor.Array{}, err
	}
	cells, err := out.ReadAll(scope)
	return tensor.FromBytes(out.Meta, cells), err
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomType returns a dtype, and values that it holds.
func randomType(r *rand.Rand) (dtype.Type, []string) {
	d := dtype.Type{Kind: pick(r, dtype.Bool, dtype.Int, dtype.Int, dtype.Uint, dtype.Float, dtype.Float, dtype.Float,
		dtype.Complex, dtype.Bytes, dtype.Unicode, dtype.Datetime, dtype.Timedelta, dtype.Record)}
	values := []string{"0", "1", "7", "100"}
	switch d.Kind {
	case dtype.Bool:
		return dtype.Type{Kind: dtype.Bool, Size: 1}, values[:2]
	case dtype.Record:
		d.Size, d.Fields = 6, []dtype.Field{{Name: "a", Type: dtype.Type{Kind: dtype.Int, Size: 2}}, {Name: "b", Type: dtype.Type{Kind: dtype.Float, Size: 4}}}
		return d, values
	case dtype.Int, dtype.Uint:
		d.Size = pick(r, 1, 2, 4, 8)
	case dtype.Float:
		d.Size, values = pick(r, 2, 4, 8), append(values, "-2.5", "0.0999755859375", "nan", "inf")
	case dtype.Complex:
		d.Size, values = pick(r, 8, 16), append(values, "1-2j")
	case dtype.Bytes, dtype.Unicode:
		d.Size, values = 16, append(values, `""`, `"a,b"`, `"_"`, `'"'`, `" x"`, "[P]")
	default:
		d.Size, d.Unit, values = 8, dtype.TimeUnit{Name: "s", Count: 1}, append(values, "NaT")
	}
	d.BigEndian = d.Size > 1 && d.Kind != dtype.Bytes && r.IntN(4) == 0
	return d, values
}

// randomInput returns data that is varied, constant, periodic, mostly zeros or special.
func randomInput(r *rand.Rand, d dtype.Type, values []string, shape tensor.Shape) tensor.Array {
	kind := r.IntN(8)
	meta := tensor.Meta{DType: d, Shape: shape, Order: tensor.Order(r.IntN(2) == 0).For(shape)}
	return tensortest.Build(meta, func(index []int) []byte {
		text := fmt.Sprint(r.IntN(120))
		switch {
		case kind == 0:
			text = "1"
		case kind == 1 && len(index) > 0:
			text = fmt.Sprint((index[0] + index[len(index)-1]) % 2)
		case kind == 2:
			text = pick(r, "0", "0", "0", "0", "0", "0", "1")
		case kind == 3 || d.Kind == dtype.Bool:
			text = pick(r, values...)
		case d.IsFloating():
			text = fmt.Sprint(r.NormFloat64())
		}
		item, err := encode(text, d)
		if err != nil {
			panic(err)
		}
		return append(item, make([]byte, d.Size-len(item))...)
	}).File()
}

// randomTable gives one entry, one pair, or a pair for each axis.
func randomTable(r *rand.Rand, rank int, choices ...string) string {
	pairs := make([][2]string, pick(r, 1, max(rank, 1)))
	for i := range pairs {
		pairs[i] = [2]string{pick(r, choices...), pick(r, choices...)}
	}
	return pick(r, pairs[0][0], table.Spell(pairs))
}

func randomPad(r *rand.Rand, shape tensor.Shape, values []string, crops, interior bool) []string {
	rank := len(shape)
	widths, gaps := make([][2]int, rank), make([]int, rank)
	for axis, n := range shape {
		widths[axis] = [2]int{r.IntN(pick(r, 2, 4, 12)), r.IntN(pick(r, 2, 4, 12))}
		for end := range 2 {
			if crops && n > 1 && r.IntN(3) == 0 {
				widths[axis][end] = -r.IntN(n)
				n += widths[axis][end]
			}
		}
		gaps[axis] = r.IntN(3)
	}
	args := []string{
		"--width", cmp.Or(table.Spell(widths), "0"),
		"--mode", randomTable(r, rank, spec.ModeNames()...),
		"--reflect-type", pick(r, "even", "even", "odd"),
		"--value", randomTable(r, rank, values...),
		"--end-value", randomTable(r, rank, values...),
		"--stat-length", randomTable(r, rank, "_", "1", "2", "3", "5"),
	}
	if interior && rank > 0 {
		args = append(args, "--interior", words.Ints(gaps, ","))
	}
	return args
}

func TestAnyPadIsFound(t *testing.T) {
	for _, kind := range []struct {
		name            string
		seeds           uint64
		crops, interior bool
	}{{"growing", 1500, false, false}, {"crops", 500, true, false}, {"interior", 200, false, true}, {"both", 60, true, true}} {
		t.Run(kind.name, func(t *testing.T) {
			scope, tried := newScope(t), uint64(0)
			for seed, r := range tensortest.Seeds(kind.seeds) {
				d, values := randomType(r)
				shape := make(tensor.Shape, pick(r, 0, 1, 1, 2, 2, 2, 2, 3, 3))
				for axis := range shape {
					shape[axis] = pick(r, 1+r.IntN(3), 1+r.IntN(7), 1+r.IntN(7), r.IntN(9))
				}
				in := randomInput(r, d, values, shape)
				args := randomPad(r, shape, values, kind.crops && shape.Cells() > 0, kind.interior && shape.Cells() > 0)
				padded, err := padWith(scope, in, args)
				if err != nil { // such as a mean of text
					continue
				}
				tried++
				padded = transform.InOrder(padded, tensor.Order(r.IntN(2) == 0))
				if r.IntN(4) == 0 {
					padded, err = transform.Convert(padded, d.Native())
					if err != nil {
						t.Fatal(err)
					}
				}
				searching := scope
				if seed%16 == 0 {
					searching = tensortest.Scope(t, r)
				}
				if problem := checkFound(searching, in, padded); problem != "" {
					t.Errorf("seed %d: %v %v %q: %s", seed, d, shape, args, problem)
				}
			}
			if all := tensortest.Scaled(kind.seeds); tried < all/2 {
				t.Errorf("only %d of %d pads were valid", tried, all)
			}
		})
	}
}

// checkFound says what is wrong, unless Find gives flags that make the padded array.
func checkFound(scope *work.Scope, in, padded tensor.Array) string {
	answer, err := Find(scope, in, padded, Options{})
	if err != nil || !answer.Found {
		return fmt.Sprintf("not found: %v %s", err, strings.Join(answer.Notes, " "))
	}
	again, err := padWith(scope, in, answer.Args)
	if err != nil {
		return err.Error()
	}
	result, err := compare.Arrays(scope, again, padded, compare.Options{})
	if err != nil || !result.Equal() {
		return fmt.Sprintf("%q gives another array: %v", answer.Args, err)
	}
	return ""
}
