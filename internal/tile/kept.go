package tile

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"sort"
	"strconv"
	"unicode"
)

// Kept says which of a grid's places have a tile. The tiles are numbered in order, without
// gaps. A nil Kept keeps every place.
type Kept struct {
	runs  []run
	count int
}

// A run is neighbouring places that are all kept. It ends where the next one's numbers begin.
type run struct{ place, number int }

// Keep adds count places from one on. Places are added in order.
func (k *Kept) Keep(place, count int) {
	if count > 0 && (k.count == 0 || place != k.end()) {
		k.runs = append(k.runs, run{place, k.count})
	}
	k.count += count
}

// end is the place after the last that is kept.
func (k *Kept) end() int {
	if k.count == 0 {
		return 0
	}
	return k.Place(k.count-1) + 1
}

// Count is the number of tiles that are kept of a grid.
func (k *Kept) Count(g Grid) int {
	if k == nil {
		return g.Count()
	}
	return k.count
}

// Place is where in the grid a tile lies.
func (k *Kept) Place(number int) int {
	if k == nil {
		return number
	}
	r := k.runs[sort.Search(len(k.runs), func(i int) bool { return k.runs[i].number > number })-1]
	return r.place + number - r.number
}

// Number counts the tiles before a place, and reports whether the place has one too.
func (k *Kept) Number(place int) (number int, isKept bool) {
	if k == nil {
		return place, true
	}
	next := sort.Search(len(k.runs), func(i int) bool { return k.runs[i].place > place })
	if next == 0 {
		return 0, false
	}
	r, end := k.runs[next-1], k.count
	if next < len(k.runs) {
		end = k.runs[next].number
	}
	number = r.number + place - r.place
	return min(number, end), number < end
}

// around narrows a range of places to the run of kept ones in which a place lies.
func (k *Kept) around(place, from, to int) (int, int) {
	if k == nil {
		return from, to
	}
	next := sort.Search(len(k.runs), func(i int) bool { return k.runs[i].place > place })
	start := k.runs[next-1]
	beyond, _ := k.Number(to)
	if next < len(k.runs) {
		beyond = min(beyond, k.runs[next].number)
	}
	return max(from, start.place), start.place + beyond - start.number
}

// Runs counts the runs of kept places.
func (k *Kept) Runs() int { return len(k.runs) }

// Lengths yields, for each of those, how many places are left out before it, and its length.
// A speckled mask may have a million, so no list is made of them.
func (k *Kept) Lengths() iter.Seq2[int, int] {
	return func(yield func(gap, length int) bool) {
		end := 0
		for i, r := range k.runs {
			length := k.count - r.number
			if i+1 < len(k.runs) {
				length = k.runs[i+1].number - r.number
			}
			if !yield(r.place-end, length) {
				return
			}
			end = r.place + length
		}
	}
}

// Check refuses places that a grid does not have.
func (k *Kept) Check(g Grid) error {
	if k != nil && k.end() > g.Count() {
		return errors.New("more tiles are kept than there are")
	}
	return nil
}

// MarshalJSON gives the Lengths as one flat list.
func (k *Kept) MarshalJSON() ([]byte, error) {
	text := []byte("[")
	for gap, length := range k.Lengths() {
		text = fmt.Appendf(text, "%d,%d,", gap, length)
	}
	return append(bytes.TrimSuffix(text, []byte(",")), ']'), nil
}

func (k *Kept) UnmarshalJSON(text []byte) error {
	errNotPairs := errors.New("kept takes pairs of lengths that are not negative")
	list, isList := bytes.CutPrefix(text, []byte("["))
	if !isList || bytes.Contains(list, []byte("[")) {
		return errNotPairs
	}
	*k = Kept{runs: make([]run, 0, (bytes.Count(list, []byte(","))+1)/2)}
	place, entries := 0, 0
	for word := range bytes.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ']' || unicode.IsSpace(r) }) {
		length, err := strconv.Atoi(string(word))
		if err != nil || length < 0 || max(place, length) > longest {
			return errNotPairs
		}
		if entries%2 == 1 {
			k.Keep(place, length)
		}
		place += length
		entries++
	}
	if entries%2 == 1 {
		return errNotPairs
	}
	return nil
}
