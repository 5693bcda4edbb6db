package old

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/record"
)

// warnOfMisnamed warns of each path that will hold a plain .npy file but is named otherwise.
func warnOfMisnamed(warn func(string), paths ...string) {
	for _, path := range paths {
		if suffix := strings.ToLower(filepath.Ext(path)); suffix == ".npz" || suffix == ".gz" {
			warn(path + " will be a .npy file despite its name")
		}
	}
}

func readRecord(path string) (*record.Record, error) {
	file, err := input.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	r, err := record.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}
