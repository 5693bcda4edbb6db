package hint

import (
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

const (
	pageBytes = 4 << 10
	heldBytes = 2 << 20 // of one array's pages
)

// pages gives single cells of an array. It keeps those around them, since one candidate
// mostly asks for the neighbours of the last one's.
type pages struct {
	reader  tensor.Reader // of the cells as one row, in memory order
	strides []int         // in cells; 0 on an axis of one cell, so that a mask broadcasts
	cells   int
	item    int
	perPage int
	held    map[int][]byte // by the position of the first cell
}

func (s *search) openPages(a tensor.Array) (*pages, error) {
	p := &pages{cells: a.Shape.Cells(), item: a.DType.Size, held: map[int][]byte{}}
	p.perPage = max(1, pageBytes/max(p.item, 1))
	p.strides = make([]int, len(a.Shape))
	for _, axis := range a.Order.LongAxes(a.Shape) {
		p.strides[axis] = a.Order.Stride(a.Shape, axis)
	}
	var err error
	p.reader, err = transform.Reshape(a, tensor.Shape{p.cells}).Open(s.scope, tensor.Access{Random: true})
	return p, err
}

// cell returns the item at an index, of which it ignores the axes that the array lacks.
func (s *search) cell(p *pages, index []int) []byte {
	position := 0
	for axis, stride := range p.strides {
		position += index[axis] * stride
	}
	inPage := position % p.perPage
	page, isHeld := p.held[position-inPage]
	if !isHeld {
		page = s.readPage(p, position-inPage)
	}
	return page[inPage*p.item:][:p.item]
}

func (s *search) readPage(p *pages, start int) []byte {
	if len(p.held)*p.perPage*p.item >= heldBytes {
		clear(p.held)
	}
	layout := tensor.Packed(tensor.Shape{min(p.perPage, p.cells-start)}, tensor.C, p.item)
	page := make([]byte, layout.Shape[0]*p.item)
	if err := p.reader.Read(tensor.Block{View: tensor.NewView(layout, page), Start: []int{start}}); err != nil {
		s.err = err
	}
	s.effort.probing += max(pageCost, len(page))
	p.held[start] = page
	return page
}
