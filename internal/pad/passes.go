package pad

import (
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work/buffer"
)

// This file finds the median of lanes that are too long to hold. Each pass over them
// counts how many cells fall in each of many ranges, and keeps the range that holds the
// middle. Once the cells in it are few, one more pass collects them.

// lanesPerPass is how many neighbouring lanes share the passes.
const lanesPerPass = 256

// A search looks for the key of one rank in one lane.
type search struct {
	low, high  key  // the candidates lie in this range
	narrowed   bool // until then, every key is a candidate
	candidates int
	rank       int // among the candidates; once found, among the keys that equal it

	// What this pass has seen. The slots hold the candidates if they fit, and otherwise counts.
	slots           []uint64
	collected       int
	least, greatest key // of the candidates
	below           key // the greatest key under low

	done            bool
	found, previous key // previous has the rank before, if there is one
}

func (s *search) collects() bool { return s.candidates <= len(s.slots) }

// shift is how many low bits of a key do not matter to the count that it adds to.
func (s *search) shift() int {
	// Few counts stay in the cache, but the highest 12 bits of a float say little of its rank.
	mostCounts := 1 << 12
	if s.high-s.low > math.MaxUint32 {
		mostCounts = 1 << 16
	}
	countBits := bits.Len(uint(min(len(s.slots), mostCounts))) - 1
	return max(0, bits.Len64(s.high-s.low)-countBits)
}

func (s *search) counts() []uint64 { return s.slots[:(s.high-s.low)>>s.shift()+1] }

func (s *search) startPass() {
	s.collected, s.least, s.greatest, s.below = 0, math.MaxUint64, 0, 0
	clear(s.counts())
}

// sifted is what some keys of a lane add to a pass.
type sifted struct {
	candidates             []key
	least, greatest, below key
}

// sift keeps the candidates among some keys, in place. It leaves the search as it is, so
// several workers may sift at once.
func (s *search) sift(keys []key) sifted {
	found := sifted{candidates: keys}
	if s.narrowed {
		found.candidates, found.below = keepInRange(keys, s.low, s.high)
	}
	found.least = picker[key]{least: true}.bestOfLane(math.MaxUint64, found.candidates)
	found.greatest = picker[key]{}.bestOfLane(0, found.candidates)
	return found
}

// keepInRange also returns the greatest key under low, or 0. It is kept out of line so
// that its variables fit in registers.
//
//go:noinline
func keepInRange(keys []key, low, high key) (inRange []key, below key) {
	span, kept, furthest := high-low, 0, key(0)
	for _, k := range keys {
		offset := k - low // a key under low wraps round, past those over high
		furthest = max(furthest, offset)
		if offset <= span {
			keys[kept] = k
			kept++
		}
	}
	if low+furthest < low {
		below = low + furthest
	}
	return keys[:kept], below
}

func (s *search) see(keys sifted) {
	s.least, s.greatest, s.below = min(s.least, keys.least), max(s.greatest, keys.greatest), max(s.below, keys.below)
	if s.collects() { // all fit, unless the file is changing
		s.collected += copy(s.slots[s.collected:], keys.candidates)
		return
	}
	counts, low, shift := s.slots, s.low, uint(s.shift())%64 // the remainder spares the loop a check
	for _, k := range keys.candidates {
		counts[(k-low)>>shift]++
	}
}

func (s *search) endPass() {
	switch {
	case s.least >= s.greatest || s.collects() && s.rank >= s.collected:
		s.finish(s.least, s.least)
	case s.collects():
		sorted := s.slots[:s.collected]
		selectNth(sorted, s.rank)
		lesser := sorted[:s.rank]
		s.finish(sorted[s.rank], greatestOf(lesser))
		for _, k := range lesser {
			s.rank -= oneIf(k < s.found)
		}
	default:
		s.narrow()
	}
}

func greatestOf(keys []key) key {
	if len(keys) == 0 {
		return 0
	}
	return slices.Max(keys)
}

func (s *search) finish(found, previous key) {
	s.done, s.found, s.previous = true, found, previous
	if s.rank == 0 {
		s.previous = s.below
	}
}

// narrow keeps the one range of this pass that holds the rank.
func (s *search) narrow() {
	shift, previous := s.shift(), s.below
	for i, count := range s.counts() {
		if s.rank < int(count) {
			start := s.low + key(i)<<shift
			if shift == 0 { // each count is of one key, so no more passes are needed
				s.done, s.found, s.previous = true, start, start
				if s.rank == 0 {
					s.previous = previous
				}
				return
			}
			width := min(key(1)<<shift-1, s.greatest-start)
			s.low, s.high, s.candidates = max(start, s.least), start+width, int(count)
			s.narrowed = true
			return
		}
		s.rank -= int(count)
		if count > 0 {
			previous = s.low + key(i)<<shift
		}
	}
	s.finish(s.greatest, s.greatest) // the file is changing, which is reported when it is closed
}

// A keyFunc appends to keys those of some packed cells of a lane. Several may run at once.
type keyFunc func(keys []key, lane int, items []byte) []key

