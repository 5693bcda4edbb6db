package input

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

func TestRawStreamIsWholeOnlyAtTheRightSize(t *testing.T) {
	const want = 4
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 2}, Shape: tensor.Shape{2}}
	for size := range 2 * want {
		data := "abcdefgh"[:size]
		for _, source := range []io.Reader{strings.NewReader(data), iotest.OneByteReader(strings.NewReader(data))} {
			got, err := io.ReadAll(&rawStream{source: bufio.NewReader(source), meta: meta})
			if size == want {
				if err != nil || string(got) != data {
					t.Errorf("the right size gives %q, %v", got, err)
				}
				continue
			}
			e, ok := errors.AsType[*RawSizeError](err)
			if !ok || e.Got != size || e.Want != want || e.AtLeast || len(got) >= want {
				t.Errorf("%d bytes give %q, %v", size, got, err)
			}
		}
	}
}

func FuzzRawPath(f *testing.F) {
	f.Add("float32", "2x3x4")
	f.Add(">i2", "(3,)")
	f.Add("bfloat16", "()")
	f.Fuzz(func(t *testing.T, typeText, shapeText string) {
		meta, err := rawPath{dtype: typeText, shape: shapeText}.meta()
		if err != nil {
			return
		}
		again, ok := parseRawShape(meta.Shape.String())
		if !ok || again.String() != meta.Shape.String() || meta.Bytes() < 0 {
			t.Errorf("%v of shape %v is read again as %v", meta.DType, meta.Shape, again)
		}
	})
}
