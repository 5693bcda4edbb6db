package npy

import (
	"archive/zip"
	"fmt"
	"io"

	"github.com/klauspost/compress/flate"
)

// An ArchiveWriter writes a .npz file. Like np.savez it stores no real date, so
// the same arrays give the same bytes.
type ArchiveWriter struct {
	zip    *zip.Writer
	method uint16
}

// NewArchiveWriter starts an archive whose members are stored or deflated.
func NewArchiveWriter(w io.Writer, compress bool) *ArchiveWriter {
	a := &ArchiveWriter{zip: zip.NewWriter(w), method: zip.Store}
	if compress {
		a.method = zip.Deflate
		var deflater *flate.Writer // large, so the members take turns with one
		a.zip.RegisterCompressor(zip.Deflate, func(w io.Writer) (_ io.WriteCloser, err error) {
			if deflater == nil {
				deflater, err = flate.NewWriter(w, flate.DefaultCompression)
			} else {
				deflater.Reset(w)
			}
			return deflater, err
		})
	}
	return a
}

// Create starts a member with the name of m.
func (a *ArchiveWriter) Create(m *Member) (io.Writer, error) {
	const firstOfJanuary1980 = 1<<5 | 1 // an MS-DOS date: year 0, month 1, day 1
	header := &zip.FileHeader{Name: m.entry.Name, NonUTF8: m.entry.NonUTF8, Method: a.method}
	header.ModifiedDate = firstOfJanuary1980 //lint:ignore SA1019 Modified would add a field that NumPy does not write
	header.SetMode(0o600)
	return a.zip.CreateHeader(header)
}

// Copy adds m unchanged, checking its CRC. One that is compressed stays so.
func (a *ArchiveWriter) Copy(m *Member) error {
	stream, err := m.open()
	if err != nil {
		return err
	}
	w := io.Discard
	if m.entry.Method == zip.Store {
		w, err = a.Create(m)
	}
	if err == nil {
		_, err = io.Copy(w, stream)
	}
	if err == nil && m.entry.Method != zip.Store {
		entry := *m.entry
		entry.Extra = nil // it may hold the member's old offset
		err = a.zip.Copy(&entry)
	}
	if err != nil {
		return fmt.Errorf("copying %s: %w", m.Name(), err)
	}
	return nil
}

// Close writes the archive's directory.
func (a *ArchiveWriter) Close() error { return a.zip.Close() }
