package plan

import (
	"slices"
	"testing"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/work"
)

func TestTheWriterIsToldWhatAFileHoldsAndIsMadeFrom(t *testing.T) {
	scope, inputs := work.NewScope(t.Context(), work.Budget{}), []input.Path{input.FilePath("in.npy")}
	for _, content := range []Content{Text(nil), &Array{}} {
		_, isText := content.(Text)
		request, err := File{Content: content, inputs: slices.Values(inputs)}.request(scope)
		if err != nil || request.IsText != isText || request.Inputs == nil || !slices.Equal(slices.Collect(request.Inputs), inputs) {
			t.Errorf("%T gives %+v and %v", content, request, err)
		}
	}
}
