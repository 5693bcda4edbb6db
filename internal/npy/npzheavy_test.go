package npy

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func sample(t testing.TB, name string) []byte {
	file, err := os.ReadFile("../../testdata/archives/" + name)
	succeed(t, err)
	return file
}

func zstdZip(t testing.TB, content string, window int) []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	w.RegisterCompressor(93, zstd.ZipCompressor(zstd.WithWindowSize(window)))
	member, err := w.CreateHeader(&zip.FileHeader{Name: "digits", Method: 93})
	succeed(t, err)
	_, err = io.WriteString(member, content)
	succeed(t, errors.Join(err, w.Close()))
	return file.Bytes()
}

var digits = strings.Repeat("0123456789", 20000) // as in bzip2.npz

func TestManyHeavyMembersAreReadAtOnce(t *testing.T) {
	for want, files := range map[string][][]byte{
		digits:          {sample(t, "bzip2.npz"), zstdZip(t, digits, 8<<20)},
		digits[:64<<10]: {zstdZip(t, digits[:64<<10], 1<<20)},
	} {
		for _, file := range files {
			var streams []io.Reader
			for range 5 {
				stream, err := archiveOf(t, file).Members[0].open()
				succeed(t, err)
				start := make([]byte, len(want)/2)
				_, err = io.ReadFull(stream, start)
				succeed(t, err)
				streams = append(streams, io.MultiReader(bytes.NewReader(start), stream))
			}
			for i, stream := range streams {
				if got, err := io.ReadAll(stream); string(got) != want || err != nil {
					t.Errorf("stream %d gave %d bytes: %v", i, len(got), err)
				}
			}
			if len(kept) != 0 {
				t.Error("a decompressor was not given back")
			}
		}
	}
}

func TestAHugeZstandardWindowIsRefused(t *testing.T) {
	_, err := archiveOf(t, zstdZip(t, digits, 16<<20)).Members[0].Open()
	if err == nil || !strings.Contains(err.Error(), "window is over 8 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestCopiesKeepTheirCompression(t *testing.T) {
	file := sample(t, "methods.npz")
	copied, err := copyOf(archiveOf(t, file), true)
	succeed(t, err)
	type member struct {
		method, flags uint16
		crc           uint32
		stored        string
	}
	members := func(file []byte) (all [3]member) {
		r, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
		succeed(t, err)
		for i, f := range r.File {
			raw, _ := f.OpenRaw()
			stored, _ := io.ReadAll(raw)
			all[i] = member{f.Method, f.Flags, f.CRC32, string(stored)}
		}
		return all
	}
	if got, want := members(copied), members(file); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
