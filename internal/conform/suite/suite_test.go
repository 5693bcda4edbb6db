package suite_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/conform/suite"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
)

const allModes = "constant,edge,reflect,symmetric,wrap,reflect-odd,symmetric-odd,linear_ramp,maximum,minimum,mean,median,empty"

func allDTypes() string {
	names := "bool,int8,int16,int32,int64,uint8,uint16,uint32,uint64,float16,float32,float64,complex64,complex128"
	for _, format := range dtype.Views() {
		names += "," + format.Name
	}
	return names
}

func oneRound(c suite.Case, axis int) int {
	if c.Mode.Mode == pad.Reflect {
		return c.Shape[axis] - 1
	}
	return c.Shape[axis]
}

func isPadded(pair [2]int) bool { return pair != [2]int{} }

func isCommon(c suite.Case) bool { return slices.Contains(c.Tags, suite.Common) }

// isSkipped spares a short run the large cases of all ranks but 2, and the large common ones.
func isSkipped(c suite.Case) bool {
	return testing.Short() && slices.Contains(c.Tags, suite.Large) && (isCommon(c) || len(c.Shape) != 2)
}

func repeats(mode pad.Mode) bool { return mode.IsMirror() || mode == pad.Wrap }

// A promise is something that each mode has a case for, unless the flags rule it out.
type promise struct {
	name    string
	allowed bool
	isKept  func(suite.Case) bool
}

func promises(mode pad.Mode, rank int, axes []int, without string) []promise {
	allows := func(tag string) bool { return !strings.Contains(without, tag) }
	last := rank - 1
	allBut := func(unpadded int) func(suite.Case) bool {
		return func(c suite.Case) bool {
			isWrong := func(axis int) bool { return isPadded(c.Widths[axis]) == (axis == unpadded) }
			return c.Shape[unpadded] >= 2 && !slices.ContainsFunc(axes, isWrong)
		}
	}
	row := func(over, atMost int) func(suite.Case) bool {
		return func(c suite.Case) bool {
			n := c.Shape[last]
			return n > over && n <= atMost && n%16 != 0 && c.OutShape()[last]%16 != 0 && slices.ContainsFunc(c.Widths, isPadded)
		}
	}
	list := []promise{
		{"the last axis alone unpadded", axes[0] != last, allBut(last)},
		{"the first axis alone unpadded", rank == 4 && axes[len(axes)-1] != 0, allBut(0)},
		{"a row of over 16", true, row(16, 1024)},
		{"a row of over 1024", true, row(1024, math.MaxInt)},
		{"a large input", allows("large"), func(c suite.Case) bool { return c.Shape.Cells() > 65536 }},
		{"a constant around nothing", mode == pad.Constant && allows("empty"), func(c suite.Case) bool {
			return c.Shape.Cells() == 0 && c.OutShape().Cells() > 0 && c.Value != "0"
		}},
	}
	for _, axis := range axes {
		list = append(list, promise{fmt.Sprint("a padded length of 1 on axis ", axis), allows("wide") || mode != pad.Reflect,
			func(c suite.Case) bool { return c.Shape[axis] == 1 && isPadded(c.Widths[axis]) }})
		for side := range 2 {
			where := fmt.Sprintf(" on axis %d, side %d", axis, side)
			list = append(list,
				promise{"a width of 0" + where, allows("uneven"), func(c suite.Case) bool { return c.Widths[axis][side] == 0 && c.Widths[axis][1-side] > 0 }},
				promise{"one round" + where, true, func(c suite.Case) bool { return c.Shape[axis] >= 3 && c.Widths[axis][side] == oneRound(c, axis) }},
				promise{"over two rounds" + where, allows("wide") || !repeats(mode), func(c suite.Case) bool {
					return c.Shape[axis] >= 3 && c.Widths[axis][side] > 2*c.Shape[axis]
				}},
			)
		}
	}
	return list
}

func TestEachModeHasWhatIsPromised(t *testing.T) {
	for _, layout := range []struct {
		rank int
		flag string
		axes []int
	}{
		{1, "", []int{0}}, {2, "", []int{0, 1}}, {3, "", []int{0, 1, 2}}, {4, "", []int{0, 1, 2, 3}}, {5, "", []int{0, 1, 2, 3, 4}},
		{2, "0", []int{0}}, {3, "-1", []int{2}}, {4, "-1,-2", []int{2, 3}}, {4, "1,2", []int{1, 2}}, {4, "0", []int{0}},
		{5, "2,3,4", []int{2, 3, 4}}, {8, "-2,-1", []int{6, 7}},
	} {
		for _, without := range []string{"negative", "wide", "uneven", "large", "wide,uneven,empty,special,large"} {
			if testing.Short() && without != "negative" && !strings.Contains(without, ",") {
				continue
			}
			for _, mode := range strings.Split(allModes, ",") {
				flags := fmt.Sprintf("--ranks %d --without %s --modes %s", layout.rank, without, mode)
				if layout.flag != "" {
					flags += " --axis " + layout.flag
				}
				cases := must(choose(flags))
				for _, p := range promises(cases[0].Mode.Mode, layout.rank, layout.axes, without) {
					if p.allowed && !slices.ContainsFunc(cases, p.isKept) {
						t.Errorf("%s: no case has %s", flags, p.name)
					}
				}
				for _, c := range cases {
					checkGeometry(t, c, layout.axes)
				}
			}
		}
	}
}

