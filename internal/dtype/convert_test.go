package dtype

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func fromHex(t *testing.T, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func checkConvert(t *testing.T, from Type, src string, to Type, want string) {
	t.Helper()
	wanted := fromHex(t, want)
	got := bytes.Repeat([]byte{0xEE}, len(wanted))
	err := Convert(got, to, fromHex(t, src), from)
	if err != nil || !bytes.Equal(got, wanted) {
		t.Errorf("%s from %v to %v: got %x (%v), want %s", src, from, to, got, err, want)
	}
}

// Each case holds the same values as two dtypes.
func TestConvertInBothDirections(t *testing.T) {
	i2, i4, f4, c8 := plain(Int, 2), plain(Int, 4), plain(Float, 4), plain(Complex, 8)
	for _, c := range []struct {
		a, b           Type
		aItems, bItems string
	}{
		// Only the byte order differs.
		{i2, bigEndian(i2), "0102 0304", "0201 0403"},
		{bigEndian(i2), bigEndian(i2), "0102", "0102"},
		{f4, bigEndian(f4), "01020304 05060708", "04030201 08070605"},
		{c8, bigEndian(c8), "01020304 05060708", "04030201 08070605"},
		{plain(Unicode, 8), bigEndian(plain(Unicode, 8)), "61000000 62000000", "00000061 00000062"},
		{datetime("s", 1), bigEndian(datetime("s", 1)), "0102030405060708", "0807060504030201"},
		{plain(Float, 12), bigEndian(plain(Float, 12)), "0102030405060708090a0b0c", "0c0b0a090807060504030201"},
		{
			record(field("a", bigEndian(i2)), gap(1), field("same", bigEndian(i2)), field("b", subarray(i2, 2))),
			record(field("a", i2), gap(1), field("same", bigEndian(i2)), field("b", subarray(bigEndian(i2), 2))),
			"0102 03 0405 06070809  1112 13 1415 16171819", "0201 03 0405 07060908  1211 13 1415 17161918",
		},
		{
			record(field("empty", subarray(i2, 0)), field("same", i2)),
			record(field("empty", subarray(bigEndian(i2), 0)), field("same", i2)),
			"0102", "0102",
		},
		{record(field("empty", subarray(i2, 0))), record(field("empty", subarray(bigEndian(i2), 0))), "", ""},

		// The kind or size differs too.
		{bigEndian(i2), i4, "0102 fffe", "02010000 feffffff"},
		{bigEndian(i2), bigEndian(f4), "0001 fffe", "3f800000 c0000000"},
		{plain(Float, 2), bigEndian(c8), "003c", "3f800000 00000000"},
		{plain(Void, 2).Viewed(BFloat16), f4, "c0ff 80ff 0080", "0000c0ff 000080ff 00000080"},
		{plain(Int, 8), bigEndian(plain(Uint, 8)), "ffffffffffffff7f", "7fffffffffffffff"},
		{plain(Bytes, 1), bigEndian(plain(Unicode, 8)), "61 00", "0000006100000000 0000000000000000"},
		{bigEndian(datetime("m", 1)), datetime("s", 1), "0000000000000002", "7800000000000000"},
	} {
		checkConvert(t, c.a, c.aItems, c.b, c.bItems)
		checkConvert(t, c.b, c.bItems, c.a, c.aItems)
	}
}

func TestConvertPutsAnIntegerInEveryField(t *testing.T) {
	i2 := plain(Int, 2)
	to := record(field("a", subarray(bigEndian(i2), 2)), gap(1), field("b", i2))
	checkConvert(t, bigEndian(i2), "0102 0000", to, "01020102 00 0201  00000000 00 0000")
}

func TestConvertRefusesWhatDoesNotFit(t *testing.T) {
	for _, c := range []struct {
		from, to Type
		src, why string
	}{
		{bigEndian(plain(Int, 2)), plain(Uint, 1), "012c", "300 does not fit uint8"},
		{plain(Float, 4), plain(Int, 4), "0000003f", "not a whole number"},
		{plain(Float, 4), plain(Float, 2), "00008047", "too large"},
		{plain(Complex, 8), plain(Float, 4), "00000000 0000803f", "imaginary"},
		{plain(Bytes, 2), plain(Bytes, 1), "6162", "too long"},
		{datetime("s", 1), datetime("m", 1), "0100000000000000", "finer"},
		{plain(Int, 1), plain(Bytes, 4), "01", "int8 values do not fit S4"},
		{datetime("D", 1), datetime("M", 1), "0100000000000000", "finer"},
		{datetime("M", 1), datetime("W", 1), "0100000000000000", "finer"},
		{datetime("Y", 1), datetime("ns", 1), "0002000000000000", "range"},
		{datetime("D", 1), datetime("", 0), "0100000000000000", "no unit"},
		{timedelta("s", 2), timedelta("s", 1), "00000000000000c0", "range"}, // it would become NaT
		{timedelta("M", 1), timedelta("D", 1), "0100000000000000", "no fixed length"},
		{timedelta("s", 1), datetime("s", 1), "0100000000000000", "do not fit"},
		{plain(Uint, 8), timedelta("s", 1), "0000000000000080", "outside"},
		{plain(Bytes, 2), plain(Unicode, 8), "c3a9", "ASCII"},
		{plain(Unicode, 4), plain(Bytes, 4), "00010000", "ASCII"},
		{plain(Unicode, 8), plain(Bytes, 1), "00000000 61000000", "too long"},
		{plain(Int, 1), plain(Void, 2), "01", "only 0"},
		{plain(Int, 1), record(field("a", record(field("b", plain(Uint, 1))))), "ff", `field "a.b": -1 does not fit`},
		{record(field("a", plain(Int, 1))), record(field("b", plain(Int, 2))), "01", "do not fit"},
		{record(field("a", plain(Int, 1))), record(field("a", subarray(plain(Int, 1), 2))), "01", "do not fit"},
	} {
		err := Convert(make([]byte, c.to.Size), c.to, fromHex(t, c.src), c.from)
		if err == nil || !strings.Contains(err.Error(), c.why) {
			t.Errorf("%s from %v to %v: %v; want an error about %q", c.src, c.from, c.to, err, c.why)
		}
	}
}

func timedelta(unit string, count int) Type {
	return Type{Kind: Timedelta, Size: 8, Unit: TimeUnit{unit, count}}
}

// The results are those of NumPy's astype.
func TestConvertKeepsValues(t *testing.T) {
	for _, c := range []struct {
		from, to  Type
		src, want string
	}{
		{datetime("Y", 1), datetime("D", 1), "36000000000000000000000000000080", "0b4d0000000000000000000000000080"},
		{datetime("M", 1), bigEndian(datetime("h", 1)), "aaeeffffffffffff", "ffffffffffce8840"},
		{datetime("D", 1), datetime("M", 1), "75c9f2ffffffffff", "de90ffffffffffff"},
		{datetime("s", 1), datetime("Y", 2), "00befade49000000", "a313000000000000"},
		{datetime("Y", 1), datetime("D", 1), "0010a5d4e8000000", "002978a52f4c0100"},
		{datetime("M", 3), datetime("W", 1), "0300000000000000", "2700000000000000"},
		{datetime("W", 1), datetime("h", 12), "fdffffffffffffff", "d6ffffffffffffff"},
		{datetime("ms", 1), datetime("as", 1), "0900000000000000", "0080faca73f91f00"},
		{datetime("", 0), datetime("D", 1), "0000000000000080", "0000000000000080"},
		{bigEndian(timedelta("m", 1)), timedelta("s", 30), "ffffffffffffffa68000000000000000", "4cffffffffffffff0000000000000080"},
		{timedelta("Y", 1), timedelta("M", 3), "0200000000000000", "0800000000000000"},
		{timedelta("Y", 1), timedelta("D", 1), "0000000000000000", "0000000000000000"},
		{timedelta("", 0), timedelta("us", 1), "0500000000000000", "0500000000000000"},
		{plain(Int, 1), timedelta("s", 1), "f9", "f9ffffffffffffff"},
		{plain(Uint, 2), bigEndian(datetime("Y", 1)), "e807", "00000000000007e8"},
		{plain(Bool, 1), timedelta("s", 1), "01", "0100000000000000"},
		{plain(Bytes, 2), plain(Bytes, 5), "ffe9", "ffe9000000"},
		{plain(Bytes, 5), plain(Bytes, 3), "c300a90000", "c300a9"},
		{plain(Unicode, 4), bigEndian(plain(Unicode, 8)), "00d80000", "0000d80000000000"},
		{bigEndian(plain(Unicode, 8)), plain(Unicode, 4), "0000010000000000", "00010000"},
		{plain(Unicode, 12), plain(Bytes, 4), "610000000000000062000000", "61006200"},
		{plain(Float, 4),
			record(field("a", subarray(plain(Float, 2), 2)), field("b", bigEndian(plain(Float, 8)))), "0000c03f", "003e003e3ff8000000000000"},
		{plain(Int, 2),
			record(field("a", plain(Bytes, 3)), field("b", timedelta("s", 1))), "0c00", "3132000c00000000000000"},
		{plain(Bool, 1),
			record(field("a", plain(Bytes, 5)), field("b", plain(Int, 1))), "01", "547275650001"},
		{plain(Bytes, 1),
			record(field("a", plain(Bytes, 2)), field("b", plain(Unicode, 4))), "61", "610061000000"},
		{record(field("a", bigEndian(plain(Int, 2))), field("b", subarray(record(field("c", plain(Bytes, 1))), 2)), field("t", timedelta("s", 1))),
			record(field("a", plain(Float, 4)), field("b", subarray(record(field("c", plain(Bytes, 2))), 2)), field("t", timedelta("ms", 1))), "0001ff620200000000000000", "0000803fff006200d007000000000000"},
	} {
		checkConvert(t, c.from, c.src, c.to, c.want)
	}
}

func TestConvertPassesOverGapsAndPutsZeroInOpaqueItems(t *testing.T) {
	u1, i2 := plain(Uint, 1), plain(Int, 2)
	from := record(gap(1), field("a", u1), field("b", u1))
	checkConvert(t, from, "ff 01 02", record(field("a", i2), gap(2), field("b", u1)), "0100 0000 02")
	checkConvert(t, i2, "0000", plain(Void, 3), "000000")
	checkConvert(t, plain(Bytes, 0), "", plain(Unicode, 4), "00000000")
}

func TestWholeSlicesConvertAsSingleNumbersDo(t *testing.T) {
	types := []Type{plain(Bool, 1), plain(Complex, 8), plain(Complex, 16), plain(Void, 2).Viewed(BFloat16)}
	for _, size := range []int{1, 2, 4, 8} {
		types = append(types, plain(Int, size), plain(Uint, size), plain(Float, max(size, 2)))
	}
	texts := strings.Fields(`0 -0.0 1 -1 2 0.5 127 128 -128 -129 255 256 65504 65519 65520 1e-40 3.4e38 1e300 inf -inf nan
		-nan 1+nanj 1+1e300j 4294967296 9007199254740993 -9007199254740993 1152921573326323713 9223372036854775807
		-9223372036854775808 9223372036854775808 18446744073709551615`)
	random := rand.NewChaCha8([32]byte{})
	for _, from := range types {
		var values [][]byte
		for _, text := range texts {
			noise := make([]byte, from.Size)
			_, _ = random.Read(noise)
			values = append(values, noise)
			if value, err := from.Encode(text); err == nil {
				values = append(values, value)
			}
		}
		for _, to := range types {
			for _, value := range values {
				src := append(make([]byte, 8*from.Size), value...)
				got, want := make([]byte, 9*to.Size), make([]byte, 9*to.Size)
				err, wantErr := convertNumbers(got, to, src, from), convertEach(want, to, src, from, convertNumber)
				if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && !bytes.Equal(got, want) {
					t.Errorf("%x from %v to %v: got %x (%v), want %x (%v)", value, from, to, got, err, want, wantErr)
				}
			}
		}
	}
}

func BenchmarkConvertNumbers(b *testing.B) {
	from, to := plain(Float, 8), plain(Float, 4)
	src, dst := make([]byte, 64<<10), make([]byte, 32<<10)
	for name, convert := range map[string]func() error{
		"slices": func() error { return Convert(dst, to, src, from) },
		"cells":  func() error { return convertEach(dst, to, src, from, convertNumber) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				if err := convert(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
