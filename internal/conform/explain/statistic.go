package explain

import (
	"math"
	"slices"
	"strconv"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work/buffer"
)

// A tally follows one lane from the edge inwards. After each cell it can tell cheaply
// whether a statistic of the cells so far might be the lane's padding. Of complex
// numbers it sees the real parts.
type tally struct {
	target              float64
	count, below, above int
	sum, size           float64 // of the cells, and of their magnitudes
	// The nearest cells on either side of the target.
	under, over float64
	hasNaN      bool
}

func newTally(target float64) tally {
	return tally{target: target, under: math.Inf(-1), over: math.Inf(1)}
}

func (t *tally) add(v float64) {
	t.count++
	t.sum += v
	t.size += math.Abs(v)
	switch {
	case v < t.target:
		t.below++
		t.under = max(t.under, v)
	case v > t.target:
		t.above++
		t.over = min(t.over, v)
	case math.IsNaN(v):
		t.hasNaN = true
	}
}

// A leeway is how far rounding may move a statistic.
type leeway struct {
	absolute float64
	stored   float64 // relative, on storing the result
	added    float64 // relative, on each addition
}

func leewayOf(d dtype.Type) leeway {
	switch {
	case d.Kind == dtype.Bool: // any share of true cells is true
		return leeway{absolute: math.Nextafter(1, 0)}
	case !d.IsFloating():
		return leeway{absolute: 0.5, stored: 0x1p-52, added: 0x1p-52}
	}
	digits := d.FloatFormat().Digits
	least := map[int]float64{dtype.Float16.Digits: 0x1p-24, dtype.Float32.Digits: 0x1p-149, dtype.Float64.Digits: 0x1p-1073}
	return leeway{least[digits], math.Ldexp(1, 1-digits), math.Ldexp(1, 1-max(digits, dtype.Float32.Digits))}
}

// allows reports whether the statistic of the cells so far might be the target.
func (t *tally) allows(mode pad.Mode, l leeway) bool {
	equal := t.count - t.below - t.above
	mayOverflow := t.hasNaN || t.size >= math.MaxFloat32
	switch {
	case math.IsNaN(t.target):
		return mayOverflow
	case t.hasNaN:
		return false
	case mode == pad.Maximum:
		return t.above == 0 && equal > 0
	case mode == pad.Minimum:
		return t.below == 0 && equal > 0
	case math.IsInf(t.target, 0):
		return mayOverflow
	}
	slack := l.absolute + l.stored*math.Abs(t.target)
	if mode == pad.Median {
		if 2*max(t.below, t.above) > t.count {
			return false
		}
		return equal > 0 || math.Abs(t.under/2+t.over/2-t.target) <= 2*slack
	}
	count := float64(t.count)
	slack += l.added * t.size * min(1, 8/math.Sqrt(count)) // in a long sum, most errors cancel
	return math.Abs(t.sum/count-t.target) <= slack || math.IsInf(t.size, 0)
}

// rulesOut reports whether no further cells can make the statistic the target.
func (t *tally) rulesOut(mode pad.Mode) bool {
	return mode == pad.Maximum && t.above > 0 || mode == pad.Minimum && t.below > 0
}

// fitStatistic finds a statistic's length, or tries only the whole lane. Tallies of a few
// lanes propose a length, and a lane that refutes it joins them.
func (d *side) fitStatistic(mode pad.Mode, wholeLane bool) *fill {
	const mostGuesses = 64
	face := d.outermost()
	probes := []tensor.Box{d.laneGroup(face)}
	if wholeLane {
		if !d.mayBeWholeLane(mode, probes[0]) {
			return nil
		}
		return d.firstThatGives(mode, []string{""}, style{})
	}
	if found := d.fit(mode, style{noOptions: true}); found != nil {
		return found
	}
	length := 0
	for guesses := 0; guesses < mostGuesses && (guesses < 8 || !d.exhausted()); guesses++ {
		length = d.nextLength(mode, probes, length+1)
		if length == 0 {
			return nil
		}
		d.effort -= face.Shape.Cells() * length * d.in.DType.Size
		found := d.firstThatGives(mode, []string{strconv.Itoa(length)}, style{})
		if found != nil || len(d.witnesses) == 0 {
			return found
		}
		probes = append(probes, cellBox(nearestIn(face, d.witnesses[0])))
	}
	return nil
}

