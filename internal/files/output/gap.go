package output

import (
	"errors"
	"io"
	"slices"
)

// FillGap makes the file a blockio.GapFiller. Only a file that appears whole takes bytes
// out of order, since after a failure its holes would pass for zeros.
func (f *File) FillGap(size int, fill func(io.WriterAt) error) error {
	if f.isDirect() {
		return errors.ErrUnsupported
	}
	if err := f.blocks.flush(); err != nil {
		return f.explain(err)
	}
	g := gap{file: f, start: int64(f.blocks.total)}
	f.blocks.total += size
	if _, err := f.file.Seek(int64(size), io.SeekCurrent); err != nil {
		return f.explain(err)
	}
	return fill(g)
}

// A gap takes the bytes of a stretch of a file, in any order and from any goroutine.
// Its writes are not aligned, since joining their ends costs more than it saves.
type gap struct {
	file  *File
	start int64
}

func (g gap) WriteAt(p []byte, offset int64) (done int, err error) {
	for part := range slices.Chunk(p, longestWrite) {
		n, err := g.file.file.WriteAt(part, g.start+offset+int64(done))
		done += n
		if err != nil {
			return done, g.file.explain(err)
		}
	}
	return done, nil
}
