package pad

import (
	"example.com/tpad.git/internal/blockio"
	"example.com/tpad.git/internal/tensor"
)

// wideOdd fills a side whose odd reflection goes on to reflect its own padding. NumPy
// does that in rounds whose reach depends on both widths, and the low bits of floats
// show it. So whole padded lanes are built, in the same rounds.
type wideOdd struct {
	lanes
	mode   Mode
	widths [2]int
}

// newWideOdd returns a filler that serves both sides.
func newWideOdd(l lanes, mode Mode, widths [2]int, data tensor.Reader) (filler, error) {
	o := wideOdd{l, mode, widths}
	if !l.spanBlocks && o.length() <= l.scope.Budget().BlockBytes() {
		return o, nil
	}
	room, err := blockio.NewRoom(l.scope, o.padded(l.face()), l.order, l.dtype.Size)
	if err != nil {
		return nil, err
	}
	err = o.build(l.face(), data, room, func(box tensor.Box, cells tensor.Reader) error {
		return room.Fill(cells, tensor.Consecutive(box, l.order, l.cellsAtOnce()))
	})
	return given{room}, err
}

func (o wideOdd) length() int { return o.widths[Before] + o.n + o.widths[After] }

// padded covers all of the padded lanes that pass through a box.
func (o wideOdd) padded(box tensor.Box) tensor.Box {
	return box.Along(o.axis, -o.widths[Before], o.length())
}

// fill builds short lanes in memory.
func (o wideOdd) fill(b tensor.Block, data tensor.Reader) error {
	for group := range o.groups(b.Box(), o.cellsAtOnce()/o.length()).All() {
		if err := o.fillGroup(b.Sub(group), data); err != nil {
			return err
		}
	}
	return nil
}

func (o wideOdd) fillGroup(b tensor.Block, data tensor.Reader) error {
	padded := o.newBlock(o.padded(b.Box()))
	defer padded.Release()
	built := alreadyRead{block: padded.Block, axis: o.axis}
	err := o.build(b.Box(), data, built, func(box tensor.Box, cells tensor.Reader) error { return cells.Read(padded.Sub(box)) })
	if err != nil {
		return err
	}
	return built.Read(b)
}

// build makes the padded lanes that pass through a box. It has store put cells where
// built can read them back.
func (o wideOdd) build(box tensor.Box, data, built tensor.Reader, store func(tensor.Box, tensor.Reader) error) error {
	if err := store(box.Along(o.axis, 0, o.n), data); err != nil {
		return err
	}
	skipped := o.mode.skippedAtEdge()
	period := o.n - skipped
	low, high := 0, o.n // the cells that are filled so far
	for high-low < o.length() {
		reach := (high - low - skipped) / period * period
		before := min(reach, low+o.widths[Before])
		after := min(reach, o.n+o.widths[After]-high)
		if before > 0 {
			if err := store(box.Along(o.axis, low-before, before), o.image(built, low, 2*low-1+skipped)); err != nil {
				return err
			}
		}
		if after > 0 {
			if err := store(box.Along(o.axis, high, after), o.image(built, high-1, 2*high-1-skipped)); err != nil {
				return err
			}
		}
		low -= before
		high += after
	}
	return nil
}

// image reads the odd image of the built cells about an edge. Its cell i mirrors cell sum-i.
func (o wideOdd) image(built tensor.Reader, edge, sum int) tensor.Reader {
	return tensor.ReaderFunc(func(b tensor.Block) error {
		last := b.Start[o.axis] + b.Shape[o.axis] - 1
		if err := built.Read(b.Flipped(o.axis).MovedTo(o.axis, sum-last)); err != nil {
			return err
		}
		return o.invert(b, built, edge)
	})
}
