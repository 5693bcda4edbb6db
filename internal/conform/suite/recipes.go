package suite

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
)

// recipes lists what is tried in a setting. A recipe has no tag that it does not need, so
// that --without takes away only what it names. Those to which the rank matters little are
// tried only in the lowest.
func (s setting) recipes() []recipe {
	return slices.Concat(
		s.sides(), s.rounds(), s.rows(), s.largeArrays(), s.emptyArrays(), s.crops(),
		s.specialData(), s.options(), s.randomRecipes(),
		s.commonRecipes(), // last, so that a case that comes twice is not tagged common
	)
}

func (s setting) lastChosen() int { return s.axes[len(s.axes)-1] }

// forAxis labels a recipe that is repeated for each axis.
func forAxis(label string, axis int) string { return fmt.Sprintf("axis%d-%s", axis, label) }

// sides pads some axes and sides and leaves others, since kernels have a path for each.
func (s setting) sides() []recipe {
	recipes := []recipe{
		{label: "even", rule: even},
		{label: "uneven", rule: uneven},
		{label: "all-bits", rule: even, data: data{fill: allBits}},
		{label: "before", rule: beforeOnly},
		{label: "after", rule: afterOnly},
	}
	if s.isLowestRank {
		recipes = append(recipes, recipe{label: "unpadded"})
	}
	for _, axis := range s.axes {
		recipes = append(recipes,
			recipe{label: forAxis("alone", axis)}.on(axis, 5, 2, 2),
			recipe{label: forAxis("before", axis), rule: uneven}.on(axis, 4, 2, 0),
			recipe{label: forAxis("after", axis), rule: uneven}.on(axis, 4, 0, 2),
		)
		if len(s.axes) > 1 {
			recipes = append(recipes, recipe{label: forAxis("unpadded", axis), rule: even}.on(axis, 3, 0, 0))
		}
	}
	return recipes
}

// rounds tries the widths at which an index turns or starts again, and the shortest axes.
func (s setting) rounds() []recipe {
	oneRound := func(n int) int { return spec.Round(s.mode.Mode, n) }
	recipes := []recipe{
		{label: "over-round", rule: func(n int) [2]int { return [2]int{oneRound(n) + 1, oneRound(n) + 1} }},
		{label: "far-before", rule: func(n int) [2]int { return [2]int{2*n + 1, 1} }},
		{label: "far-after", rule: func(n int) [2]int { return [2]int{1, 2*n + 1} }},
	}
	for _, axis := range s.axes {
		recipes = append(recipes,
			recipe{label: forAxis("round", axis), rule: even}.on(axis, 4, oneRound(4), oneRound(4)),
			recipe{label: forAxis("rounds", axis)}.on(axis, 3, 11, 11),
			recipe{label: forAxis("length1", axis), rule: even}.on(axis, 1, 1, 1),
		)
	}
	if s.isLowestRank {
		recipes = append(recipes,
			recipe{label: "under-round", rule: func(n int) [2]int { return [2]int{oneRound(n) - 1, oneRound(n) - 1} }},
			recipe{label: "many-rounds"}.on(s.lastChosen(), 5, 43, 43),
			recipe{label: "length1-rounds"}.on(s.lastChosen(), 1, 4, 4),
			recipe{label: "length2-rounds"}.on(s.lastChosen(), 2, 5, 5),
		)
	}
	if s.isLowestRank && (s.mode.Mode == pad.Reflect || s.mode.Mode == pad.Symmetric) {
		// A kernel that mirrors what it has padded so far, as NumPy 1.26 does, loses the period here.
		recipes = append(recipes, recipe{label: "lopsided-rounds"}.on(s.lastChosen(), 3, 1, 13))
	}
	if s.rank > 1 { // a batch of one, with the other axes padded
		first := s.assignOrder(recipe{})[0]
		recipes = append(recipes, recipe{label: "batch1", rule: even}.on(first, 1, 0, 0))
	}
	return recipes
}

