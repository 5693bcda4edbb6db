package suite_test

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/conform/suite"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
)

// A mistake is a kernel with one thing wrong.
type mistake struct {
	name   string
	modes  string // in each of which it must be caught; by default the five that copy
	dtypes string // likewise; by default float32
	needs  string // the tags without which it cannot show, "axes" if it takes two padded ones, and "channels" if it takes rank 4
	kernel
}

const (
	copying   = "edge reflect symmetric wrap"
	repeating = "reflect symmetric wrap"
)

// indexed is a kernel that finds the padding of an axis of n cells by its own formula.
func indexed(source func(i, n int) int) kernel {
	return kernel{source: func(c *call, axis, i int) int {
		if n := c.Shape[axis]; i < 0 || i >= n {
			return source(i, n)
		}
		return i
	}}
}

func inMode(mode pad.Mode) kernel { return kernel{first: func(c *call) { c.Mode.Mode = mode }} }

// skipping is a kernel that leaves some cells unwritten.
func skipping(skips func(c *call, at cell) bool) kernel {
	return kernel{last: func(c *call, at cell) {
		if skips(c, at) {
			clear(at.item)
		}
	}}
}

func passThrough(d dtype.Type, item []byte, change func(float64) float64) {
	if v := change(d.Number(item).Re); !math.IsNaN(v) || !d.Number(item).IsNaN() { // a NaN keeps its bits
		dtype.Narrow(item, []float64{v}, d)
	}
}

func constantThrough(change func(float64) float64) kernel {
	return kernel{first: func(c *call) { passThrough(c.DType, c.constant, change) }}
}

// paddingThrough is a kernel that copies the data, but moves the padding through a float.
func paddingThrough(change func(float64) float64) kernel {
	return kernel{last: func(c *call, at cell) {
		if at.outside > 0 {
			passThrough(c.DType, at.item, change)
		}
	}}
}

func keep(v float64) float64 { return v }

func flush(v float64) float64 {
	if math.Abs(v) < 0x1p-126 {
		return math.Copysign(0, v)
	}
	return v
}

func addZero(v float64) float64 { return cmp.Or(v, 0) }

func saturate(v float64) float64 { return min(max(v, -math.MaxFloat32), math.MaxFloat32) }

func dropNaN(v float64) float64 {
	if math.IsNaN(v) {
		return 0
	}
	return v
}

func (c *call) lastAxis() int { return len(c.Shape) - 1 }

func (c *call) isPadded(axis int) bool { return c.Widths[axis] != [2]int{} }

func indexMistakes() []mistake {
	return []mistake{
		{name: "repeats the edge", modes: "reflect", kernel: inMode(pad.Symmetric)},
		{name: "skips the edge", modes: "symmetric", kernel: inMode(pad.Reflect)},
		{name: "mirrors off by one after", modes: "reflect", kernel: indexed(func(i, n int) int { return max(-i, 0) + min(max(i, 0), 1)*(2*n-1-i) })},
		{name: "clamps to n", modes: "edge", kernel: indexed(func(i, n int) int { return min(max(i, 0), n) })},
		{name: "clamps an unsigned index", modes: "edge", kernel: indexed(func(i, n int) int { return int(min(uint(i), uint(n-1))) })},
		{name: "wraps with period n-1", modes: "wrap", kernel: indexed(func(i, n int) int { return mod(i, n-1) })},
		{name: "wraps an unsigned index", modes: "wrap", kernel: indexed(func(i, n int) int { return int(uint32(i) % uint32(n)) })},
		{name: "wraps with a mask", modes: "wrap", kernel: indexed(func(i, n int) int { return i & (n - 1) })},
		{name: "adds n once before C's remainder", modes: "wrap", needs: "wide", kernel: indexed(func(i, n int) int { return (i + n) % n })},
		{name: "adds 4n before C's remainder", modes: "wrap", needs: "wide", kernel: indexed(func(i, n int) int { return (i + 4*n) % n })},
		{name: "gets n for -n", modes: "wrap", kernel: indexed(func(i, n int) int {
			if i < 0 {
				return n - -i%n
			}
			return i % n
		})},
		{name: "clamps after one round", modes: repeating, needs: "wide", kernel: kernel{source: func(c *call, axis, i int) int {
			return rightSource(c, axis, min(max(i, -c.Shape[axis]), 2*c.Shape[axis]-1))
		}}},
		{name: "stops after two rounds", modes: repeating, needs: "wide", kernel: kernel{source: func(c *call, axis, i int) int {
			return rightSource(c, axis, min(i, 3*c.Shape[axis]-1))
		}}},
		{name: "stops short of a whole round", modes: "symmetric wrap", kernel: kernel{source: func(c *call, axis, i int) int {
			return rightSource(c, axis, max(i, 1-c.Shape[axis]))
		}}},
		{name: "leaves a lone cell unpadded", modes: "constant edge symmetric wrap", kernel: skipping(func(c *call, at cell) bool {
			for axis, n := range c.Shape {
				if n == 1 && at.index[axis] != c.Widths[axis][0] {
					return true
				}
			}
			return false
		})},
		{name: "divides by n-1", modes: "reflect", needs: "wide", kernel: indexed(func(i, n int) int {
			if n == 1 {
				return fromConstant
			}
			return min(mod(i, 2*n-2), 2*n-2-mod(i, 2*n-2))
		})},
		{name: "fills the padding backwards", modes: repeating, kernel: kernel{source: func(c *call, axis, i int) int {
			if i < 0 {
				i = -c.Widths[axis][0] - 1 - i
			}
			return rightSource(c, axis, i)
		}}},
		{name: "does not reverse whole vectors", modes: "reflect symmetric", kernel: kernel{source: func(c *call, axis, i int) int {
			if past := i - c.Shape[axis]; axis == c.lastAxis() && past >= 0 && past < c.Widths[axis][1]/16*16 {
				i += 15 - 2*(past%16)
			}
			return rightSource(c, axis, i)
		}}},
	}
}

