package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sbinet/npyio"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

func framed(text string) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte("\x93NUMPY\x02\x00"), uint32(len(text))), text...)
}

func withDescr(descr string) string {
	return fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': (2, 3), }\n", descr)
}

func TestEveryWritersStyle(t *testing.T) {
	for writer, text := range map[string]string{
		"NumPy":            "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3, 4), }      \n",
		"Python 2 on Win":  "{'descr': u'<f4', 'fortran_order': True, 'shape': (2L, 3L, 4L), }\n",
		"ndarray-npy":      "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3, 4)}   \n",
		"npyz, MLX":        "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3, 4, )}\n",
		"npyjs":            "{'descr':'<f4','fortran_order':True,'shape':(2,3,4)}\n",
		"NPZ.jl":           "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3, 4), }",
		"any order, CR LF": "{\"shape\":\t(2,\r\n3, 4),\r\n\"fortran_order\": True, \"descr\": \"\\x3cf4\"}\r\n",
	} {
		h, err := ReadHeader(bytes.NewReader(framed(text)))
		if err != nil || h.DType.Code() != "<f4" || h.Order != tensor.Fortran || !slices.Equal(h.Shape, tensor.Shape{2, 3, 4}) {
			t.Errorf("%s: %+v, %v", writer, h, err)
		}
	}
}

// The right sides are what np.save writes after np.load.
func TestDescrsBecomeCanonical(t *testing.T) {
	for descr, want := range map[string]string{
		"'=f4'": "'<f4'", "'f4'": "'<f4'", "'|f4'": "'<f4'", "'>u1'": "'|u1'", "'<b1'": "'|b1'", "'<S4'": "'|S4'",
		"'|U1'": "'<U1'", "'>U1'": "'>U1'", "'<V2'": "'|V2'", "'<f16'": "'<f16'", "'|S0'": "'|S0'", "[]": "[]",
		"'<M8[1s]'": "'<M8[s]'", "'<M8[generic]'": "'<M8'", "'>m8[25us]'": "'>m8[25us]'",
		"[('a', 'f4', 2), ('b', 'i1', [2]), ('c', 'i1', ())]":   "[('a', '<f4', (2,)), ('b', '|i1', (2,)), ('c', '|i1')]",
		"[('a', 'i1'), ('', '|V1'), ('', '|V2'), ('', '<i4')]":  "[('a', '|i1'), ('', '|V3'), ('', '<i4')]",
		"[('a', ('<f4', (2,)), (3,))]":                          "[('a', ('<f4', (2,)), (3,))]",
		`[(('t', 'it\'s'), [('\t\xa0\u200b"\'\\', '>i2')], 2)]`: `[(('t', "it's"), [('\t\xa0\u200b"\'\\', '>i2')], (2,))]`,
	} {
		h, err := ReadHeader(bytes.NewReader(framed(withDescr(descr))))
		if err != nil || descrLiteral(h.DType) != want {
			t.Errorf("%s: got %s (%v), want %s", descr, descrLiteral(h.DType), err, want)
		}
	}
}

// Each line of the file is a descr, a tab, and what np.save writes after np.load has read
// it, or "refused".
func TestDescrsAreReadAsByNumPy(t *testing.T) {
	table, err := os.ReadFile("testdata/descrs.tsv")
	if err != nil || len(table) == 0 {
		t.Fatalf("no table: %v", err)
	}
	for line := range strings.Lines(string(table)) {
		descr, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		h, err := ReadHeader(bytes.NewReader(framed(withDescr(descr))))
		got := "refused"
		if pickle, ok := errors.AsType[*PickleError](err); ok {
			got = "pickled " + descrLiteral(pickle.Header.DType)
		} else if err == nil {
			got = descrLiteral(h.DType)
		}
		if got != want {
			t.Errorf("%s: got %s (%v), want %s", descr, got, err, want)
		}
	}
}

func nested(depth int) string {
	return withDescr(strings.Repeat("[('a', ", depth) + "'<f4'" + strings.Repeat(")]", depth))
}

