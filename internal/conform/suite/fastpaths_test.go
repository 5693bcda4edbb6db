package suite_test

import (
	"slices"
	"testing"

	"example.com/tpad.git/internal/conform/suite"
)

func (c *call) paddedAxes() []int {
	var axes []int
	for axis := range c.Shape {
		if c.isPadded(axis) {
			axes = append(axes, axis)
		}
	}
	return axes
}

// hasBorder reports whether the call pads an image, or in rank 1 a row, by these widths alone.
func (c *call) hasBorder(before, after int) bool {
	axes := c.paddedAxes()
	differs := func(axis int) bool { return c.Widths[axis] != [2]int{before, after} }
	return len(axes) == min(len(c.Shape), 2) && !slices.ContainsFunc(axes, differs)
}

// side is the length of a square image, or 0.
func (c *call) side() int {
	axes := c.paddedAxes()
	if len(axes) != 2 || c.Shape[axes[0]] != c.Shape[axes[1]] {
		return 0
	}
	return c.Shape[axes[0]]
}

// channels counts those of an NCHW or NHWC image, or is 0.
func (c *call) channels() int {
	switch axes := c.paddedAxes(); {
	case len(c.Shape) == 4 && slices.Equal(axes, []int{2, 3}):
		return c.Shape[1]
	case len(c.Shape) == 4 && slices.Equal(axes, []int{1, 2}):
		return c.Shape[3]
	}
	return 0
}

func (c *call) outCells() int { return len(c.out) / c.DType.Size }

// fastPath is a kernel that is right, except that it skips some cells of the calls that take its fast path.
func fastPath(takes func(c *call) bool, skips func(c *call, at cell) bool) kernel {
	return skipping(func(c *call, at cell) bool { return skips(c, at) && takes(c) })
}

func withBorder(before, after int) func(*call) bool {
	return func(c *call) bool { return c.hasBorder(before, after) }
}

func lastCell(c *call, at cell) bool { return at.number == c.outCells()-1 }

func firstCell(_ *call, at cell) bool { return at.number == 0 }

func corners(_ *call, at cell) bool { return at.outside > 1 }

func rowTails(c *call, at cell) bool { return at.index[c.lastAxis()] >= c.outShape[c.lastAxis()]/4*4 }

