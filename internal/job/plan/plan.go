// Package plan carries out what commands plan. Every rule about outputs is here, once: what
// may be replaced, what a shard does, what is skipped, and when the record is written.
package plan

import (
	"iter"
	"strings"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/work"
)

// A Plan is what a command would read and write. Making one changes nothing on the disk.
type Plan struct {
	Reads iter.Seq[Read]
	// Folders are those that flags name for the outputs, the main one first. It is empty if
	// the outputs are named one by one.
	Folders []Target
	Series  List[Series]

	Record     *record.Record // nil if none is wanted
	RecordPath string

	// Obsolete files are removed before any output takes its place.
	Obsolete []string
	// IsUnnamed says that the outputs are no files, so there is nothing to guard. Their paths only label them.
	IsUnnamed bool
	// StaysInside keeps links from leading an output out of its folder. It is for names that
	// come from a file, not from the user.
	StaysInside bool
}

// A List makes its entries when they are asked for, since there may be a million.
type List[T any] struct {
	Len int
	At  func(i int) T
}

// ListOf is the List of some entries that are at hand.
func ListOf[T any](entries ...T) List[T] {
	return List[T]{len(entries), func(i int) T { return entries[i] }}
}

// A Read is a file that a command reads.
type Read struct {
	Path input.Path
	Role Role
	What string // says what the file is, if it is not just an input
}

// A Role says which output may replace a file that is read.
type Role int

const (
	// An Input may be replaced by a main output that the user names, or by its own in a folder.
	Input Role = iota
	// An Option is a file that a flag names. Only a main output that the user names may replace it.
	Option
	// A Protected file is never replaced.
	Protected
)

// A Series is units that may be worked on side by side. One series ends before the next starts.
type Series struct {
	Units     List[Unit]
	OnFailure OnFailure
	// Numbered says that the outputs of unit i are named Numbered(Units.Len).Name(i). Unit 0
	// shows their folders, so it is asked for even if there are none.
	Numbered bool
	// FileBytes is the mean size of a unit's main output, or 0 if that is not known beforehand.
	FileBytes float64
	// Shared, if set, holds what the units open for each other. It is finished after the last.
	Shared *work.Scope
}

// OnFailure says what is given up when a unit fails.
type OnFailure int

const (
	StopPlan   OnFailure = iota
	StopSeries           // the rest of it would fail in the same way
	GoOn
)

// A Unit is the files that are written, and appear, together.
type Unit struct {
	Source  input.Path           // the input that it stands for, if there is just one
	Inputs  iter.Seq[input.Path] // all that it reads; may be nil
	Outputs []Target             // the main one first
	// Open returns the content of each output. It reads headers, but no cells.
	Open func(*work.Scope) ([]Content, error)
}

// A Target is an output's path, or that of a folder of outputs. One with no path is not wanted.
type Target struct {
	Flag string // that named it; empty for a main output that is a file
	Path string
	// CheckOld, if set, is asked before any work whether a file that is there may be replaced.
	// It is given the unit, and the target's number among the unit's outputs.
	CheckOld func(scope *work.Scope, unit Unit, output int) error
}

func (t Target) String() string { return strings.TrimPrefix(t.Flag+" "+t.Path, " ") }

// In returns the target for a name in this folder.
func (t Target) In(name string) Target {
	if t.Path != "" {
		t.Path = input.Join(t.Path, name)
	}
	return t
}

func (p *Plan) isToFolders() bool { return len(p.Folders) > 0 }

// shares yields each series, with the part of it that belongs to a shard. Shards count
// units across all series.
func (p *Plan) shares(shard Shard) iter.Seq2[Series, Shard] {
	return func(yield func(Series, Shard) bool) {
		for i := range p.Series.Len {
			series := p.Series.At(i)
			if !yield(series, shard) {
				return
			}
			shard = shard.after(series.Units.Len)
		}
	}
}
