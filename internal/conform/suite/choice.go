package suite

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
)

// maxRank keeps a case with every axis padded to a few megabytes.
const maxRank = 8

// A Choice says which of the suite's cases are wanted.
type Choice struct {
	Modes         []spec.Mode
	DTypes        []dtype.Type
	Ranks         []int
	Axis          table.List[int]
	Without, With []string // tags
	Seed          uint64
}

// computes reports whether a mode does more with cells than copy them.
func computes(m spec.Mode) bool { return m.Odd || m.IsStatistic() || m.Mode == pad.LinearRamp }

// FlagNames lists the flags that choose from the suite.
func FlagNames() []string {
	return []string{"modes", "dtypes", "ranks", "axis", "without", "with", "seed"}
}

// AddFlags adds the flags that choose from the suite.
func AddFlags(flags *pflag.FlagSet) {
	spec.AddListFlag(flags, "modes", "a `LIST` of modes, reflect-odd and symmetric-odd too (default constant,edge,reflect,symmetric,wrap)")
	spec.AddListFlag(flags, "dtypes", "a `LIST` of NumPy's number types and --view's types (default float32)")
	spec.AddListFlag(flags, "ranks", fmt.Sprintf("a `LIST` of numbers of axes, each from 1 to %d (default 1,2,3,4)", maxRank))
	spec.AddListFlag(flags, "axis", "pad only these axes, a `LIST` such as -2,-1")
	spec.AddListFlag(flags, "without", "leave out the cases with a tag in this `LIST`")
	spec.AddListFlag(flags, "with", "add the cases with a tag in this `LIST`: negative")
	flags.String("seed", "", "other data and other random cases for each `N` (default 0)")
}

// ParseFlags reads the flags that AddFlags added.
func ParseFlags(flags *pflag.FlagSet) (Choice, error) {
	p := spec.NewParser(flags)
	copyModes := []spec.Mode{{Mode: pad.Constant}, {Mode: pad.Edge}, {Mode: pad.Reflect}, {Mode: pad.Symmetric}, {Mode: pad.Wrap}}
	choice := Choice{
		Modes:   parseSet(p, "modes", parseMode, copyModes),
		DTypes:  parseSet(p, "dtypes", parseDType, []dtype.Type{{Kind: dtype.Float, Size: dtype.Float32.Size}}),
		Ranks:   parseSet(p, "ranks", parseRank, []int{1, 2, 3, 4}),
		Axis:    spec.ListFlag(p, "axis", table.Entry.Int),
		Without: parseSet(p, "without", parseTag, nil),
		With:    parseSet(p, "with", parseOptionalTag, nil),
		Seed:    spec.ValueFlag(p, "seed", parseSeed),
	}
	if choice.Axis.Given() && len(choice.Axis.Values) == 0 {
		p.Fail(choice.Axis.Errorf("the list is empty"))
	}
	return choice, p.Err()
}

// parseSet reads a list in which a repeated entry counts once.
func parseSet[T any](p *spec.Parser, flag string, parse func(table.Entry) (T, error), fallback []T) []T {
	list := spec.ListFlag(p, flag, parse)
	if !list.Given() {
		return fallback
	}
	if len(list.Values) == 0 || slices.Contains(list.Values, nil) {
		p.Fail(list.Errorf("it needs one entry or more, and takes no _"))
		return nil
	}
	var set []T
	seen := map[string]bool{}
	for _, value := range list.Values {
		name := fmt.Sprint(*value)
		if !seen[name] {
			seen[name] = true
			set = append(set, *value)
		}
	}
	return set
}

func parseMode(e table.Entry) (spec.Mode, error) {
	name := strings.ReplaceAll(strings.ToLower(e.Text), "_", "-")
	mirror, isOdd := strings.CutSuffix(name, "-odd")
	if isOdd {
		e.Text = mirror
	}
	mode, err := spec.ParseMode(e)
	if err == nil && isOdd && !mode.IsMirror() {
		err = fmt.Errorf("%v has no odd kind; only reflect and symmetric do", mode)
	}
	return spec.Mode{Mode: mode, Odd: isOdd}, err
}

func parseDType(e table.Entry) (dtype.Type, error) {
	d, err := npy.ParseType(e.Text)
	if err != nil {
		d, err = npy.ParseType(strings.ToLower(e.Text))
	}
	if err == nil && d.IsNumber() && !d.BigEndian {
		return d, nil
	}
	return d, fmt.Errorf("the suite has no dtype %q; it has %s", e.Text, strings.Join(DTypeNames(), ", "))
}

// DTypeNames lists the dtypes that the suite has.
func DTypeNames() []string {
	const numPys = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64 complex128"
	return append(strings.Fields(numPys), dtype.FormatNames(dtype.Views())...)
}

func parseRank(e table.Entry) (int, error) {
	rank, err := e.Int()
	if err == nil && (rank < 1 || rank > maxRank) {
		err = fmt.Errorf("the suite has no rank %d; it has 1 to %d", rank, maxRank)
	}
	return rank, err
}

func parseTag(e table.Entry) (string, error) {
	tag := strings.ToLower(e.Text)
	if !slices.Contains(AllTags(), tag) {
		return "", fmt.Errorf("unknown tag %q; the tags are %s", e.Text, strings.Join(AllTags(), ", "))
	}
	return tag, nil
}

func parseOptionalTag(e table.Entry) (string, error) {
	if !strings.EqualFold(e.Text, Negative) {
		return "", fmt.Errorf("it takes only %s; all other cases are there unless --without names their tag", Negative)
	}
	return Negative, nil
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0, errors.New("it must be a whole number from 0 to 2^64-1")
	}
	return seed, nil
}