func TestBadHeaders(t *testing.T) {
	shaped := func(shape string) string { return strings.Replace(withDescr("'<f4'"), "(2, 3)", shape, 1) }
	for _, good := range []string{nested(32), shaped("(" + strings.Repeat("1,", 64) + ")")} {
		if _, err := ReadHeader(bytes.NewReader(framed(good))); err != nil {
			t.Errorf("a header at a limit: %v", err)
		}
	}
	files := map[string]string{
		"hello":                             "not a .npy",
		"\x93NUM":                           "truncated",
		"\x93NUMPY\x01\x00\x40\x00{'descr'": "truncated",
		"\x93NUMPY\x04\x00":                 "version 4.0",
		"\x93NUMPY\x01\x01":                 "version 1.1",
		"\x93NUMPY\x02\x00\xff\xff\xff\xff": "limit of 1 MiB",
	}
	for text, why := range map[string]string{
		withDescr("'|O'"):                    "pickle",
		withDescr("[('a', '|O8')]"):          "pickle",
		withDescr("'<i3'"):                   "unsupported dtype",
		withDescr("'<f3'"):                   "unsupported dtype",
		withDescr("'<f10'"):                  "unsupported dtype",
		withDescr("'<f4[s]'"):                "unsupported dtype",
		withDescr("'<>f4'"):                  "unsupported dtype",
		withDescr("'<M4[s]'"):                "unsupported dtype",
		withDescr("'<U4611686018427387905'"): "unsupported dtype",
		withDescr("[((1, 'a'), 'i1')]"):      "not text",
		withDescr("[('a', 'V9223372036854775807'), ('b', 'i1')]"): "record overflows",
		shaped("(2 3)"):                                     "unexpected",
		shaped("(), 'shape': ()"):                           "repeated",
		withDescr("'<M8[s/7]'"):                             "unsupported dtype",
		withDescr("'" + strings.Repeat("B,", 5001) + "'"):   "limit of 5000",
		withDescr("'i2,,i2'"):                               "unsupported dtype",
		withDescr("('<f4', (2,))"):                          "descr",
		withDescr("[('a', 'i1'), ('a', 'i1')]"):             "repeated",
		withDescr("'<f4'") + "\x00":                         "unexpected",
		nested(33):                                          "nested",
		nested(50_000):                                      "nested",
		shaped("(6)"):                                       "tuple",
		shaped("[2, 3]"):                                    "tuple",
		shaped("(-1,)"):                                     "0 or more",
		shaped("(True,)"):                                   "0 or more",
		shaped("(2.0,)"):                                    "unexpected",
		shaped("(010,)"):                                    "unexpected",
		shaped("(0, 4611686018427387904)"):                  "overflows",
		shaped("(99999999999999999999,)"):                   "too large",
		shaped("(" + strings.Repeat("1,", 65) + ")"):        "65 axes",
		shaped("(), 'extra': 1"):                            "keys",
		"{'descr': '<f4', 'shape': ()}":                     "keys",
		"{'descr': '<f4', 'fortran_order': 0, 'shape': ()}": "True or False",
	} {
		files[string(framed(text))] = why
	}
	for file, why := range files {
		if _, err := ReadHeader(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%.100q: %v; want an error about %q", file, err, why)
		}
	}
}

