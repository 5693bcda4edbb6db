package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Difference names the first thing in which the job of an earlier record's file differs
// from this one, or is empty if they are the same. It keeps none of the file's inputs,
// since two large records would not fit in memory.
//
// A record that is damaged, or too new, differs too. The only error is for a file that is none.
func Difference(file io.Reader, now *Record) (string, error) {
	r := newReader(file)
	count, inputDifference := 0, ""
	r.add = func(in Input) {
		if inputDifference == "" && count < len(now.Inputs) && !sameInput(in, now.Inputs[count]) {
			inputDifference = "the first input to differ was " + in.Name
		}
		count++
	}
	err := r.read()
	switch earlier := &r.record; {
	case r.checksum == "" || earlier.Command == "":
		return "", errors.New("no record")
	case err != nil:
		return err.Error(), nil
	case earlier.Command != now.Command:
		return fmt.Sprintf("it was a %.40s", earlier.Command), nil
	case !slices.Equal(earlier.Fill, now.Fill):
		return fmt.Sprintf("its fill was %q", strings.Join(earlier.Fill, " ")), nil
	case count != len(now.Inputs):
		return fmt.Sprintf("it had %d inputs, not %d", count, len(now.Inputs)), nil
	case inputDifference != "":
		return inputDifference, nil
	case earlier.Folder != now.Folder || !slices.Equal(earlier.Axis, now.Axis):
		return "its axes or its kind of output were others", nil
	case r.checksum != now.Checksum():
		return "it was edited or damaged", nil
	}
	return "", nil
}

func sameInput(a, b Input) bool {
	var first, second encoding
	first.input(a)
	second.input(b)
	return bytes.Equal(first, second)
}
