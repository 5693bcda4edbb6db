package compare

import (
	"math"
	"slices"

	"example.com/tpad.git/internal/tensor"
)

// A Pair is two arrays and how they compare.
type Pair struct {
	Name        string
	Got, Want   tensor.Meta
	OnlyGot     bool     // which side has the array, if the reason is Missing
	Border      [][2]int // if mismatches in the border were counted
	Headerless  bool     // got is a headerless file of the wrong size, so its shape is only a count
	Explanation []string // for a fixture's result: the flags of the pad that it really is, if known
	Transposed  []int    // the axes of --transpose, which Got's shape already follows
	Raw         bool     // got was read under --raw
	Hint        Hint
	Known       bool // it is a fixture that is known to fail
	Result
}

// MissingPair is an array that only one side has.
func MissingPair(name string, onlyGot bool) Pair {
	return Pair{Name: name, OnlyGot: onlyGot, Result: Result{Reason: Missing}}
}

// BytesPair is two files that were compared as bytes.
func BytesPair(name string, same bool) Pair {
	if same {
		return Pair{Name: name, Result: Result{equal: true}}
	}
	return Pair{Name: name, Result: Result{Reason: Bytes}}
}

// Overrule says that a pair differs in something other than its cells.
func (p *Pair) Overrule(reason Reason) { p.equal, p.Reason = false, reason }

// A Result is what comparing two arrays found. The zero Result is no verdict: it is
// not Equal, and has no Reason.
type Result struct {
	equal      bool // set only once every cell or byte has been judged
	Reason     Reason
	Compared   int
	Read       int // cells, those that the mask leaves out too
	Mismatched int
	Errors
	Metrics *Metrics // if they were asked for, and the cells are real numbers

	// The rest is set only if cells differ, as those of an Equal pair may within its allowance.
	First       []Mismatch // in index order
	Worst       Mismatch
	Least, Most []int // the corners of the box that holds every mismatch
	InBorder    int   // mismatches within Options.Border
	deepest     int   // the greatest distance of a mismatch from an edge: see Rim
	Heat        *Heat // nil under Options.OmitHeat
}

// Equal reports whether a comparison ran to its end and found no more mismatches than
// are allowed.
func (r Result) Equal() bool { return r.equal }

// Errors are the greatest errors over all cells, passing ones too.
type Errors struct {
	MaxAbs Distance // NaN if some mismatch has no size, as for NaN or text
	MaxRel float64  // over finite numbers only
	MaxULP uint64   // likewise
	// PassingAtol is the least atol that would pass, or +Inf if none would.
	PassingAtol Distance
	// InUnusedBytes counts the long doubles that differ only in bytes that x86 does not use.
	InUnusedBytes int
}

// A Mismatch is one cell that differs.
type Mismatch struct {
	Index     []int
	Got, Want string
	Error     Distance
}

var (
	infinite = Distance{High: math.Inf(1)}
	noSize   = Distance{High: math.NaN()}
)

// CanPass reports whether some atol would pass every cell.
func (e Errors) CanPass() bool { return e.PassingAtol != infinite }

func (e *Errors) noteAbs(d Distance) {
	if d.exceeds(e.MaxAbs) {
		e.MaxAbs = d
	}
}

// unmeasurable notes a mismatch that no tolerance can pass, and returns its error.
func (e *Errors) unmeasurable(err Distance) Distance {
	e.noteAbs(err)
	e.PassingAtol = infinite
	return err
}

func (e *Errors) merge(other Errors) {
	e.noteAbs(other.MaxAbs)
	e.InUnusedBytes += other.InUnusedBytes
	e.MaxRel, e.MaxULP = max(e.MaxRel, other.MaxRel), max(e.MaxULP, other.MaxULP)
	if other.PassingAtol.exceeds(e.PassingAtol) {
		e.PassingAtol = other.PassingAtol
	}
}

// beatenBy reports whether a mismatch is worse than m, or as bad and earlier.
func (m *Mismatch) beatenBy(err Distance, index []int) bool {
	if m.Error.exceeds(err) {
		return false
	}
	return err.exceeds(m.Error) || slices.Compare(index, m.Index) < 0
}

// beginMismatches prepares the result for its first mismatch.
func (r *Result) beginMismatches(index []int) {
	r.Least = slices.Clone(index)
	r.Most = slices.Clone(index)
	r.Worst.Error = passed
}

// keepFirst sorts the listed mismatches and drops all but the first n.
func (r *Result) keepFirst(n int) {
	slices.SortFunc(r.First, func(a, b Mismatch) int { return slices.Compare(a.Index, b.Index) })
	r.First = r.First[:min(n, len(r.First))]
}

// merge adds another worker's findings.
func (r *Result) merge(other *Result) {
	if r.Mismatched == 0 {
		errors := r.Errors
		*r = *other
		r.Errors.merge(errors)
		return
	}
	r.Errors.merge(other.Errors)
	if other.Mismatched == 0 {
		return
	}
	r.Mismatched += other.Mismatched
	r.InBorder += other.InBorder
	r.deepest = max(r.deepest, other.deepest)
	r.First = append(r.First, other.First...)
	if r.Worst.beatenBy(other.Worst.Error, other.Worst.Index) {
		r.Worst = other.Worst
	}
	r.enclose(other.Least)
	r.enclose(other.Most)
	if r.Heat == nil {
		return
	}
	for i, v := range other.Heat.Cells {
		if v > r.Heat.Cells[i] {
			r.Heat.Cells[i] = v
		}
	}
}

func (r *Result) enclose(index []int) {
	for axis, i := range index {
		r.Least[axis], r.Most[axis] = min(r.Least[axis], i), max(r.Most[axis], i)
	}
}

// encloses reports whether a box lies within that of the mismatches.
func (r *Result) encloses(box tensor.Box) bool {
	for axis, start := range box.Start {
		if start < r.Least[axis] || start+box.Shape[axis]-1 > r.Most[axis] {
			return false
		}
	}
	return true
}

// maxChannels is the longest axis that is taken for channels, such as RGBA, rather
// than for a direction in space.
const maxChannels = 4

// Rim is the width of the thinnest frame round the array that holds every mismatch.
// It is 0 if the frame covers most of the array. Channel axes have no frame.
func (r *Result) Rim(shape tensor.Shape) int {
	width := r.deepest + 1
	inside := 1.0 // the fraction of the cells that the frame surrounds
	framed := false
	for _, n := range shape {
		if n > maxChannels {
			inside = inside * float64(max(0, n-2*width)) / float64(n)
			framed = true
		}
	}
	if !framed || inside < 0.25 {
		return 0
	}
	return width
}
