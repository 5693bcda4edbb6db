package dtype

import (
	"encoding/binary"
	"errors"
	"math/big"
	"time"
)

// The calendar repeats every 400 years.
const (
	monthsPerCycle  = 400 * 12
	secondsPerCycle = 146_097 * 86400
)

// A timeConversion changes the unit of datetimes or timedeltas. It counts in big integers,
// so that only a result can overflow.
type timeConversion struct {
	toLength, fromLength *big.Int // of a tick, in months or attoseconds; nil for the generic unit
	toMonths, fromMonths bool
}

func newTimeConversion(to, from Type) timeConversion {
	var c timeConversion
	c.toLength, c.toMonths = to.Unit.length()
	c.fromLength, c.fromMonths = from.Unit.length()
	return c
}

const attosecondsPerSecond = 1e18

// length measures a tick in months if its length varies, and otherwise in attoseconds.
func (u TimeUnit) length() (length *big.Int, inMonths bool) {
	s, known := u.scale()
	if !known {
		return nil, false
	}
	if s.months > 0 {
		return bigProduct(s.months, int64(u.Count)), true
	}
	length = bigProduct(s.seconds*int64(u.Count), attosecondsPerSecond)
	return length.Quo(length, s.perSecond()), false
}

func (c timeConversion) convert(dst []byte, to Type, src []byte, _ Type) error {
	ticks := int64(binary.LittleEndian.Uint64(src))
	takesAnyUnit := ticks == NaT || c.fromLength == nil || ticks == 0 && to.Kind == Timedelta
	if takesAnyUnit {
		copy(dst, src)
		return nil
	}
	if c.toLength == nil {
		return errNoUnit
	}
	amount := big.NewInt(ticks)
	amount.Mul(amount, c.fromLength)
	switch {
	case c.toMonths == c.fromMonths:
	case to.Kind == Timedelta:
		return errors.New("months and years have no fixed length")
	case c.fromMonths:
		amount = startOfMonth(amount)
	default:
		month := monthOf(amount)
		if startOfMonth(month).Cmp(amount) != 0 {
			return errFinerThanUnit
		}
		amount = month
	}
	result, remainder := amount.QuoRem(amount, c.toLength, new(big.Int))
	if remainder.Sign() != 0 {
		return errFinerThanUnit
	}
	if !result.IsInt64() || result.Int64() == NaT {
		return errOutOfUnitsRange
	}
	binary.LittleEndian.PutUint64(dst, uint64(result.Int64()))
	return nil
}

// startOfMonth turns months from the epoch into attoseconds from it.
func startOfMonth(months *big.Int) *big.Int {
	cycles, rest := new(big.Int).DivMod(months, big.NewInt(monthsPerCycle), new(big.Int))
	date := time.Date(epochYear, time.January+time.Month(rest.Int64()), 1, 0, 0, 0, 0, time.UTC)
	seconds := cycles.Mul(cycles, big.NewInt(secondsPerCycle))
	seconds.Add(seconds, big.NewInt(date.Unix()))
	return seconds.Mul(seconds, big.NewInt(attosecondsPerSecond))
}

// monthOf turns attoseconds from the epoch into months from it, rounding down.
func monthOf(attoseconds *big.Int) *big.Int {
	seconds := new(big.Int).Div(attoseconds, big.NewInt(attosecondsPerSecond))
	cycles, rest := seconds.DivMod(seconds, big.NewInt(secondsPerCycle), new(big.Int))
	date := time.Unix(rest.Int64(), 0).UTC()
	months := cycles.Mul(cycles, big.NewInt(monthsPerCycle))
	return months.Add(months, big.NewInt(monthsFromEpoch(date)))
}

func monthsFromEpoch(date time.Time) int64 {
	return int64(12*(date.Year()-epochYear) + int(date.Month()-time.January))
}
