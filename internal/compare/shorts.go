package compare

import (
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
)

// areShorts reports whether two dtypes suit judgeShorts under a rule.
func areShorts(rule Rule, got, want dtype.Type) bool {
	isShort := (got.Kind == dtype.Int || got.Kind == dtype.Uint) && got.Size <= 2
	return isShort && got.Equivalent(want) && rule.Rtol.High == 0 && simd.ScreensShorts()
}

// judgeShorts is judgeCells for integers of 8 or 16 bits. Their errors fit 16 bits too, so
// four times as many fill a vector as of float64s.
func (w *worker) judgeShorts(errs []uint16, got, want []byte) {
	f := &w.fields[0]
	size, signed := f.got.Type.Size, f.got.Type.Kind == dtype.Int
	limits := f.screen.forShorts()
	for from := 0; from < len(errs); from += valuesAtOnce {
		part := errs[from:min(from+valuesAtOnce, len(errs))]
		gotPart := inNativeOrder(&w.swapped[0], itemRange(got, size, from, len(part)), f.got.Type)
		wantPart := inNativeOrder(&w.swapped[1], itemRange(want, size, from, len(part)), f.want.Type)
		if simd.ScreenShorts(part, gotPart, wantPart, size, signed, &limits) {
			continue
		}
		w.errs.reset(len(part))
		w.judge.values(f, gotPart, wantPart, &w.errs, 0, len(part))
		for i, err := range w.errs.highs {
			part[i] = uint16(max(int(err), 0))
		}
		limits = f.screen.forShorts()
	}
}

// forShorts rounds the limits down to whole numbers. Without rtol the greatest error is also the
// atol that would pass, so that needs no limit of its own.
func (s *screen) forShorts() simd.ShortLimits {
	const most = math.MaxUint16
	limits := simd.ShortLimits{Abs: uint16(min(s.Abs, most)), PassesUpTo: uint16(min(s.PassesUpTo, most))}
	if math.IsInf(s.Rel, 1) {
		limits.Base = most
		return limits
	}
	times, fraction := math.Modf(s.Rel)
	limits.Times = uint16(times)
	limits.Cap = most / max(limits.Times, 1)
	limits.Fraction = uint16(fraction * (most + 1))
	return limits
}
