package output

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/tpad.git/internal/work/scratch"
)

// sameEntry reports whether two keys are one entry of one folder, whether or not it exists
// yet. It knows when the file system ignores case or normalises Unicode.
func (id *Identifier) sameEntry(a, b string) bool {
	if a == b {
		return true
	}
	dirA, nameA := filepath.Dir(a), filepath.Base(a)
	dirB, nameB := filepath.Dir(b), filepath.Base(b)
	isRoot := dirA == a || dirB == b
	if isRoot || fold(nameA) != fold(nameB) || !id.sameFolder(dirA, dirB) {
		return false
	}
	return nameA == nameB || id.sameName(dirA, nameA, nameB)
}

func (id *Identifier) sameFolder(a, b string) bool {
	return a == b || os.SameFile(Stat(a), Stat(b)) || id.sameEntry(a, b)
}

// fold gives one spelling to all the names that some file system takes for one.
func fold(name string) string {
	name = norm.NFKD.String(name)
	name = strings.ToLower(strings.ToUpper(name))
	name = strings.ReplaceAll(name, "ß", "ss")
	return strings.TrimRight(name, ". ") // Windows and FAT drop these
}

// sameName reports whether a folder takes two names for one. Only trying can tell:
// the rules vary with the mount and the folder, and some mounts give each spelling
// of a file its own inode number.
func (id *Identifier) sameName(dir, a, b string) bool {
	dir = nearestFolder(dir) // a new folder will follow its parent's rules
	if id.isExact(dir) {
		return false
	}
	found, _ := findsAs(dir, a, b) // where the trial cannot be made, nor can the output
	return found
}

// isExact reports whether a folder tells all spellings apart, so that its names need no trial.
func (id *Identifier) isExact(dir string) bool {
	exact, known := id.exact[dir]
	if known {
		return exact
	}
	const decomposed, capital, composed = "e\u0301", "E\u0301", "\u00e9"
	found, err := findsAs(dir, decomposed, capital, composed, decomposed+".")
	exact = err == nil && !found
	if id.exact == nil {
		id.exact = map[string]bool{}
	}
	id.exact[dir] = exact
	return exact
}

// findsAs makes a file in a temporary subfolder, and reports whether it is found under
// any of the other names. It is a variable so that tests can be other file systems.
var findsAs = func(dir, name string, others ...string) (bool, error) {
	done := scratch.GuardName()
	defer done()
	trial, err := os.MkdirTemp(dir, ".tpad-*.tmp")
	if err != nil {
		return false, err
	}
	defer os.Remove(trial)
	defer os.Remove(filepath.Join(trial, name))
	if err := os.WriteFile(filepath.Join(trial, name), nil, 0o600); err != nil {
		return false, err
	}
	exists := func(other string) bool { return Stat(filepath.Join(trial, other)) != nil }
	return slices.ContainsFunc(others, exists), nil
}
