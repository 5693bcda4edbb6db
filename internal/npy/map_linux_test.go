package npy

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"example.com/tpad.git/internal/tensor/tensortest"
)

func TestMapGivesTheRightBytes(t *testing.T) {
	const base, offset = 1000, 5000
	data := tensortest.Bytes(rand.New(rand.NewPCG(1, 0)), 100_000)
	array, _ := arrayInFile(t, base, data)
	var got []byte
	if !array.Map(offset, len(data)-offset, func(mapped []byte) { got = bytes.Clone(mapped) }) || !bytes.Equal(got, data[offset:]) {
		t.Errorf("got %d wrong bytes", len(got))
	}
}

func TestMapFailsOnAFileThatShrinks(t *testing.T) {
	const headerBytes, size = 128, 1 << 20
	for _, lost := range []int64{1, size / 2} { // only the second takes whole pages
		array, file := arrayInFile(t, 0, make([]byte, size))
		isWell := array.Map(0, size, func(mapped []byte) {
			if err := file.Truncate(headerBytes + size - lost); err != nil {
				t.Fatal(err)
			}
			copy(make([]byte, size), mapped)
		})
		if isWell {
			t.Errorf("the loss of %d bytes was not noticed", lost)
		}
	}
}

func TestMapHidesNoOtherPanic(t *testing.T) {
	array, _ := arrayInFile(t, 0, make([]byte, 10))
	defer func() {
		if failure := recover(); failure != "a bug" {
			t.Errorf("recovered %v", failure)
		}
	}()
	array.Map(0, 10, func([]byte) { panic("a bug") })
}
