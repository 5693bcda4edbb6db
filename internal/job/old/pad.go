package old

import (
	"path/filepath"
	"strings"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/spec"
)

func namedByFlags(s *spec.Spec, inputs batch.Inputs) []string {
	if inputs.ListFile == "" {
		return texts(s.Paths())
	}
	return append(texts(s.Paths()), inputs.ListFile)
}

func texts(paths []input.Path) (all []string) {
	for _, path := range paths {
		all = append(all, path.String())
	}
	return all
}

// warnOfMisnamed warns of each path that will hold a plain .npy file but is named otherwise.
func warnOfMisnamed(warn func(string), paths ...string) {
	for _, path := range paths {
		if suffix := strings.ToLower(filepath.Ext(path)); suffix == ".npz" || suffix == ".gz" {
			warn(path + " will be a .npy file despite its name")
		}
	}
}
