package job

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tpad.git/internal/input"
)

// manifestVersion is the newest format of manifest.json that is understood.
const manifestVersion = 1

// A Case is one entry of a fixture set.
type Case struct {
	Name  string   `json:"name"`
	Input string   `json:"input"`
	Args  []string `json:"args"`
	Want  string   `json:"want"`
}

// ManifestPath is where the fixture set in a folder lists its cases.
func ManifestPath(dir string) string { return input.Join(dir, "manifest.json") }

// ReadManifest returns the cases of the fixture set in a folder.
func ReadManifest(dir string) ([]Case, error) {
	if input.Stat(dir) != nil && !input.IsFolder(dir) {
		return nil, fmt.Errorf("--fixtures %s: name the folder that holds manifest.json", dir)
	}
	path := ManifestPath(dir)
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	cases, err := parseManifest(saved)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return cases, nil
}

func parseManifest(saved []byte) ([]Case, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil {
		return nil, err
	}
	var manifest struct {
		Version int    `json:"version"`
		Cases   []Case `json:"cases"`
	}
	// A newer version may well fail to decode, and then its number is the better message.
	err = json.Unmarshal(text, &manifest)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s, at byte %d", cmp.Or(wrong.Field, "a manifest"), wrong.Value, wrong.Offset)
		if wrong.Field == "cases.args" {
			err = fmt.Errorf("%w; it is a list of strings, so numbers go in quotes", err)
		}
	} else if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("not JSON: %w, at byte %d", err, syntax.Offset)
	}
	switch {
	case manifest.Version > manifestVersion:
		return nil, fmt.Errorf("it is version %d, and this tpad reads version %d; upgrade tpad", manifest.Version, manifestVersion)
	case err != nil:
		return nil, err
	case manifest.Version < 1:
		return nil, fmt.Errorf(`it needs "version": %d`, manifestVersion)
	case len(manifest.Cases) == 0:
		return nil, errors.New("it has no cases, so there is nothing to compare")
	}
	for i, c := range manifest.Cases {
		if c.Name == "" || c.Input == "" || c.Want == "" {
			return nil, fmt.Errorf("case %d (%q) needs a name, an input and a want", i+1, c.Name)
		}
	}
	return manifest.Cases, nil
}

// Under resolves a path of a manifest, or of the command line if dir is empty.
func Under(dir, path string) string {
	if dir == "" || filepath.IsAbs(path) {
		return path
	}
	return input.Join(dir, path)
}
