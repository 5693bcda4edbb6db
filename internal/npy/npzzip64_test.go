package npy

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"testing"
)

// withEnd64 gives a small archive a Zip64 end record, as in APPNOTE 4.3.14.
func withEnd64(file []byte, extensible string) []byte {
	body, end := file[:len(file)-22], file[len(file)-22:]
	count, size, start := int64(little.Uint16(end[10:])), int64(little.Uint32(end[12:])), int64(little.Uint32(end[16:]))
	r := record(slices.Clone(body)).text("PK\x06\x06").u64(int64(44 + len(extensible))).u16(45).u16(45).u64(0)
	r = r.u64(count).u64(count).u64(size).u64(start).text(extensible)
	r = r.text("PK\x06\x07").u32(0).u64(int64(len(body))).u32(1)
	return r.text("PK\x05\x06").u32(0).u32(-1).u64(-1).u16(0)
}

func TestTheZip64LocatorIsFollowed(t *testing.T) {
	one, two := zipOf(t, zipFile{"x.npy", "1", zip.Store}), zipOf(t, zipFile{"x.npy", "2", zip.Store})
	for name, file := range map[string][]byte{
		"plain":           withEnd64(two, ""),
		"extensible data": withEnd64(two, "\x99\x99\x03\x00\x00\x00abc"),
		"two archives":    append(withEnd64(one, ""), withEnd64(two, "")...),
	} {
		if got := listing(t, archiveOf(t, file)); !slices.Equal(got, []string{"x=2"}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

// The array's header is enough to decide, so its cells are left out.
func TestAHugeMemberInAPipeHasAZip64Field(t *testing.T) {
	for _, c := range []struct {
		oldSize, cells         int64
		extra, descriptorBytes int
	}{{1, 5 << 30, 20, 24}, {5 << 30, 1, 20, 24}, {1, 3 << 30, 0, 16}} {
		content := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d,)}", c.cells))
		var out bytes.Buffer
		succeed(t, NewArchiveWriter(&out, nil, false).Add(&Member{entry: entry{name: "x.npy", size: c.oldSize}}, func(w io.Writer) error {
			_, err := io.WriteString(w, content)
			return err
		}))
		header, descriptor, _ := bytes.Cut(out.Bytes(), []byte(content))
		extra := header[len("x.npy")+30:]
		if len(extra) != c.extra || c.extra > 0 && string(extra[:4]) != "\x01\x00\x10\x00" || len(descriptor) != c.descriptorBytes {
			t.Errorf("%+v: the extra field is %q, and the descriptor %q", c, extra, descriptor)
		}
	}
}
