package npy

import (
	"bytes"
	"hash/crc32"
	"io"
)

// A memberWriter writes one member of an archive. Its local header waits for the first
// bytes of content, which tell how large it will be.
type memberWriter struct {
	archive    *ArchiveWriter
	entry      entry
	likelySize int64

	content io.Writer // nil until the header is written
	start   int64     // of the content in the archive
	wide    bool      // the header has a Zip64 field
}

func (w *memberWriter) Write(p []byte) (int, error) {
	if w.content == nil {
		if err := w.begin(p); err != nil {
			return 0, err
		}
	}
	n, err := w.content.Write(p)
	w.entry.crc = crc32.Update(w.entry.crc, crc32.IEEETable, p[:n])
	w.entry.size += int64(n)
	return n, err
}

func (w *memberWriter) begin(lead []byte) error {
	a := w.archive
	w.content = &a.out
	if a.deflater != nil {
		w.entry.method = methodDeflate
		a.deflater.Reset(&a.out)
		w.content = a.deflater
	}
	if a.patch == nil {
		w.entry.flags |= descriptorFlag
	}
	// Some readers of streams learn the width of a descriptor from the header's Zip64 field,
	// and others from the size that they have read. So only a member that needs the field has it.
	w.wide = a.patch != nil || w.mayReach4GiB(lead)
	header := w.entry.localHeader
	if !w.wide {
		header = w.entry.narrowHeader
	}
	_, err := a.out.Write(header())
	w.start = a.out.count
	return err
}

func (w *memberWriter) mayReach4GiB(lead []byte) bool {
	const nearly4GiB = 4<<30 - 4<<20 // the array's header, and deflating noise, add less than the rest
	header, err := ReadHeader(bytes.NewReader(lead))
	return w.likelySize > nearly4GiB || err == nil && header.Bytes() > nearly4GiB
}

// finish records the sizes and the CRC.
func (w *memberWriter) finish() error {
	a := w.archive
	if w.content == nil {
		if err := w.begin(nil); err != nil {
			return err
		}
	}
	if a.deflater != nil {
		if err := a.deflater.Close(); err != nil {
			return err
		}
	}
	w.entry.stored = a.out.count - w.start
	a.entries = append(a.entries, w.entry)
	if a.patch == nil {
		_, err := a.out.Write(w.entry.descriptor(w.wide))
		return err
	}
	_, err := a.patch.WriteAt(w.entry.localHeader(), w.entry.offset)
	return err
}