func layoutMistakes() []mistake {
	return []mistake{
		{name: "swaps the sides", needs: "uneven", kernel: kernel{first: func(c *call) {
			for axis := range c.Widths {
				slices.Reverse(c.Widths[axis][:])
			}
		}}},
		{name: "swaps left and right", needs: "uneven axes", kernel: kernel{first: func(c *call) { slices.Reverse(c.Widths[c.lastAxis()][:]) }}},
		{name: "centres the data", needs: "uneven", kernel: kernel{first: func(c *call) {
			for axis, pair := range c.Widths {
				c.Widths[axis][0] = (pair[0] + pair[1]) / 2
			}
		}}},
		{name: "reads PyTorch's list from the first axis", needs: "axes", kernel: kernel{first: func(c *call) { slices.Reverse(c.Widths[c.FirstAxis:]) }}},
		{name: "reads ONNX's list as pairs", needs: "axes", kernel: kernel{first: func(c *call) {
			rank, widths := len(c.Widths), slices.Clone(c.Widths)
			for i := range 2 * rank {
				c.Widths[i/2][i%2] = widths[i%rank][i/rank]
			}
		}}},
		{name: "swaps height and width", needs: "axes", kernel: kernel{first: func(c *call) { slices.Reverse(c.Shape[max(c.lastAxis()-1, 0):]) }}},
		{name: "mirrors about another axis's length", modes: copying, needs: "axes", kernel: kernel{source: func(c *call, axis, i int) int {
			if i >= c.Shape[axis] {
				axis = c.lastAxis()
			}
			return rightSource(c, axis, i)
		}}},
		{name: "steps rows by the output's length", needs: "axes", kernel: kernel{offset: func(c *call, cell int) int {
			n := max(c.Shape[c.lastAxis()], 1)
			return cell/n*c.outShape[c.lastAxis()] + cell%n
		}}},
		{name: "writes one cell too many after each row", needs: "axes", kernel: kernel{last: func(c *call, at cell) {
			if size := len(at.item); at.number > 0 && at.index[c.lastAxis()] == 0 { // the last row's thread came later
				copy(at.item, c.out[(at.number-1)*size:][:size])
			}
		}}},
		{name: "misses the corners", needs: "axes", kernel: skipping(func(_ *call, at cell) bool { return at.outside > 1 })},
		{name: "skips an axis whose before is 0", needs: "uneven", kernel: skipping(func(c *call, at cell) bool {
			return at.outside > 0 && slices.ContainsFunc(c.Widths, func(pair [2]int) bool { return pair[0] == 0 && pair[1] > 0 })
		})},
		{name: "slices to -0", needs: "uneven", kernel: skipping(func(c *call, at cell) bool {
			return at.outside == 0 && slices.ContainsFunc(c.Widths, func(pair [2]int) bool { return pair[0] > 0 && pair[1] == 0 })
		})},
		{name: "only copies if the last axis is unpadded", needs: "axes", kernel: skipping(func(c *call, at cell) bool {
			return at.outside > 0 && !c.isPadded(c.lastAxis())
		})},
		{name: "does only the first of a batch", needs: "axes", kernel: skipping(func(c *call, at cell) bool {
			return !c.isPadded(0) && at.index[0] > 0 && at.outside > 0
		})},
		{name: "returns early with no widths", kernel: skipping(func(c *call, _ cell) bool { return slices.Equal(c.Shape, c.outShape) })},
		{name: "returns early on an empty input", modes: "constant", needs: "empty", kernel: skipping(func(c *call, _ cell) bool { return len(c.in) == 0 })},
		{name: "crops before it mirrors", modes: "reflect", needs: "negative uneven", kernel: kernel{source: func(c *call, axis, i int) int {
			start := max(-c.Widths[axis][0], 0)
			period := 2 * (c.Shape[axis] - start - 1)
			return start + min(mod(i-start, period), period-mod(i-start, period))
		}}},
		{name: "wraps before it crops", modes: "wrap", needs: "negative uneven", kernel: indexed(mod)},
		{name: "crops only at the end", modes: "constant edge reflect wrap", needs: "negative", kernel: kernel{first: func(c *call) {
			for axis := range c.Widths {
				c.Widths[axis][0] = max(c.Widths[axis][0], 0)
			}
		}}},
	}
}

