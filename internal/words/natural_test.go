package words

import (
	"cmp"
	"testing"
)

func TestNaturalOrder(t *testing.T) {
	names := []string{"", "9", "s", "s01", "s1", "s1.npy", "s1a2", "s1a10", "s2", "s10", "s99999999999999999999998", "s99999999999999999999999", "sa"}
	for i, a := range names {
		for j, b := range names {
			if got := CompareNaturally(a, b); got != cmp.Compare(i, j) {
				t.Errorf("%q against %q gives %d", a, b, got)
			}
		}
	}
}
