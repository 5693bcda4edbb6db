package dtype

import "testing"

func TestLimitsAreIEEEs(t *testing.T) {
	for format, want := range map[*FloatFormat]Limits{
		Float16: {0x1p-24, 0x3FFp-24, 0x1p-14, 65504},
		Float32: {0x1p-149, 0x7FFFFFp-149, 0x1p-126, 0xFFFFFFp104},
	} {
		if got := format.Limits(); got != want {
			t.Errorf("%s: got %v, want %v", format.Name, got, want)
		}
	}
}