// rows tries lengths and widths around those of vectors, blocks of threads and 8-bit indices.
func (s setting) rows() []recipe {
	last := s.rank - 1
	recipes := []recipe{
		s.along("row19", last, 19, 2, 2),
		s.along("row37", last, 37, 18, 23),
		s.along("row64", last, 64, 16, 16),
		s.along("row1031", last, 1031, 3, 3),
	}
	if s.isLowestRank {
		recipes = append(recipes,
			// A vector path may test only some of the row, the widths and the result for alignment.
			s.along("row64-shifted", last, 64, 3, 13),
			s.along("row64-ragged", last, 64, 16, 3),
			s.along("row64-odd", last, 64, 3, 3),
			s.along("row35", last, 35, 16, 16),
			s.along("row4099", last, 4099, 1029, 1029),
			recipe{label: "far300"}.on(s.lastChosen(), 7, 300, 300),
		)
	}
	if s.isLowestRank && len(s.axes) > 1 { // several tiles of 32 by 32, and parts of tiles
		tiles := recipe{label: "tiles", data: data{fill: allBits}}.on(s.lastChosen(), 75, 5, 5)
		height := s.axes[len(s.axes)-2]
		tiles.lengths[height], tiles.widths[height] = 67, [2]int{3, 3}
		recipes = append(recipes, tiles)
	}
	for axis := range s.rank {
		recipes = append(recipes, s.along(forAxis("long", axis), axis, 301, 259, 259))
	}
	return recipes
}

// along makes one axis long, and the others as short as they can be. If that axis may not
// be padded, another is.
func (s setting) along(label string, axis, n, before, after int) recipe {
	const mostReadable = 100
	r := recipe{label: label, shortest: 1}.on(axis, n, before, after)
	if n > mostReadable {
		r.data.fill = allBits
	} else {
		r.rule, r.shortest = even, 0
	}
	if !slices.Contains(s.axes, axis) {
		r.lengths[s.lastChosen()] = 2
		r.widths = map[int][2]int{s.lastChosen(): {1, 1}}
	}
	return r
}

// largeArrays overflow a 16-bit index: into the whole array, along an axis, or over planes.
func (s setting) largeArrays() []recipe {
	const past16Bits = 65539
	// From these, consecutive lengths give an input of over 65,536 cells.
	shortest := [maxRank + 1]int{1: past16Bits, 2: 257, 3: 40, 4: 15, 5: 8, 6: 5, 7: 3, 8: 2}[s.rank]
	thin := func(n int) [2]int { return [2]int{n - shortest + 1, n - shortest + 1} }
	recipes := []recipe{{label: "large", rule: thin, shortest: shortest}}
	switch {
	case s.rank == 1:
		recipes = append(recipes, recipe{label: "large-width"}.on(0, past16Bits+2, past16Bits, past16Bits))
	case s.isLowestRank && s.rank <= 4: // it takes megabytes, so one rank must do
		recipes = append(recipes, s.along("large-axis", s.lastChosen(), past16Bits, 3, 3))
	}
	if s.rank == 4 && s.lastChosen() >= 2 { // CUDA's grid takes 65,535 blocks in y and z
		planes := recipe{label: "large-batch", shortest: 1}.on(s.lastChosen(), 2, 1, 1)
		planes.lengths[0], planes.lengths[1] = 257, 256
		recipes = append(recipes, planes)
	}
	for i := range recipes {
		recipes[i].isLarge, recipes[i].data.fill = true, allBits
	}
	return recipes
}

// emptyArrays have no cells. Only a mode that needs no data can pad the empty axis itself.
func (s setting) emptyArrays() []recipe {
	first := s.assignOrder(recipe{})[0]
	recipes := []recipe{recipe{label: "empty-result", rule: even}.on(first, 0, 0, 0)}
	if !s.mode.NeedsData() {
		for _, axis := range s.axes {
			recipes = append(recipes, recipe{label: forAxis("empty", axis), rule: even}.on(axis, 0, 2, 2))
		}
	}
	return recipes
}

