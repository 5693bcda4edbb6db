package suite

import (
	"encoding/binary"
	"math"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
)

// Tags name what a kernel may not support, or a user may not want.
const (
	Wide     = "wide"     // a width of more than one round
	Uneven   = "uneven"   // an axis whose before and after differ
	Empty    = "empty"    // an input axis of length 0
	Special  = "special"  // a special value in the data or the constant
	Large    = "large"    // a result of over largeCells
	Negative = "negative" // a crop
	Common   = "common"   // one of the suite's cases for fast paths
)

const largeCells = 65536

// AllTags lists the tags, in the order in which a case has them.
func AllTags() []string { return []string{Wide, Uneven, Empty, Special, Large, Negative, Common} }

// Tags gives the tags of any pad. Common is never among them: it says why the suite has a case,
// which the pad does not show.
func Tags(shape tensor.Shape, widths [][2]int, modes [][2]pad.Mode, hasSpecial bool) []string {
	has := map[string]bool{
		Empty:   slices.Contains(shape, 0),
		Special: hasSpecial,
		Large:   spec.PaddedShape(shape, widths).Cells() > largeCells,
	}
	for axis, pair := range widths {
		has[Uneven] = has[Uneven] || pair[pad.Before] != pair[pad.After]
		for side, width := range pair {
			has[Wide] = has[Wide] || width > spec.FirstRound(modes[axis][side], shape[axis], width)
			has[Negative] = has[Negative] || width < 0
		}
	}
	return slices.DeleteFunc(AllTags(), func(tag string) bool { return !has[tag] })
}

// HasSpecial reports whether any of some packed, native items is NaN, infinite, -0, subnormal
// or an extreme of its dtype. Zero and bools are not special, nor is anything but a number.
func HasSpecial(d dtype.Type, items []byte) bool {
	switch {
	case d.IsFloating():
		limits := d.FloatFormat().Limits()
		values := make([]float64, len(items)/d.Part().Size)
		dtype.Widen(values, items, d)
		return slices.ContainsFunc(values, func(v float64) bool { return isSpecialFloat(v, limits) })
	case d.Kind == dtype.Int || d.Kind == dtype.Uint:
		for item := range slices.Chunk(items, d.Size) {
			if isExtremeInteger(d, toBits(item)) {
				return true
			}
		}
	}
	return false
}

// IsSpecialValue is HasSpecial for a constant as --value takes it.
func IsSpecialValue(d dtype.Type, text string) bool {
	item, err := d.Native().Encode(text)
	return err == nil && HasSpecial(d.Native(), item)
}

func isSpecialFloat(v float64, limits dtype.Limits) bool {
	if v == 0 {
		return math.Signbit(v)
	}
	isOrdinary := math.Abs(v) >= limits.LeastNormal && math.Abs(v) < limits.Greatest
	return !isOrdinary
}

func isExtremeInteger(d dtype.Type, bits uint64) bool {
	allOnes := lowBits(8 * d.Size)
	if d.Kind == dtype.Uint {
		return bits == allOnes
	}
	greatest := allOnes / 2
	least := greatest + 1
	return bits == greatest || bits == least
}

// lowBits is the number whose lowest n bits are set.
func lowBits(n int) uint64 { return math.MaxUint64 >> (64 - n) }

// toBits reads a little-endian number of up to 8 bytes.
func toBits(item []byte) uint64 {
	var padded [8]byte
	copy(padded[:], item)
	return binary.LittleEndian.Uint64(padded[:])
}

// putBits is the reverse of toBits.
func putBits(item []byte, bits uint64) {
	var padded [8]byte
	binary.LittleEndian.PutUint64(padded[:], bits)
	copy(item, padded[:])
}