// laneGroup picks lanes from the middle of a face, where they are likeliest to hold data.
func (d *side) laneGroup(face tensor.Box) tensor.Box {
	const mostLanes = 64
	groups := tensor.Consecutive(face, d.in.Order, min(mostLanes, d.cellsAtOnce()/d.dataLength()))
	return groups.At(groups.Count() / 2)
}

// mayBeWholeLane spares most sides a pass over all their lanes.
func (d *side) mayBeWholeLane(mode pad.Mode, probe tensor.Box) bool {
	l := leewayOf(d.in.DType)
	l.added *= math.Sqrt(float64(d.dataLength())) // all the errors may lean one way
	if d.wholeLanes == nil {
		d.wholeLanes = d.tallyWholeLanes(probe)
	}
	return d.hasTolerance() || !slices.ContainsFunc(d.wholeLanes, func(t tally) bool { return !t.allows(mode, l) })
}

func (d *side) tallyWholeLanes(probe tensor.Box) []tally {
	tallies := d.newTallies(probe)
	for from := 0; from < d.dataLength() && !d.stopped(); {
		count := min(d.dataLength()-from, max(1, d.cellsAtOnce()/len(tallies)))
		d.eachLane(probe, from, count, func(lane int, values []float64) {
			for _, v := range values {
				tallies[lane].add(v)
			}
		})
		from += count
	}
	return tallies
}

// nextLength returns the least length from the given one on that every probe allows,
// or 0 if only the whole lane is left.
func (d *side) nextLength(mode pad.Mode, probes []tensor.Box, least int) int {
	l := leewayOf(d.in.DType)
	tallies := make([][]tally, len(probes))
	for i, probe := range probes {
		tallies[i] = d.newTallies(probe)
	}
	longest := d.dataLength() - 1
	for from := 0; from < longest && !d.stopped(); {
		// Most lengths are short, so the steps start small.
		count := min(longest-from, from+glanceCells, max(1, d.cellsAtOnce()/len(tallies[0])))
		refuted := make([]bool, count)
		for i, probe := range probes {
			d.eachLane(probe, from, count, func(lane int, values []float64) {
				t := &tallies[i][lane]
				for j, v := range values {
					t.add(v)
					refuted[j] = refuted[j] || t.count < least || !t.allows(mode, l)
				}
			})
		}
		if j := slices.Index(refuted, false); j >= 0 {
			return from + j + 1
		}
		if slices.ContainsFunc(slices.Concat(tallies...), func(t tally) bool { return t.rulesOut(mode) }) {
			return 0
		}
		from += count
	}
	return 0
}

func (d *side) newTallies(probe tensor.Box) []tally {
	var tallies []tally
	d.eachLaneOf(d.padded, probe, func(_ int, values []float64) { tallies = append(tallies, newTally(values[0])) })
	return tallies
}

// eachLane hands use some of the data behind each cell of a probe, counted from the edge.
func (d *side) eachLane(probe tensor.Box, from, count int, use func(lane int, values []float64)) {
	if d.end == pad.After {
		from = d.dataLength() - from - count
	}
	cropped := max(-d.widths[pad.Before], 0)
	box := tensor.Box{Start: sum(probe.Start, d.shift), Shape: probe.Shape}.Along(d.axis, cropped+from, count)
	d.effort -= 8 * box.Shape.Cells() // a tally is slower than a read
	d.eachLaneOf(d.source, box, func(lane int, values []float64) {
		if d.end == pad.After {
			slices.Reverse(values)
		}
		use(lane, values)
	})
}

// eachLaneOf hands use the real parts of each lane of a box.
func (d *side) eachLaneOf(a tensor.Array, box tensor.Box, use func(lane int, values []float64)) {
	items := d.lanes(a, box, d.axis)
	defer items.Release()
	parts := a.DType.Size / a.DType.Part().Size
	values, memory := buffer.BorrowOf[float64](box.Shape.Cells() * parts)
	defer memory.Release()
	widen(values, items.Bytes(), a.DType)
	for i := range box.Shape.Cells() {
		switch {
		case a.DType.IsTime() && values[i] == dtype.NaT, parts == 2 && math.IsNaN(values[2*i+1]):
			values[i] = math.NaN()
		case parts == 2:
			values[i] = values[2*i]
		}
	}
	n := box.Shape[d.axis]
	for lane := range box.Shape.Cells() / n {
		use(lane, values[lane*n:][:n])
	}
}
