package tile

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// A Mapping says what a model has made of one of the axes that were padded or cut.
type Mapping struct {
	Axis    int    // where it lies in a result
	Trimmed [2]int // cells that it has lost before and after
	Scale   Scale  // of what was left
}

// Length is that of the result for an output of n cells.
func (m Mapping) Length(n int) int { return m.Scale.Ceil(n - m.Trimmed[0] - m.Trimmed[1]) }

// A Scale is a fraction above 0, in lowest terms.
type Scale struct{ Num, Den int }

// Unscaled is the Scale of 1.
func Unscaled() Scale { return Scale{1, 1} }

// ParseScale reads 4, 1/4 or 0.25.
func ParseScale(text string) (Scale, error) {
	const mostBits = 31
	numerator, denominator, isFraction := strings.Cut(text, "/")
	if !isFraction {
		denominator = "1"
	}
	num, den := parseDecimal(numerator), parseDecimal(denominator)
	if num.Sign() > 0 && den.Sign() > 0 {
		ratio := num.Quo(num, den)
		if max(ratio.Num().BitLen(), ratio.Denom().BitLen()) <= mostBits {
			return Scale{int(ratio.Num().Int64()), int(ratio.Denom().Int64())}, nil
		}
	}
	return Scale{}, fmt.Errorf("%q is not a scale above 0, such as 4, 1/4 or 0.25", text)
}

// parseDecimal reads digits with a point, and gives 0 for anything else. An exponent could take for ever.
func parseDecimal(text string) *big.Rat {
	text = strings.TrimSpace(text)
	if strings.Trim(text, "0123456789.") == "" {
		if number, ok := new(big.Rat).SetString(text); ok {
			return number
		}
	}
	return new(big.Rat)
}

func (s Scale) String() string {
	if s.Den == 1 {
		return strconv.Itoa(s.Num)
	}
	return fmt.Sprintf("%d/%d", s.Num, s.Den)
}

// Floor is n times the scale, rounded down.
func (s Scale) Floor(n int) int {
	product := n * s.Num
	if product%s.Den < 0 {
		return product/s.Den - 1
	}
	return product / s.Den
}

// Ceil is n times the scale, rounded up.
func (s Scale) Ceil(n int) int { return -s.Floor(-n) }

func (s Scale) isWhole(n int) bool { return n%s.Den == 0 }

// Spare is how many cells the tiles of an axis of n can lose before and after, with none of the input's.
func (a Axis) Spare(n int) [2]int {
	if a.Count(n) > 1 {
		return a.Halo
	}
	start, length := a.CoreAt(n, 0)
	return [2]int{a.Halo[0] - start, a.Halo[1] + max(start+length-n, 0)}
}

// CheckScale refuses a scale under which the tiles of an axis of n cells would not lie on whole cells.
func (a Axis) CheckScale(n int, m Mapping) error {
	s, last := m.Scale, a.Count(n)-1
	firstStart, firstLength := a.CoreAt(n, 0)
	lastStart, lastLength := a.CoreAt(n, last)
	before, after := a.Halo[0]-m.Trimmed[0], a.Halo[1]-m.Trimmed[1]
	switch {
	case a.Parts > 0 && !(s.isWhole(firstLength) && s.isWhole(lastLength)):
		return fmt.Errorf("parts of %d cells give no whole number; tile with a --size that is a multiple of %d, and --last pad", lastLength, s.Den)
	case !s.isWhole(firstLength):
		return fmt.Errorf("cores of %d cells give no whole number; tile so that --size, less the halo, is a multiple of %d", firstLength, s.Den)
	case !s.isWhole(before) || !s.isWhole(after):
		return fmt.Errorf("halos of %d and %d give no whole numbers; tile with a --halo that leaves a multiple of %d", before, after, s.Den)
	case !s.isWhole(firstStart):
		return fmt.Errorf("a tile that starts at %d falls between cells; tile with --align start", firstStart)
	case (last > 1 || last == 1 && a.Last != Shift) && !s.isWhole(a.step()):
		return fmt.Errorf("steps of %d cells give no whole number; tile with an --overlap that is a multiple of %d", a.step(), s.Den)
	case !s.isWhole(lastStart):
		return fmt.Errorf("the last tile, which starts at %d, falls between cells; tile with --last pad", lastStart)
	}
	return nil
}
