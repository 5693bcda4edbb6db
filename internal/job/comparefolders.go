package job

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

func (c *Compare) folders(scope *work.Scope, got, want input.Path) error {
	// One folder may lie within the other, and is then no part of it.
	gotArrays, gotOthers, gotErrs := input.WalkAll(got.File(), want.Stat())
	wantArrays, wantOthers, wantErrs := input.WalkAll(want.File(), got.Stat())
	scope.Reporter().Fail(slices.Concat(gotErrs, wantErrs)...)
	arrays := matchNames(input.PlainNames(gotArrays), input.PlainNames(wantArrays))
	others := matchNames(gotOthers, wantOthers)
	c.PassedOver = len(others)
	others = slices.DeleteFunc(others, func(m match) bool { return !isHeaderless(m.name) && !isGzipped(m.name) })
	c.PassedOver -= len(others)

	matches := append(arrays, others...)
	slices.SortStableFunc(matches, func(a, b match) int { return words.CompareNaturally(a.name, b.name) })
	scope.Meter().TotalFiles.Add(int64(len(matches)))
	for len(matches) > 0 {
		count := 0
		for count < len(matches) && c.isSmall(got, matches[count]) {
			count++
		}
		run := matches[:max(count, 1)]
		matches = matches[len(run):]
		err := c.sideBySide(scope, len(run), func(c *Compare, scope *work.Scope, i int) error {
			return c.namesakes(scope, run[i], got, want)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// isSmall reports whether a file has too few blocks to keep the workers busy, and may be
// compared beside others. A mask, a pad and the notes on unused flags are shared, so they rule that out.
func (c *Compare) isSmall(folder input.Path, m match) bool {
	const mostBytes = 2 << 20
	if c.mask != nil || c.Pad != nil || c.Keys != nil || c.Opener.View != nil || filepath.Ext(m.name) != ".npy" {
		return false
	}
	info := input.FilePath(input.Join(folder.File(), m.name)).Stat()
	return info != nil && info.Size() <= mostBytes
}

// namesakes compares the files of one name in two folders.
func (c *Compare) namesakes(scope *work.Scope, m match, got, want input.Path) error {
	name := filepath.ToSlash(m.name)
	gotPath, wantPath := fileFor(got, m.name), fileFor(want, m.name)
	if isGzipped(m.name) { // on the other side, either form will do
		m.inGot = m.inGot || gotPath.Stat() != nil
		m.inWant = m.inWant || wantPath.Stat() != nil
	}
	switch {
	case m.inGot != m.inWant:
		c.Report(compare.MissingPair(name, m.inGot))
		return nil
	case isHeaderless(m.name):
		return c.headerless(scope, name, gotPath, wantPath)
	}
	return c.Files(scope, name, gotPath, wantPath)
}

func isHeaderless(name string) bool { return strings.EqualFold(filepath.Ext(name), ".bin") }

func isGzipped(name string) bool { return input.PlainName(name) != name }

// fileFor finds a name in a folder. NAME.npy and NAME.npy.gz each stand in for the other.
func fileFor(folder input.Path, name string) input.Path {
	path := input.FilePath(input.Join(folder.File(), name))
	if isHeaderless(name) || isGzipped(name) && path.Stat() != nil {
		return path
	}
	return input.PlainOrGzipped(folder.File(), input.PlainName(name))
}

// headerless compares two files as bytes, since nothing says what their cells are.
func (c *Compare) headerless(scope *work.Scope, name string, gotPath, wantPath input.Path) error {
	if c.Transpose != nil {
		return fmt.Errorf("%s: --transpose needs a shape, and this has no header; compare it alone, as FILE:DTYPE:SHAPE", gotPath)
	}
	var files [2]io.Reader
	for i, path := range []input.Path{gotPath, wantPath} {
		file, err := input.OpenText(path.File())
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		files[i] = file
	}
	same, err := sameBytes(scope, files[0], files[1])
	if err == nil {
		c.Report(compare.BytesPair(name, same))
	}
	return err
}

func sameBytes(scope *work.Scope, a, b io.Reader) (bool, error) {
	const chunkBytes = 128 << 10
	memory := buffer.Borrow(2 * chunkBytes)
	defer memory.Release()
	for {
		x, aErr := readUpTo(a, memory.Bytes()[:chunkBytes])
		y, bErr := readUpTo(b, memory.Bytes()[chunkBytes:])
		if err := cmp.Or(aErr, bErr, scope.Err()); err != nil {
			return false, err
		}
		if same := bytes.Equal(x, y); !same || len(x) == 0 {
			return same, nil
		}
	}
}

// readUpTo fills as much of the room as there are bytes left.
func readUpTo(r io.Reader, room []byte) ([]byte, error) {
	n, err := io.ReadFull(r, room)
	if err == io.EOF || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return room[:n], err
}
