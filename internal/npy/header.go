// Package npy reads and writes NumPy's .npy and .npz files.
//
// The header code is our own because npyio's misreads valid files: a header
// that ends in ")}" loses an axis, and other key orders make it panic.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

const (
	magic     = "\x93NUMPY"
	leadSize  = len(magic) + 2 // the magic, then the major and minor version
	maxHeader = 1 << 20
)

var (
	errNoMagic         = errors.New("not a .npy or .npz file")
	ErrTruncatedHeader = errors.New("truncated: it ends inside the header")
)

// A Header is what a .npy file says about its array.
type Header struct {
	tensor.Meta
	Version int // 0 for a headerless file
	// Declared is the order that the file states. Meta.Order differs from it when the
	// shape has the same layout in both orders: Meta.Order is then always C.
	Declared tensor.Order
}

// A PickleError refuses an array of Python objects. Its header is sound, but says nothing of
// the size of the pickle that follows.
type PickleError struct{ Header Header }

func (e *PickleError) Error() string {
	return "it holds pickled Python objects, which tpad never unpickles; save it with a numeric or string dtype, " +
		`or save ragged lists as a .npz, with np.savez("rows.npz", *rows)`
}

// ReadHeader reads exactly one header. It returns io.EOF if r is empty.
func ReadHeader(r io.Reader) (Header, error) {
	version, err := readVersion(r)
	if err != nil {
		return Header{}, err
	}
	text, err := readHeaderText(r, version)
	if err != nil {
		return Header{}, err
	}
	h, hasObjects, err := parseSharing(text, version)
	if err != nil {
		return Header{}, fmt.Errorf("bad header: %w", err)
	}
	h.Version = version
	if hasObjects {
		return Header{}, &PickleError{Header: h}
	}
	return h, nil
}

// TextBefore returns the bytes in front of where an array may start among the next ones of a stream.
func TextBefore(next []byte) []byte {
	if bytes.HasPrefix([]byte(magic), next[:min(len(next), len(magic))]) {
		return nil
	}
	text, _, _ := bytes.Cut(next, []byte(magic))
	return text
}

// readVersion checks the magic, and returns the major version that follows it.
func readVersion(r io.Reader) (int, error) {
	var lead [leadSize]byte
	n, err := io.ReadFull(r, lead[:])
	compared := min(n, len(magic))
	switch {
	case n == 0:
		return 0, err
	case string(lead[:compared]) != magic[:compared]:
		return 0, errNoMagic
	case err != nil:
		return 0, eofAsTruncation(err)
	}
	major, minor := lead[len(magic)], lead[len(magic)+1]
	if major < 1 || major > 3 || minor != 0 {
		return 0, fmt.Errorf("unsupported .npy version %d.%d; tpad reads 1.0, 2.0 and 3.0", major, minor)
	}
	return int(major), nil
}

func eofAsTruncation(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrTruncatedHeader
	}
	return err
}

// lengthFieldSize is the size of the integer that gives the length of the header's text.
func lengthFieldSize(version int) int {
	if version == 1 {
		return 2
	}
	return 4
}

func readHeaderText(r io.Reader, version int) ([]byte, error) {
	var field [4]byte
	if _, err := io.ReadFull(r, field[:lengthFieldSize(version)]); err != nil {
		return nil, eofAsTruncation(err)
	}
	length := binary.LittleEndian.Uint32(field[:])
	if length > maxHeader {
		return nil, fmt.Errorf("bad header: its %d bytes are more than the limit of 1 MiB", length)
	}
	text := make([]byte, length)
	_, err := io.ReadFull(r, text)
	return text, eofAsTruncation(err)
}

func decodeHeader(text []byte, version int) (string, error) {
	if version < 3 {
		return charmap.ISO8859_1.NewDecoder().String(string(text))
	}
	if !utf8.Valid(text) {
		return "", errors.New("it is not valid UTF-8")
	}
	return string(text), nil
}

