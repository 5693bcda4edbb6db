package output

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"testing"

	"example.com/tpad.git/internal/tensor/tensortest"
)

func TestAGapTakesItsBytesInAnyOrder(t *testing.T) {
	for seed, r := range tensortest.Seeds(30) {
		want := tensortest.Bytes(r, 9*blockSize+r.IntN(99))
		before, after := r.IntN(2)*r.IntN(200), r.IntN(200)
		middle := want[before : len(want)-after]
		var parts [][2]int
		for from := 0; from < len(middle); {
			size := min(len(middle)-from, []int{1 + r.IntN(blockSize), blockSize, r.IntN(3 * blockSize)}[r.IntN(3)])
			parts = slices.Insert(parts, len(parts)-r.IntN(min(len(parts), 4)+1), [2]int{from, from + size})
			from += size
		}

		f := directFile(t, 0)
		f.target = "elsewhere"
		_, beforeErr := f.Write(want[:before])
		gapErr := f.FillGap(len(middle), func(gap io.WriterAt) error {
			return tensortest.Scope(t, r).Each(len(parts), func(_, i int) error {
				_, err := gap.WriteAt(middle[parts[i][0]:parts[i][1]], int64(parts[i][0]))
				return err
			})
		})
		_, afterErr := f.Write(want[len(want)-after:])
		flushErr := f.blocks.flush()
		got, readErr := os.ReadFile(f.file.Name())
		if err := errors.Join(beforeErr, gapErr, afterErr, flushErr, readErr); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got, want) {
			t.Fatalf("seed %d: wrong bytes after writing %v", seed, parts)
		}
		if f.blocks.total != len(want) { // a later array's gap starts there
			t.Fatalf("seed %d: it counts %d bytes of %d", seed, f.blocks.total, len(want))
		}
	}
}

func TestAFileThatIsWrittenDirectlyHasNoGaps(t *testing.T) {
	err := directFile(t, 0).FillGap(10, func(io.WriterAt) error { return nil })
	if err != errors.ErrUnsupported {
		t.Errorf("the error is %v", err)
	}
}
