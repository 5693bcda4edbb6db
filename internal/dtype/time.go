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

// A TimeUnit is the length of a tick, such as 25 (Count) microseconds (Name "us").
// The zero value is NumPy's generic unit.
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

// A scale is the length of a named unit. Years and months vary in length, so they are
// measured in months. Every other unit lasts seconds / 10^decimals.
type scale struct {
	months, seconds int64 // one of the two is 0
	decimals        int
	layout          string // shows a date down to the unit, for time.Format
}

const (
	isoLayout     = "2006-01-02T15:04:05"
	epochYear     = 1970
	decimalDigits = "0123456789"
)

// scale reports false for the generic unit, and for a name that NumPy does not have.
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

// perSecond is 10^decimals.
func (s scale) perSecond() *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(s.decimals)), nil)
}

// ParseTimeUnit reads what String writes, and divided units such as "[s/1000]".
func ParseTimeUnit(text string) (unit TimeUnit, ok bool) {
	if text == "" || text == "[generic]" {
		return TimeUnit{}, true
	}
	body, opened := strings.CutPrefix(text, "[")
	body, closed := strings.CutSuffix(body, "]")
	body, divisorText, divided := strings.Cut(body, "/")
	name := strings.TrimLeft(body, decimalDigits)
	countText := strings.TrimSuffix(body, name)
	unit = TimeUnit{Name: strings.Replace(name, "μ", "u", 1), Count: 1}
	if countText != "" {
		unit.Count, _ = strconv.Atoi(countText) // an overflow gives MaxInt, which is not valid
	}
	if divided && unit.isValid() {
		divisor, _ := strconv.Atoi(divisorText) // anything but a number gives 0, which divides nothing
		unit = unit.dividedBy(divisor)
	}
	return unit, opened && closed && unit.isValid()
}

func (u TimeUnit) isValid() bool {
	_, known := u.scale()
	return known && u.Count > 0 && u.Count <= math.MaxInt32
}

// dividedBy gives a part of u in the first finer unit that has it whole, or an invalid unit.
// The units that it tries, and their round numbers for years and months, are NumPy's.
func (u TimeUnit) dividedBy(divisor int) TimeUnit {
	finerUnits := map[string][]TimeUnit{
		"Y":  {{"M", 12}, {"W", 52}, {"D", 365}},
		"M":  {{"W", 4}, {"D", 30}, {"h", 720}},
		"W":  {{"D", 7}, {"h", 168}, {"m", 10080}},
		"D":  {{"h", 24}, {"m", 1440}, {"s", 86400}},
		"h":  {{"m", 60}, {"s", 3600}},
		"m":  {{"s", 60}, {"ms", 60000}},
		"s":  {{"ms", 1e3}, {"us", 1e6}},
		"ms": {{"us", 1e3}, {"ns", 1e6}},
		"us": {{"ns", 1e3}, {"ps", 1e6}},
		"ns": {{"ps", 1e3}, {"fs", 1e6}},
		"ps": {{"fs", 1e3}, {"as", 1e6}},
		"fs": {{"as", 1e3}},
	}
	if divisor == 1 {
		return u
	}
	for _, finer := range finerUnits[u.Name] {
		if divisor > 0 && finer.Count%divisor == 0 {
			return TimeUnit{finer.Name, u.Count * (finer.Count / divisor)}
		}
	}
	return TimeUnit{}
}

// encodeTime reads NaT, a count of ticks or, for a datetime, a date.
func (d Type) encodeTime(text string) ([]byte, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	if text == "NAT" {
		return encodeTicks(NaT), nil
	}
	item, err := int64Type().encodeNumber(text)
	mayBeDate := d.Kind == Datetime && errors.Is(err, errNotNumber)
	if !mayBeDate {
		return item, err
	}
	ticks, err := d.Unit.ticksOfDate(text)
	if err != nil {
		return nil, err
	}
	return encodeTicks(ticks), nil
}

func encodeTicks(ticks int64) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(ticks)) }

var (
	errNotDate         = errors.New("it is not NaT, a count of ticks or a date such as 2024-03-01T12:30")
	errFinerThanUnit   = errors.New("it is finer than the unit")
	errOutOfUnitsRange = errors.New("it is out of the unit's range")
	errNoUnit          = errors.New("it has no unit, so it takes only ticks or NaT")
)

