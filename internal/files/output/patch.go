package output

import (
	"io"
	"runtime"
)

// Patcher returns a way to overwrite bytes that have been written, by their offset
// from the first. It returns nil for a pipe, a device or a file that only appends.
func (f *File) Patcher() io.WriterAt {
	if !f.isDirect() {
		return patcher{f, 0}
	}
	if !f.isRegular() || f.onlyAppends() {
		return nil
	}
	position, err := f.file.Seek(0, io.SeekCurrent) // others may have written before us
	if err != nil {
		return nil
	}
	return patcher{f, position - f.blocks.flushed()}
}

// onlyAppends reports whether the file is in append mode, where even an empty change fails.
func (f *File) onlyAppends() bool {
	if runtime.GOOS == "windows" { // Go does not know how an inherited handle was opened
		info, err := f.file.Stat()
		if err != nil || f.file.Truncate(info.Size()) != nil {
			return true
		}
	}
	_, err := f.file.WriteAt(nil, 0)
	return err != nil
}

func (b *blockWriter) flushed() int64 { return int64(b.total - len(b.pending)) }

type patcher struct {
	output *File
	start  int64 // of the output in its file
}

func (p patcher) WriteAt(data []byte, offset int64) (int, error) {
	blocks := &p.output.blocks
	inFile := min(max(blocks.flushed()-offset, 0), int64(len(data)))
	if _, err := p.output.file.WriteAt(data[:inFile], p.start+offset); err != nil {
		return 0, p.output.explain(err)
	}
	if rest := data[inFile:]; len(rest) > 0 {
		copy(blocks.pending[offset+inFile-blocks.flushed():], rest)
	}
	return len(data), nil
}
