package render

import (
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
	reader, err := sel.cells.Open(sel.scope, tensor.Access{Order: sel.cells.Order, Random: true})
	if err != nil {
		return "", err
	}

	var out strings.Builder
	for _, plane := range ends(outer.Cells(), keepPlanes) {
		if out.Len() > 0 {
			out.WriteString("\n")
		}
		if plane == gap {
			out.WriteString(ellipsis + "\n")
			continue
		}
		index := make([]int, len(matrixShape))
		for i := len(outer) - 1; i >= 0; i-- {
			index[i] = plane % outer[i]
			plane /= outer[i]
		}
		if len(outer) > 0 {
			out.WriteString(s.faint(sel.planeName(index)) + "\n")
		}
		cells, err := sel.readPlane(reader, index, rows, columns)
		if err != nil {
			return "", err
		}
		out.WriteString(s.align(cells))
	}
	return out.String(), nil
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

type cell struct {
	text   string
	border bool
}

// readPlane spells some rows and columns of a plane. The index picks the plane; its
// last two entries are overwritten with each row and column.
func (s Selection) readPlane(reader tensor.Reader, index, rows, columns []int) ([][]cell, error) {
	cells := make([][]cell, len(rows))
	cellIndex := index[len(index)-len(s.axes):] // without the axes that a scalar or vector lacks
	for r, row := range rows {
		for _, column := range columns {
			if row == gap || column == gap {
				cells[r] = append(cells[r], cell{text: ellipsis})
				continue
			}
			index[len(index)-2], index[len(index)-1] = row, column
			text, err := s.spellCell(reader, cellIndex)
			if err != nil {
				return nil, err
			}
			if len(rows)*len(columns) > 1 {
				text = strings.Clone(clip(text)) // a copy, so that the long text can be freed
			}
			cells[r] = append(cells[r], cell{text, s.inBorder(cellIndex)})
		}
	}
	return cells, nil
}

func (s Selection) spellCell(reader tensor.Reader, index []int) (string, error) {
	block := tensor.NewBlock(tensor.Box{Start: index, Shape: tensor.Ones(len(index))}, tensor.C, s.cells.DType.Size)
	defer block.Release()
	if err := reader.Read(block.Block); err != nil {
		return "", err
	}
	return s.cells.DType.Spell(block.Bytes()), nil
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