// runSearches makes passes over the sample until the search in every lane is done.
func (s sample) runSearches(searches []search, keysOf keyFunc) error {
	const fewestSlots = 16
	perLane := max(s.scope.Budget().LaneBytes()/8/len(searches), fewestSlots)
	slots, memory := buffer.BorrowOf[uint64](perLane * len(searches))
	defer memory.Release()
	for i := range searches {
		searches[i].slots = slots[i*perLane:][:perLane]
	}
	eachUndone := func(do func(*search)) (found bool) {
		for i := range searches {
			if !searches[i].done {
				do(&searches[i])
				found = true
			}
		}
		return found
	}
	for eachUndone((*search).startPass) {
		if err := s.scan(func(c chunk) { s.seeChunk(c, searches, keysOf) }); err != nil {
			return err
		}
		eachUndone((*search).endPass)
	}
	return nil
}

// seeChunk shows each search that is not done the keys of its lane.
func (s sample) seeChunk(c chunk, searches []search, keysOf keyFunc) {
	items := c.items
	if s.rowLength > 1 {
		byLane := tensor.NewBlock(tensor.Whole(tensor.Shape{s.slabCount, s.rowLength, c.count}), tensor.C, s.dtype.Size)
		defer byLane.Release()
		tensor.Copy(byLane.View, rowsByLane(s, items, c.count))
		items = byLane.Bytes()
	}
	room, memory := buffer.BorrowOf[key](len(searches) * c.count)
	defer memory.Release()
	keys, laneBytes := make([]sifted, len(searches)), c.count*s.dtype.Size
	for lane := range searches {
		if !searches[lane].done {
			all := keysOf(room[lane*c.count:][:0], lane, items[lane*laneBytes:][:laneBytes])
			keys[lane] = searches[lane].sift(all)
		}
	}
	c.inTurn(func() {
		for lane := range searches {
			if !searches[lane].done {
				searches[lane].see(keys[lane])
			}
		}
	})
}

func (s sample) newSearches(rank int, greatest key) []search {
	return slices.Repeat([]search{{candidates: s.count, rank: rank, high: greatest}}, s.laneCount())
}

func (s sample) realMediansInPasses(results []byte) error {
	coding := keyCodingOf(s.dtype)
	searches, hasNaN := s.newSearches(s.count/2, coding.greatest), make([]atomic.Bool, s.laneCount())
	err := s.runSearches(searches, func(keys []key, lane int, items []byte) []key {
		keys = keys[:len(items)/s.dtype.Size]
		if sawNaN := coding.encode(keys, items); sawNaN {
			hasNaN[lane].Store(true)
		}
		return keys
	})
	middle, sums := s.middle(), make([]float64, s.laneCount())
	for lane, search := range searches {
		switch high := coding.decode(search.found); {
		case hasNaN[lane].Load():
			sums[lane] = math.NaN()
		case middle.count == 1:
			sums[lane] = middle.sum(high, high)
		default:
			sums[lane] = middle.sum(coding.decode(search.previous), high)
		}
	}
	storeMeans(results, sums, middle.count, s.dtype)
	return err
}

func (s sample) complexMediansInPasses(results []byte) error {
	lows, err := s.complexOfRank((s.count - 1) / 2)
	if err != nil {
		return err
	}
	highs := lows
	middle := s.middle()
	if middle.count == 2 {
		highs, err = s.complexOfRank(s.count / 2)
		if err != nil {
			return err
		}
	}
	var sums []float64
	for lane, low := range lows {
		sums = append(sums, middle.sum(low[0], highs[lane][0]), middle.sum(low[1], highs[lane][1]))
	}
	storeMeans(results, sums, middle.count, s.dtype)
	if s.dtype.IsShortFloat() {
		return keepFirstNaNs(s, buffer.Cast[[2]float32](results))
	}
	return keepFirstNaNs(s, buffer.Cast[[2]float64](results))
}

// complexOfRank finds the cell of a rank in each lane: first its real part, and then
// its imaginary part among the cells that have that real part.
func (s sample) complexOfRank(rank int) ([][2]float64, error) {
	byReal := s.newSearches(rank, math.MaxUint64)
	err := s.runSearches(byReal, func(keys []key, _ int, items []byte) []key {
		asFloats(items, s.dtype, func(parts []float64) {
			for i := 0; i < len(parts); i += 2 {
				keys = append(keys, keyOf(parts[i]))
			}
		})
		return keys
	})
	if err != nil {
		return nil, err
	}
	byImaginary := s.newSearches(0, math.MaxUint64)
	for lane := range byImaginary {
		byImaginary[lane].rank = byReal[lane].rank
	}
	err = s.runSearches(byImaginary, func(keys []key, lane int, items []byte) []key {
		asFloats(items, s.dtype, func(parts []float64) {
			for i := 0; i < len(parts); i += 2 {
				if keyOf(parts[i]) == byReal[lane].found {
					keys = append(keys, keyOf(parts[i+1]))
				}
			}
		})
		return keys
	})
	found := make([][2]float64, s.laneCount())
	for lane := range found {
		found[lane] = [2]float64{valueOf(byReal[lane].found), valueOf(byImaginary[lane].found)}
	}
	return found, err
}

// keepFirstNaNs makes the result of each lane that has a NaN the first such cell.
func keepFirstNaNs[F dtype.Real](s sample, results [][2]F) error {
	replaced := make([]bool, len(results))
	return s.scan(func(c chunk) {
		c.inTurn(func() {
			for i, z := range buffer.Cast[[2]F](c.items) {
				if !hasNaN(z) {
					continue
				}
				lane := i/(c.count*s.rowLength)*s.rowLength + i%s.rowLength
				if !replaced[lane] {
					results[lane], replaced[lane] = z, true
				}
			}
		})
	})
}
