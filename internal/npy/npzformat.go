package npy

import (
	"encoding/binary"
	"hash/crc32"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/charmap"
)

// The records of a zip file. archive/zip cannot serve: it does not write np.savez's exact
// bytes, and at 280 bytes a member it leaves too little of 64 MiB for 100,000 of them.
const (
	localSignature      = "PK\x03\x04" // the header before a member's data
	descriptorSignature = "PK\x07\x08" // CRC and sizes after the data, where the header lacks them
	entrySignature      = "PK\x01\x02" // a member's entry in the directory
	end64Signature      = "PK\x06\x06" // the end record with 64-bit numbers
	locatorSignature    = "PK\x06\x07" // the place of that record
	endSignature        = "PK\x05\x06" // the end record, which says where the directory is

	// Lengths without names, extra fields and comments.
	localLength   = 30
	entryLength   = 46
	end64Length   = 56
	locatorLength = 20
	endLength     = 22
)

const (
	methodStore   = 0
	methodDeflate = 8
	methodBzip2   = 12
	methodZstd    = 93

	encryptedFlag  = 1 << 0
	methodFlags    = 3 << 1 // options of the compression, such as LZMA's end marker
	descriptorFlag = 1 << 3
	utf8Flag       = 1 << 11
	// renamedFlag is ours, and is never written: the name is that of a Unicode Path field.
	renamedFlag = 1 << 15

	unicodePathTag = 0x7075 // of the extra field that holds a name in UTF-8

	zip64Tag = 1          // of the extra field that holds 64-bit numbers
	inZip64  = 0xFFFFFFFF // stands for a number that is in that field
)

var little = binary.LittleEndian

// An entry is what an archive's directory says of a member.
type entry struct {
	name          string
	offset        int64 // of its local header
	size, stored  int64 // inflated, and as it lies in the archive
	crc           uint32
	method, flags uint16
}

func (e *entry) isFolder() bool { return strings.HasSuffix(e.name, "/") }

// decodeName reads a name as NumPy does: in code page 437, unless it is marked as UTF-8.
func decodeName(raw []byte, flags uint16) string {
	if flags&utf8Flag != 0 || isASCII(string(raw)) {
		return string(raw)
	}
	name, _ := charmap.CodePage437.NewDecoder().String(string(raw)) // every byte has a meaning
	return name
}

// unicodePath returns the name that a Unicode Path field gives, or nothing if the field
// is of another version or was made for another name.
func unicodePath(field, rawName []byte) string {
	const version, nameAt = 1, 5
	if len(field) < nameAt || field[0] != version || little.Uint32(field[1:]) != crc32.ChecksumIEEE(rawName) {
		return ""
	}
	return string(field[nameAt:])
}

func isASCII(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
}

// rawName undoes decodeName.
func (e *entry) rawName() string {
	if e.flags&utf8Flag != 0 {
		return e.name
	}
	raw, _ := charmap.CodePage437.NewEncoder().String(e.name) // it came from this code page
	return raw
}
