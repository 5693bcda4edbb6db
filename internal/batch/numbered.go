package batch

import (
	"fmt"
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

// Leftovers counts the numbered files in a folder that are not among these, and returns
// the first by name. An earlier job that had more files leaves such.
func (n Numbered) Leftovers(dir string) (count int, first string) {
	for name := range namesIn(dir) {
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

// Present counts the files of a shard that are in a folder.
func (n Numbered) Present(dir string, shard Shard) int {
	count := 0
	for name := range namesIn(dir) {
		if i, isOurs := n.Number(name); isOurs && i%shard.Stride() == shard.first {
			count++
		}
	}
	return count
}

// namesIn yields the names in a folder without holding them all, or none if it cannot be read.
func namesIn(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folder, err := os.Open(dir)
		if err != nil {
			return
		}
		defer func() { _ = folder.Close() }()
		for err == nil {
			var names []string
			names, err = folder.Readdirnames(1000)
			for _, name := range names {
				if !yield(name) {
					return
				}
			}
		}
	}
}
