package hint

import (
	"math/rand/v2"
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/tensor"
)

// An arrangement pairs cells of want with cells of got. Each method writes the partner of an
// index into dst, and reports whether there is one.
type arrangement interface {
	toGot(dst, wantIndex []int) bool
	toWant(dst, gotIndex []int) bool
}

// A witness is two cells that were found to differ. At least one of them is not background,
// so they refute candidates even in arrays that are nearly all zero.
type witness struct{ got, want []int }

// evidence is the cells on which a candidate is tried before it is compared in full.
type evidence struct {
	witnesses []witness
	listed    int        // how many of the first comparison's mismatches are among them
	box       tensor.Box // of want; it holds every mismatch of the first comparison
	samples   [][]int    // random cells of the box
	unlikely  int        // a candidate that holds all but never fails on this many samples

	got, want, mask *pages // mask may be nil
	matcher         *compare.Matcher

	// Room that every probe uses again.
	gotIndex, wantIndex []int
	failed              []int // the positions in want at which the current candidate has failed
}

const sampleCount = 32

func (s *search) gatherEvidence() (err error) {
	s.gotIndex = make([]int, len(s.Got.Shape))
	s.wantIndex = make([]int, len(s.Want.Shape))
	s.matcher = compare.NewMatcher(s.Rule, s.Got.DType, s.Want.DType)
	s.box = tensor.Whole(s.Want.Shape)
	if s.Result.Reason == compare.Values {
		s.takeMismatches()
	}
	if s.box.Shape.Cells() > 0 {
		s.drawSamples()
	}
	s.got, err = s.openPages(s.Got)
	if err != nil {
		return err
	}
	s.want, err = s.openPages(s.Want)
	if err == nil && s.Mask != nil {
		s.mask, err = s.openPages(*s.Mask)
	}
	return err
}

// takeMismatches takes the witnesses and the box from the first comparison.
func (s *search) takeMismatches() {
	result, unmoved := s.Result, s.newMove(s.axes)
	s.listed = min(len(result.First), Witnesses(s.Allow, s.Want.Shape.Cells()))
	for _, mismatch := range slices.Backward(result.First[:s.listed]) {
		s.addWitness(unmoved, mismatch.Index)
	}
	s.addWitness(unmoved, result.Worst.Index)
	s.box = tensor.Box{Start: result.Least, Shape: slices.Clone(result.Most)}
	for axis, least := range result.Least {
		s.box.Shape[axis] += 1 - least
	}
}

// addWitness notes a cell of want at which an arrangement fails. The newest is asked first.
func (s *search) addWitness(a arrangement, index []int) {
	w := witness{got: make([]int, len(s.Got.Shape)), want: index}
	a.toGot(w.got, index)
	s.witnesses = slices.Insert(s.witnesses, 0, w)
}

func (s *search) drawSamples() {
	random := rand.New(rand.NewPCG(0, 0))
	for range sampleCount {
		index := slices.Clone(s.box.Start)
		for axis, n := range s.box.Shape {
			index[axis] += random.IntN(n)
		}
		s.samples = append(s.samples, index)
	}
	s.unlikely = unlikelyFailures(float64(s.allowed) / float64(s.box.Shape.Cells()))
}

// unlikelyFailures is how many samples fail less than once in 10^9 times, if a given share of
// all cells do. Without it no few cells could refute anything under --allow 1%.
func unlikelyFailures(share float64) int {
	failures := 0
	for bound := 1.0; bound >= 1e-9 && failures <= sampleCount; failures++ {
		bound *= share * float64(sampleCount-failures) / float64(failures+1) // C(n, k) share^k
	}
	return failures
}

// isRefuted reports whether the evidence rules an arrangement out.
func (s *search) isRefuted(a arrangement) bool {
	s.failed = s.failed[:0]
	witnesses := s.witnesses
	if s.allowed >= 2*len(witnesses) { // too few to matter
		witnesses = nil
	}
	failedSamples := 0
	// They take turns, since witnesses settle a sparse array soonest, and samples a dense one.
	for i := range max(len(witnesses), len(s.samples)) {
		if i < len(witnesses) {
			s.askWitness(a, witnesses[i])
		}
		if len(s.failed) > s.allowed {
			return true
		}
		if i < len(s.samples) && s.failsAt(a, s.samples[i]) {
			failedSamples++
		}
		if len(s.failed) > s.allowed || failedSamples >= s.unlikely {
			return true
		}
	}
	return false
}

// askWitness tries an arrangement on both of a witness's cells.
func (s *search) askWitness(a arrangement, w witness) {
	s.failsAt(a, w.want)
	if len(s.failed) <= s.allowed && a.toWant(s.wantIndex, w.got) {
		s.failsAt(a, s.wantIndex)
	}
}

// failsAt reports whether an arrangement fails at a cell of want, and if so adds that to failed.
func (s *search) failsAt(a arrangement, index []int) bool {
	s.effort.probing += s.effort.step
	if !a.toGot(s.gotIndex, index) || s.mask != nil && s.cell(s.mask, index)[0] == 0 {
		return false
	}
	if s.matcher.Match(s.cell(s.got, s.gotIndex), s.cell(s.want, index)) {
		return false
	}
	if position := positionOf(index, s.Want.Shape); !slices.Contains(s.failed, position) {
		s.failed = append(s.failed, position)
	}
	return true
}
