package plan

import (
	"iter"
	"path/filepath"

	"example.com/tpad.git/internal/files/input"
)

// A write is one file that a plan writes, or a folder of numbered ones.
type write struct {
	Target
	source input.Path
	isMain bool

	isNumbered bool
	numbered   Numbered // may be 0, for a folder that must have none
}

// A handle stands for a write, in far less memory.
type handle struct{ series, unit, output int32 }

var recordHandle = handle{series: -1}

// writes lists all that a plan writes. Every shard checks the whole list, since a clash
// may lie across two of them.
func (p *Plan) writes() iter.Seq2[handle, write] {
	return func(yield func(handle, write) bool) {
		for s := range p.Series.Len {
			series := p.Series.At(s)
			units := series.Units.Len
			if series.Numbered {
				units = 1 // the first shows the folders of all
			}
			for u := range units {
				unit := series.Units.At(u)
				for o, target := range unit.Outputs {
					if target.Path != "" && !yield(handle{int32(s), int32(u), int32(o)}, newWrite(series, unit, o)) {
						return
					}
				}
			}
		}
		if p.Record != nil {
			yield(recordHandle, p.writeAt(recordHandle))
		}
	}
}

func (p *Plan) writeAt(h handle) write {
	if h == recordHandle {
		return write{Target: p.recordTarget()}
	}
	series := p.Series.At(int(h.series))
	return newWrite(series, series.Units.At(int(h.unit)), int(h.output))
}

func newWrite(series Series, unit Unit, output int) write {
	w := write{Target: unit.Outputs[output], source: unit.Source, isMain: output == 0, isNumbered: series.Numbered}
	if series.Numbered {
		w.numbered = Numbered(series.Units.Len)
	}
	return w
}

// folder is where the write's file or files go.
func (w write) folder() string {
	dir, _ := filepath.Split(w.Path)
	return dir + "."
}

// String names a write in a folder, for messages.
func (w write) String() string {
	switch {
	case w.Flag == "--record":
		return "the record"
	case w.Flag == "":
		return w.Path
	case w.source == input.Path{}:
		return "a file of " + w.Flag
	case w.isMain:
		return "the output for " + w.source.String()
	}
	return "the " + w.Flag + " for " + w.source.String()
}