func checkGeometry(t *testing.T, c suite.Case, axes []int) {
	for axis, pair := range c.Widths {
		if isPadded(pair) && (!slices.Contains(axes, axis) || slices.Index(c.Widths, pair) != axis && !isCommon(c)) {
			t.Errorf("%s: widths %v, with axes %v", c.Name, c.Widths, axes)
		}
		mayRepeat := isCommon(c) || len(c.Shape) > 4 && c.Shape[axis] == 1
		if slices.Index(c.Shape, c.Shape[axis]) != axis && !mayRepeat {
			t.Errorf("%s: shape %v", c.Name, c.Shape)
		}
	}
}

// isSpecial is the tag's definition, on the bits of an integer or of a float's part.
func isSpecial(d dtype.Type, item []byte) bool {
	bits := binary.LittleEndian.Uint64(append(slices.Clone(item), make([]byte, 8)...))
	top := uint64(1) << (8*d.Size - 1)
	switch d.Kind {
	case dtype.Bool:
		return false
	case dtype.Uint:
		return bits == 2*top-1
	case dtype.Int:
		return bits == top || bits == top-1
	}
	isFinite := func(bits uint64) bool {
		n := d.Number(binary.LittleEndian.AppendUint64(nil, bits))
		return bits < top && !n.IsNaN() && !n.IsInf()
	}
	magnitude := bits &^ top
	hasNoExponent := magnitude>>(d.FloatFormat().Digits-1) == 0
	return hasNoExponent && bits != 0 || !isFinite(magnitude) || !isFinite(magnitude+1)
}

func definedTags(c suite.Case, cells []byte) []string {
	has := map[string]bool{"empty": slices.Contains(c.Shape, 0), "large": c.OutShape().Cells() > 65536}
	has["common"] = isCommon(c) // it has no definition
	for axis, pair := range c.Widths {
		has["wide"] = has["wide"] || repeats(c.Mode.Mode) && max(pair[0], pair[1]) > max(oneRound(c, axis), 0)
		has["uneven"] = has["uneven"] || pair[0] != pair[1]
		has["negative"] = has["negative"] || min(pair[0], pair[1]) < 0
	}
	if c.Value != "" {
		cells = append(slices.Clone(cells), must(c.DType.Encode(c.Value))...)
	}
	for item := range slices.Chunk(cells, c.DType.Part().Size) {
		has["special"] = has["special"] || isSpecial(c.DType.Part(), item)
	}
	return slices.DeleteFunc([]string{"wide", "uneven", "empty", "special", "large", "negative", "common"}, func(tag string) bool { return !has[tag] })
}

func TestTagsAndData(t *testing.T) {
	scope := newScope(t)
	for _, flags := range []string{
		"--modes reflect --with negative",
		"--modes constant --ranks 2 --dtypes float16,uint8 --without common",
		"--ranks 1 --without large,common --with negative --modes " + allModes + " --dtypes " + allDTypes(),
	} {
		for _, c := range must(choose(flags)) {
			if isSkipped(c) {
				continue
			}
			cells := must(c.Input().ReadAll(scope))
			if want := definedTags(c, cells); !slices.Equal(c.Tags, want) {
				t.Errorf("%s has the tags %v, want %v", c.Name, c.Tags, want)
			}
			distinct := map[string]bool{}
			for item := range slices.Chunk(cells, c.DType.Size) {
				distinct[string(item)] = true
			}
			// Each bound is under the number of ordinary values of any dtype of its size.
			available := map[int]int{1: 185, 2: 61000}[c.DType.Size]
			switch {
			case c.DType.Kind == dtype.Bool:
				available = 2
			case available == 0:
				available = math.MaxInt
			}
			if len(distinct) < min(c.Shape.Cells(), available) {
				t.Errorf("%s: %d of %d cells differ", c.Name, len(distinct), c.Shape.Cells())
			}
			if c.Value != "" && c.DType.Kind != dtype.Bool && distinct[string(must(c.DType.Encode(c.Value)))] {
				t.Errorf("%s: the constant is in the data", c.Name)
			}
		}
	}
}

