package pad

import (
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/transform"
)

// wideOdd fills a side whose odd reflection goes on to reflect its own padding. NumPy
// does that in rounds whose reach depends on both widths, and the low bits of floats
// show it. So each round is a stage here, which reflects all that lies under it.
type wideOdd struct {
	lanes
	mode   Mode
	before int // the width of the side before the data
	rounds []oddRound
}

// An oddRound adds cells to both ends of lanes that have n so far.
type oddRound struct {
	n     int
	added [2]int
}

func (r oddRound) length() int { return r.added[Before] + r.n + r.added[After] }

// planOddRounds lists NumPy's rounds. Each but the last makes a lane two or three times as long.
func planOddRounds(n int, mode Mode, widths [2]int) []oddRound {
	var rounds []oddRound
	skipped := mode.skippedAtEdge()
	period := n - skipped
	for widths[Before] > 0 || widths[After] > 0 {
		reach := (n - skipped) / period * period
		round := oddRound{n: n}
		for end, left := range widths {
			round.added[end] = min(reach, left)
			widths[end] -= round.added[end]
		}
		rounds = append(rounds, round)
		n = round.length()
	}
	return rounds
}

// newWideOdd returns a filler that serves both sides.
func newWideOdd(l lanes, mode Mode, widths [2]int, data tensor.Reader) (filler, error) {
	o := wideOdd{l, mode, widths[Before], planOddRounds(l.n, mode, widths)}
	if !l.spanBlocks && o.length() <= l.scope.Budget().BlockBytes()/l.dtype.Size {
		return o, nil
	}
	padded, err := o.openLong(data)
	return given{o.numberedAsSides(padded)}, err
}

func (o wideOdd) length() int { return o.rounds[len(o.rounds)-1].length() }

// numberedAsSides numbers the cells of padded lanes from the first of the data.
func (o wideOdd) numberedAsSides(padded tensor.Reader) tensor.Reader {
	return transform.Shift(padded, make(tensor.Shape, len(o.shape)).With(o.axis, o.before))
}

// stage pads an array by one round. An edge that is nil is read from that array.
func (o wideOdd) stage(under tensor.Reader, round oddRound, edges [2]tensor.Reader) tensor.Reader {
	l := o.lanes
	l.n = round.n
	s := stage{data: under, axis: o.axis, n: round.n, first: -round.added[Before]}
	for end := range s.sides {
		s.sides[end] = narrowOdd{lanes: l, mode: o.mode, end: end, edges: edges[end]}
	}
	return s
}

// stack pads an array by some rounds. It is fast only for reading whole lanes, where each
// stage finds in its block all that it reflects.
func (o wideOdd) stack(data tensor.Reader, rounds []oddRound) tensor.Reader {
	for _, round := range rounds {
		data = o.stage(data, round, [2]tensor.Reader{})
	}
	return data
}

// fill builds short lanes whole.
func (o wideOdd) fill(b tensor.Block, data tensor.Reader) error {
	padded := o.numberedAsSides(o.stack(data, o.rounds))
	for group := range o.groups(b.Box(), o.cellsAtOnce()/o.length()).All() {
		if err := o.fillGroup(b.Sub(group), padded); err != nil {
			return err
		}
	}
	return nil
}

func (o wideOdd) fillGroup(b tensor.Block, padded tensor.Reader) error {
	whole := o.newBlock(b.Box().Along(o.axis, -o.before, o.length()))
	defer whole.Release()
	if err := padded.Read(whole.Block); err != nil {
		return err
	}
	tensor.Copy(b.View, whole.Sub(b.Box()).View)
	return nil
}

// openLong prepares lanes that are read in parts. It keeps what the first rounds make,
// which would come in tiny pieces, and of each later round only the edges.
func (o wideOdd) openLong(data tensor.Reader) (tensor.Reader, error) {
	kept := o.roundsToKeep()
	if kept > 0 {
		length := o.rounds[kept-1].length()
		parts := o.groups(o.face().Along(o.axis, 0, length), o.cellsAtOnce()/length)
		middle, err := blockio.Keep(o.scope, o.stack(data, o.rounds[:kept]), parts, o.dtype.Size)
		if err != nil {
			return nil, err
		}
		data = middle
	}
	for i, round := range o.rounds[kept:] {
		var edges [2]tensor.Reader
		for end, edge := range [2]int{0, round.n - 1} {
			if i == 0 || round.added[end] == 0 { // the first round's are stored already
				continue
			}
			face, err := o.keep(given{data}, nil, o.face().Along(o.axis, edge, 1), o.cellsAtOnce())
			if err != nil {
				return nil, err
			}
			edges[end] = face
		}
		data = o.stage(data, round, edges)
	}
	return data, nil
}

// roundsToKeep counts the rounds whose result is a few blocks at most, or is still made of short stretches.
func (o wideOdd) roundsToKeep() int {
	block := o.scope.Budget().BlockBytes() / o.dtype.Size
	slabCount, rowLength := o.slabs(o.shape)
	fewBlocks, shortStretch := 4*block, block/16
	longest := max(fewBlocks/slabCount, shortStretch) / rowLength
	count := 0
	for count < len(o.rounds) && o.rounds[count].length() <= longest {
		count++
	}
	return count
}
