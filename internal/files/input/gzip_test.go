package input_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/tensor"
)

func TestEveryTruncationOfAGzippedFileIsAnError(t *testing.T) {
	scope, opener := start(t)
	meta := tensor.Meta{DType: uint8s, Shape: tensor.Shape{100_000}}
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = w.Write(arrayFile(meta, strings.Repeat("abcd", 25_000)))
	_ = w.Close()
	for length := range file.Len() + 1 {
		write(t, "a.npy.gz", file.Bytes()[:length])
		_, err := opener.Describe(scope, input.ParsePath("a.npy.gz"))
		if isWhole := length == file.Len(); isWhole != (err == nil) {
			t.Errorf("%d of %d bytes: %v", length, file.Len(), err)
		}
	}
}

func TestOtherCompressorsAreNamed(t *testing.T) {
	scope, opener := start(t)
	for program, lead := range map[string]string{"bzip2": "BZh91AY", "zstd": "\x28\xb5\x2f\xfd\x24", "lz4": "\x04\x22\x4d\x18\x64"} {
		write(t, "a.npy", []byte(lead))
		if _, err := opener.Describe(scope, input.ParsePath("a.npy")); err == nil || !strings.Contains(err.Error(), program+" -dc") {
			t.Errorf("%s: %v", program, err)
		}
	}
}
