package words

import "testing"

func TestSpellings(t *testing.T) {
	for _, c := range [][2]string{
		{Count(0, "axis", "axes"), "0 axes"},
		{Count(1, "axis", "axes"), "1 axis"},
		{Bytes(1023), "1023 B"},
		{Bytes(1024), "1.0 KiB"},
		{Bytes(3 << 19), "1.5 MiB"},
		{Bytes(1<<63 - 1), "8.0 EiB"},
		{Ints([]int{1, -2}, "x"), "1x-2"},
		{Tuple(nil), "()"},
		{Tuple([]int{3}), "(3,)"},
		{Tuple([]int{2, 3}), "(2, 3)"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
