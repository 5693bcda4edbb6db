package render

import (
	"fmt"
	"strings"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/words"
)

// hint says what GOT is and what would pass, and then the usual cause. The pair must have a hint.
func (s Style) hint(p compare.Pair) (finding, cause string) {
	got, list := "GOT", p.Hint.List
	if p.Transposed != nil {
		got = "np.transpose(GOT, " + words.Tuple(p.Transposed) + ")"
	}
	var what, remedy string
	switch p.Hint.Kind {
	case compare.Reshape:
		what = "in another shape"
		remedy = fmt.Sprintf("np.reshape(GOT, %s)", words.Tuple(list))
		cause = "an axis of length 1, or a flattened result"
	case compare.Transpose:
		what = "transposed"
		remedy = "--transpose " + words.Ints(list, ",")
		if p.Raw { // which takes no --transpose
			remedy = fmt.Sprintf("np.transpose(GOT, %s)", words.Tuple(list))
		}
		cause = "another layout, such as NHWC against NCHW"
	case compare.Flip:
		what = "flipped"
		remedy = fmt.Sprintf("np.flip(%s, %s)", got, words.Tuple(list))
		cause = "convolution against correlation, or BGR against RGB"
	case compare.Shift:
		what = "shifted by " + words.Tuple(list)
		remedy = fmt.Sprintf("%s%s against WANT%s", got, overlapSlice(list, 1), overlapSlice(list, -1))
		cause = "padding on the wrong side, as in SAME"
	}
	return fmt.Sprintf("GOT is WANT %s: %s would pass", what, s.good(remedy)), "the usual cause is " + cause
}

// overlapSlice spells the cells that a shift pairs: got's for the sign 1, and want's for -1.
func overlapSlice(shift []int, sign int) string {
	ranges := make([]string, len(shift))
	for axis, by := range shift {
		switch by *= sign; {
		case by > 0:
			ranges[axis] = fmt.Sprintf("%d:", by)
		case by < 0:
			ranges[axis] = fmt.Sprintf(":%d", by)
		default:
			ranges[axis] = ":"
		}
	}
	return "[" + strings.Join(ranges, ", ") + "]"
}