func fastPathMistakes() []mistake {
	isOver4MiB := func(c *call) bool { return len(c.out) > 4<<20 }
	return []mistake{
		{name: "repeats the edge for a width of 1 on all sides", modes: "reflect", needs: "common", kernel: kernel{source: func(c *call, axis, i int) int {
			if (i < 0 || i >= c.Shape[axis]) && c.hasBorder(1, 1) {
				return min(max(i, 0), c.Shape[axis]-1)
			}
			return rightSource(c, axis, i)
		}}},
		{name: "drops the tails of rows over 4 MiB", needs: "common large", kernel: fastPath(isOver4MiB, rowTails)},
		{name: "drops the tails of narrow cells over 4 MiB", modes: "edge", dtypes: "uint8 float16", needs: "common large", kernel: fastPath(isOver4MiB, rowTails)},
		{name: "loses the rows left over by 8 threads over 4 MiB", modes: "wrap", needs: "common large channels", kernel: fastPath(isOver4MiB, func(c *call, at cell) bool {
			row := c.outShape[c.lastAxis()]
			return at.number/row >= c.outCells()/row/8*8
		})},
		{name: "stores cells in pairs", needs: "common", kernel: fastPath(func(c *call) bool { return c.outCells()%2 == 1 }, lastCell)},
		{name: "misses the corners for a width of 1", needs: "common axes", kernel: fastPath(withBorder(1, 1), corners)},
		{name: "unrolls a width of 2 wrongly", needs: "common", kernel: fastPath(withBorder(2, 2), firstCell)},
		{name: "unrolls a width of 3 wrongly", needs: "common", kernel: fastPath(withBorder(3, 3), lastCell)},
		{name: "unrolls a width of 4 wrongly", needs: "common", kernel: fastPath(withBorder(4, 4), lastCell)},
		{name: "puts the cell of SAME before", needs: "common uneven", kernel: kernel{first: func(c *call) {
			if c.hasBorder(0, 1) {
				for _, axis := range c.paddedAxes() {
					c.Widths[axis] = [2]int{1, 0}
				}
			}
		}}},
		{name: "starts a causal pad late", needs: "common uneven", kernel: fastPath(withBorder(2, 0), firstCell)},
		{name: "transposes square images", needs: "common axes", kernel: kernel{offset: func(c *call, cell int) int {
			if n := c.side(); n > 0 {
				return cell/(n*n)*n*n + cell%n*n + cell/n%n
			}
			return cell
		}}},
		{name: "broadcasts a 1x1 plane but for its corners", needs: "common axes wide", kernel: fastPath(func(c *call) bool { return c.side() == 1 }, corners)},
		{name: "is tuned wrongly for 224x224", needs: "common axes", kernel: fastPath(func(c *call) bool { return c.side() == 224 }, corners)},
		{name: "ends early on aligned output rows with a width of 1", needs: "common channels", kernel: fastPath(func(c *call) bool {
			return c.hasBorder(1, 1) && (c.side()+2)%16 == 0
		}, lastCell)},
		{name: "ends early on aligned input rows with a width of 4", needs: "common channels", kernel: fastPath(func(c *call) bool {
			return c.hasBorder(4, 4) && c.side() > 0 && c.side()%16 == 0
		}, lastCell)},
		{name: "loses the blue of one RGB image", needs: "common channels", kernel: fastPath(func(c *call) bool {
			return c.Shape[0] == 1 && c.channels() == 3 && c.side() > 0
		}, lastCell)},
		{name: "loses the last of its blocks of 16 channels", needs: "common channels", kernel: fastPath(func(c *call) bool {
			return c.channels() > 16 && c.channels()%16 == 0
		}, lastCell)},
		{name: "clears a cell too many for zeros of width 1", modes: "constant", needs: "common", kernel: fastPath(func(c *call) bool {
			return c.Value == "0" && c.hasBorder(1, 1)
		}, func(c *call, at cell) bool {
			return at.outside == 0 && at.index[c.lastAxis()] == c.Widths[c.lastAxis()][0]
		})},
	}
}

func TestEveryFastPathMistakeIsCaught(t *testing.T) {
	for flags, lacks := range map[string]string{
		"":                       "",
		"--ranks 4 --axis -2,-1": "",
		"--ranks 4 --axis 1,2":   "",
		"--ranks 3 --axis -2,-1": "channels",
		"--ranks 2":              "channels",
		"--ranks 1":              "channels axes",
		"--ranks 4 --axis -2,-1 --without wide,uneven,empty,special,large": "wide uneven large",
	} {
		if testing.Short() && lacks != "wide uneven large" { // the quickest
			continue
		}
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			checkCaught(t, fastPathMistakes(), flags, lacks)
		})
	}
}

func TestOneResultIsJustOver4MiB(t *testing.T) {
	for _, layout := range []string{
		"", "--ranks 1", "--ranks 2 --axis 0", "--ranks 3", "--ranks 4 --axis -2,-1", "--ranks 4 --axis 1,2",
		"--ranks 5 --axis 2,3,4", "--ranks 8", "--ranks 8 --axis 0,1,2,3",
	} {
		for _, d := range []string{"uint8", "float16", "float32", "complex128"} {
			flags := layout + " --modes reflect --without wide,uneven --dtypes " + d
			cases := slices.DeleteFunc(must(choose(flags)), func(c suite.Case) bool {
				return !isCommon(c) || c.OutShape().Cells()*c.DType.Size <= 4<<20
			})
			if len(cases) != 1 {
				t.Fatalf("%s: %d common results are over 4 MiB", flags, len(cases))
			}
			in, out := cases[0].Shape, cases[0].OutShape()
			if out.Cells()*cases[0].DType.Size > 6<<20 || in[len(in)-1]%2 == 0 || out[len(out)-1]%2 == 0 {
				t.Errorf("%s: %v gives %v; want odd rows, and under 6 MiB", flags, in, out)
			}
		}
	}
}
