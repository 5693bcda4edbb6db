package job

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/scratch"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
)

// A Comparison says how to compare arrays, and hears about each pair.
type Comparison struct {
	Rule      compare.Rule
	MaxReport int
	Border    table.Table[int]
	Report    func(compare.Pair)
}

// A comparer is one run of a Comparison.
type comparer struct {
	Env
	Comparison
	spec *pad.Spec // applied to the got side first, if set
}

// Compare compares two files or two folders. In folders and archives it goes on
// after a bad file or member.
func (e Env) Compare(c Comparison, got, want string) error {
	j := comparer{Env: e, Comparison: c}
	switch gotFolder, wantFolder := input.IsFolder(got), input.IsFolder(want); {
	case gotFolder && wantFolder:
		j.folders(got, want)
		return nil
	case gotFolder && input.Stat(want) != nil || wantFolder && input.Stat(got) != nil:
		return fmt.Errorf("%s and %s: one is a folder and the other is not", got, want)
	case gotFolder:
		return j.files(got, want, got) // for the error about the path that is not there
	}
	return j.files(got, got, want)
}

// CompareCase pads an input and compares the result, which is never written, with a file.
func (e Env) CompareCase(c Comparison, name string, spec pad.Spec, in, want string) error {
	return comparer{e, c, &spec}.files(name, in, want)
}

// byName calls both for the names on both sides, in order, and reports the others as missing.
func (j comparer) byName(prefix string, got, want []string, both func(name string) error) {
	const inGot, inWant = 1, 2
	sides := make(map[string]uint8, len(got))
	for _, name := range got {
		sides[name] |= inGot
	}
	for _, name := range want {
		sides[name] |= inWant
	}
	for _, name := range slices.Sorted(maps.Keys(sides)) {
		if sides[name] == inGot|inWant {
			j.goOn(both(name))
		} else {
			j.Report(compare.MissingPair(prefix+filepath.ToSlash(name), sides[name] == inGot))
		}
	}
}

func (j comparer) folders(got, want string) {
	// One folder may lie within the other, and is then no part of it.
	gotNames, gotErrs := input.Walk(got, input.Stat(want))
	wantNames, wantErrs := input.Walk(want, input.Stat(got))
	j.goOn(slices.Concat(gotErrs, wantErrs)...)
	j.Meter.TotalFiles.Store(int64(min(len(gotNames), len(wantNames))))
	j.byName("", gotNames, wantNames, func(name string) error {
		defer j.Meter.Files.Add(1)
		return j.files(filepath.ToSlash(name), input.Join(got, name), input.Join(want, name))
	})
}

func (j comparer) files(name, gotPath, wantPath string) error {
	space := j.share(2).Space(output.Stdout)
	defer space.Close()
	got, err := input.Open(gotPath, space)
	if err != nil {
		return err
	}
	defer got.Close()
	want, err := input.Open(wantPath, space)
	if err != nil {
		return err
	}
	defer want.Close()
	if got.Archive == nil || want.Archive == nil {
		return j.sequences(name, got, want)
	}
	keys := func(a *npy.Archive) (keys []string) {
		for _, m := range a.Members {
			if m.IsArray() {
				keys = append(keys, m.Key)
			} else if m.Size() > 0 {
				j.Warn(m.Name() + ": not an array, so not compared")
			}
		}
		return keys
	}
	j.byName(name+":", keys(got.Archive), keys(want.Archive), func(key string) error {
		gotMember, gotErr := got.Choose(key)
		wantMember, wantErr := want.Choose(key)
		if err := errors.Join(gotErr, wantErr); err != nil {
			return err
		}
		return j.sequences(name+":"+key, gotMember, wantMember)
	})
	return nil
}

// sequences compares the arrays of two files in turn. A pair is reported only once
// both arrays have been read to their ends, where a stream may yet prove damaged.
func (j comparer) sequences(name string, got, want *input.Input) error {
	var readers [2]*npy.Reader
	var arrays [2]*npy.Array
	advance := func() (err error) {
		for i := 0; i < len(readers) && err == nil; i++ {
			if readers[i] != nil {
				if arrays[i], err = j.next(readers[i]); arrays[i] == nil {
					readers[i] = nil
				}
			}
		}
		return err
	}
	var err error
	for i, in := range []*input.Input{got, want} {
		if readers[i], err = in.Reader(); err != nil {
			return err
		}
	}
	if err := advance(); err != nil {
		return err
	}
	for i := 0; arrays != [2]*npy.Array{}; i++ {
		pair := compare.MissingPair("", arrays[0] != nil)
		if arrays[0] != nil && arrays[1] != nil {
			pair, err = j.arrays(arrays[0], arrays[1])
		}
		if err == nil {
			err = advance()
		}
		if err != nil {
			return err
		}
		pair.Name = numbered(name, i, arrays != [2]*npy.Array{})
		j.Report(pair)
	}
	return nil
}

func (j comparer) arrays(got, want *npy.Array) (pair compare.Pair, err error) {
	pair.Got, pair.Want = got.Meta, want.Meta
	var plan *pad.Plan
	if j.spec != nil {
		if plan, err = j.plan(*j.spec, got.Name, got.Meta); err != nil {
			return pair, err
		}
		pair.Got = plan.Out
		pair.Got.Order = plan.Out.Order.For(plan.Out.Shape)
	}
	if pair.Reason = j.Rule.Obstacle(pair.Got, pair.Want); pair.Reason != "" {
		return pair, nil
	}
	if pair.Border, err = j.border(plan, pair.Got.Shape); err != nil {
		return pair, fmt.Errorf("%s: %w", got.Name, err)
	}

	space := j.Space(output.Stdout)
	defer space.Close()
	opt := compare.Options{Rule: j.Rule, MaxReport: j.MaxReport, Border: pair.Border, Budget: j.Budget}
	opt.Progress = func(bytes int) { j.Meter.Bytes.Add(int64(bytes)) }
	j.Meter.TotalBytes.Add(int64(pair.Got.Bytes()))
	inStep := pair.Got.Order == pair.Want.Order
	gotArray, err := openOperand(got, inStep && plan == nil, space)
	if err != nil {
		return pair, err
	}
	wantArray, err := openOperand(want, inStep, space)
	gotSource := tensor.Source(gotArray)
	if err == nil && plan != nil {
		gotSource, err = plan.Apply(gotArray, plan.Out.Order, j.Budget, space)
	}
	if err != nil {
		return pair, err
	}
	opt.Budget = j.Budget.For(gotArray).For(wantArray)
	pair.Result, err = compare.Arrays(compare.Operand{Meta: pair.Got, Source: gotSource}, compare.Operand{Meta: pair.Want, Source: wantArray}, opt)
	return pair, err
}

// openOperand opens an array that will be read from front to back, or else in any order.
func openOperand(a *npy.Array, inOrder bool, space *scratch.Space) (tensor.Array, error) {
	lookback := a.Bytes()
	if inOrder {
		lookback = 0
	}
	return a.Open(lookback, space)
}

// border is what --border says, or else the padding of a fixture's case.
func (j comparer) border(plan *pad.Plan, shape tensor.Shape) ([][2]int, error) {
	if plan != nil && !j.Border.Given() {
		return plan.Widths, nil
	}
	return table.Widths(j.Border, len(shape))
}
