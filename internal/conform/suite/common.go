package suite

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
)

// The other recipes avoid equal lengths and equal widths, so that a mix-up shows. Real networks
// use little else, and real kernels have fast paths for them. These recipes take those paths.

// An image is the size of a batch of square images, whatever axes hold it.
type image struct{ batch, channels, side int }

// A border is the widths of each padded axis.
type border struct {
	label  string
	widths [2]int
}

// commonRecipes lists the cases with the tag Common.
func (s setting) commonRecipes() []recipe {
	recipes := slices.Concat(s.convolutions(), s.cubes())
	if s.isHighestRank {
		recipes = append(recipes, s.layers()...)
		if s.mode.Mode == pad.Constant { // a zero allows memset, and so has paths of its own
			for _, r := range slices.Clone(recipes) {
				r.label, r.value = r.label+"-zero", "0"
				recipes = append(recipes, r)
			}
		}
		recipes = append(recipes, s.streamed())
	}
	for i := range recipes {
		recipes[i].isCommon = true
	}
	return recipes
}

// A plane is the axes that hold an image's height and width, or a signal's length.
type plane struct {
	prefix string // of labels
	axes   []int
}

// planes gives the last two chosen axes. If more are chosen, the channels may come last too.
func (s setting) planes() []plane {
	planes := []plane{{"", s.lastAxes(2)}}
	if len(s.axes) > 2 {
		planes = append(planes, plane{"hwc-", s.lastAxes(3)[:2]})
	}
	return planes
}

// lastAxes gives the last n chosen axes, or all if there are fewer.
func (s setting) lastAxes(n int) []int { return s.axes[max(len(s.axes)-n, 0):] }

// place pads an image on some axes. Of the others, the last holds the channels, and the one
// before it the batch.
func (s setting) place(label string, im image, axes []int, widths [2]int) recipe {
	r := recipe{label: label, lengths: map[int]int{}, widths: map[int][2]int{}}
	others := append([]int{im.channels, im.batch}, slices.Repeat([]int{1}, s.rank)...)
	for axis := s.rank - 1; axis >= 0; axis-- {
		if slices.Contains(axes, axis) {
			r.lengths[axis], r.widths[axis] = im.side, widths
		} else {
			r.lengths[axis], others = others[0], others[1:]
		}
	}
	return r
}

// convolutions pairs images with borders, since a fast path often asks for one of each. Every
// plane has each border once. The other pairs are shared out among the planes of the highest rank.
func (s setting) convolutions() []recipe {
	borders := []border{
		{"pad1", [2]int{1, 1}},
		{"pad2", [2]int{2, 2}},
		{"pad3", [2]int{3, 3}},
		{"pad4", [2]int{4, 4}},
		{"same", [2]int{0, 1}}, // TensorFlow's SAME, with a stride of 2
		{"causal", [2]int{2, 0}},
	}
	images := []image{
		{1, 3, 7},  // an odd number of cells
		{1, 4, 8},  // rows of whole vectors in the input
		{1, 1, 28}, // a single plane
		{1, 3, 32},
		{2, 8, 14}, // with pad1, rows of whole vectors in the output
		{1, 16, 6},
		{1, 64, 7},
	}
	var recipes []recipe
	planes := s.planes()
	for turn, p := range planes {
		for i, im := range images {
			for j, b := range borders {
				if i == j || s.isHighestRank && (i+j)%len(planes) == turn {
					label := fmt.Sprintf("%sc%d-side%d-%s", p.prefix, im.channels, im.side, b.label)
					recipes = append(recipes, s.place(label, im, p.axes, b.widths))
				}
			}
		}
	}
	return recipes
}

// cubes have one length and one border on more than two axes.
func (s setting) cubes() []recipe {
	if len(s.axes) <= 2 {
		return nil
	}
	return []recipe{
		s.place("cube5-pad1", image{1, 3, 5}, s.lastAxes(4), [2]int{1, 1}),
		s.place("cube8-pad1", image{1, 4, 8}, s.lastAxes(3), [2]int{1, 1}),
	}
}

// layers are single pads of well-known networks.
func (s setting) layers() []recipe {
	both := s.lastAxes(2)
	height, width := both[:1], s.lastAxes(1)
	return []recipe{
		s.place("side1-pad1", image{2, 16, 1}, both, [2]int{1, 1}),
		s.place("side2-pad1", image{8, 32, 2}, both, [2]int{1, 1}),
		s.place("side56-pad1", image{1, 2, 56}, both, [2]int{1, 1}),
		s.place("side224-pad3", image{1, 1, 224}, both, [2]int{3, 3}),
		s.place("side14-same5", image{1, 4, 14}, both, [2]int{1, 2}), // SAME, for a filter of 5
		s.place("side27-to32", image{1, 3, 27}, both, [2]int{0, 5}),
		// The unpadded axes on either side can be merged into one.
		s.place("height-pad1", image{4, 8, 8}, height, [2]int{1, 1}),
		s.place("width-pad1", image{4, 8, 8}, width, [2]int{1, 1}),
		s.place("width-causal", image{2, 4, 64}, width, [2]int{3, 0}),
		s.place("width3-to4", image{8, 8, 3}, width, [2]int{0, 1}), // RGB into vectors
	}
}

// streamed has a result of just over 4 MiB in any dtype, which is where kernels start threads or
// store past the cache. Its rows and its number of rows are odd, so every split leaves a tail.
func (s setting) streamed() recipe {
	const threshold = 4 << 20
	r := s.place("over4mib", image{3, 3, 3}, s.lastAxes(2), [2]int{1, 1})
	r.data.fill = allBits
	if len(s.axes) == s.rank { // padding these too keeps the input, and so the default set, small
		for axis := max(s.rank-4, 0); axis < s.rank-2; axis++ {
			r.widths[axis] = [2]int{2, 2}
		}
	}
	r.lengths[s.rank-1] = 19 // channels, unless it is chosen
	r.lengths[s.lastChosen()] = 253
	height := s.lastAxes(2)[0]
	r.lengths[height] = 1
	shape, widths := s.layOut(r)
	out := spec.PaddedShape(shape, widths)
	bytesPerStep := out.Cells() / out[height] * s.dtype.Size
	r.lengths[height] = (threshold/bytesPerStep - 1) | 1 // the padding adds 2
	return r
}
