package pad

import (
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work/buffer"
)

// NumPy's order of additions shows in the low bits of a mean, so it is kept: one by
// one across rows, but pairwise along a lane that is contiguous.
const (
	pairwiseLeaf = 128  // floats that are summed without splitting
	partialSums  = 8    // that such a leaf keeps
	castBuffer   = 8192 // cells that NumPy converts, and so sums, at a time
)

// sumBytes is the size of the sum of one lane.
func sumBytes(d dtype.Type) int {
	floats := floatsIn(d)
	if d.IsShortFloat() {
		return floats * dtype.Float32.Size
	}
	return floats * dtype.Float64.Size
}

// mean sums in F, which is NumPy's accumulator for the dtype.
func mean[F dtype.Real](s sample, results []byte) error {
	sums, memory := buffer.BorrowOf[F](s.laneCount() * s.floatsPerCell())
	defer memory.Release()
	clear(sums)
	add := addAcrossRows[F]
	if s.order.Stride(s.shape, s.axis) == 1 {
		add = addAlongLanes[F]
	}
	if err := add(s, sums); err != nil {
		return err
	}
	floats := s.floatsPerCell()
	wide, wideMemory := buffer.BorrowOf[float64](min(len(sums), s.cellsAtOnce()*floats))
	defer wideMemory.Release()
	for part := range slices.Chunk(sums, len(wide)) {
		for i, sum := range part {
			wide[i] = float64(sum)
		}
		size := len(part) / floats * s.dtype.Size
		storeMeans(results[:size], wide[:len(part)], s.count, s.dtype)
		results = results[size:]
	}
	return nil
}

// storeMeans divides sums by the count and rounds them to the dtype.
func storeMeans(results []byte, sums []float64, count int, d dtype.Type) {
	divisor := float64(count)
	switch {
	case d.Kind == dtype.Complex:
		divideComplex(sums, divisor, dtype.Float64)
	case d.FloatFormat() == dtype.Float16: // rounded to its accumulator first
		for i, sum := range sums {
			sums[i] = float64(float32(sum / divisor))
		}
	default:
		for i, sum := range sums {
			sums[i] = sum / divisor
		}
	}
	dtype.Narrow(results, sums, d)
}

func addAcrossRows[F dtype.Real](s sample, sums []F) error {
	row := s.rowLength * s.floatsPerCell()
	return s.scan(func(c chunk) {
		asFloats(c.items, s.dtype, func(values []F) {
			c.inTurn(func() {
				for slab := range s.slabCount {
					addRows(sums[slab*row:][:row], values[slab*c.count*row:][:c.count*row])
				}
			})
		})
	})
}

// addRows adds rows to sums in order, four at a time to save stores.
func addRows[F dtype.Real](sums, rows []F) {
	n := len(sums)
	done := simd.AddRows(sums, rows)
	if done == n {
		return
	}
	sums = sums[done:]
	for ; len(rows) >= 4*n; rows = rows[4*n:] {
		a, b, c, d := rows[done:n], rows[n+done:2*n], rows[2*n+done:3*n], rows[3*n+done:4*n]
		for i, sum := range sums {
			sums[i] = sum + a[i] + b[i] + c[i] + d[i]
		}
	}
	for ; len(rows) > 0; rows = rows[n:] {
		for i, v := range rows[done:n] {
			sums[i] += v
		}
	}
}

func addAlongLanes[F dtype.Real](s sample, sums []F) error {
	d := s.dtype
	if isConverted := d.BigEndian || !d.IsFloating() || d.FloatFormat() == dtype.Float16; isConverted {
		return addCastBuffers(s, sums)
	}
	return addHalves(s, sums)
}

