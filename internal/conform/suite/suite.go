// Package suite holds the built-in cases for testing somebody's pad: which shapes, widths
// and values they have. It computes no results. The same choice gives the same cases and
// data on any machine.
package suite

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
)

// A Case is one pad of one input.
type Case struct {
	Name string
	tensor.Meta
	Widths     [][2]int
	Mode       spec.Mode
	Value      string // the constant or the ramp's end, as --value takes it; empty in other modes
	StatLength int    // 0 for the whole lane
	FirstAxis  int    // the first that may be padded
	Tags       []string

	data data
	seed uint64
}

// OutShape is the shape of the result.
func (c Case) OutShape() tensor.Shape { return spec.PaddedShape(c.Shape, c.Widths) }

// Cases lists the chosen cases, from the smallest result to the largest.
func (choice Choice) Cases() ([]Case, error) {
	settings, err := choice.settings()
	if err != nil {
		return nil, err
	}
	var cases []Case
	for _, s := range settings {
		cases = append(cases, s.cases()...)
	}
	cases = slices.DeleteFunc(cases, choice.leavesOut)
	if len(cases) == 0 {
		return nil, errors.New("--without leaves no case")
	}
	slices.SortStableFunc(cases, func(a, b Case) int {
		return cmp.Or(cmp.Compare(a.OutShape().Cells(), b.OutShape().Cells()), cmp.Compare(a.Shape.Cells(), b.Shape.Cells()))
	})
	return cases, nil
}

func (choice Choice) leavesOut(c Case) bool {
	return slices.ContainsFunc(c.Tags, func(tag string) bool {
		return slices.Contains(choice.Without, tag) || tag == Negative && !slices.Contains(choice.With, tag)
	})
}

// A setting is one combination of mode, dtype and rank.
type setting struct {
	mode          spec.Mode
	dtype         dtype.Type
	rank          int
	axes          []int // those that may be padded, in ascending order
	isLowestRank  bool  // of those chosen
	isHighestRank bool
	seed          uint64
}

// settings lists the chosen combinations that exist.
func (choice Choice) settings() ([]setting, error) {
	var ranks []setting
	var axisErr error
	for _, rank := range slices.Sorted(slices.Values(choice.Ranks)) {
		axes, err := table.ChooseAxes(choice.Axis, rank)
		if err != nil {
			axisErr = err
			continue
		}
		slices.Sort(axes.Chosen)
		ranks = append(ranks, setting{rank: rank, axes: axes.Chosen, isLowestRank: len(ranks) == 0, seed: choice.Seed})
	}
	if len(ranks) == 0 {
		return nil, fmt.Errorf("%w, so no case is left; see --ranks", axisErr)
	}
	ranks[len(ranks)-1].isHighestRank = true
	var settings []setting
	for _, mode := range choice.Modes {
		for _, d := range choice.DTypes {
			if !mode.Takes(d, mode.Odd) {
				continue
			}
			for _, s := range ranks {
				s.mode, s.dtype = mode, d
				settings = append(settings, s)
			}
		}
	}
	if len(settings) == 0 {
		return nil, fmt.Errorf("mode %v does not work on %v, so no case is left", choice.Modes[0], choice.DTypes[0])
	}
	return settings, nil
}

// cases works out every recipe of a setting, and drops those that repeat an earlier one.
func (s setting) cases() []Case {
	var cases []Case
	seen := map[string]bool{}
	for _, r := range s.recipes() {
		c := Case{
			Name:       s.name(r.label),
			Mode:       s.mode,
			StatLength: r.statLength,
			FirstAxis:  s.axes[0],
			data:       r.data,
			seed:       s.seed,
		}
		c.DType = s.dtype
		c.Shape, c.Widths = s.layOut(r)
		if s.mode.Mode == pad.Constant || s.mode.Mode == pad.LinearRamp {
			c.Value = cmp.Or(r.value, usualConstant(s.dtype))
		}
		identity := fmt.Sprint(c.Shape, c.Widths, c.Value, c.StatLength, c.data)
		if seen[identity] {
			continue
		}
		seen[identity] = true
		modes := slices.Repeat([][2]pad.Mode{{s.mode.Mode, s.mode.Mode}}, s.rank)
		c.Tags = Tags(c.Shape, c.Widths, modes, len(r.data.planted) > 0 || IsSpecialValue(s.dtype, c.Value))
		if r.isCommon {
			c.Tags = append(c.Tags, Common)
		}
		cases = append(cases, c)
	}
	return cases
}

func (s setting) name(label string) string {
	return fmt.Sprintf("%v-%v-%dd-%s", s.mode, s.dtype, s.rank, label)
}

// newRandom gives each name its own numbers, so that a case does not depend on which others are chosen.
func newRandom(seed uint64, name string) *rand.PCG {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return rand.NewPCG(seed, hash.Sum64())
}
