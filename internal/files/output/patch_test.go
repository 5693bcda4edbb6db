package output

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// directFile is an output that is written as a redirected standard output is.
func directFile(t *testing.T, flag int) *File {
	file, err := os.OpenFile(filepath.Join(t.TempDir(), "out"), os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return &File{file: file, blocks: blockWriter{w: file, aligned: true}}
}

func TestPatchesReachWrittenAndPendingBytes(t *testing.T) {
	const before = "another program's bytes"
	for _, offset := range []int{0, blockSize - 5, blockSize - 2, blockSize, blockSize + 5} {
		f := directFile(t, 0)
		_, beforeErr := f.file.WriteString(before)
		want := make([]byte, blockSize+10)
		_, writeErr := f.Write(want)
		_, patchErr := f.Patcher().WriteAt([]byte("patch"), int64(offset))
		flushErr := f.blocks.flush()
		got, readErr := os.ReadFile(f.file.Name())
		if err := errors.Join(beforeErr, writeErr, patchErr, flushErr, readErr); err != nil {
			t.Fatal(err)
		}
		copy(want[offset:], "patch")
		if !bytes.Equal(got, append([]byte(before), want...)) {
			t.Errorf("a patch at %d is at %d", offset, bytes.Index(got, []byte("patch"))-len(before))
		}
	}
}

func TestAFileThatOnlyAppendsCannotBePatched(t *testing.T) {
	if directFile(t, os.O_APPEND).Patcher() != nil {
		t.Error("it has a patcher")
	}
}
