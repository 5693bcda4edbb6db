// Package explain says what an array is that should be a pad of another. Find searches
// for the pad. Where the pad that was asked for is known, Mistakes and Symptoms say what
// went wrong.
//
// np.pad works one axis at a time, so the sides of the last axis can be judged from
// the padded array alone. Cutting them off leaves a smaller problem of the same kind.
// The data says where to cut and what each option may be. Whether a guess is right is
// always decided by package pad.
package explain

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// Options narrow or guide the search. All are optional.
type Options struct {
	Only   *spec.Mode   // the one mode that every side must have
	Widths [][2]int     // to try first
	Rule   compare.Rule // when the pad's result matches
	// NoCrops leaves out the slow search for crops and interior padding, for a caller
	// that knows that the whole input lies in the padded array.
	NoCrops bool
}

// An Answer is the pad that was found, or how near the search came. A report keeps one for
// each case, so it holds the pad's spelling, which is far smaller than its tables.
type Answer struct {
	Found bool
	Args  []string   // pad's flags
	Only  *spec.Mode // set if one mode serves all padded sides
	// Widths are the pad's. If none was found, they say where the input lies, and are
	// nil if it lies nowhere.
	Widths   [][2]int
	Notes    []string // if none was found: how near it came, in plain sentences
	constant string   // --value
}

func answerOf(p spec.Pad, only *spec.Mode) Answer {
	return Answer{Found: true, Args: p.Args(), Only: only, Widths: p.Widths, constant: constantOf(p.Fill)}
}

const (
	// smallBytes is the size up to which an array is held in memory, and so can be
	// searched for crops and interior padding.
	smallBytes = 1 << 20

	// Effort is counted in bytes read. Setting up a trial costs about as much as this many.
	trialEffort = 16 << 10
	// baseEffort is what a stage of the search may spend, beyond a few passes over the data.
	baseEffort = 64 << 20
)

// A finder is one search. After an error every test fails, so the search soon ends.
type finder struct {
	Options
	scope      *work.Scope
	in, padded tensor.Array // open, in the input's dtype and memory order
	err        error

	effort     int              // what the present stage may still spend
	witnesses  [][]int          // cells of padded that refuted the latest guesses
	landmarks  map[int]landmark // by axis
	plausible  map[string]bool  // what mayFit has found, by the widths of the last axes
	remembered int              // bytes in cores
	answer     Answer
}

// Find looks for the simplest pad that turns in into padded. It may open both any
// number of times. An answer's pad has been applied, and its result compared.
func Find(scope *work.Scope, in, padded tensor.Array, opt Options) (Answer, error) {
	if note := obstacle(in.Meta, padded.Meta); note != "" {
		return Answer{Notes: []string{note}}, nil
	}
	if in.DType.Size > dtype.MaxHeldItem {
		return Answer{}, fmt.Errorf("items of %s are over the limit of %s for comparing", words.Bytes(in.DType.Size), words.Bytes(dtype.MaxHeldItem))
	}
	addUp := len(opt.Widths) == len(in.Shape) && slices.Equal(spec.PaddedShape(in.Shape, opt.Widths), padded.Shape)
	if !addUp {
		opt.Widths = nil
	}
	f := &finder{Options: opt, landmarks: map[int]landmark{}, plausible: map[string]bool{}}
	err := scope.Child().Run(func(scope *work.Scope) error {
		f.scope = scope
		if err := f.open(in, padded); err != nil {
			return err
		}
		f.search()
		return f.err
	})
	if err != nil {
		return Answer{}, err
	}
	return f.answer, nil
}

// obstacle says why no pad can fit, if the headers show it.
func obstacle(in, padded tensor.Meta) string {
	switch {
	case len(in.Shape) != len(padded.Shape):
		return fmt.Sprintf("The input has shape %v and the padded array %v, but a pad keeps the number of axes.", in.Shape, padded.Shape)
	case !in.DType.Equivalent(padded.DType):
		return fmt.Sprintf("The input is %v and the padded array %v, but a pad keeps the dtype.", in.DType, padded.DType)
	}
	return ""
}

// open opens both arrays once. Parts of padded stand in for the input in trials, and
// the bits of a mean depend on both memory order and byte order, so it gets the input's.
func (f *finder) open(in, padded tensor.Array) (err error) {
	if !padded.DType.Equal(in.DType) {
		padded, err = transform.Convert(padded, in.DType)
		if err != nil {
			return err
		}
	}
	f.in, err = hold(f.scope, in)
	if err != nil {
		return err
	}
	f.padded, err = hold(f.scope, transform.InOrder(padded, in.Order))
	return err
}

func hold(scope *work.Scope, a tensor.Array) (tensor.Array, error) {
	if a.Bytes() <= smallBytes {
		cells, err := a.ReadAll(scope)
		return tensor.FromBytes(a.Meta, cells), err
	}
	reader, err := a.Open(scope, tensor.Access{Order: a.Order, Random: true})
	return tensor.FromReader(a.Meta, reader), err
}

// search tries the kinds of pad from the plainest to the rarest.
func (f *finder) search() {
	oneMode, tables := f.styles()
	if f.padded.Bytes() == 0 && f.tryWithoutCells() {
		return
	}
	if hasCrop(f.Widths) && f.tryPlace(place{widths: f.Widths}, oneMode) {
		return
	}
	root := f.wholeArray()
	if f.tryGrowing(root, oneMode) || f.tryGrowing(root, tables) || !f.NoCrops && f.tryCropsAndGaps(oneMode, tables) {
		return
	}
	f.describeFailure(root)
}