func TestSpecialValuesArePresent(t *testing.T) {
	scope := newScope(t)
	for _, mode := range strings.Split(allModes, ",") {
		var values []float64
		for _, c := range must(choose("--ranks 4 --axis 1 --without large,wide,uneven --modes " + mode)) {
			for item := range slices.Chunk(must(c.Input().ReadAll(scope)), 4) {
				values = append(values, c.DType.Number(item).Re)
			}
		}
		for _, want := range []float64{math.MaxFloat32, -math.MaxFloat32, math.SmallestNonzeroFloat32} {
			if !slices.Contains(values, want) {
				t.Errorf("%s: no input holds %v", mode, want)
			}
		}
	}
	isBeyondFloat64 := func(text string) bool {
		n, _ := new(big.Int).SetString(text, 10)
		_, accuracy := n.Float64()
		return accuracy != big.Exact
	}
	for flags, isWanted := range map[string]func(string) bool{
		"--without special":                 func(text string) bool { return strings.Contains(text, ".") },
		"--dtypes float16":                  func(text string) bool { return text == "nan" },
		"--dtypes float64":                  func(text string) bool { return text == "inf" },
		"--dtypes int64 --without special":  isBeyondFloat64,
		"--dtypes uint64 --without special": isBeyondFloat64,
	} {
		if !slices.ContainsFunc(must(choose(flags+" --modes constant --ranks 2")), func(c suite.Case) bool { return isWanted(c.Value) }) {
			t.Errorf("%s: a constant is missing", flags)
		}
	}
}

func TestCropsAreThosePyTorchDefines(t *testing.T) {
	counts := map[string]int{}
	for _, c := range must(choose("--with negative --ranks 1,2,3,4,5,6 --modes " + allModes)) {
		if !slices.Contains(c.Tags, suite.Negative) {
			continue
		}
		counts[c.Mode.String()]++
		for axis, pair := range c.Widths {
			left, widest := c.Shape[axis]+min(pair[0], 0)+min(pair[1], 0), max(pair[0], pair[1])
			isDefined := map[pad.Mode]bool{pad.Constant: left >= 0, pad.Edge: true, pad.Reflect: widest < c.Shape[axis], pad.Wrap: widest <= left}
			if !isDefined[c.Mode.Mode] || c.Mode.Odd || c.OutShape()[axis] < 1 {
				t.Errorf("%s: %v on %v", c.Name, c.Widths, c.Shape)
			}
		}
	}
	if len(counts) != 4 {
		t.Errorf("crops by mode: %v", counts)
	}
}

func TestTheDefaultSetIsSmallAndInOrder(t *testing.T) {
	for seed := range 20 {
		if testing.Short() && seed > 1 {
			break
		}
		cases := must(choose(fmt.Sprint("--seed ", seed)))
		const overhead = 1500 // two headers, a line of the manifest and one of cases.tsv
		const copies = 2      // with --raw
		size, names := 0, map[string]bool{}
		for _, c := range cases {
			size += copies*(c.Bytes()+4*c.OutShape().Cells()) + overhead
			names[c.Name] = true
		}
		if len(cases) > 1500 || len(names) != len(cases) || size > 150e6 {
			t.Errorf("seed %d: %d cases, %d names, %d bytes", seed, len(cases), len(names), size)
		}
		if !slices.IsSortedFunc(cases, func(a, b suite.Case) int { return a.OutShape().Cells() - b.OutShape().Cells() }) {
			t.Errorf("seed %d: the cases do not grow", seed)
		}
	}
}

// The digest has no meaning of its own. It shows that every machine makes the same cases,
// and that a change to them, which makes users' sets stale, is meant.
func TestCasesAreTheSameEverywhere(t *testing.T) {
	scope := newScope(t)
	digest := func(flags string) string {
		hash := sha256.New()
		for _, c := range must(choose("--ranks 2 --modes constant,mean --dtypes int16,float32,complex128 " + flags)) {
			fmt.Fprintln(hash, c.Name, c.Shape, c.Widths, c.Value)
			hash.Write(must(c.Input().ReadAll(scope)))
		}
		return fmt.Sprintf("%.8x", hash.Sum(nil))
	}
	for flags, want := range map[string]string{
		"--without large,common": "df707fbf2cdfc182",
		"--without large":        "8f77d4518a3e2036",
	} {
		if got := digest(flags); got != want || digest(flags+" --seed 1") == want {
			t.Errorf("%s: the digest is %s, want %s, and another for another seed", flags, got, want)
		}
	}
}

func TestBadChoicesAreRefused(t *testing.T) {
	for flags, want := range map[string]string{
		"--modes refelct":                "unknown mode",
		"--modes edge-odd":               "no odd kind",
		"--modes []":                     "one entry or more",
		"--dtypes U3":                    "no dtype",
		"--dtypes >f4":                   "no dtype",
		"--dtypes longdouble":            "no dtype",
		"--ranks 0":                      "no rank 0",
		"--ranks 9":                      "no rank 9",
		"--ranks 1,2 --axis 2":           "no case is left",
		"--axis []":                      "empty",
		"--axis 0,0":                     "repeated",
		"--without huge":                 "unknown tag",
		"--with wide":                    "only negative",
		"--seed -1":                      "whole number",
		"--modes mean --dtypes bfloat16": "no case is left",
	} {
		if _, err := choose(flags); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", flags, err, want)
		}
	}
}
