package output

import (
	"os"
	"strings"
	"testing"
)

func TestTargetsThatWouldLoseDataAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.npy", "a.npz"} {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ in, out, mask, why string }{
		{"a.npy", "a.npy", "m.npy", ""},
		{"a.npy", "o.npy", "a.npy", "that is the input"},
		{"a.npy", "o.npy", "./o.npy", "also the output"},
		{"a.npz:x", "a.npz", "", "lose its other members"},
		{"a.npy", "new.npz:x", "", "not a member"},
		{"a.npy", "missing/o.npy", "", "no folder"},
	} {
		err := CheckTargets([]string{c.in}, Target{Path: c.out}, Target{"--mask", c.mask})
		if (err == nil) != (c.why == "") || err != nil && !strings.Contains(err.Error(), c.why) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