// A style is what all the sides of a pad must have in common.
type style struct {
	modes        []pad.Mode // in order of preference
	odd          bool
	ownPrecision bool // --end-value has a group for each axis
	noOptions    bool
}

// shares is how much effort a style gets. Only a ramp needs many places tried, and each
// of its trials reads a whole face.
func (s style) shares() int {
	switch {
	case len(s.modes) > 1:
		return 2
	case s.modes[0] == pad.LinearRamp && !s.noOptions:
		return 6
	}
	return 1
}

// copies reports whether a mode only copies cells in this style.
func (s style) copies(mode pad.Mode) bool {
	return mode == pad.Edge || mode == pad.Wrap || mode.IsMirror() && !s.odd
}

// computes reports whether a mode does arithmetic, or picks from a lane, in this style.
func (s style) computes(mode pad.Mode) bool { return mode.NeedsData() && !s.copies(mode) }

func copyModes() []pad.Mode { return []pad.Mode{pad.Edge, pad.Reflect, pad.Symmetric, pad.Wrap} }

func computedModes() []pad.Mode {
	return []pad.Mode{pad.Maximum, pad.Minimum, pad.Mean, pad.Median, pad.LinearRamp}
}

func allModes() []pad.Mode {
	return slices.Concat(copyModes(), []pad.Mode{pad.Constant, pad.Empty}, computedModes())
}

// styles lists the styles to try, the simplest first.
func (f *finder) styles() (oneMode, tables []style) {
	add := func(like style, modes ...pad.Mode) {
		for _, mode := range modes {
			like.modes = []pad.Mode{mode}
			if f.Only == nil || f.Only.Mode == mode && (f.Only.Odd == like.odd || !mode.IsMirror()) {
				oneMode = append(oneMode, like)
			}
		}
	}
	add(style{}, copyModes()...)
	add(style{}, pad.Constant, pad.Empty)
	add(style{noOptions: true}, computedModes()...)
	add(style{odd: true}, pad.Reflect, pad.Symmetric)
	add(style{}, computedModes()...)
	precisions := []bool{false}
	if f.in.DType.IsFloating() && len(f.in.Shape) > 1 {
		add(style{ownPrecision: true}, pad.LinearRamp)
		precisions = append(precisions, true)
	}
	if f.Only != nil {
		return oneMode, nil
	}
	// A ramp comes last in either list, since its end value ties it to the other ramps.
	oddModes := slices.Concat([]pad.Mode{pad.Edge, pad.Wrap, pad.Constant, pad.Empty, pad.Reflect, pad.Symmetric}, computedModes())
	for _, own := range precisions {
		tables = append(tables, style{modes: allModes(), ownPrecision: own}, style{modes: oddModes, odd: true, ownPrecision: own})
	}
	return oneMode, tables
}

// tryWithoutCells explains a result that has only its shape to go by.
func (f *finder) tryWithoutCells() bool {
	c := candidate{place: place{widths: f.Widths}}
	if c.widths == nil {
		c.widths = f.widthsAt(make([]int, len(f.in.Shape)))
	}
	mode := pad.Constant
	if f.Only != nil {
		mode, c.style.odd = f.Only.Mode, f.Only.Odd
	}
	for _, at := range border(f.padded.Shape, c.widths) {
		c.choices = append(c.choices, choice{&side{finder: f, face: at}, fill{mode: mode}, c.style})
	}
	return f.accept(c)
}

// widthsAt gives the widths that put the input's first cell at an index of padded.
func (f *finder) widthsAt(start []int) [][2]int {
	widths := make([][2]int, len(start))
	for axis, before := range start {
		widths[axis] = [2]int{before, f.padded.Shape[axis] - f.in.Shape[axis] - before}
	}
	return widths
}

// accept makes a candidate the answer if it really gives the padded array.
func (f *finder) accept(c candidate) bool {
	c.shareOptions()
	p, got, ok := f.apply(c)
	if !ok {
		return false
	}
	f.effort -= trialEffort + got.Bytes()
	result, err := compare.Arrays(f.scope, got, f.padded, compare.Options{Rule: f.Rule})
	f.fail(err)
	if !result.Equal() {
		return false
	}
	f.answer = answerOf(p, f.Only)
	if f.Only == nil && len(c.choices) > 0 {
		f.answer.Only = p.OneMode()
	}
	return true
}

// apply pads the input by a candidate, unless pad refuses it.
func (f *finder) apply(c candidate) (spec.Pad, tensor.Array, bool) {
	p, err := c.asPad(f.in.DType)
	if err != nil {
		return p, tensor.Array{}, false
	}
	out, err := p.Apply(f.scope, f.in)
	return p, out, err == nil
}

// fail keeps the first error.
func (f *finder) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// allow starts a stage of the search. The limit is what keeps the time in step with
// the size where the input fits in very many places and no pad does.
func (f *finder) allow(shares int) { f.effort = shares * (baseEffort + f.padded.Bytes()) }

// stopped reports whether the work has failed or been cancelled.
func (f *finder) stopped() bool {
	f.fail(f.scope.Err())
	return f.err != nil
}

// exhausted reports whether the present stage should try no further place.
func (f *finder) exhausted() bool { return f.stopped() || f.effort < 0 }
