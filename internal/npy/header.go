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
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"example.com/tpad.git/internal/tensor"
)

const (
	magic     = "\x93NUMPY"
	maxHeader = 1 << 20
)

var (
	errNoMagic         = errors.New("not a .npy or .npz file")
	errTruncatedHeader = errors.New("truncated: it ends inside the header")
)

// A Header is what a .npy file says about its array.
type Header struct {
	tensor.Meta
	Version int
	// Declared is the order as written. Meta's is C wherever both give the same bytes.
	Declared tensor.Order
}

// ReadHeader reads exactly one header. It returns io.EOF if r is empty.
func ReadHeader(r io.Reader) (Header, error) {
	var lead [len(magic) + 2]byte
	n, err := io.ReadFull(r, lead[:])
	switch {
	case n == 0:
		return Header{}, err
	case !strings.HasPrefix(magic, string(lead[:min(n, len(magic))])):
		return Header{}, errNoMagic
	case err != nil:
		return Header{}, endedEarly(err)
	}
	major, minor := lead[len(magic)], lead[len(magic)+1]
	if major < 1 || major > 3 || minor != 0 {
		return Header{}, fmt.Errorf("unsupported .npy version %d.%d; tpad reads 1.0, 2.0 and 3.0", major, minor)
	}
	text, err := readHeaderText(r, int(major))
	if err != nil {
		return Header{}, err
	}
	h, err := parseHeader(text)
	if err != nil && !errors.Is(err, errPickle) {
		err = fmt.Errorf("bad header: %w", err)
	}
	h.Version = int(major)
	return h, err
}

func endedEarly(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncatedHeader
	}
	return err
}

func lengthFieldSize(version int) int { return min(2*version, 4) }

func readHeaderText(r io.Reader, version int) (string, error) {
	var field [4]byte
	if _, err := io.ReadFull(r, field[:lengthFieldSize(version)]); err != nil {
		return "", endedEarly(err)
	}
	length := binary.LittleEndian.Uint32(field[:])
	if length > maxHeader {
		return "", fmt.Errorf("bad header: its %d bytes are more than the limit of 1 MiB", length)
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(r, text); err != nil {
		return "", endedEarly(err)
	}
	if version < 3 {
		return charmap.ISO8859_1.NewDecoder().String(string(text))
	}
	if !utf8.Valid(text) {
		return "", errors.New("bad header: it is not valid UTF-8")
	}
	return string(text), nil
}

func parseHeader(text string) (h Header, err error) {
	value, err := parseLiteral(text)
	if err != nil {
		return h, err
	}
	entries, _ := value.(dict)
	if len(entries) != 3 || entries["descr"] == nil || entries["fortran_order"] == nil || entries["shape"] == nil {
		return h, errors.New("its keys are not descr, fortran_order and shape")
	}
	fortran, isBool := entries["fortran_order"].(bool)
	if !isBool {
		return h, errors.New("fortran_order is not True or False")
	}
	if _, isTuple := entries["shape"].(tuple); !isTuple {
		return h, errors.New("shape is not a tuple")
	}
	if h.Shape, err = parseShape(entries["shape"]); err != nil {
		return h, err
	}
	if h.DType, err = parseDescr(entries["descr"], 0); err != nil {
		return h, err
	}
	h.Declared = tensor.Order(fortran)
	h.Order = h.Declared.For(h.Shape)
	_, err = h.Shape.Bytes(h.DType.Size)
	return h, err
}

// EncodeHeader returns the header that np.save writes.
func EncodeHeader(m tensor.Meta) []byte {
	fortran, growthAxis := "False", 0
	if m.Order.For(m.Shape) == tensor.Fortran {
		fortran, growthAxis = "True", len(m.Shape)-1
	}
	text := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %v, }", descrLiteral(m.DType), fortran, m.Shape)
	if len(m.Shape) > 0 { // NumPy leaves room for that axis to grow to 21 digits
		text += strings.Repeat(" ", 21-len(strconv.Itoa(m.Shape[growthAxis])))
	}
	latin1, err := charmap.ISO8859_1.NewEncoder().String(text)
	if err != nil {
		return frame(text, 3)
	}
	if header := frame(latin1, 1); len(header) <= len(magic)+4+0xFFFF {
		return header
	}
	return frame(latin1, 2)
}

func frame(text string, version int) []byte {
	const alignment = 64
	prefix := len(magic) + 2 + lengthFieldSize(version)
	spaces := alignment - (prefix+len(text)+1)%alignment // never 0
	header := append([]byte(magic), byte(version), 0)
	header = binary.LittleEndian.AppendUint32(header, uint32(len(text)+spaces+1))[:prefix]
	header = append(header, text...)
	header = append(header, bytes.Repeat([]byte{' '}, spaces)...)
	return append(header, '\n')
}
