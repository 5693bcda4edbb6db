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
	shownWhole = 1000 // cells, as in NumPy
	gap        = -1   // stands for the positions that are left out
	ellipsis   = "..."
)

// ends lists the positions of an axis, leaving out all but keep at each end.
func ends(n, keep int) []int {
	var positions []int
	for i := 0; i < n; i++ {
		if i == keep && n > 2*keep+1 {
			positions, i = append(positions, gap), n-keep
		}
		positions = append(positions, i)
	}
	return positions
}

// Grid prints a selection as aligned rows, one plane of its last two axes at a time.
func (s Style) Grid(sel Selection) (string, error) {
	shape := sel.shape()
	if shape.Cells() == 0 {
		return fmt.Sprintf("no cells: %v %v\n", sel.dtype, shape), nil
	}
	keepPlanes, keepRows, keepColumns := shownWhole, shownWhole, shownWhole
	if shape.Cells() > shownWhole {
		keepPlanes, keepRows, keepColumns = 2, 5, 5
	}
	full := slices.Concat(slices.Repeat([]int{1}, max(0, 2-len(shape))), shape)
	outer, height, width := shape[:len(full)-2], full[len(full)-2], full[len(full)-1]

	var out strings.Builder
	for _, plane := range ends(outer.Cells(), keepPlanes) {
		if out.Len() > 0 {
			out.WriteString("\n")
		}
		if plane == gap {
			out.WriteString(ellipsis + "\n")
			continue
		}
		index := make([]int, len(full))
		for i := len(outer) - 1; i >= 0; i-- {
			index[i], plane = plane%outer[i], plane/outer[i]
		}
		if len(outer) > 0 {
			out.WriteString(s.faint(sel.planeName(index)) + "\n")
		}
		rows, err := sel.plane(index, ends(height, keepRows), ends(width, keepColumns))
		if err != nil {
			return "", err
		}
		out.WriteString(s.align(rows))
	}
	return out.String(), nil
}

// planeName is the index that picks a plane out of the whole array.
func (s Selection) planeName(index []int) string {
	var entries []string
	for axis, i := range s.origin(index) {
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

// plane reads the cells to print. Index has at least two entries, of which the last two are set here.
func (s Selection) plane(index, rows, columns []int) ([][]cell, error) {
	cells := make([][]cell, len(rows))
	reader, err := s.whole.Open(s.scope, tensor.Access{Order: s.whole.Order, Random: true})
	if err != nil {
		return nil, err
	}
	one := slices.Repeat([]int{1}, len(s.ranges))
	own := index[len(index)-len(s.axes):]
	for r, row := range rows {
		for _, column := range columns {
			if row == gap || column == gap {
				cells[r] = append(cells[r], cell{text: ellipsis})
				continue
			}
			index[len(index)-2], index[len(index)-1] = row, column
			t := tensor.NewBlock(tensor.Box{Start: s.origin(own), Shape: one}, tensor.C, s.dtype.Size)
			if err := reader.Read(t.Block); err != nil {
				return nil, err
			}
			text := s.dtype.Spell(t.Bytes())
			if len(rows)*len(columns) > 1 {
				text = strings.Clone(clip(text))
			}
			cells[r] = append(cells[r], cell{text, s.inBorder(own)})
			t.Release()
		}
	}
	return cells, nil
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
			if total += len(between); i == gap {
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
			if words[n] = ellipsis; i == gap {
				continue
			}
			if words[n] = runewidth.FillLeft(row[i].text, widths[i]); row[i].border {
				words[n] = s.paint(words[n], color.FgCyan)
			}
		}
		out.WriteString(strings.Join(words, between) + "\n")
	}
	return out.String()
}
