package npy

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestTheHeadCacheReadsAsTheFileDoes(t *testing.T) {
	for _, size := range []int{0, 100, 256, 300} {
		content := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(content)
		file := bytes.NewReader(content)
		cache := newHeadCache(file)
		for offset := range int64(310) {
			for _, length := range []int{1, 6, 128, 257} {
				got, want := make([]byte, length), make([]byte, length)
				gotCount, gotErr := cache.ReadAt(got, offset)
				wantCount, wantErr := file.ReadAt(want, offset)
				if gotCount != wantCount || gotErr != wantErr || !bytes.Equal(got, want) {
					t.Fatalf("%d bytes at %d of %d: read %d, %v; want %d, %v", length, offset, size, gotCount, gotErr, wantCount, wantErr)
				}
			}
		}
	}
}