func sizeMistakes() []mistake {
	const anyWidth = "float32 uint8"
	return []mistake{
		{name: "drops the tail after its vectors", kernel: skipping(func(c *call, at cell) bool {
			n, i := c.Shape[c.lastAxis()], at.index[c.lastAxis()]-c.Widths[c.lastAxis()][0]
			return n >= 16 && i >= n/16*16 && i < n
		})},
		{name: "drops the last vector if there is no tail", kernel: skipping(func(c *call, at cell) bool {
			n := c.Shape[c.lastAxis()]
			return n%32 == 0 && at.index[c.lastAxis()]-c.Widths[c.lastAxis()][0] == n-1
		})},
		{name: "forgets the after in its test of alignment", needs: "uneven", kernel: skipping(func(c *call, at cell) bool {
			last := c.lastAxis()
			isAligned := c.Shape[last]%16 == 0 && c.Widths[last][0]%16 == 0
			return isAligned && at.index[last] >= c.outShape[last]/16*16
		})},
		{name: "does only the first row and column of its tiles", needs: "axes", kernel: skipping(func(c *call, at cell) bool {
			return len(at.index) > 1 && min(at.index[c.lastAxis()], at.index[c.lastAxis()-1]) >= 32
		})},
		{name: "has one block of threads for a row", kernel: skipping(func(c *call, at cell) bool { return at.index[c.lastAxis()] >= 1024 })},
		{name: "has a row buffer of 4096", kernel: skipping(func(c *call, at cell) bool { return at.index[c.lastAxis()] >= 4096 })},
		{name: "rounds its number of blocks down", kernel: skipping(func(c *call, at cell) bool {
			cells := len(c.out) / len(at.item)
			return cells > 256 && at.number >= cells/256*256
		})},
		{name: "has no grid-stride loop", needs: "large", kernel: skipping(func(_ *call, at cell) bool { return at.number >= 1<<16 })},
		{name: "has an 8-bit offset", dtypes: anyWidth + " bool", kernel: kernel{offset: func(_ *call, cell int) int { return int(uint8(cell)) }}},
		{name: "has a 16-bit offset", dtypes: anyWidth, needs: "large", kernel: kernel{offset: func(_ *call, cell int) int { return int(uint16(cell)) }}},
		{name: "has an 8-bit index on the first axis", dtypes: anyWidth, kernel: kernel{source: func(c *call, axis, i int) int {
			if axis == 0 && i > 0 {
				i = int(uint8(i))
			}
			return rightSource(c, axis, i)
		}}},
		{name: "has a 16-bit index on each axis", needs: "large", kernel: kernel{source: func(c *call, axis, i int) int {
			return rightSource(c, axis, min(i, int(uint16(i))))
		}}},
		{name: "has 8-bit widths", kernel: kernel{first: func(c *call) {
			for axis := range c.Widths {
				c.Widths[axis][0] %= 256
			}
		}}},
	}
}

