package npy

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// ScatterAt makes the data a blockio.Scatterer, which saves copying long rows twice.
func (d *arrayData) ScatterAt(parts [][]byte, offset int64) error {
	const mostAtOnce = 1024 // IOV_MAX
	outer, base, _ := d.reader.file.Outer()
	for batch := range slices.Chunk(parts, mostAtOnce) {
		scattered := 0
		if file, ok := outer.(*os.File); ok {
			scattered, _ = unix.Preadv(int(file.Fd()), batch, base+int64(d.start)+offset)
		}
		for _, part := range batch {
			// What the one call did not fill is read the plain way, which explains any failure.
			if scattered < len(part) {
				if _, err := d.ReadAt(part, offset); err != nil {
					return err
				}
			}
			scattered -= len(part)
			offset += int64(len(part))
		}
	}
	return nil
}
