package npy

import "math"

// The choices that zip leaves open are made as np.savez makes them on Unix.
const (
	zip64Version       = 45
	madeOnUnix         = 3 << 8
	firstOfJanuary1980 = 1<<5 | 1      // an MS-DOS date: year 0, month 1, day 1
	largestNarrow      = math.MaxInt32 // a greater size or offset goes in a Zip64 field

	fileAttributes   = 0o600 << 16        // a Unix mode
	folderAttributes = 0o40700<<16 | 0x10 // a Unix mode, and MS-DOS's mark of a folder
)

// A record is a zip record in the making.
type record []byte

func (r record) text(s string) record { return append(r, s...) }
func (r record) u16(n int) record     { return little.AppendUint16(r, uint16(n)) }
func (r record) u32(n int64) record   { return little.AppendUint32(r, uint32(n)) }
func (r record) u64(n int64) record   { return little.AppendUint64(r, uint64(n)) }

// zip64Field is the extra field that holds some numbers, or nothing if there are none.
func zip64Field(numbers ...int64) record {
	if len(numbers) == 0 {
		return nil
	}
	field := record{}.u16(zip64Tag).u16(8 * len(numbers))
	for _, n := range numbers {
		field = field.u64(n)
	}
	return field
}

// versionNeeded is the version of the zip format that has the entry's compression.
func (e *entry) versionNeeded() int {
	switch {
	case e.method < methodBzip2:
		return zip64Version
	case e.method == methodBzip2:
		return 46
	}
	return 63
}

// common adds the part that a local header and a directory entry share.
func (r record) common(e *entry, size, stored int64, extra record) record {
	const midnight = 0
	r = r.u16(e.versionNeeded()).u16(int(e.flags)).u16(int(e.method))
	r = r.u16(midnight).u16(firstOfJanuary1980)
	r = r.u32(int64(e.crc)).u32(stored).u32(size)
	return r.u16(len(e.name)).u16(len(extra))
}

// localHeader has the same length whatever the sizes, so it can be written again once
// they are known.
func (e *entry) localHeader() []byte {
	extra := zip64Field(e.size, e.stored)
	return append(record(localSignature).common(e, inZip64, inZip64, extra).text(e.name), extra...)
}

// narrowHeader is a local header that announces a descriptor with 32-bit sizes.
func (e *entry) narrowHeader() []byte {
	return record(localSignature).common(e, 0, 0, nil).text(e.name)
}

// descriptor has 64-bit sizes if the local header has a Zip64 field, or if it must.
func (e *entry) descriptor(wide bool) []byte {
	r := record(descriptorSignature).u32(int64(e.crc))
	if wide || max(e.size, e.stored) > math.MaxUint32 {
		return r.u64(e.stored).u64(e.size)
	}
	return r.u32(e.stored).u32(e.size)
}

func (e *entry) directoryEntry() []byte {
	size, stored, offset := e.size, e.stored, e.offset
	var wide []int64
	if max(size, stored) > largestNarrow {
		wide = append(wide, size, stored)
		size, stored = inZip64, inZip64
	}
	if offset > largestNarrow {
		wide = append(wide, offset)
		offset = inZip64
	}
	extra := zip64Field(wide...)
	attributes := int64(fileAttributes)
	if e.isFolder() {
		attributes = folderAttributes
	}
	r := record(entrySignature).u16(madeOnUnix|e.versionNeeded()).common(e, size, stored, extra)
	r = r.u16(0).u16(0).u16(0) // no comment, the first disk, not text
	return append(r.u32(attributes).u32(offset).text(e.name), extra...)
}

// endRecords follow a directory of count entries.
func endRecords(count int, start, size int64) []byte {
	var r record
	if count > math.MaxUint16 || max(start, size) > largestNarrow {
		const restOfEnd64 = end64Length - 12
		r = r.text(end64Signature).u64(restOfEnd64).u16(zip64Version).u16(zip64Version)
		r = r.u32(0).u32(0) // all is on the first disk
		r = r.u64(int64(count)).u64(int64(count)).u64(size).u64(start)
		r = r.text(locatorSignature).u32(0).u64(start + size).u32(1) // on the first disk of one
	}
	count = min(count, math.MaxUint16)
	r = r.text(endSignature).u16(0).u16(0).u16(count).u16(count)
	return r.u32(min(size, inZip64)).u32(min(start, inZip64)).u16(0) // no comment
}
