package job

import (
	"path/filepath"
	"slices"
	"testing"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/spec"
)

// Large outputs are only sampled unless an input has changed, so a mask must be one.
func TestAMaskIsAmongTheInputsOfItsTiles(t *testing.T) {
	h := header{Item: &input.Item{Path: input.FilePath("slide.npy"), Name: "slide.npy"}}
	for want, where := range map[string]spec.Where{
		"mask.npy":                          {File: input.FilePath("mask.npy")},
		filepath.Join("masks", "slide.npy"): {Folder: "masks"},
	} {
		j := Job{Spec: &spec.Spec{Tiling: spec.Tiling{Where: where}}}
		got := slices.Collect(j.tileInputs(h))
		if !slices.Equal(got, []input.Path{input.FilePath(want), h.Path}) {
			t.Errorf("the inputs are %v, want %s and the slide", got, want)
		}
	}
}