func valueMistakes() []mistake {
	const wide = "int32 int64 uint64 float64"
	return []mistake{
		{name: "ignores the constant", modes: "constant", dtypes: "float32 bool", kernel: kernel{first: func(c *call) { clear(c.constant) }}},
		{name: "uses memset", modes: "constant", dtypes: "float32 int16 uint16 bfloat16", kernel: kernel{first: func(c *call) {
			c.constant = bytes.Repeat(c.constant[:1], len(c.constant))
		}}},
		{name: "takes the constant as an int", modes: "constant", dtypes: "float32 float8_e5m2", kernel: constantThrough(math.Trunc)},
		{name: "takes the constant as a double", modes: "constant", dtypes: "int64 uint64", kernel: constantThrough(keep)},
		{name: "takes the constant as a float", modes: "constant", dtypes: wide, kernel: constantThrough(dtype.Float32.Round)},
		{name: "takes -0 for a zero constant", modes: "constant", needs: "special", kernel: constantThrough(addZero)},
		{name: "takes NaN for no constant", modes: "constant", needs: "special", kernel: constantThrough(dropNaN)},
		{name: "drops the imaginary part", dtypes: "complex64", kernel: kernel{last: func(_ *call, at cell) { clear(at.item[4 : 4+4*min(at.outside, 1)]) }}},
		{name: "moves cells through a float", dtypes: wide, kernel: paddingThrough(dtype.Float32.Round)},
		{name: "moves cells through a double", dtypes: "int64", kernel: paddingThrough(keep)},
		{name: "moves cells through a half", kernel: paddingThrough(dtype.Float16.Round)},
		{name: "loses the sign", dtypes: "float32 int8", kernel: paddingThrough(math.Abs)},
		{name: "flushes subnormals", dtypes: "float32 bfloat16", needs: "special", kernel: paddingThrough(flush)},
		{name: "adds to a zeroed output", dtypes: "float32 float16", needs: "special", kernel: paddingThrough(addZero)},
		{name: "drops NaN", needs: "special", kernel: paddingThrough(dropNaN)},
		{name: "saturates infinities", needs: "special", kernel: paddingThrough(saturate)},
		{name: "makes every NaN the same", modes: copying, needs: "special", kernel: kernel{last: func(c *call, at cell) {
			if c.DType.Number(at.item).IsNaN() {
				dtype.Narrow(at.item, []float64{math.NaN()}, c.DType)
			}
		}}},
		{name: "flushes subnormals in the corners", modes: copying, needs: "special axes", kernel: kernel{last: func(c *call, at cell) {
			if at.outside > 1 {
				passThrough(c.DType, at.item, flush)
			}
		}}},
		{name: "clamps to -127", dtypes: "int8", needs: "special", kernel: paddingThrough(func(v float64) float64 { return max(v, -127) })},
		{name: "selects by multiplying", needs: "special", kernel: kernel{last: func(c *call, at cell) {
			passThrough(c.DType, at.item, func(v float64) float64 { return v + float64(0*v) })
		}}},
	}
}

func TestEveryMistakeIsCaught(t *testing.T) {
	mistakes := slices.Concat(indexMistakes(), layoutMistakes(), sizeMistakes(), valueMistakes())
	for flags, lacks := range map[string]string{
		"":                           "negative",
		"--with negative --seed 1":   "",
		"--ranks 4 --axis -2,-1":     "negative",
		"--ranks 2 --with negative":  "",
		"--ranks 1":                  "negative axes",
		"--without wide":             "negative wide",
		"--ranks 3 --without uneven": "negative uneven",
		"--ranks 4 --axis -2,-1 --without wide,uneven,empty,special,large": "negative wide uneven empty special large",
	} {
		if testing.Short() && flags != "--ranks 2 --with negative" { // the quickest that lacks nothing
			continue
		}
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			checkCaught(t, mistakes, flags, lacks)
		})
	}
}

// checkCaught runs the mistakes on the cases of some flags, but for those that need what the cases lack.
func checkCaught(t *testing.T, mistakes []mistake, flags, lacks string) {
	scope := newScope(t)
	chosen := map[string][]suite.Case{}
	for _, m := range mistakes {
		if slices.ContainsFunc(strings.Fields(m.needs), func(need string) bool { return strings.Contains(lacks, need) }) {
			continue
		}
		for _, mode := range strings.Fields(cmp.Or(m.modes, "constant "+copying)) {
			for _, d := range strings.Fields(cmp.Or(m.dtypes, "float32")) {
				narrow := " --modes " + mode + " --dtypes " + d
				if chosen[narrow] == nil {
					chosen[narrow] = must(choose(flags + narrow))
				}
				fails := func(c suite.Case) bool {
					isWorthTrying := !strings.Contains(m.needs, "large") || slices.Contains(c.Tags, suite.Large) // only to save time
					return isWorthTrying && !bytes.Equal(m.run(scope, c), wanted(scope, c))
				}
				if !slices.ContainsFunc(chosen[narrow], fails) {
					t.Errorf("a kernel that %s passes with%s", m.name, narrow)
				}
			}
		}
	}
}
