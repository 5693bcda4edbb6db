package record

import (
	"strings"
	"testing"

	"example.com/tpad.git/internal/tensor"
)

func TestDifferenceNamesWhatChanged(t *testing.T) {
	job := &Record{Command: Pad, Folder: true, Axis: []int{0}, Fill: []string{"--mode", "edge"}}
	for i, name := range []string{"a.npy", "b.npy"} {
		place := PaddedPlace(tensor.Meta{Shape: tensor.Shape{3 + i}}, []int{0}, [][2]int{{1, 2}})
		job.Add(Input{Name: name, Output: name, Place: place})
	}
	var text strings.Builder
	if err := job.Write(&text); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ from, to, want string }{
		{"\n", "\r\n", ""},
		{`"pad"`, `"stack"`, "it was a stack"},
		{"edge", "wrap", `its fill was "--mode wrap"`},
		{"\n]}", ",{}]}", "it had 3 inputs, not 2"},
		{`"padded":[7]`, `"padded":[8]`, "the first input to differ was b.npy"},
		{`"axis": [0]`, `"axis": [-1]`, "its axes or its kind of output were others"},
		{job.Checksum(), "0", "it was edited or damaged"},
		{`"version": 1`, `"version": 99`, "it is version 99, and this tpad reads version 2; upgrade tpad"},
		{`"command"`, `"program"`, "no record"},
	} {
		got, err := Difference(strings.NewReader(strings.ReplaceAll(text.String(), c.from, c.to)), job)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("with %q for %q: got %q, want %q", c.to, c.from, got, c.want)
		}
	}
}
