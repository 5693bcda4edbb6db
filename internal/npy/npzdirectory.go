package npy

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode/utf8"
)

// A directory says where an archive's list of entries lies.
type directory struct {
	start, size int64
	count       uint64
	shift       int64 // bytes before the archive, which its offsets leave out
}

var errBadEntry = errors.New("its directory has a bad entry")

// findDirectory reads the end records.
func findDirectory(file *io.SectionReader) (directory, error) {
	end, at, err := findEnd(file)
	if err != nil {
		return directory{}, err
	}
	count := uint64(little.Uint16(end[10:]))
	size := uint64(little.Uint32(end[12:]))
	offset := uint64(little.Uint32(end[16:]))

	end64, at64, err := findEnd64(file, at-locatorLength)
	if err != nil {
		return directory{}, err
	}
	if end64 != nil {
		at = at64
		count = little.Uint64(end64[32:])
		size = little.Uint64(end64[40:])
		offset = little.Uint64(end64[48:])
	}
	if size > uint64(at) || offset > uint64(at)-size {
		return directory{}, errors.New("its directory lies outside the file")
	}
	if size > math.MaxUint32 {
		return directory{}, errors.New("its directory is over 4 GiB")
	}
	start := at - int64(size)
	return directory{start: start, size: int64(size), count: count, shift: start - int64(offset)}, nil
}

// findEnd returns the end record and its place. A comment may follow it.
func findEnd(file *io.SectionReader) ([]byte, int64, error) {
	const longestComment = math.MaxUint16
	for _, length := range []int64{endLength, endLength + longestComment} {
		start := max(file.Size()-length, 0)
		tail := make([]byte, file.Size()-start)
		if len(tail) < endLength {
			break
		}
		if _, err := file.ReadAt(tail, start); err != nil {
			return nil, 0, err
		}
		lastStart := len(tail) - endLength
		if i := bytes.LastIndex(tail[:lastStart+len(endSignature)], []byte(endSignature)); i >= 0 {
			return tail[i:], start + int64(i), nil
		}
	}
	return nil, 0, errors.New("it has no directory at its end")
}

// findEnd64 returns the Zip64 end record and its place, or nil if no locator leads to one.
func findEnd64(file *io.SectionReader, locatorAt int64) ([]byte, int64, error) {
	latest := locatorAt - end64Length
	if latest < 0 {
		return nil, 0, nil
	}
	var locator [locatorLength]byte
	if _, err := file.ReadAt(locator[:], locatorAt); err != nil || !hasSignature(locator[:], locatorSignature) {
		return nil, 0, err
	}
	// Extensible data makes the record start earlier. Bytes before the archive make the locator wrong.
	located := int64(min(little.Uint64(locator[8:]), uint64(latest)))
	end64 := make([]byte, end64Length)
	for _, at := range []int64{located, latest} {
		if _, err := file.ReadAt(end64, at); err != nil {
			return nil, 0, err
		}
		const uncounted = 12 // the signature and the length itself
		reachesLocator := at == latest || little.Uint64(end64[4:]) == uint64(locatorAt-at-uncounted)
		if hasSignature(end64, end64Signature) && reachesLocator {
			return end64, at, nil
		}
	}
	return nil, 0, nil
}

func hasSignature(record []byte, signature string) bool {
	return string(record[:len(signature)]) == signature
}

// each calls do with every entry and its place in the directory.
func (d directory) each(file *io.SectionReader, do func(e entry, place uint32)) error {
	r := bufio.NewReader(io.NewSectionReader(file, d.start, d.size))
	var count uint64
	for place := int64(0); place < d.size; count++ {
		e, length, err := d.readEntry(r)
		if err != nil {
			return err
		}
		do(e, uint32(place))
		place += int64(length)
	}
	if uint16(count) != uint16(d.count) { // writers without Zip64 let the count wrap round
		return fmt.Errorf("its directory promises %d members, but lists %d", d.count, count)
	}
	return nil
}

// entryAt reads one entry again.
func (d directory) entryAt(file *io.SectionReader, place uint32) (entry, error) {
	e, _, err := d.readEntry(io.NewSectionReader(file, d.start+int64(place), d.size-int64(place)))
	return e, err
}

// legacyNameAt reads the name that an entry has without its Unicode Path field.
func (d directory) legacyNameAt(file *io.SectionReader, place uint32) (string, error) {
	var fixed [entryLength]byte
	at := d.start + int64(place)
	if _, err := file.ReadAt(fixed[:], at); err != nil {
		return "", err
	}
	raw := make([]byte, little.Uint16(fixed[28:]))
	_, err := file.ReadAt(raw, at+entryLength)
	return decodeName(raw, little.Uint16(fixed[8:])), err
}

// readEntry returns the next entry and its length.
func (d directory) readEntry(r io.Reader) (entry, int, error) {
	var fixed [entryLength]byte
	if err := readEntryPart(r, fixed[:]); err != nil {
		return entry{}, 0, err
	}
	if !hasSignature(fixed[:], entrySignature) {
		return entry{}, 0, errBadEntry
	}
	nameLength := int(little.Uint16(fixed[28:]))
	extraLength := int(little.Uint16(fixed[30:]))
	commentLength := int(little.Uint16(fixed[32:]))
	rest := make([]byte, nameLength+extraLength+commentLength)
	if err := readEntryPart(r, rest); err != nil {
		return entry{}, 0, err
	}
	e := entry{
		flags:  little.Uint16(fixed[8:]) &^ renamedFlag,
		method: little.Uint16(fixed[10:]),
		crc:    little.Uint32(fixed[16:]),
		stored: int64(little.Uint32(fixed[20:])),
		size:   int64(little.Uint32(fixed[24:])),
		offset: int64(little.Uint32(fixed[42:])),
	}
	rawName, extra := rest[:nameLength], rest[nameLength:][:extraLength]
	e.name = decodeName(rawName, e.flags)
	if name := unicodePath(extraField(extra, unicodePathTag), rawName); name != "" {
		if !utf8.ValidString(name) {
			return entry{}, 0, errBadEntry
		}
		e.name = name
		e.flags |= utf8Flag | renamedFlag
	}

	wide := extraField(extra, zip64Tag)
	for _, number := range []*int64{&e.size, &e.stored, &e.offset} {
		if *number == inZip64 && len(wide) >= 8 {
			*number = int64(little.Uint64(wide))
			wide = wide[8:]
		}
		if *number < 0 {
			return entry{}, 0, errBadEntry
		}
	}
	if e.offset > d.start-d.shift {
		return entry{}, 0, errBadEntry
	}
	e.offset += d.shift
	return e, entryLength + len(rest), nil
}

func readEntryPart(r io.Reader, p []byte) error {
	_, err := io.ReadFull(r, p)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return errBadEntry
	}
	return err
}

// extraField returns the content of the extra field with a tag, or nil.
func extraField(fields []byte, tag uint16) []byte {
	for len(fields) >= 4 {
		end := min(4+int(little.Uint16(fields[2:])), len(fields))
		if little.Uint16(fields) == tag {
			return fields[4:end]
		}
		fields = fields[end:]
	}
	return nil
}
