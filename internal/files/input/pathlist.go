package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// These limits end a list that is endless, or is no list.
const (
	longestEntry = 64 << 10
	mostEntries  = 2_000_000
	longestList  = 256 << 20
)

var (
	errNoList   = errors.New("it is not a list of paths; give arrays as arguments, or list their names one a line")
	errLongList = fmt.Errorf("it is over the limit of %d paths or %d MiB; name the files' folder, or split the list", mostEntries, longestList>>20)

	// In UTF-16, two ASCII characters in a row look like NUL-separated names of one byte.
	utf16Pattern = regexp.MustCompile(`(^|\x00)[\n\r -~]\x00[\n\r -~](\x00|$)`)
)

// A listFormat is what the start of a list says of the rest.
type listFormat struct {
	hasNULs   bool
	likeUTF16 bool
}

// readPaths reads the text of --files-from.
func readPaths(file io.Reader) ([]Path, error) {
	limited := &io.LimitedReader{R: transform.NewReader(file, unicode.BOMOverride(transform.Nop)), N: longestList + 1}
	text := bufio.NewReaderSize(limited, longestEntry)
	lead, err := text.Peek(longestEntry)
	if err != nil && err != io.EOF {
		return nil, err
	}
	format := listFormat{hasNULs: bytes.IndexByte(lead, 0) >= 0, likeUTF16: len(lead)%2 == 0 && utf16Pattern.Match(lead)}

	entries := bufio.NewScanner(text)
	entries.Buffer(nil, longestEntry)
	entries.Split(format.split)
	var paths []Path
	for entries.Scan() {
		entry := entries.Text()
		if err := format.check(entry); err != nil {
			return nil, err
		}
		if path := format.parse(entry); path != (Path{}) {
			paths = append(paths, path)
		}
		if len(paths) > mostEntries {
			return nil, errLongList
		}
	}
	switch {
	case errors.Is(entries.Err(), bufio.ErrTooLong):
		return nil, errNoList
	case limited.N == 0:
		return nil, errLongList
	}
	return paths, entries.Err()
}

// split is a bufio.SplitFunc. It passes over a few empty entries, but not a file of zeros.
func (f listFormat) split(data []byte, atEOF bool) (advance int, entry []byte, err error) {
	separators := "\r\n"
	if f.hasNULs {
		separators = "\x00"
	}
	rest := bytes.TrimLeft(data, separators)
	end := bytes.IndexAny(rest, separators)
	switch {
	case end >= 0:
		return len(data) - len(rest) + end + 1, rest[:end], nil
	case atEOF && len(rest) > 0:
		return len(data), rest, nil
	}
	return 0, nil, nil
}

// check refuses an entry that shows the file to be no list. Any name is right if a file has it.
func (f listFormat) check(entry string) error {
	isBinary := strings.ContainsFunc(entry, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\r\n", r) })
	switch {
	case !isBinary && !f.likeUTF16, ParsePath(entry).Stat() != nil:
		return nil
	case f.likeUTF16 && !strings.HasPrefix(entry, "\x93NUMPY"): // cells can look like anything
		return fmt.Errorf("it looks like UTF-16 with no byte order mark, and there is no file %.40q; save the list as UTF-8", entry)
	}
	return errNoList
}

// parse returns the zero Path for a blank entry.
func (f listFormat) parse(entry string) Path {
	trimmed := strings.TrimSpace(entry)
	if trimmed == "" {
		return Path{}
	}
	if !f.hasNULs && trimmed != entry && ParsePath(entry).Stat() == nil { // the spaces are no part of a name
		entry = trimmed
	}
	if entry == Stdin { // in a list it is a file
		entry = Join(".", entry)
	}
	return ParsePath(entry)
}
