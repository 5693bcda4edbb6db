package dtype

import (
	"bytes"
	"encoding/hex"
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
	} {
		err := Convert(make([]byte, c.to.Size), c.to, fromHex(t, c.src), c.from)
		if err == nil || !strings.Contains(err.Error(), c.why) {
			t.Errorf("%s from %v to %v: %v; want an error about %q", c.src, c.from, c.to, err, c.why)
		}
	}
}
