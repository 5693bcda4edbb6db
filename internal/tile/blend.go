package tile

import (
	"iter"
	"math"
	"slices"
	"sync/atomic"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// A blender reads the weighted mean of the tiles over each cell. Tiles are always added
// in the same order, so the bits do not depend on how the work is cut up.
//
// The axes before the first that is cut are channels. They all have the same weights, so
// those are worked out once for a part of the other axes, and then serve every channel.
type blender struct {
	whole    Joining
	space    Joining // the axes after the channels
	channels int     // how many axes those are
	read     ReadFunc
	dtype    dtype.Type
	profiles []profile
	// lastCut is the last axis of the space that is cut. A row is the cells from that axis on.
	lastCut        int
	cellsAtOnce    int
	mixtureBytes   int
	channelsAtOnce int // that are read together, so that small tiles are not read in scraps

	// Where all tiles have the same bits, so must the cell. The mean sees to that, unless it
	// is a NaN, or the dtype has as many digits as a float64. Then bits must be compared.
	comparesBits atomic.Bool
}

// Channels that are blended together share one buffer of sums. More than this would each get too few cells.
const mostChannelsAtOnce = 16

func newBlender(j Joining, read ReadFunc, d dtype.Type, budget work.Budget) *blender {
	b := &blender{whole: j, space: j, read: read, dtype: d, cellsAtOnce: budget.JoinBytes() / 64, mixtureBytes: budget.JoinBytes() / 2}
	b.channels = slices.IndexFunc(j.Grid, func(l Line) bool { return l.isCut })
	b.space.Grid = j.Grid[b.channels:]
	for axis, line := range b.space.Grid {
		b.profiles = append(b.profiles, newProfile(j.Blend, line, budget.JoinBytes()/8))
		if line.isCut {
			b.lastCut = axis
		}
	}
	b.comparesBits.Store(d.Size == 8)
	piece, channels := b.space.Grid.largestPiece(b.space.Grid.shape()), j.Grid[:b.channels].shape()
	b.channelsAtOnce = min(channels.Cells(), tensor.CeilDiv(2*goodRead/d.Size, piece.Cells()), mostChannelsAtOnce)
	return b
}

func (b *blender) Read(block tensor.Block) error {
	space := tensor.Box{Start: block.Start[b.channels:], Shape: block.Shape[b.channels:]}
	channels := tensor.Box{Start: block.Start[:b.channels], Shape: block.Shape[:b.channels]}
	channelsAtOnce := min(b.channelsAtOnce, channels.Shape.Cells())
	partCells := max(b.cellsAtOnce/channelsAtOnce, 1)
	m := new(mixture)
	for zone := range b.zones(space) {
		for part := range b.space.Grid.Parts(zone, partCells, b.dtype.Size).All() {
			if err := b.readPart(block, m, part, channels); err != nil {
				return err
			}
		}
	}
	return nil
}

// zones cuts a box where tiles begin and end, if they are long and lie in one line. Most
// zones are then of one tile, and need no arithmetic.
func (b *blender) zones(box tensor.Box) iter.Seq[tensor.Box] {
	longZone := b.cellsAtOnce / 16
	return func(yield func(tensor.Box) bool) {
		axis := b.space.Grid.rowAxis()
		line := b.space.Grid[axis]
		from, to := box.Start[axis], box.Start[axis]+box.Shape[axis]
		isInLine := line.count() == b.space.Grid.Count()
		if !isInLine || (line.step()-line.rule.Overlap)*box.Shape[axis+1:].Cells() < longZone {
			yield(box)
			return
		}
		first, count := line.touching(from, to, Line.core)
		borders := []int{from, to}
		for i := first; i < first+count; i++ {
			start, end := line.core(i)
			borders = append(borders, max(start, from), min(end, to))
		}
		slices.Sort(borders)
		borders = slices.Compact(borders)
		for i, start := range borders[:len(borders)-1] {
			if !yield(box.Along(axis, start, borders[i+1]-start)) {
				return
			}
		}
	}
}

func (b *blender) readPart(block tensor.Block, m *mixture, part, channels tensor.Box) error {
	if b.isOfOneTile(part) { // the mean of one tile is that tile, whatever the weights
		return b.whole.copyPieces(block.Sub(withChannels(channels, part)), b.read)
	}
	m.moveTo(part)
	totals, memory := buffer.BorrowOf[float64](part.Shape.Cells())
	defer memory.Release()
	b.addUpWeights(totals, m)
	for some := range tensor.Consecutive(channels, tensor.C, b.channelsAtOnce).All() {
		if err := b.mix(block.Sub(withChannels(some, part)), m, totals); err != nil {
			return err
		}
	}
	return nil
}

func withChannels(channels, part tensor.Box) tensor.Box {
	return tensor.Box{Start: slices.Concat(channels.Start, part.Start), Shape: slices.Concat(channels.Shape, part.Shape)}
}

func (b *blender) isOfOneTile(part tensor.Box) bool {
	for axis, line := range b.space.Grid {
		if _, count := line.touching(part.Start[axis], part.Start[axis]+part.Shape[axis], Line.core); count > 1 {
			return false
		}
	}
	return true
}

// mix fills a block, which is some channels of the mixture's part.
func (b *blender) mix(block tensor.Block, m *mixture, totals []float64) error {
	out := tensor.NewBlock(block.Box(), tensor.C, b.dtype.Size)
	defer out.Release()
	sums, memory := buffer.BorrowOf[float64](block.Shape.Cells())
	defer memory.Release()
	repeat(sums, []float64{math.Copysign(0, -1)}) // to which adding -0 gives -0
	var bits *agreement
	if b.comparesBits.Load() {
		bits = newAgreement(len(sums), b.dtype.Size)
		defer bits.release()
	}
	for p := range b.weighedPieces(m) {
		copy(p.box.Start[1:], block.Start[:b.channels])
		copy(p.box.Shape[1:], block.Shape[:b.channels])
		if err := b.addPiece(sums, bits, p); err != nil {
			return err
		}
	}
	for channel := range slices.Chunk(sums, len(totals)) {
		if hasNaN := divide(channel, totals); hasNaN && bits == nil {
			b.comparesBits.Store(true)
			return b.mix(block, m, totals)
		}
	}
	dtype.Narrow(out.Bytes(), sums, b.dtype)
	b.dtype.Swap(out.Bytes())
	if bits != nil {
		bits.apply(out.Bytes())
	}
	tensor.Copy(block.View, out.View)
	return nil
}

func (b *blender) addPiece(sums []float64, bits *agreement, p *weighedPiece) error {
	cells := tensor.NewBlock(p.box, tensor.C, b.dtype.Size)
	defer cells.Release()
	if err := b.read(cells.Block); err != nil {
		return err
	}
	channels := p.box.Shape[:1+b.channels].Cells()
	values, memory := buffer.BorrowOf[float64](p.box.Shape.Cells() / channels)
	defer memory.Release()
	for channel := range channels {
		items := cells.Bytes()[channel*len(values)*b.dtype.Size:][:len(values)*b.dtype.Size]
		first := channel * (len(sums) / channels)
		if bits != nil {
			bits.add(items, first, p.Starts)
		}
		b.dtype.Swap(items)
		dtype.Widen(values, items, b.dtype)
		addWeighted(sums[first:], values, len(p.Weights), &p.Rows)
	}
	return nil
}
