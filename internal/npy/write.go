package npy

import (
	"io"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// Write writes an array as np.save does. Every array that tpad makes goes through
// here, whether w is a file, a pipe or a member of an archive.
func Write(scope *work.Scope, w io.Writer, a tensor.Array) error {
	if _, err := w.Write(EncodeHeader(a.Meta)); err != nil {
		return err
	}
	return blockio.Stream(scope, w, a)
}
