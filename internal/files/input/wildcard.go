package input

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// ExpandWildcards does for Windows what a Unix shell does: it replaces each path that has
// * or ? by the sorted paths that match. One that matches nothing stays as it is.
func ExpandWildcards(paths []string) []string {
	var expanded []string
	for _, path := range paths {
		found := matchingPaths(path)
		if len(found) == 0 {
			found = []string{path}
		}
		expanded = append(expanded, found...)
	}
	return expanded
}

// matchingPaths differs from filepath.Glob in the ways that matchesName gives.
func matchingPaths(pattern string) []string {
	volume := filepath.VolumeName(pattern) // it may begin with \\?\
	if !strings.ContainsAny(pattern[len(volume):], "*?") {
		return []string{pattern}
	}
	onlyFolders := endsInSeparator(pattern)
	for endsInSeparator(pattern) {
		pattern = pattern[:len(pattern)-1]
	}
	parent, name := filepath.Split(pattern)
	var found []string
	for _, dir := range matchingPaths(parent) {
		entries, _ := os.ReadDir(cmp.Or(dir, "."))
		for _, entry := range entries {
			path := dir + entry.Name()
			switch {
			case !matchesName(name, entry.Name()):
			case !onlyFolders:
				found = append(found, path)
			case IsFolder(path):
				found = append(found, path+string(filepath.Separator))
			}
		}
	}
	return found
}

// matchesName ignores case and takes brackets as text, as Windows does. As in a shell,
// only a dot matches the dot that starts a hidden name.
func matchesName(pattern, name string) bool {
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	pattern = strings.ReplaceAll(pattern, "[", "[[]")
	matches, _ := filepath.Match(strings.ToLower(pattern), strings.ToLower(name))
	return matches
}
