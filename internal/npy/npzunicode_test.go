package npy

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"testing"
)

// A pathField is a member's legacy name and the parts of its Unicode Path field.
type pathField struct {
	legacy      string
	version     byte
	crcOf, name string
}

// zipWithPaths makes an archive whose members hold their numbers.
func zipWithPaths(t testing.TB, fields ...pathField) []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for i, f := range fields {
		extra := append(record("up").u16(5+len(f.name)), f.version).u32(int64(crc32.ChecksumIEEE([]byte(f.crcOf)))).text(f.name)
		member, err := w.CreateHeader(&zip.FileHeader{Name: f.legacy, NonUTF8: true, Extra: extra})
		succeed(t, err)
		fmt.Fprint(member, i)
	}
	succeed(t, w.Close())
	return file.Bytes()
}

func TestUnicodePathFieldsNameMembersAndTheirCopies(t *testing.T) {
	a := archiveOf(t, zipWithPaths(t,
		pathField{"??.npy", 1, "??.npy", "да.npy"}, pathField{"??.npy", 1, "??.npy", "не.npy"},
		pathField{"\xa6.npy", 1, "\xa6.npy", "ж.npy"}, pathField{"stale.npy", 1, "old.npy", "x.npy"},
		pathField{"v2.npy", 2, "v2.npy", "x.npy"}, pathField{"empty.npy", 1, "empty.npy", ""}))
	want := []string{"да=0", "не=1", "ж=2", "stale=3", "v2=4", "empty=5"}
	if got := listing(t, a); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for _, compress := range []bool{false, true} {
		copied, err := copyOf(a, compress)
		succeed(t, err)
		if got := listing(t, archiveOf(t, copied)); !slices.Equal(got, want) {
			t.Errorf("the copy holds %q", got)
		}
		other, err := zip.NewReader(bytes.NewReader(copied), int64(len(copied)))
		succeed(t, err)
		if got := other.File[2]; got.Name != "ж.npy" || got.Flags != 1<<11 {
			t.Errorf("archive/zip reads %q with the flags %#x", got.Name, got.Flags)
		}
	}
}

func TestDamagedUnicodePathsAreRefused(t *testing.T) {
	if _, err := openArchive("a.npz", sectionOf(zipWithPaths(t, pathField{"x.npy", 1, "x.npy", "\xff"}))); err == nil {
		t.Error("a name that is not UTF-8 was taken")
	}
	twoNames := bytes.Replace(zipWithPaths(t, pathField{"?.npy", 1, "?.npy", "ж.npy"}), []byte("?.npy"), []byte("z.npy"), 1)
	if _, err := archiveOf(t, twoNames).Members[0].Open(); err == nil {
		t.Error("another member's header was taken")
	}
}