// ticksOfDate reads a date, which must be a whole number of ticks from the epoch.
func (u TimeUnit) ticksOfDate(text string) (int64, error) {
	s, known := u.scale()
	if !known {
		return 0, errNoUnit
	}
	date, fraction, err := parseDate(text)
	if err != nil {
		return 0, err
	}
	var ticks *big.Rat
	if s.months > 0 {
		firstDay := time.Date(date.Year(), date.Month(), 1, 0, 0, 0, 0, time.UTC)
		if !date.Equal(firstDay) || fraction.Sign() != 0 {
			return 0, errFinerThanUnit
		}
		ticks = big.NewRat(monthsFromEpoch(date), s.months*int64(u.Count))
	} else {
		seconds := new(big.Rat).Add(big.NewRat(date.Unix(), 1), fraction)
		ticksPerSecond := new(big.Rat).SetFrac(s.perSecond(), big.NewInt(s.seconds*int64(u.Count)))
		ticks = new(big.Rat).Mul(seconds, ticksPerSecond)
	}
	if !ticks.IsInt() {
		return 0, errFinerThanUnit
	}
	count := ticks.Num()
	if !count.IsInt64() || count.Int64() == NaT {
		return 0, errOutOfUnitsRange
	}
	return count.Int64(), nil
}

// parseDate reads an ISO 8601 date, which may stop after any of its parts. It returns the
// fraction of a second separately, because the time package stops at nanoseconds.
func parseDate(text string) (date time.Time, fraction *big.Rat, err error) {
	text = strings.Replace(text, " ", "T", 1)
	text = strings.TrimSuffix(text, "Z")
	dateText, decimals, _ := strings.Cut(text, ".")
	layout := isoLayout[:min(len(dateText), len(isoLayout))]
	date, err = time.Parse(layout, dateText)
	if err != nil || dateText == "" {
		return time.Time{}, nil, errNotDate
	}
	if decimals == "" {
		return date, new(big.Rat), nil
	}
	followsSeconds := len(dateText) == len(isoLayout)
	onlyDigits := strings.Trim(decimals, decimalDigits) == ""
	if !followsSeconds || !onlyDigits {
		return time.Time{}, nil, errNotDate
	}
	fraction, ok := new(big.Rat).SetString("0." + decimals)
	if !ok {
		return time.Time{}, nil, errNotDate
	}
	return date, fraction, nil
}

// spellTime spells a datetime as a date where it can, and all else as ticks.
func (d Type) spellTime(ticks int64) string {
	if ticks == NaT {
		return "NaT"
	}
	if d.Kind == Datetime {
		if date, ok := d.Unit.spellDate(ticks); ok {
			return date
		}
	}
	return strconv.FormatInt(ticks, 10)
}

// spellDate reports false for the generic unit, and for a date that is too far from the
// epoch for the time package.
func (u TimeUnit) spellDate(ticks int64) (string, bool) {
	const mostBitsOfMonths, mostBitsOfSeconds = 30, 55
	s, known := u.scale()
	if !known {
		return "", false
	}
	if s.months > 0 {
		months := bigProduct(ticks, s.months*int64(u.Count))
		if months.BitLen() > mostBitsOfMonths {
			return "", false
		}
		month := time.January + time.Month(months.Int64()) // time.Date carries it into the year
		return time.Date(epochYear, month, 1, 0, 0, 0, 0, time.UTC).Format(s.layout), true
	}
	scaledSeconds := bigProduct(ticks, s.seconds*int64(u.Count))
	seconds, fraction := scaledSeconds.DivMod(scaledSeconds, s.perSecond(), new(big.Int))
	if seconds.BitLen() > mostBitsOfSeconds {
		return "", false
	}
	date := time.Unix(seconds.Int64(), 0).UTC().Format(s.layout)
	if s.decimals > 0 {
		date += fmt.Sprintf(".%0*d", s.decimals, fraction)
	}
	return date, true
}

func bigProduct(a, b int64) *big.Int { return new(big.Int).Mul(big.NewInt(a), big.NewInt(b)) }