// lastParsed is the header that was parsed last.
var lastParsed struct {
	sync.Mutex
	text    []byte
	version int
	header  Header
}

// parseSharing parses one header at a time, and shares what it can with the one before. The
// files of one command usually have the same, and a dtype may take 30 times the memory of its text.
func parseSharing(text []byte, version int) (h Header, hasObjects bool, err error) {
	lastParsed.Lock()
	defer lastParsed.Unlock()
	if version != lastParsed.version || !bytes.Equal(text, lastParsed.text) {
		decoded, err := decodeHeader(text, version)
		if err != nil {
			return h, false, err
		}
		h, hasObjects, err = parseHeader(decoded)
		if err != nil || hasObjects {
			return h, hasObjects, err
		}
		if h.DType.Kind == dtype.Record && h.DType.Equal(lastParsed.header.DType) {
			h.DType = lastParsed.header.DType
		}
		lastParsed.text, lastParsed.version, lastParsed.header = text, version, h
	}
	h = lastParsed.header
	h.Shape = slices.Clone(h.Shape)
	return h, false, nil
}

func parseHeader(text string) (h Header, hasObjects bool, err error) {
	value, err := parseLiteral(text)
	if err != nil {
		return h, false, err
	}
	entries, _ := value.(dict)
	descr, order, shape := entries["descr"], entries["fortran_order"], entries["shape"]
	if len(entries) != 3 || descr == nil || order == nil || shape == nil {
		return h, false, errors.New("its keys are not descr, fortran_order and shape")
	}
	fortran, isBool := order.(bool)
	if !isBool {
		return h, false, errors.New("fortran_order is not True or False")
	}
	if _, isTuple := shape.(tuple); !isTuple {
		return h, false, errors.New("shape is not a tuple")
	}
	h.Shape, err = parseShape(shape)
	if err != nil {
		return h, false, err
	}
	h.DType, hasObjects, err = parseDescr(descr)
	if err != nil {
		return h, false, err
	}
	h.Declared = tensor.Order(fortran)
	h.Order = h.Declared.For(h.Shape)
	_, err = h.Shape.Bytes(h.DType.Size) // refuses a size that overflows
	return h, hasObjects, err
}

// EncodeHeader returns the header that np.save writes, in the oldest version that can hold it.
func EncodeHeader(m tensor.Meta) []byte {
	text := headerText(m)
	latin1, err := charmap.ISO8859_1.NewEncoder().String(text)
	if err != nil {
		return frame(text, 3) // only version 3 takes UTF-8
	}
	header := frame(latin1, 1)
	length := len(header) - leadSize - lengthFieldSize(1)
	if length > math.MaxUint16 {
		return frame(latin1, 2)
	}
	return header
}

func headerText(m tensor.Meta) string {
	fortran, outerAxis := "False", 0
	if m.Order.For(m.Shape) == tensor.Fortran {
		fortran, outerAxis = "True", len(m.Shape)-1
	}
	text := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %v, }", descrLiteral(m.DType), fortran, m.Shape)
	if len(m.Shape) == 0 {
		return text
	}
	// NumPy leaves room for the outer axis to grow, so that data can be appended in place.
	const reservedDigits = 21
	digits := len(strconv.Itoa(m.Shape[outerAxis]))
	return text + strings.Repeat(" ", reservedDigits-digits)
}

// frame puts the magic, version and length before the text. After it come the spaces and
// newline that align the array's data.
func frame(text string, version int) []byte {
	const alignment = 64
	unpaddedSize := leadSize + lengthFieldSize(version) + len(text) + len("\n")
	spaces := alignment - unpaddedSize%alignment // 1 to 64, as in NumPy
	padded := text + strings.Repeat(" ", spaces) + "\n"

	var lengthField [4]byte
	binary.LittleEndian.PutUint32(lengthField[:], uint32(len(padded)))
	header := append([]byte(magic), byte(version), 0)
	header = append(header, lengthField[:lengthFieldSize(version)]...)
	return append(header, padded...)
}