// addCastBuffers sums each buffer of a lane pairwise, and adds those sums one by one.
func addCastBuffers[F dtype.Real](s sample, sums []F) error {
	s.chunkRows = tensor.CeilDiv(s.rowsAtOnce(), castBuffer) * castBuffer
	return s.scan(func(c chunk) {
		parts, memory := buffer.BorrowOf[F](tensor.CeilDiv(c.count, castBuffer) * len(sums))
		defer memory.Release()
		sumStretches(s, parts, c, castBuffer)
		c.inTurn(func() { addRows(sums, parts) })
	})
}

// addHalves sums each lane pairwise. Lanes that are too long to load are halved where pairwise
// would halve them, so the size of a block makes no difference.
func addHalves[F dtype.Real](s sample, sums []F) error {
	floats, depth := s.floatsPerCell(), 0
	for n := s.count; n > s.rowsAtOnce() && n*floats > 2*pairwiseLeaf; n /= 2 {
		depth++
	}
	// The bits of a chunk's number say which half it lies in, from the highest down.
	rows := func(i int) (from, count int) {
		count = s.count
		for bit := depth - 1; bit >= 0; bit-- {
			half := pairwiseSplit(count*floats) / floats
			if i>>bit&1 == 0 {
				count = half
			} else {
				from, count = from+half, count-half
			}
		}
		return from, count
	}
	var waiting [][]F // the sums of first halves, the shortest last
	err := s.scanChunks(1<<depth, rows, func(c chunk) {
		sum := make([]F, len(sums))
		sumStretches(s, sum, c, c.count)
		c.inTurn(func() {
			for i := c.number; i%2 == 1; i /= 2 {
				first := waiting[len(waiting)-1]
				addRows(first, sum)
				sum, waiting = first, waiting[:len(waiting)-1]
			}
			waiting = append(waiting, sum)
		})
	})
	if err == nil {
		addRows(sums, waiting[0])
	}
	return err
}

// sumStretches cuts a chunk's lanes into stretches of a length. For each, it stores the
// pairwise sum of every lane.
func sumStretches[F dtype.Real](s sample, sums []F, c chunk, length int) {
	floats := s.floatsPerCell()
	asFloats(c.items, s.dtype, func(values []F) {
		if floats == 1 && c.count < partialSums {
			sumShortLanes(sums, values, c.count)
			return
		}
		for from := 0; from < c.count; from += length {
			for lane := range s.laneCount() {
				re, im := pairwise(values[(lane*c.count+from)*floats:][:min(length, c.count-from)*floats], floats)
				sums[0] = re
				if floats == 2 {
					sums[1] = im
				}
				sums = sums[floats:]
			}
		}
	})
}

// sumShortLanes is pairwise for lanes too short to have partial sums, without a call for each.
func sumShortLanes[F dtype.Real](sums, values []F, length int) {
	for lane := range sums {
		var sum F
		for _, value := range values[lane*length:][:length] {
			sum += value
		}
		sums[lane] = sum
	}
}

func pairwiseSplit(floats int) int { return floats / 2 / partialSums * partialSums }

// pairwise sums real numbers, or complex ones if there are two floats to a cell. It overwrites x.
func pairwise[F dtype.Real](x []F, floatsPerCell int) (re, im F) {
	if len(x) > pairwiseLeaf {
		half := pairwiseSplit(len(x))
		re, im = pairwise(x[:half], floatsPerCell)
		re2, im2 := pairwise(x[half:], floatsPerCell)
		return re + re2, im + im2
	}
	if len(x) >= partialSums {
		r := (*[partialSums]F)(x)
		done := len(x) / partialSums * partialSums
		addRows(r[:], x[partialSums:done])
		x = x[done:]
		if floatsPerCell == 1 {
			re = ((r[0] + r[1]) + (r[2] + r[3])) + ((r[4] + r[5]) + (r[6] + r[7]))
		} else {
			re = (r[0] + r[2]) + (r[4] + r[6])
			im = (r[1] + r[3]) + (r[5] + r[7])
		}
	}
	for i := 0; i < len(x); i += floatsPerCell {
		re += x[i]
		if floatsPerCell == 2 {
			im += x[i+1]
		}
	}
	return re, im
}
