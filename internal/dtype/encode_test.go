package dtype

import (
	"encoding/hex"
	"strings"
	"testing"
)

func plain(kind Kind, size int) Type { return Type{Kind: kind, Size: size} }

func datetime(unit string, count int) Type {
	return Type{Kind: Datetime, Size: 8, Unit: TimeUnit{unit, count}}
}

// The bytes are NumPy's, from np.array(value, dtype).tobytes().
func TestEncodeAndFormat(t *testing.T) {
	for _, c := range []struct {
		dtype             Type
		text, want, shown string
	}{
		{plain(Bool, 1), "TRUE", "01", "true"},
		{plain(Bool, 1), "0.0", "00", "false"},
		{plain(Int, 1), "-128", "80", "-128"},
		{plain(Int, 2), "1e3", "e803", "1000"},
		{Type{Kind: Int, Size: 2, BigEndian: true}, "9.0", "0009", "9"},
		{plain(Int, 8), "9007199254740995", "0300000000002000", "9007199254740995"},
		{plain(Int, 8), "9007199254740995.0", "0300000000002000", "9007199254740995"},
		{plain(Int, 8), "9223372036854775807", "ffffffffffffff7f", "9223372036854775807"},
		{plain(Int, 8), "-9223372036854775808", "0000000000000080", "-9223372036854775808"},
		{plain(Uint, 8), "18446744073709551615", "ffffffffffffffff", "18446744073709551615"},
		{plain(Float, 2), "1.000488282181322574615478515625", "013c", "1.001"}, // through float32 it would be 1
		{plain(Float, 2), "65519", "ff7b", "65500"},
		{plain(Float, 4), "0.1", "cdcccc3d", "0.1"},
		{plain(Float, 4), "1152921573326323713", "0100805d", "1.1529216e+18"}, // 2^60 + 2^36 + 1, rounded once
		{plain(Float, 4), "1e-60", "00000000", "0"},
		{plain(Float, 4), "-0.0", "00000080", "-0"},
		{plain(Float, 4), "-Inf", "000080ff", "-inf"},
		{plain(Float, 8), "NaN", "000000000000f87f", "nan"},
		{plain(Void, 2).Viewed(BFloat16), "-inf", "80ff", "-inf"},
		{plain(Void, 2).Viewed(BFloat16), "0.1", "cd3d", "0.1"},
		{plain(Complex, 8), "1 - 2e0j", "0000803f000000c0", "1-2j"},
		{plain(Complex, 8), "1e-1j", "00000000cdcccc3d", "0+0.1j"},
		{plain(Bytes, 3), "a\x1b", "611b00", `"a\x1b"`},
		{Type{Kind: Unicode, Size: 8, BigEndian: true}, "é", "000000e900000000", `"é"`},
		{plain(Void, 2), "0", "0000", "0x0000"},
		{datetime("D", 1), "2024-03-01", "474d000000000000", "2024-03-01"},
		{datetime("D", 1), "2024", "e807000000000000", "1975-07-18"}, // ticks, not a year
		{datetime("M", 1), "1969-12-01", "ffffffffffffffff", "1969-12"},
		{datetime("ms", 250), "1969-12-31 23:59:59.75", "ffffffffffffffff", "1969-12-31T23:59:59.750"},
		{datetime("as", 1), "1970-01-01T00:00:00.000000000000000002", "0200000000000000", "1970-01-01T00:00:00.000000000000000002"},
		{plain(Timedelta, 8), "nat", "0000000000000080", "NaT"},
	} {
		value, err := c.dtype.Encode(c.text)
		item := make([]byte, c.dtype.Size)
		copy(item, value)
		if got := hex.EncodeToString(item); err != nil || got != c.want || c.dtype.Spell(item) != c.shown {
			t.Errorf("%q as %v: %s, shown as %s (%v); want %s, shown as %s", c.text, c.dtype, got, c.dtype.Spell(item), err, c.want, c.shown)
		}
	}
}

func TestEncodeRefusesWhatDoesNotFit(t *testing.T) {
	mixed := record(field("x", plain(Float, 4)), field("n", plain(Uint, 1)))
	for _, c := range []struct {
		dtype     Type
		text, why string
	}{
		{plain(Uint, 1), "300", "outside 0 to 255"},
		{plain(Uint, 1), "-1", "outside 0 to 255"},
		{plain(Bool, 1), "2", "outside 0 to 1"},
		{plain(Int, 8), "9223372036854775808", "to 9223372036854775807"},
		{plain(Int, 8), "-9223372036854775809", "outside"},
		{plain(Uint, 8), "18446744073709551616", "to 18446744073709551615"},
		{plain(Int, 4), "2.75", "whole"},
		{plain(Int, 4), "1.00000000000000000001", "whole"},
		{plain(Int, 4), "1e-999999999", "whole"},
		{plain(Int, 4), "nan", "whole"},
		{plain(Int, 4), "inf", "outside"},
		{plain(Int, 4), "0x10", "not a number"},
		{plain(Int, 4), "", "not a number"},
		{plain(Float, 2), "65520", "too large"},
		{plain(Float, 4), "1e300", "too large"},
		{plain(Float, 8), "1e999999999", "too large"},
		{plain(Float, 8), "1+2j", "imaginary"},
		{plain(Float, 16), "1", "only 0"},
		{plain(Void, 2), "1", "opaque bytes"},
		{plain(Bytes, 2), "abc", "too long"},
		{plain(Bytes, 2), "é", "ASCII"},
		{datetime("D", 1), "2024-03-01T12", "finer"},
		{datetime("M", 1), "2024-03-02", "finer"},
		{datetime("D", 1), "2024-02-30", "date"},
		{datetime("D", 1), "", "date"},
		{datetime("ns", 1), "3000-01-01", "range"},
		{mixed, "0.5", `field "n"`},
	} {
		if _, err := c.dtype.Encode(c.text); err == nil || !strings.Contains(err.Error(), c.why) {
			t.Errorf("%q as %v: %v; want an error about %q", c.text, c.dtype, err, c.why)
		}
	}
}

// Whatever is accepted must be shown as something that encodes to the same item.
func FuzzEncode(f *testing.F) {
	for _, seed := range []string{"9", "-1e3", "1+2j", "inf", "2024-03-01T12:30:00.5", "18446744073709551615"} {
		f.Add(seed)
	}
	dtypes := []Type{plain(Int, 8), plain(Uint, 8), plain(Int, 1), plain(Float, 2), plain(Complex, 8), datetime("ms", 1)}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range dtypes {
			item, err := d.Encode(text)
			if err != nil {
				continue
			}
			shown := d.Spell(item)
			again, err := d.Encode(shown)
			if err != nil && d.Kind != Datetime || err == nil && d.Spell(again) != shown { // years past 9999 are shown but not read
				t.Errorf("%q as %v is shown as %q, which gives %x (%v)", text, d, shown, again, err)
			}
		}
	})
}
