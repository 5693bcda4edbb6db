package render

import (
	"bufio"
	"io"
	"slices"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// All prints a selection as Grid does, but leaves nothing out. It reads each plane twice,
// first for the widths of its columns, so that it need not hold the text.
func (s Style) All(w io.Writer, sel Selection) error {
	if sel.cells.Shape.Cells() == 0 {
		grid, err := s.Grid(sel)
		if err == nil {
			_, err = io.WriteString(w, grid)
		}
		return err
	}
	matrices := transform.InOrder(sel.cells, tensor.C)
	for len(matrices.Shape) < 2 {
		matrices = transform.InsertAxis(matrices, 0)
	}
	reader, err := matrices.Open(sel.scope, tensor.Access{Order: tensor.C, Random: true})
	if err != nil {
		return err
	}
	printer := planePrinter{style: s, sel: sel, reader: reader, out: bufio.NewWriter(w)}
	rowAxis := len(matrices.Shape) - 2
	planes := tensor.Consecutive(tensor.Whole(matrices.Shape), tensor.C, matrices.Shape[rowAxis:].Cells())
	for i := range planes.Count() {
		plane := planes.At(i)
		if i > 0 {
			_ = printer.out.WriteByte('\n') // a bufio.Writer keeps its error for the next call
		}
		if rowAxis > 0 {
			_, _ = printer.out.WriteString(s.faint(sel.planeName(plane.Start)) + "\n")
		}
		if err := printer.print(plane); err != nil {
			return err
		}
	}
	return printer.out.Flush()
}

type planePrinter struct {
	style  Style
	sel    Selection
	reader tensor.Reader
	out    *bufio.Writer
}

func (p planePrinter) print(plane tensor.Box) error {
	const mostWidths = 1 << 16 // columns that are further apart share a width
	rows, columns := plane.Shape[len(plane.Shape)-2], plane.Shape[len(plane.Shape)-1]
	widths := make([]int, min(columns, mostWidths))
	if rows > 1 {
		err := p.eachCell(plane, func(_, column int, text string) error {
			widths[column%mostWidths] = max(widths[column%mostWidths], runewidth.StringWidth(text))
			return nil
		})
		if err != nil {
			return err
		}
	}
	index := slices.Clone(plane.Start)
	return p.eachCell(plane, func(row, column int, text string) error {
		text = runewidth.FillLeft(text, widths[column%mostWidths])
		index[len(index)-2], index[len(index)-1] = row, column
		if p.sel.inBorder(index[len(index)-len(p.sel.axes):]) {
			text = p.style.paint(text, color.FgCyan)
		}
		separator := "  "
		if column == columns-1 {
			separator = "\n"
		}
		_, err := p.out.WriteString(text + separator)
		return err
	})
}

// eachCell spells the cells of a plane, row by row.
func (p planePrinter) eachCell(plane tensor.Box, use func(row, column int, text string) error) error {
	d := p.sel.cells.DType
	columns, position := plane.Shape[len(plane.Shape)-1], 0
	usePart := func(part tensor.Box) error {
		block := tensor.NewBlock(part, tensor.C, d.Size)
		defer block.Release()
		if err := p.reader.Read(block.Block); err != nil {
			return err
		}
		for i := range part.Shape.Cells() {
			if err := use(position/columns, position%columns, d.Spell(block.Bytes()[i*d.Size:][:d.Size])); err != nil {
				return err
			}
			position++
		}
		return nil
	}
	for part := range tensor.Consecutive(plane, tensor.C, p.sel.scope.Budget().BlockBytes()/max(d.Size, 1)).All() {
		if err := usePart(part); err != nil {
			return err
		}
	}
	return nil
}
