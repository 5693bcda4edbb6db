package suite_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/conform/fixture"
	"example.com/tpad.git/internal/conform/suite"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

func choose(flags string) ([]suite.Case, error) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	suite.AddFlags(set)
	if err := set.Parse(strings.Fields(flags)); err != nil {
		return nil, err
	}
	choice, err := suite.ParseFlags(set)
	if err != nil {
		return nil, err
	}
	return choice.Cases()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newScope(t *testing.T) *work.Scope {
	scope := work.NewScope(t.Context(), work.ProcessBudget())
	t.Cleanup(scope.Close)
	return scope
}

// wanted is the result that a set holds for a case.
func wanted(scope *work.Scope, c suite.Case) []byte {
	s, _, err := spec.ParseArgs(fixture.FromSuite([]suite.Case{c}).At(0).Args, "")
	return must(must(must(s, err).Apply(scope, c.Input())).ReadAll(scope))
}

// A call is what a kernel is given, and the memory that it writes.
type call struct {
	suite.Case
	in, constant []byte
	outShape     []int
	out          []byte // starts as zeros, which is the kindest to a kernel that skips cells
}

// A kernel pads cell by cell in the copy modes. With no field set it is right.
type kernel struct {
	first  func(c *call)                  // changes the arguments
	source func(c *call, axis, i int) int // replaces rightSource
	offset func(c *call, cell int) int    // changes which cell of the input is read
	last   func(c *call, at cell)         // changes a cell of the output
}

// A cell is one of the output.
type cell struct {
	number  int
	index   []int
	outside int // on how many axes it lies in the padding
	item    []byte
}

// fromConstant is the source of a cell that is not copied.
const fromConstant = -1 << 40

func mod(i, n int) int { return (i%max(n, 1) + n) % max(n, 1) }

// rightSource says which cell of an axis lies at i, where the data is at 0 to n-1.
func rightSource(c *call, axis, i int) int {
	n, pair := c.Shape[axis], c.Widths[axis]
	switch c.Mode.Mode {
	case pad.Edge:
		return min(max(i, 0), n-1)
	case pad.Reflect:
		i = mod(i, 2*n-2)
		return min(i, 2*n-2-i)
	case pad.Symmetric:
		i = mod(i, 2*n)
		return min(i, 2*n-1-i)
	case pad.Wrap:
		start, end := max(-pair[0], 0), n+min(pair[1], 0)
		return start + mod(i-start, end-start)
	}
	if i < 0 || i >= n {
		return fromConstant
	}
	return i
}

func (k kernel) run(scope *work.Scope, of suite.Case) []byte {
	size := of.DType.Size
	c := &call{Case: of, in: must(of.Input().ReadAll(scope)), outShape: of.OutShape(), constant: make([]byte, size)}
	c.Shape, c.Widths = slices.Clone(c.Shape), slices.Clone(c.Widths)
	c.out = make([]byte, of.OutShape().Cells()*size)
	if c.Value != "" {
		c.constant = must(c.DType.Encode(c.Value))
	}
	if k.first != nil {
		k.first(c)
	}
	if k.source == nil {
		k.source = rightSource
	}
	index := make([]int, len(c.Shape))
	for number := range len(c.out) / size {
		at := cell{number: number, index: index, item: c.out[number*size:][:size]}
		from, stride, rest, isConstant := 0, 1, number, false
		for axis, n := range slices.Backward(c.Shape) {
			index[axis], rest = rest%c.outShape[axis], rest/c.outShape[axis]
			i := index[axis] - c.Widths[axis][0]
			if i < 0 || i >= n {
				at.outside++
			}
			source := k.source(c, axis, i)
			isConstant = isConstant || source == fromConstant
			from, stride = from+source*stride, stride*n
		}
		if k.offset != nil {
			from = k.offset(c, from)
		}
		if isConstant {
			copy(at.item, c.constant)
		} else if from >= 0 && from*size < len(c.in) { // a stray read gives zeros
			copy(at.item, c.in[from*size:])
		}
		if k.last != nil {
			k.last(c, at)
		}
	}
	return c.out
}

func TestTheRightKernelPasses(t *testing.T) {
	scope := newScope(t)
	for _, flags := range []string{"--with negative", "--ranks 3 --axis 1 --dtypes bool,int16,complex64,bfloat16 --with negative --without large"} {
		for _, c := range must(choose(flags)) {
			if isSkipped(c) {
				continue
			}
			if !bytes.Equal(kernel{}.run(scope, c), wanted(scope, c)) {
				t.Errorf("%s: %s differs", flags, c.Name)
			}
		}
	}
}
