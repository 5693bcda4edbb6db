package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"example.com/tpad.git/internal/tensor"
)

const (
	shownWhole = 1000 // an array of more cells is abridged, as in NumPy
	gap        = -1   // stands for the positions that are left out
	ellipsis   = "..."
)

// ends lists the positions of an axis, leaving out all but keep at each end.
func ends(n, keep int) []int {
	var positions []int
	for i := 0; i < n; i++ {
		if i == keep && n > 2*keep+1 {
			positions = append(positions, gap)
			i = n - keep
		}
		positions = append(positions, i)
	}
	return positions
}

// Grid prints a selection as aligned rows, one plane of its last two axes at a time.
func (s Style) Grid(sel Selection) (string, error) {
	shape := sel.cells.Shape
	if shape.Cells() == 0 {
		return fmt.Sprintf("no cells: %v %v\n", sel.cells.DType, shape), nil
	}
	keepPlanes, keepRows, keepColumns := shownWhole, shownWhole, shownWhole
	if shape.Cells() > shownWhole {
		keepPlanes, keepRows, keepColumns = 2, 5, 5
	}
	matrixShape := shape // a scalar or a vector is one row
	for len(matrixShape) < 2 {
		matrixShape = slices.Concat(tensor.Shape{1}, matrixShape)
	}
	rowAxis := len(matrixShape) - 2
	outer := matrixShape[:rowAxis]
	rows := ends(matrixShape[rowAxis], keepRows)
	columns := ends(matrixShape[rowAxis+1], keepColumns)

	var planes []plane
	for _, position := range ends(outer.Cells(), keepPlanes) {
		planes = append(planes, sel.newPlane(outer, position, rows, columns))
	}
	if err := sel.readCells(planes); err != nil {
		return "", err
	}
	var texts []string
	for _, p := range planes {
		switch {
		case p.rows == nil:
			texts = append(texts, ellipsis+"\n")
		case p.name == "":
			texts = append(texts, s.align(p.rows))
		default:
			texts = append(texts, s.faint(p.name)+"\n"+s.align(p.rows))
		}
	}
	return strings.Join(texts, "\n"), nil
}

// A plane is the cells that are shown of the last two axes. One with no rows stands for
// the planes that are left out.
type plane struct {
	name string
	rows [][]cell
}

type cell struct {
	index  []int // in the whole array; nil for the cells that are left out
	text   string
	border bool
}

// newPlane lays out the plane at a position among those of the outer axes, without reading it.
func (s Selection) newPlane(outer tensor.Shape, position int, rows, columns []int) plane {
	if position == gap {
		return plane{}
	}
	index := make([]int, len(outer)+2)
	for axis, n := range slices.Backward(outer) {
		index[axis] = position % n
		position /= n
	}
	p := plane{rows: make([][]cell, len(rows))}
	if len(outer) > 0 {
		p.name = s.planeName(index)
	}
	own := index[len(index)-len(s.axes):] // without the axes that a scalar or vector lacks
	for r, row := range rows {
		for _, column := range columns {
			c := cell{text: ellipsis}
			if row != gap && column != gap {
				index[len(outer)], index[len(outer)+1] = row, column
				c = cell{index: s.indexInWhole(own), border: s.inBorder(own)}
			}
			p.rows[r] = append(p.rows[r], c)
		}
	}
	return p
}

// readCells gives the cells their text. It reads them in the order in which they are
// stored, so that a stream need not be kept.
func (s Selection) readCells(planes []plane) error {
	var cells []*cell
	for _, p := range planes {
		for _, row := range p.rows {
			for i := range row {
				if row[i].index != nil {
					cells = append(cells, &row[i])
				}
			}
		}
	}
	layout := s.whole.Layout()
	offset := func(c *cell) int { return layout.Box(c.index, nil).Offset }
	slices.SortFunc(cells, func(a, b *cell) int { return cmp.Compare(offset(a), offset(b)) })

	reader, err := s.whole.Open(s.scope, tensor.Access{Order: s.whole.Order})
	if err != nil {
		return err
	}
	block := tensor.NewBlock(tensor.Whole(tensor.Ones(len(s.whole.Shape))), tensor.C, s.whole.DType.Size)
	defer block.Release()
	for _, c := range cells {
		block.Start = c.index
		if err := reader.Read(block.Block); err != nil {
			return err
		}
		c.text = s.whole.DType.Spell(block.Bytes())
		if rows := planes[0].rows; len(rows)*len(rows[0]) > 1 {
			c.text = strings.Clone(clip(c.text)) // a copy, so that the long text can be freed
		}
	}
	return nil
}

// planeName is the index that picks a plane out of the whole array.
func (s Selection) planeName(index []int) string {
	var entries []string
	for axis, i := range s.indexInWhole(index) {
		if slices.Contains(s.axes[len(s.axes)-2:], axis) {
			entries = append(entries, ":")
		} else {
			entries = append(entries, strconv.Itoa(i))
		}
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

// align lines up columns, leaving out middle ones that a terminal has no room for.
func (s Style) align(rows [][]cell) string {
	const between = "  "
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, c := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(c.text))
		}
	}
	lineWidth := func(columns []int) (total int) {
		for _, i := range columns {
			total += len(between)
			if i == gap {
				total += len(ellipsis)
			} else {
				total += widths[i]
			}
		}
		return total - len(between)
	}
	columns := ends(len(widths), len(widths))
	for keep := len(widths) / 2; s.Width > 0 && keep > 0 && lineWidth(columns) > s.Width; keep-- {
		columns = ends(len(widths), keep)
	}

	var out strings.Builder
	for _, row := range rows {
		words := make([]string, len(columns))
		for n, i := range columns {
			if i == gap {
				words[n] = ellipsis
				continue
			}
			words[n] = runewidth.FillLeft(row[i].text, widths[i])
			if row[i].border {
				words[n] = s.paint(words[n], color.FgCyan)
			}
		}
		out.WriteString(strings.Join(words, between) + "\n")
	}
	return out.String()
}