func TestHeadersAreNumPysBytes(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/fixtures/*.npy")
	versions := map[int]bool{}
	for _, path := range paths {
		saved, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		h, err := ReadHeader(bytes.NewReader(saved))
		if err != nil || !bytes.Equal(EncodeHeader(h.Meta), saved[:len(saved)-h.Bytes()]) {
			t.Errorf("%s: %v: wrote %.200q", path, err, EncodeHeader(h.Meta))
		}
		versions[h.Version] = true
	}
	if len(versions) != 3 {
		t.Errorf("the fixtures have versions %v, not all three", versions)
	}
}

func TestAlignedHeaderGetsAFullBlockOfSpaces(t *testing.T) {
	if header := frame(strings.Repeat("x", 64-10-1), 1); len(header) != 128 {
		t.Errorf("its length is %d, want 128", len(header))
	}
}

func TestByteOrderIsDroppedWhereItMeansNothing(t *testing.T) {
	for code, want := range map[string]bool{">u1": false, ">S4": false, ">V4": false, ">U1": true, ">i2": true} {
		d, _, err := parseDescr(code)
		if err != nil || d.BigEndian != want {
			t.Errorf("%s: big-endian is %t (%v)", code, d.BigEndian, err)
		}
	}
}

func TestHeadersEitherSideOfVersion1sLimitReadBack(t *testing.T) {
	versions := map[int]bool{}
	for nameLength := 65400; nameLength < 65500; nameLength++ {
		field := dtype.Field{Name: strings.Repeat("x", nameLength), Type: dtype.Type{Kind: dtype.Int, Size: 1}}
		record := dtype.Type{Kind: dtype.Record, Size: 1, Fields: []dtype.Field{field}}
		header := EncodeHeader(tensor.Meta{DType: record})
		h, err := ReadHeader(bytes.NewReader(header))
		fitsVersion1 := len(header) <= 1<<16
		if err != nil || !h.DType.Equal(record) || fitsVersion1 != (h.Version == 1) {
			t.Fatalf("a header of %d bytes: version %d, %v", len(header), h.Version, err)
		}
		versions[h.Version] = true
	}
	if !versions[1] || !versions[2] {
		t.Errorf("only versions %v were written", versions)
	}
}

func TestLongHeadersShareOnlyAnEqualDType(t *testing.T) {
	read := func(code, shape string) Header {
		descr := fmt.Sprintf("[('%s', '%s')]", strings.Repeat("x", 20_000), code)
		h, err := ReadHeader(bytes.NewReader(framed(strings.Replace(withDescr(descr), "(2, 3)", shape, 1))))
		if err != nil || h.DType.Fields[0].Type.Code() != code || h.Shape.String() != shape {
			t.Fatalf("%s %s: got %v %v (%v)", code, shape, h.DType, h.Shape, err)
		}
		return h
	}
	first := read("<i2", "(2,)")
	for _, shape := range []string{"(2,)", "(3,)"} {
		if h := read("<i2", shape); &h.DType.Fields[0] != &first.DType.Fields[0] {
			t.Errorf("shape %s has its own copy of the fields", shape)
		}
	}
	read(">i2", "(3,)")
}

func TestASecondReaderAgrees(t *testing.T) {
	header := EncodeHeader(tensor.Meta{DType: dtype.Type{Kind: dtype.Int, Size: 2}, Shape: tensor.Shape{2, 1}})
	var values []int16
	if err := npyio.Read(bytes.NewReader(append(header, 1, 0, 0xFE, 0xFF)), &values); err != nil || !slices.Equal(values, []int16{1, -2}) {
		t.Errorf("npyio read %v, %v", values, err)
	}
}

// A header that is accepted must survive being written and read again.
func FuzzHeader(f *testing.F) {
	for _, descr := range []string{"'<f4'", "'>m8[25us]'", "'bfloat16'", "'>i2, (2,3)half,3S,datetime64[s/10]'", `[(('t', '\xe9'), [('', '|V1'), ('b', 'U2', (2,))], 3)]`} {
		f.Add(withDescr(descr))
	}
	f.Fuzz(func(t *testing.T, text string) {
		h, err := ReadHeader(bytes.NewReader(framed(text)))
		if err != nil {
			return
		}
		written := bytes.NewReader(EncodeHeader(h.Meta))
		again, err := ReadHeader(written)
		rest, _ := io.ReadAll(written)
		sameDType := Descr(again.DType) == Descr(h.DType) // a view is written as void
		if err != nil || len(rest) > 0 || !sameDType || !slices.Equal(again.Shape, h.Shape) || again.Order != h.Order {
			t.Errorf("%+v became %+v (%v)", h, again, err)
		}
	})
}
