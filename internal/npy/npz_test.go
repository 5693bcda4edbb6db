package npy

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"
)

// A zipFile is a member for archive/zip to write.
type zipFile struct {
	name, content string
	method        uint16
}

func zipOf(t testing.TB, files ...zipFile) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, f := range files {
		stored := []byte(f.content)
		if f.method == zip.Deflate {
			var deflated bytes.Buffer
			deflater, _ := flate.NewWriter(&deflated, flate.BestSpeed)
			_, _ = deflater.Write(stored)
			succeed(t, deflater.Close())
			stored = deflated.Bytes()
		}
		// archive/zip gives a folder no data, so its slash is put in afterwards.
		member, err := w.CreateRaw(&zip.FileHeader{
			Name: strings.Replace(f.name, "folder/", "folder!", 1), Method: f.method, CRC32: crc32.ChecksumIEEE([]byte(f.content)),
			CompressedSize64: uint64(len(stored)), UncompressedSize64: uint64(len(f.content)),
		})
		succeed(t, err)
		_, err = member.Write(stored)
		succeed(t, err)
	}
	succeed(t, w.Close())
	return bytes.ReplaceAll(archive.Bytes(), []byte("folder!"), []byte("folder/"))
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sectionOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func archiveOf(t *testing.T, data []byte) *Archive {
	t.Helper()
	a, err := openArchive("a.npz", sectionOf(data))
	succeed(t, err)
	return a
}

func contentOf(m *Member) (string, error) {
	stream, err := m.open()
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(stream)
	return string(content), err
}

// listing spells an archive as KEY=CONTENT, and checks that both kinds of lookup agree.
func listing(t *testing.T, a *Archive) []string {
	t.Helper()
	index := a.Index()
	var lines []string
	for _, m := range a.Members {
		content, err := contentOf(m)
		if errors.Is(err, errNoDecompressor) {
			lines = append(lines, m.Key())
			continue
		}
		succeed(t, err)
		lines = append(lines, m.Key()+"="+content)
		found, err := a.Member(m.Key())
		succeed(t, err)
		indexed := index.Member(a.Name, a.file, m.Key())
		if found != m || indexed == nil || indexed.entry != m.entry || indexed.Key() != m.Key() {
			t.Fatalf("%s: found %v, and by the index %v", m.Key(), found, indexed)
		}
		if again, err := contentOf(indexed); again != content || err != nil {
			t.Fatalf("%s: by the index it holds %q: %v", m.Key(), again, err)
		}
	}
	return lines
}

// A memoryFile can be patched.
type memoryFile struct{ bytes.Buffer }

func (f *memoryFile) WriteAt(p []byte, offset int64) (int, error) {
	return copy(f.Bytes()[offset:], p), nil
}

