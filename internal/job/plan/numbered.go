package plan

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strconv"
	"strings"

	"example.com/tpad.git/internal/files/input"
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

// isNumbered reports whether a name is that of a numbered file, of any count.
func isNumbered(name string) bool {
	digits, isArray := strings.CutSuffix(input.PlainName(name), ".npy")
	return isArray && digits != "" && strings.Trim(digits, "0123456789") == ""
}

func countNumbered(dir string) int {
	count := 0
	for entry := range entriesIn(dir) {
		if isNumbered(entry.Name()) {
			count++
		}
	}
	return count
}

// leftovers yields the numbered files in a folder that are not among these. Another job leaves such.
func (n Numbered) leftovers(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for entry := range entriesIn(dir) {
			name := entry.Name()
			if _, isOurs := n.Number(input.PlainName(name)); !isOurs && isNumbered(name) && !yield(name) {
				return
			}
		}
	}
}

// FirstLeftover is the first by name of the numbered files in a folder that are not among
// these. It is empty if there is none.
func (n Numbered) FirstLeftover(dir string) (first string) {
	for name := range n.leftovers(dir) {
		if first == "" || name < first {
			first = name
		}
	}
	return first
}

// present counts the files of a shard that are in a folder, and their bytes.
func (n Numbered) present(dir string, shard Shard) (count, bytes int) {
	for entry := range entriesIn(dir) {
		i, isOurs := n.Number(entry.Name())
		if info, err := entry.Info(); isOurs && shard.has(i) && err == nil {
			count++
			bytes += int(info.Size())
		}
	}
	return count, bytes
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
