package pad

import (
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/work/buffer"
)

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type ordered interface{ integer | float32 | float64 }

// extreme finds each lane's maximum or minimum. NaN and NaT win.
func (s sample) extreme(results []byte) error {
	sign := direction(+1)
	if s.mode == Minimum {
		sign = -1
	}
	switch d, format := s.dtype, s.dtype.FloatFormat(); {
	case d.Kind == dtype.Bool:
		err := foldOrdered[uint8](s, results)
		for i, b := range results {
			results[i] = min(b, 1)
		}
		return err
	case d.Kind == dtype.Uint:
		return bySize(d, foldOrdered[uint8], foldOrdered[uint16], foldOrdered[uint32], foldOrdered[uint64])(s, results)
	case d.Kind == dtype.Int:
		return bySize(d, foldOrdered[int8], foldOrdered[int16], foldOrdered[int32], foldOrdered[int64])(s, results)
	case d.Kind == dtype.Datetime:
		return fold(s, results, sign.keepTimes)
	case d.Kind == dtype.Complex && format == dtype.Float32:
		return fold(s, results, complexPicker[float32]{float32(sign)}.keep)
	case d.Kind == dtype.Complex:
		return fold(s, results, complexPicker[float64]{float64(sign)}.keep)
	case format == dtype.Float16:
		return fold(s, results, sign.keepFloat16)
	case format == dtype.Float32:
		return foldOrdered[float32](s, results)
	default:
		return foldOrdered[float64](s, results)
	}
}

// bySize picks the choice that is meant for items of 1, 2, 4 or 8 bytes.
func bySize[T any](d dtype.Type, one, two, four, eight T) T {
	switch d.Size {
	case 1:
		return one
	case 2:
		return two
	case 4:
		return four
	}
	return eight
}

func isNaT(ticks int64) bool { return ticks == dtype.NaT }

func hasNaN[F dtype.Real](z [2]F) bool {
	return isNaN(z[0]) || isNaN(z[1])
}

// fold starts from the first row of each slab, and calls update with that row of results
// and the rows that follow.
func fold[T any](s sample, results []byte, update func(best, rows []T)) error {
	foldChunk := func(c chunk, winners []T, isFirst bool) {
		values, slabSize := buffer.Cast[T](c.items), c.count*s.rowLength
		for slab := range s.slabCount {
			best := winners[slab*s.rowLength:][:s.rowLength]
			rows := values[slab*slabSize:][:slabSize]
			if isFirst {
				copy(best, rows)
				rows = rows[s.rowLength:]
			}
			update(best, rows)
		}
	}
	return s.scan(func(c chunk) {
		// In a lane's first rows the winner changes often, and each change is a mispredicted
		// branch. So only a chunk of many rows is worth starting afresh, out of turn.
		const manyRows = 128
		if c.count < manyRows {
			c.inTurn(func() { foldChunk(c, buffer.Cast[T](results), c.from == 0) })
			return
		}
		winners, memory := buffer.BorrowOf[T](s.laneCount())
		defer memory.Release()
		foldChunk(c, winners, true)
		keepWinners(c, buffer.Cast[T](results), winners, update)
	})
}

// keepWinners updates the results with the winners of a chunk.
func keepWinners[T any](c chunk, results, winners []T, update func(best, rows []T)) {
	c.inTurn(func() {
		if c.from == 0 {
			copy(results, winners)
		} else {
			update(results, winners)
		}
	})
}

// A direction is +1 for a maximum and -1 for a minimum. Once numbers are multiplied by it,
// the greatest wins. It serves the types for which NumPy gives a tie to the first.
type direction int

func (sign direction) keepTimes(best, rows []int64) {
	lane := 0
	for _, v := range rows {
		if b := best[lane]; isNaT(v) || !isNaT(b) && int64(sign)*v > int64(sign)*b {
			best[lane] = v
		}
		lane = nextLane(lane, len(best))
	}
}

func (sign direction) keepFloat16(best, rows []uint16) {
	lane := 0
	for _, v := range rows {
		if sign.rankFloat16(v) > sign.rankFloat16(best[lane]) {
			best[lane] = v
		}
		lane = nextLane(lane, len(best))
	}
}

// rankFloat16 is greater for a better value. Both zeros have one rank, as do all NaNs.
func (sign direction) rankFloat16(bits uint16) int {
	const magnitudeBits, infinity = 0x7FFF, 0x7C00
	magnitude := int(bits & magnitudeBits)
	if magnitude > infinity {
		return infinity + 1
	}
	ownSign := 1 - 2*int(bits>>15)
	return int(sign) * ownSign * magnitude
}

// A complexPicker orders complex numbers by their real parts, and then their imaginary ones.
type complexPicker[F dtype.Real] struct{ sign F }

func (p complexPicker[F]) keep(best, rows [][2]F) {
	if len(best) == 1 {
		p.keepInLane(&best[0], rows)
		return
	}
	for ; len(rows) > 0; rows = rows[len(best):] {
		row := rows[:len(best)]
		for i := range row {
			if !(p.sign*row[i][0] < p.sign*best[i][0]) || isNaN(row[i][1]) {
				p.weigh(&best[i], &row[i])
			}
		}
	}
}

func (p complexPicker[F]) keepInLane(best *[2]F, lane [][2]F) {
	bar := p.sign * best[0]
	for i := range lane {
		if !(p.sign*lane[i][0] < bar) || isNaN(lane[i][1]) {
			p.weigh(best, &lane[i])
			bar = p.sign * best[0]
		}
	}
}

// weigh decides on a cell that does not lose by its real part alone. Few cells get this far.
func (p complexPicker[F]) weigh(best, v *[2]F) {
	losesTie := v[0] == best[0] && p.sign*v[1] <= p.sign*best[1]
	if !losesTie && !isNaN(best[0]) && !isNaN(best[1]) {
		*best = *v
	}
}

// nextLane steps along a row and on to the next, so that one loop serves narrow rows too.
func nextLane(lane, rowLength int) int {
	if lane+1 == rowLength {
		return 0
	}
	return lane + 1
}
