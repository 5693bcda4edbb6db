package plan

import (
	"bytes"
	"errors"
	"io"
	"os"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/work"
)

// Existing says what becomes of a file that is in an output's place.
type Existing int

const (
	Replace Existing = iota
	Refuse           // it is an error before any work
	Skip             // it stays
	Refresh          // it is replaced if it holds other bytes
)

func (e Existing) replacesNothing() bool { return e == Refuse || e == Skip }

// outputsToWrite lists, by their numbers, a unit's outputs that are wanted and not skipped.
func (e *execution) outputsToWrite(scope *work.Scope, unit Unit) []int {
	var numbers []int
	for i, target := range unit.Outputs {
		if target.Path != "" && !e.skips(scope, target.Path) {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

func (e *execution) skips(scope *work.Scope, path string) bool {
	if !e.Existing.replacesNothing() {
		return false
	}
	if !e.plan.StaysInside {
		return isFile(path)
	}
	// Writing would go through a link to nothing, or into a pipe or a device.
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() { // writing refuses a folder
		return false
	}
	if !info.Mode().IsRegular() {
		scope.Reporter().Warn(path + ": skipped, since a link or a special file has that name, and undo replaces nothing")
	}
	return true
}

// isFile reports whether an output would replace a regular file.
func isFile(path string) bool { return output.Stat(path) != nil && output.Dir(path) != "" }

// isOnDisk reports whether the file is there already, with just these bytes.
func (f File) isOnDisk(scope *work.Scope) (bool, error) {
	if !isFile(f.Path) {
		return false, nil
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	err = f.Content.write(scope, &matcher{file: file})
	if errors.Is(err, errMismatch) {
		return false, nil
	}
	surplus, _ := file.Read(make([]byte, 1))
	return err == nil && surplus == 0, err
}

var errMismatch = errors.New("the file holds other bytes")

// A matcher is a writer that takes only the bytes that come next in a file.
type matcher struct {
	file   io.Reader
	buffer bytes.Buffer
}

func (m *matcher) Write(p []byte) (int, error) {
	m.buffer.Reset()
	m.buffer.Grow(len(p) + bytes.MinRead)
	if _, err := io.CopyN(&m.buffer, m.file, int64(len(p))); err != nil && err != io.EOF {
		return 0, err
	}
	if !bytes.Equal(m.buffer.Bytes(), p) {
		return 0, errMismatch
	}
	return len(p), nil
}
