package npy

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// ReadRunsAt makes the data a tensor.Scatterer, which saves copying long rows twice.
func (d *arrayData) ReadRunsAt(runs [][]byte, offset int64) error {
	const mostAtOnce = 1024 // IOV_MAX
	outer, base, _ := d.reader.file.Outer()
	for batch := range slices.Chunk(runs, mostAtOnce) {
		done := 0
		if file, ok := outer.(*os.File); ok {
			done, _ = unix.Preadv(int(file.Fd()), batch, base+int64(d.start)+offset)
		}
		for _, run := range batch {
			// What that left is read the plain way, which explains any failure.
			if done -= len(run); done < 0 {
				if _, err := d.ReadAt(run, offset); err != nil {
					return err
				}
			}
			offset += int64(len(run))
		}
	}
	return nil
}
