package dtype

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// NaT is the tick count that stands for "not a time".
const NaT = math.MinInt64

// A TimeUnit is the length of a tick: Count of NumPy's unit Name. The zero
// value is NumPy's generic unit.
type TimeUnit struct {
	Name  string
	Count int
}

// String is the unit's part of a type string: "[ms]", "[25us]" or nothing.
func (u TimeUnit) String() string {
	switch u.Count {
	case 0:
		return ""
	case 1:
		return "[" + u.Name + "]"
	}
	return fmt.Sprintf("[%d%s]", u.Count, u.Name)
}

// A scale measures a unit in months, or else in seconds / 10^decimals.
type scale struct {
	months, seconds int64
	decimals        int
	layout          string // the part of a date that the unit can tell
}

const isoLayout = "2006-01-02T15:04:05"

func (u TimeUnit) scale() (scale, bool) {
	switch u.Name {
	case "Y":
		return scale{months: 12, layout: "2006"}, true
	case "M":
		return scale{months: 1, layout: "2006-01"}, true
	case "W":
		return scale{seconds: 7 * 86400, layout: time.DateOnly}, true
	case "D":
		return scale{seconds: 86400, layout: time.DateOnly}, true
	case "h":
		return scale{seconds: 3600, layout: "2006-01-02T15"}, true
	case "m":
		return scale{seconds: 60, layout: "2006-01-02T15:04"}, true
	}
	for i, name := range []string{"s", "ms", "us", "ns", "ps", "fs", "as"} {
		if u.Name == name {
			return scale{seconds: 1, decimals: 3 * i, layout: isoLayout}, true
		}
	}
	return scale{}, false
}

func (s scale) perSecond() *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(s.decimals)), nil)
}

// ParseTimeUnit reads what String writes.
func ParseTimeUnit(text string) (unit TimeUnit, ok bool) {
	if text == "" || text == "[generic]" {
		return TimeUnit{}, true
	}
	body, opened := strings.CutPrefix(text, "[")
	body, closed := strings.CutSuffix(body, "]")
	name := strings.TrimLeft(body, "0123456789")
	unit = TimeUnit{Name: strings.Replace(name, "μ", "u", 1), Count: 1}
	if digits := strings.TrimSuffix(body, name); digits != "" {
		unit.Count, _ = strconv.Atoi(digits)
	}
	_, known := unit.scale()
	return unit, opened && closed && known && unit.Count > 0 && unit.Count <= math.MaxInt32
}

func (d Type) encodeTime(text string) ([]byte, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	ticks := int64(NaT)
	if text != "NAT" {
		item, err := Type{Kind: Int, Size: 8}.encodeNumber(text)
		if d.Kind == Timedelta || !errors.Is(err, errNotNumber) {
			return item, err
		}
		if ticks, err = d.Unit.parseDate(text); err != nil {
			return nil, err
		}
	}
	return binary.LittleEndian.AppendUint64(nil, uint64(ticks)), nil
}

func (u TimeUnit) parseDate(text string) (int64, error) {
	s, known := u.scale()
	if !known {
		return 0, errors.New("it has no unit, so it takes only ticks or NaT")
	}
	// The time package stops at nanoseconds, so the fraction is read apart.
	text, decimals, _ := strings.Cut(strings.TrimSuffix(strings.Replace(text, " ", "T", 1), "Z"), ".")
	date, err := time.Parse(isoLayout[:min(len(text), len(isoLayout))], text)
	if err != nil || text == "" || strings.Trim(decimals, "0123456789") != "" || decimals != "" && len(text) != len(isoLayout) {
		return 0, errors.New("it is not NaT, a count of ticks or a date such as 2024-03-01T12:30")
	}
	ticks, _ := new(big.Rat).SetString("0." + decimals + "0")
	whole := true
	if s.months > 0 {
		whole = ticks.Sign() == 0 && date.Equal(time.Date(date.Year(), date.Month(), 1, 0, 0, 0, 0, time.UTC))
		ticks.SetFrac64(int64(date.Year()-1970)*12+int64(date.Month()-1), s.months*int64(u.Count))
	} else {
		ticks.Add(ticks, big.NewRat(date.Unix(), 1))
		ticks.Mul(ticks, new(big.Rat).SetFrac(s.perSecond(), big.NewInt(s.seconds*int64(u.Count))))
	}
	switch {
	case !whole || !ticks.IsInt():
		return 0, errors.New("it is finer than the unit")
	case !ticks.Num().IsInt64() || ticks.Num().Int64() == NaT:
		return 0, errors.New("it is out of the unit's range")
	}
	return ticks.Num().Int64(), nil
}

// formatTime spells a datetime as a date where it can, and all else as ticks.
func (d Type) formatTime(ticks int64) string {
	if ticks == NaT {
		return "NaT"
	}
	s, known := d.Unit.scale()
	count := new(big.Int).Mul(big.NewInt(ticks), big.NewInt(int64(d.Unit.Count)*(s.months+s.seconds)))
	whole, fraction := count.DivMod(count, s.perSecond(), new(big.Int))
	switch {
	case d.Kind == Timedelta || !known || whole.BitLen() > 55 || s.months > 0 && whole.BitLen() > 30:
		return strconv.FormatInt(ticks, 10)
	case s.months > 0:
		return time.Date(1970, time.Month(1+whole.Int64()), 1, 0, 0, 0, 0, time.UTC).Format(s.layout)
	}
	date := time.Unix(whole.Int64(), 0).UTC().Format(s.layout)
	if s.decimals > 0 {
		date += fmt.Sprintf(".%0*d", s.decimals, fraction)
	}
	return date
}
