package job

import (
	"errors"
	"fmt"
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/compare/hint"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// Compare is the compare command.
type Compare struct {
	Opener *input.Opener

	Rule      compare.Rule
	MaxReport int
	Border    table.Table[int]
	Allow     compare.Allowance
	Metrics   bool
	OmitHeat  bool     // no map of the mismatches will be drawn
	Rounding  bool     // padding that is computed may differ by rounding
	Keys      []string // if set, the only members of archives that are compared
	Raw       bool     // got is headerless, with want's dtype and shape
	Transpose []int    // if set, each array of the got side is transposed by these axes first
	Hints     bool     // look for another arrangement of got that would pass
	// Pad, if set, is applied to each array of the got side first. The result is never written.
	Pad    *spec.Spec
	Report func(compare.Pair)

	PassedOver int // set by Run: the names in two folders that are not those of arrays

	mask *input.Array
}

// LoadMask opens the mask that serves every pair, until the scope closes.
func (c *Compare) LoadMask(scope *work.Scope, path input.Path) error {
	in, err := c.Opener.Open(scope, path)
	if err != nil {
		return err
	}
	c.mask, err = in.Hold(scope)
	if err != nil {
		return err
	}
	if err := compare.CheckMask(c.mask.Meta); err != nil {
		return fmt.Errorf("--mask %s: %w", c.mask.Name, err)
	}
	return nil
}

// MaskFor lays the mask over an array. It is nil if there is none.
func (c *Compare) MaskFor(array tensor.Meta) (*tensor.Array, error) {
	if c.mask == nil {
		return nil, nil
	}
	mask, err := compare.FitMask(c.mask.Array, array)
	if err != nil {
		return nil, err
	}
	return &mask, nil
}

// Run compares two files or two folders. In folders and archives it goes on after a
// bad file or member.
func (c *Compare) Run(scope *work.Scope, got, want input.Path) error {
	gotIsFolder, wantIsFolder := got.IsFolder(), want.IsFolder()
	switch {
	case c.Raw && (gotIsFolder || wantIsFolder):
		return errors.New("--raw compares two files, not folders; for a folder of results, use --fixtures DIR RESULTS")
	case c.Raw:
		return c.rawFile(scope, got, want)
	case gotIsFolder && wantIsFolder:
		return c.folders(scope, got, want)
	case gotIsFolder && want.Stat() != nil, wantIsFolder && got.Stat() != nil:
		return fmt.Errorf("%s and %s: one is a folder and the other is not", got, want)
	case gotIsFolder:
		_, err := c.Opener.Open(scope, want) // want does not exist; opening it gives the usual error
		return err
	}
	gotInput, wantInput, err := c.open(scope, got, want)
	if err != nil {
		return err
	}
	for _, in := range []*input.Input{gotInput, wantInput} {
		if c.Keys != nil && in.Archive == nil {
			return fmt.Errorf("--key chooses members of two .npz files, and %s is not one", in.Name)
		}
	}
	return c.inputs(scope, got.String(), gotInput, wantInput)
}

// rawFile compares a headerless file with the one array of another. The pair is reported
// only once both have proved whole.
func (c *Compare) rawFile(scope *work.Scope, gotPath, wantPath input.Path) error {
	var pair compare.Pair
	err := scope.Child().Run(func(scope *work.Scope) error {
		want, err := c.Opener.OpenSingle(scope, wantPath)
		if err != nil {
			return err
		}
		gotInput, err := c.Opener.OpenRaw(scope, gotPath, tensor.Meta{DType: want.DType.Native(), Shape: want.Shape})
		if err != nil {
			return err
		}
		got, err := gotInput.Single(scope)
		if err != nil {
			return err
		}
		pair, err = c.pair(scope, got, want)
		if err == nil {
			c.addHint(scope, &pair, got, want)
		}
		return err
	})
	if err == nil {
		pair.Name, pair.Raw = gotPath.String(), true
		c.Report(pair)
	}
	return err
}

// A match says which of the two sides have a name.
type match struct {
	name          string
	inGot, inWant bool
}

// matchNames merges two lists of names into one, in natural order. The first difference
// among a model's layers is then the first that is reported.
func matchNames(got, want []string) []match {
	slices.SortFunc(got, words.CompareNaturally)
	slices.SortFunc(want, words.CompareNaturally)
	matches := make([]match, 0, max(len(got), len(want)))
	for len(got) > 0 || len(want) > 0 {
		m := match{
			inGot:  len(want) == 0 || len(got) > 0 && words.CompareNaturally(got[0], want[0]) <= 0,
			inWant: len(got) == 0 || len(want) > 0 && words.CompareNaturally(want[0], got[0]) <= 0,
		}
		if m.inGot {
			m.name, got = got[0], got[1:]
		}
		if m.inWant {
			m.name, want = want[0], want[1:]
		}
		matches = append(matches, m)
	}
	return matches
}

// Files compares two files, and reports their pairs under the given name.
func (c *Compare) Files(scope *work.Scope, name string, gotPath, wantPath input.Path) error {
	got, want, err := c.open(scope, gotPath, wantPath)
	if err != nil {
		return err
	}
	return c.inputs(scope, name, got, want)
}

func (c *Compare) open(scope *work.Scope, gotPath, wantPath input.Path) (got, want *input.Input, err error) {
	got, err = c.Opener.Open(scope, gotPath)
	if err != nil {
		return nil, nil, err
	}
	want, err = c.Opener.Open(scope, wantPath)
	return got, want, err
}

func (c *Compare) inputs(scope *work.Scope, name string, got, want *input.Input) error {
	if got.Archive != nil && want.Archive != nil {
		return c.archives(scope, name, got, want)
	}
	return c.sequences(scope, name, got, want)
}

// pair compares two arrays, either of which may be missing.
func (c *Compare) pair(scope *work.Scope, gotArray, want *input.Array) (compare.Pair, error) {
	if gotArray == nil || want == nil {
		return compare.MissingPair("", gotArray != nil), nil
	}
	c.Opener.CheckView(scope, gotArray)
	if c.Pad == nil {
		return c.Arrays(scope, gotArray, want, nil)
	}
	padded, err := apply(scope, c.Opener, c.Pad, gotArray)
	if err != nil {
		return compare.Pair{}, err
	}
	padded.Order = padded.Order.For(padded.Shape) // the order that its header would give if it were written
	return c.Arrays(scope, &input.Array{Array: padded.Array, Name: gotArray.Name}, want, &padded)
}

// checkRank refuses an array that Transpose does not fit.
func (c *Compare) checkRank(got *input.Array) error {
	if len(got.Shape) == len(c.Transpose) {
		return nil
	}
	advice := "list every axis once"
	if got.Member != nil {
		advice += ", or choose members with --key"
	}
	listed := words.Count(len(c.Transpose), "axis", "axes")
	return fmt.Errorf("%s: --transpose lists %s, but shape %v has %d; %s", got.Name, listed, got.Shape, len(got.Shape), advice)
}

// Arrays compares two arrays, and returns a pair that has no name yet. If they should be
// the result of a pad, that gives the border, unless the user gave one.
func (c *Compare) Arrays(scope *work.Scope, got, want *input.Array, padded *spec.Padded) (compare.Pair, error) {
	pair := compare.Pair{Got: got.Meta, Want: want.Meta, Transposed: c.Transpose}
	if c.Transpose != nil {
		if err := c.checkRank(got); err != nil {
			return pair, err
		}
		pair.Got = transform.Transpose(got.Array, c.Transpose).Meta
	}
	pair.Reason = c.Rule.Obstacle(pair.Got, pair.Want)
	if pair.Reason != compare.NoReason {
		return pair, nil
	}
	var err error
	var border [][2]int
	if padded != nil {
		border = padded.Widths
	}
	if c.Border.Given() {
		border, err = table.Widths(c.Border, len(got.Shape))
		if err != nil {
			return pair, fmt.Errorf("%s: %w", got.Name, err)
		}
	}
	pair.Border = border
	options := compare.Options{Rule: c.Rule, MaxReport: c.MaxReport, Border: border, Allow: c.Allow, Metrics: c.Metrics, OmitHeat: c.OmitHeat, Transpose: c.Transpose}
	if c.Hints {
		options.MaxReport = max(c.MaxReport, hint.Witnesses(c.Allow, want.Shape.Cells()))
	}
	under := got.Meta
	if c.Transpose != nil {
		under = want.Meta
	}
	options.Mask, err = c.MaskFor(under)
	if err != nil {
		return pair, fmt.Errorf("%s: --mask %s: %w", got.Name, c.mask.Name, err)
	}
	gotCells, wantCells := got.Array, want.Array
	if c.Rounding && padded != nil {
		gotCells, wantCells = got.Shared(scope), want.Shared(scope) // they may be streams
		options.Loose, err = Rounding(scope, *padded, wantCells)
		if err != nil {
			return pair, err
		}
	}
	pair.Result, err = compare.Arrays(scope, gotCells, wantCells, options)
	if err != nil {
		return pair, err
	}
	if pair.Compared == 0 && got.Shape.Cells() > 0 {
		scope.Reporter().Warn("--mask " + c.mask.Name + " is false everywhere, so no cell is compared")
	}
	if c.Metrics && pair.Metrics == nil {
		scope.Reporter().Warn(fmt.Sprintf("--metrics is for real numbers, so %v against %v has none", got.DType, want.DType))
	}
	return pair, nil
}