// crops have negative widths, in the modes and within the limits of PyTorch's pad.
func (s setting) crops() []recipe {
	padsFirst := s.mode == spec.Mode{Mode: pad.Edge} || s.mode == spec.Mode{Mode: pad.Reflect}
	cropsFirst := s.mode == spec.Mode{Mode: pad.Constant} || s.mode == spec.Mode{Mode: pad.Wrap}
	if !padsFirst && !cropsFirst {
		return nil
	}
	last := s.lastChosen()
	recipes := []recipe{
		{label: "crop", shortest: 3, rule: func(n int) [2]int { return [2]int{-(n - 1) / 2, -(n - 1) / 2} }},
		recipe{label: "crop-row37", rule: uneven}.on(last, 37, -5, 18),
	}
	for _, axis := range s.axes {
		// The padding reaches the cropped cells, so that the order of the two steps shows.
		reach := 4
		if s.mode.Mode == pad.Wrap {
			reach = 3
		}
		recipes = append(recipes,
			recipe{label: forAxis("crop", axis), rule: even}.on(axis, 6, -2, -2),
			recipe{label: forAxis("crop-before", axis), rule: uneven}.on(axis, 5, -2, reach),
			recipe{label: forAxis("crop-after", axis), rule: uneven}.on(axis, 5, reach, -2),
		)
	}
	// The shape stays as it is, which a kernel may take for nothing to do.
	recipes = append(recipes, recipe{label: "crop-shift"}.on(last, 5, -2, 2))
	if s.mode.Mode != pad.Wrap {
		recipes = append(recipes, recipe{label: "crop-all"}.on(last, 4, -4, 3))
	}
	if padsFirst {
		recipes = append(recipes, recipe{label: "crop-padding"}.on(last, 4, 3, -5))
	}
	return recipes
}

// specialData has a case for each kind of special value, so that a failure's name says which.
func (s setting) specialData() []recipe {
	var recipes []recipe
	for _, special := range specialCells(s.dtype, s.mode) {
		// A row of 19 has cells in a vector loop and in its tail.
		r := recipe{label: "data-" + special.label, data: data{planted: special.items}}
		if !computes(s.mode) { // which would overflow in the corners
			r.rule = even
		}
		recipes = append(recipes, r.on(s.lastChosen(), 19, 2, 2))
	}
	return recipes
}

// options vary what a mode takes besides its widths.
func (s setting) options() []recipe {
	var recipes []recipe
	switch {
	case s.mode.Mode == pad.Constant:
		for _, c := range constants(s.dtype) {
			recipes = append(recipes, recipe{label: "value-" + c.label, rule: even, value: c.text})
		}
	case s.mode.Mode == pad.LinearRamp:
		recipes = append(recipes, recipe{label: "end-zero", rule: even, value: "0"})
		if s.dtype.IsFloating() {
			recipes = append(recipes, recipe{label: "end-fraction", rule: even, value: fraction(s.dtype)})
		}
	case s.mode.IsStatistic():
		for _, length := range []int{1, 2, 3, 4, 9} {
			r := recipe{label: fmt.Sprint("stat", length), rule: even, statLength: length}
			recipes = append(recipes, r.on(s.lastChosen(), 7, 2, 2))
		}
		// A maximum that starts from 0 is right on any other data.
		recipes = append(recipes, recipe{label: "below-zero", rule: even, data: data{fill: belowZero}})
	}
	return recipes
}

// randomRecipes try what nobody thought of. They are what --seed changes, besides the data.
func (s setting) randomRecipes() []recipe {
	count := 4
	if s.isLowestRank && s.rank > 1 {
		count = 12
	}
	recipes := make([]recipe, count)
	for i := range recipes {
		r := recipe{label: fmt.Sprint("random", i), order: s.assignOrder(recipe{})}
		random := newRandom(s.seed, s.name(r.label))
		below := func(n int) int { return int(random.Uint64() % uint64(n)) }
		for j := range r.order {
			k := below(j + 1)
			r.order[j], r.order[k] = r.order[k], r.order[j]
		}
		r.shortest = 2 + below(max(24/(s.rank*s.rank), 2))
		isEven, mayBeWide := i%3 == 0, i%4 == 3
		r.rule = func(n int) [2]int {
			beyond := spec.Round(s.mode.Mode, n) + 1
			if mayBeWide {
				beyond = 2*n + 2
			}
			before, after := below(beyond), below(beyond)
			if isEven {
				after = before
			}
			return [2]int{before, after}
		}
		if i%2 == 1 {
			r.data.fill = allBits
		}
		recipes[i] = r
	}
	return recipes
}
