package batch

import (
	"fmt"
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
	folder, err := os.Open(dir)
	if err != nil {
		return 0, ""
	}
	defer func() { _ = folder.Close() }()
	for {
		names, _ := folder.Readdirnames(1000)
		if len(names) == 0 {
			return count, first
		}
		for _, name := range names {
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
	}
}
