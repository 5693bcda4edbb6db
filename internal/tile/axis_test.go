package tile

import (
	"fmt"
	"testing"
)

func TestWhereCoresLie(t *testing.T) {
	for _, c := range []struct {
		rule Axis
		n    int
		want string // each core as start+length
	}{
		{Axis{Core: 4, Overlap: 1, Last: Shift}, 11, "0+4 3+4 6+4 7+4 "},
		{Axis{Core: 4, Overlap: 1, Last: Pad}, 11, "0+4 3+4 6+4 9+4 "},
		{Axis{Core: 4, Overlap: 1, Last: Drop}, 11, "0+4 3+4 6+4 "},
		{Axis{Core: 4, Overlap: 1, Last: Pad}, 10, "0+4 3+4 6+4 "},
		{Axis{Core: 4, Last: Shift}, 3, "0+4 "},
		{Axis{Parts: 3}, 11, "0+4 4+4 8+3 "}, // as np.array_split
		{Axis{Core: 4, Last: Drop}, 3, "refused"},
		{Axis{Core: 4, Overlap: 4, Last: Shift}, 9, "refused"},
		{Axis{Parts: 4}, 3, "refused"},
		{Axis{Parts: 1}, 0, "refused"},
		{Axis{}, 3, "refused"},
	} {
		got := "refused"
		if c.rule.Check(c.n) == nil {
			got = ""
			for i := range c.rule.Count(c.n) {
				start, length := c.rule.CoreAt(c.n, i)
				got += fmt.Sprintf("%d+%d ", start, length)
			}
		}
		if got != c.want {
			t.Errorf("%+v on %d cells: %s, want %s", c.rule, c.n, got, c.want)
		}
	}
}
