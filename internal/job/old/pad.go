package old

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/spec"
)

// inFolder puts a name in a folder, or is empty if the folder is not wanted.
func inFolder(dir, name string) string {
	if dir == "" {
		return ""
	}
	return input.Join(dir, name)
}

func namedByFlags(s *spec.Spec, inputs batch.Inputs) []string {
	if inputs.ListFile == "" {
		return texts(s.Paths())
	}
	return append(texts(s.Paths()), inputs.ListFile)
}

// measure shows the spec every input, if its size depends on them.
func measure(s *spec.Spec, headers []header) error {
	if !s.NeedsMeasuring() {
		return nil
	}
	for _, h := range headers {
		if err := s.Measure(h.shape); err != nil {
			return fmt.Errorf("%s: %w", h.path(), err)
		}
	}
	return nil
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
