//go:build linux

package output

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

// replace gives a variable another value until the test ends.
func replace[T any](t *testing.T, variable *T, value T) {
	original := *variable
	*variable = value
	t.Cleanup(func() { *variable = original })
}

// spellAs stands in for a file system that looks names up by the given spelling.
func spellAs(t *testing.T, spell func(string) string) {
	replace(t, &findsAs, func(_, name string, others ...string) (bool, error) {
		return slices.ContainsFunc(others, func(other string) bool { return spell(other) == spell(name) }), nil
	})
}

func firstClash(paths ...string) []int {
	set := NewPathSet(len(paths), func(i int) string { return paths[i] })
	for i := range paths {
		if other, taken := set.Add(i); taken {
			return []int{other, i}
		}
	}
	return nil
}

func TestOutputsClashAsTheFileSystemSpellsThem(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		spell func(string) string
		paths []string
		want  []int
	}{
		{strings.ToLower, []string{"x.npy", "y.npy", "X.npy"}, []int{0, 2}},
		{strings.ToLower, []string{"new/a/x.npy", "new/b/x.npy", "NEW/A/x.npy"}, []int{0, 2}},
		{strings.ToLower, []string{"\u00e9", "e\u0301", "E\u0301"}, []int{1, 2}},
		{strings.ToLower, []string{"straße", "strasse"}, nil},
		{norm.NFD.String, []string{"\u00c9", "\u00e9", "e\u0301"}, []int{1, 2}},
	} {
		spellAs(t, c.spell)
		if got := firstClash(c.paths...); !slices.Equal(got, c.want) {
			t.Errorf("%+q: %v clash, want %v", c.paths, got, c.want)
		}
	}
}

func TestAFileIsFoundByItsNameWhereCaseIsIgnored(t *testing.T) {
	t.Chdir(t.TempDir())
	spellAs(t, strings.ToLower)
	check(t, os.WriteFile("in.npy", nil, 0o666))
	check(t, os.WriteFile("IN.npy", nil, 0o666)) // as on mounts that give each spelling an inode
	set := NewPathSet(1, func(path string) string { return path })
	set.Add("IN.npy")
	if _, found := set.Find("in.npy"); !found {
		t.Error("writing IN.npy would lose in.npy unnoticed")
	}
}

func TestTheTrialFindsOnlyWhatItMadeAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	for other, want := range map[string]bool{"x": true, "X": false} {
		if found, err := findsAs(dir, "x", other); found != want || err != nil {
			t.Errorf("x as %s: %v, %v", other, found, err)
		}
	}
	wantFolder(t, dir+"/x", "", 0)
}

func TestManySpellingsNeedOneTrial(t *testing.T) {
	t.Chdir(t.TempDir())
	trials := 0
	replace(t, &findsAs, func(string, string, ...string) (bool, error) {
		trials++
		return false, nil
	})
	paths := []string{""}
	for range 6 {
		var longer []string
		for _, path := range paths {
			longer = append(longer, path+"a", path+"A")
		}
		paths = longer
	}
	got := firstClash(append(paths, paths[50])...)
	if !slices.Equal(got, []int{50, 64}) || trials != 1 {
		t.Errorf("%v clash, after %d trials", got, trials)
	}
}