func copyOf(a *Archive, compress bool) ([]byte, error) {
	var out memoryFile
	w := NewArchiveWriter(&out, &out, compress)
	for _, m := range a.Members {
		if err := w.Copy(m); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}

func TestArchivesAreReadAsNumPyReadsThemAndCopied(t *testing.T) {
	x1, x2, y := zipFile{"x.npy", "1", zip.Store}, zipFile{"x.npy", "2", zip.Deflate}, zipFile{"y.npy", "y", zip.Store}
	for name, c := range map[string]struct {
		file []byte
		want []string
	}{
		"repeated":        {zipOf(t, x1, y, x1, x2), []string{"x=2", "y=y"}},
		"no suffix":       {zipOf(t, zipFile{"x", "bare", zip.Store}, x1), []string{"x=bare", "x.npy=1"}},
		"deflated folder": {zipOf(t, zipFile{"folder/", "", zip.Deflate}, y), []string{"folder/=", "y=y"}},
		"code page 437":   {zipOf(t, zipFile{"caf\x82.npy", "1", zip.Store}), []string{"café=1"}},
		"unmarked UTF-8":  {zipOf(t, zipFile{"é.npy", "1", zip.Store}), []string{"├⌐=1"}},
		"two archives":    {append(zipOf(t, x1), zipOf(t, zipFile{"x.npy", "3", zip.Store})...), []string{"x=3"}},
		"bytes after it":  {append(zipOf(t, y), "junk"...), []string{"y=y"}},
		"empty":           {zipOf(t), nil},
	} {
		t.Run(name, func(t *testing.T) {
			a := archiveOf(t, c.file)
			if got := listing(t, a); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
			for _, compress := range []bool{false, true} {
				copied, err := copyOf(a, compress)
				succeed(t, err)
				if got := listing(t, archiveOf(t, copied)); !slices.Equal(got, c.want) {
					t.Errorf("the copy holds %q, want %q", got, c.want)
				}
			}
		})
	}
}

func TestUnmarkedUTF8IsFoundByItsBytes(t *testing.T) {
	_, err := archiveOf(t, zipOf(t, zipFile{"é.npy", "1", zip.Store})).Member("é")
	succeed(t, err)
}

func TestAppleDoubleMembersAreNotArrays(t *testing.T) {
	const double = "\x00\x05\x16\x07\x00\x02\x00\x00"
	a := archiveOf(t, zipOf(t,
		zipFile{"__MACOSX/._a.npy", double, zip.Deflate}, zipFile{"._b.npy", double, zip.Store},
		zipFile{"._real.npy", magic, zip.Store}, zipFile{"._broken.npy", "?", zip.Store}))
	if got := ListKeys(a.Arrays()); got != "._real, ._broken" {
		t.Errorf("the arrays are %s", got)
	}
}

// No byte may change what is read, unless reading fails.
func TestDamageIsNeverSilent(t *testing.T) {
	whole := zipOf(t, zipFile{"x.npy", "stored", zip.Store}, zipFile{"y.npy", "deflated", zip.Deflate})
	for _, useNpyio := range []bool{true, false} {
		for i := range whole {
			file := slices.Clone(whole)
			file[i] ^= 1
			a, err := openArchive("a.npz", sectionOf(file))
			if err != nil {
				continue
			}
			if !useNpyio {
				a.npz = nil
			}
			var got string
			for _, m := range a.Members {
				var content string
				if err == nil {
					content, err = contentOf(m)
				}
				got += m.Key() + "=" + content + " "
			}
			if err == nil && got != "x=stored y=deflated " {
				t.Errorf("with byte %d changed, it holds %q", i, got)
			}
		}
	}
}

func TestAMemberWithTwoNamesIsRefused(t *testing.T) {
	file := bytes.Replace(zipOf(t, zipFile{"x.npy", "1", zip.Store}), []byte("x.npy"), []byte("z.npy"), 1)
	_, err := archiveOf(t, file).Members[0].Open()
	if err == nil || !strings.Contains(err.Error(), `names it "x.npy", but its header "z.npy"`) {
		t.Errorf("got %v", err)
	}
}

func TestOver65535Members(t *testing.T) {
	files := make([]zipFile, 66000)
	for i := range files {
		files[i] = zipFile{name: fmt.Sprint(i, ".npy")}
	}
	copied, err := copyOf(archiveOf(t, zipOf(t, files...)), false)
	succeed(t, err)
	other, err := zip.NewReader(bytes.NewReader(copied), int64(len(copied)))
	succeed(t, err)
	ours := archiveOf(t, copied)
	if len(other.File) != len(files) || len(ours.Members) != len(files) || ours.directory.count != uint64(len(files)) {
		t.Errorf("archive/zip sees %d members, and we see %d of %d", len(other.File), len(ours.Members), ours.directory.count)
	}
}

// A farFile is zeros up to its tail.
type farFile struct {
	start int64
	tail  []byte
}

func (f farFile) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	zeros := min(max(f.start-offset, 0), int64(len(p)))
	copy(p[zeros:], f.tail[max(offset-f.start, 0):])
	return len(p), nil
}

func TestSizesAndOffsetsOver4GiB(t *testing.T) {
	want := entry{name: "x.npy", offset: 5 << 30, size: 7 << 30, stored: 6 << 30, method: methodDeflate}
	file := farFile{start: 12 << 30, tail: want.directoryEntry()}
	file.tail = append(file.tail, endRecords(1, file.start, int64(len(file.tail)))...)
	size := file.start + int64(len(file.tail))

	other, err := zip.NewReader(file, size)
	succeed(t, err)
	if got := other.File[0]; got.UncompressedSize64 != 7<<30 || got.CompressedSize64 != 6<<30 {
		t.Errorf("archive/zip reads %+v", got.FileHeader)
	}
	ours, err := openArchive("a.npz", io.NewSectionReader(file, 0, size))
	succeed(t, err)
	if got := ours.Members[0].entry; got != want {
		t.Errorf("got %+v", got)
	}
}

// FuzzArchive checks that whatever can be copied reads the same afterwards.
func FuzzArchive(f *testing.F) {
	for _, name := range []string{"savez.npz", "descriptors.npz", "bzip2.npz", "methods.npz"} {
		f.Add(sample(f, name))
	}
	f.Add(zstdZip(f, "1", 1<<10))
	f.Add(zipOf(f, zipFile{"x", "1", zip.Store}, zipFile{"x", "2", zip.Deflate}, zipFile{"\x82.npy", "3", zip.Store}))
	f.Add(zipOf(f, zipFile{"folder/", "", zip.Deflate}, zipFile{"._a.npy", "\x00\x05\x16\x07", zip.Deflate}))
	f.Add(withEnd64(zipOf(f, zipFile{"x", "1", zip.Store}), "more"))
	f.Add(zipWithPaths(f, pathField{"?.npy", 1, "?.npy", "ж.npy"}))
	f.Fuzz(func(t *testing.T, file []byte) {
		a, err := openArchive("a.npz", sectionOf(file))
		if err != nil {
			return
		}
		for _, m := range a.Arrays() {
			if reader, err := m.Skim(); err == nil {
				_, _ = reader.Next()
			}
		}
		copied, err := copyOf(a, false)
		if err != nil {
			return
		}
		if got, want := listing(t, archiveOf(t, copied)), listing(t, a); !slices.Equal(got, want) {
			t.Errorf("the copy holds %q, want %q", got, want)
		}
	})
}
