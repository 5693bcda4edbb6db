package pad_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// This is np.pad(np.uint8([[1, 2, 3], [4, 5, 6]]), ((1, 1), (2, 0)), "reflect").
func Example() {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{2, 3}}
	in := tensor.FromBytes(meta, []byte{1, 2, 3, 4, 5, 6})

	out, err := pad.Pad(in, pad.Uniform([][2]int{{1, 1}, {2, 0}}, pad.Side{Mode: pad.Reflect}))
	if err != nil {
		log.Fatal(err)
	}

	cells, err := out.ReadAll(work.NewScope(context.Background(), work.ProcessBudget()))
	if err != nil {
		log.Fatal(err)
	}
	for row := range slices.Chunk(cells, out.Shape[1]) {
		fmt.Println(row)
	}
	// Output:
	// [6 5 4 5 6]
	// [3 2 1 2 3]
	// [6 5 4 5 6]
	// [3 2 1 2 3]
}
