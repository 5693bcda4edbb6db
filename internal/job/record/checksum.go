package record

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"

	"example.com/tpad.git/internal/tile"
)

// Checksum is the same for two records only if they describe the same job. It covers
// values, not their JSON, so a file may be laid out anew.
func (r *Record) Checksum() string {
	hash := fnv.New64a()
	var e encoding
	e.text(string(r.Command))
	e.flag(r.Folder)
	e.flag(r.Axis != nil)
	e.numbers(r.Axis...)
	e.numbers(len(r.Fill))
	for _, word := range r.Fill {
		e.text(word)
	}
	for _, in := range r.Inputs {
		e.input(in)
		hash.Write(e)
		e = e[:0]
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

// An encoding spells values so that different ones never give the same bytes. Checksums
// are stored, so it must not change.
type encoding []byte

func (e *encoding) numbers(values ...int) {
	*e = binary.AppendVarint(*e, int64(len(values)))
	for _, v := range values {
		*e = binary.AppendVarint(*e, int64(v))
	}
}

func (e *encoding) text(s string) {
	e.numbers(len(s))
	*e = append(*e, s...)
}

func (e *encoding) flag(set bool) {
	if set {
		e.numbers(1)
	} else {
		e.numbers(0)
	}
}

func (e *encoding) input(in Input) {
	e.text(in.Name)
	e.flag(in.Member != nil)
	if in.Member != nil {
		e.text(*in.Member)
	}
	e.text(in.Output)
	e.numbers(in.Item)
	e.place(in.Place)
}

func (e *encoding) place(p *Place) {
	e.numbers(p.Shape...)
	e.flag(p.Fortran)
	e.numbers(p.Items, len(p.Tiles))
	e.numbers(p.Axes...)
	e.numbers(p.Padded...)
	e.numbers(p.Offset...)
	for _, t := range p.Tiles {
		e.numbers(t.Parts, t.Core, t.Overlap, t.Halo[0], t.Halo[1])
		e.text(string(t.Last))
	}
	if !p.needsVersion2() {
		return
	}
	e.numbers(-1) // what else may come next is a name's length, which is never negative
	for _, t := range p.Tiles {
		e.numbers(t.Lead)
	}
	e.flag(p.Kept != nil)
	if p.Kept != nil {
		e.kept(p.Kept)
	}
}

// kept spells what numbers would make of a list of the lengths.
func (e *encoding) kept(k *tile.Kept) {
	*e = binary.AppendVarint(*e, int64(2*k.Runs()))
	for gap, length := range k.Lengths() {
		*e = binary.AppendVarint(*e, int64(gap))
		*e = binary.AppendVarint(*e, int64(length))
	}
}
