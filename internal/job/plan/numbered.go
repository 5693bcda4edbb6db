package plan

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strconv"
	"strings"
)

// Numbered is a count of files that are named 0.npy, 1.npy and so on, with zeros in
// front to the width of the last number.
type Numbered int

// Name is that of file i.
func (n Numbered) Name(i int) string {
	return fmt.Sprintf("%0*d.npy", len(strconv.Itoa(int(n)-1)), i)
}

// Number is the reverse of Name. It reports whether the name is one of the files.
func (n Numbered) Number(name string) (int, bool) {
	i, err := strconv.Atoi(strings.TrimSuffix(name, ".npy"))
	return i, err == nil && 0 <= i && i < int(n) && n.Name(i) == name
}

// leftovers counts the numbered files in a folder that are not among these, and returns
// the first by name. An earlier job that had more files leaves such.
func (n Numbered) leftovers(dir string) (count int, first string) {
	for entry := range entriesIn(dir) {
		name := entry.Name()
		digits, isArray := strings.CutSuffix(name, ".npy")
		_, isOurs := n.Number(name)
		if isOurs || !isArray || digits == "" || strings.Trim(digits, "0123456789") != "" {
			continue
		}
		count++
		if first == "" || name < first {
			first = name
		}
	}
	return count, first
}

// present counts the files of a shard that are in a folder.
func (n Numbered) present(dir string, shard Shard) int {
	count := 0
	for entry := range entriesIn(dir) {
		if i, isOurs := n.Number(entry.Name()); isOurs && shard.has(i) {
			count++
		}
	}
	return count
}

// links lists those of the files that are symlinks.
func (n Numbered) links(dir string) []int {
	var numbers []int
	for entry := range entriesIn(dir) {
		if i, isOurs := n.Number(entry.Name()); isOurs && entry.Type() == fs.ModeSymlink {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// entriesIn yields what is in a folder without holding it all, or nothing if it cannot be read.
func entriesIn(dir string) iter.Seq[fs.DirEntry] {
	return func(yield func(fs.DirEntry) bool) {
		folder, err := os.Open(dir)
		if err != nil {
			return
		}
		defer func() { _ = folder.Close() }()
		for err == nil {
			var entries []fs.DirEntry
			entries, err = folder.ReadDir(1000)
			for _, entry := range entries {
				if !yield(entry) {
					return
				}
			}
		}
	}
}
