package job

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// Pad is the pad command, or the crop command.
type Pad struct {
	Job
	Mask     string
	Compress bool
	Raw      bool // write the data alone, in C order
	// HasPositionalOut says that the output was given as a second path, which a glob may have supplied.
	HasPositionalOut bool
}

// Plan has a unit for each input file.
func (p *Pad) Plan(scope *work.Scope) (*plan.Plan, error) {
	targets := []plan.Target{p.Out.target(), p.sideTarget(maskKind(), p.Mask)}
	if err := p.check(); err != nil {
		return nil, err
	}
	items, errs := p.list(targets...)
	if len(errs) > 0 && p.needsSurvey() {
		return nil, errs[0]
	}
	scope.Reporter().Fail(errs...)
	job, err := p.measureAndRecord(scope, items)
	if err != nil {
		return nil, err
	}
	units := p.Out.series(len(items), func(i int) plan.Unit { return p.unit(items[i], targets) })
	return &plan.Plan{
		Reads: p.allReads(items), Folders: p.Out.folders(targets...), Series: plan.ListOf(units),
		Record: job, RecordPath: p.Record,
	}, nil
}

func (p *Pad) check() error {
	if !p.Out.IsFolder {
		return p.checkOneToOne()
	}
	if slices.ContainsFunc(p.Args, input.Path.IsStdin) {
		return errors.New("--out-dir names each output after its input, so it cannot read standard input")
	}
	if err := p.Spec.CheckAlone(); err != nil {
		return err
	}
	return p.checkNames()
}

// allReads adds the files of a --like folder to what every job reads.
func (p *Pad) allReads(items []input.Item) iter.Seq[plan.Read] {
	return func(yield func(plan.Read) bool) {
		for _, item := range items {
			if path, isFolder := p.Spec.LikePathFor(item.Name); isFolder && !yield(plan.Read{Path: path, Role: plan.Option}) {
				return
			}
		}
		p.reads(mapped(items, func(item input.Item) input.Path { return item.Path }))(yield)
	}
}

func (p *Pad) unit(item input.Item, targets []plan.Target) plan.Unit {
	outputs := p.Out.outputs(item.Name, targets...)
	if p.Raw && p.Out.IsFolder { // the mask keeps the input's name
		outputs[0] = targets[0].In(input.Stem(item.Name) + ".bin")
	}
	return plan.Unit{
		Source: item.Path, Inputs: p.inputsOf(slices.Values([]input.Path{item.Path})), Outputs: outputs,
		Open: func(scope *work.Scope) ([]plan.Content, error) {
			own, err := p.specFor(scope, item)
			if err != nil {
				return nil, err
			}
			file := padFile{Pad: p, spec: own, out: outputs[0].Path, mask: outputs[1].Path}
			return file.open(scope, item.Path)
		},
	}
}

func (p *Pad) specFor(scope *work.Scope, item input.Item) (*spec.Spec, error) {
	if !p.Out.IsFolder {
		return p.Spec, nil
	}
	return p.Spec.ForFile(scope, p.Opener, item.Name)
}

func (p *Pad) needsSurvey() bool { return p.Record != "" || p.Spec.NeedsMeasuring() }

// measureAndRecord reads every header first, if the size or the record needs that. It
// returns the record, if one is wanted.
func (p *Pad) measureAndRecord(scope *work.Scope, items []input.Item) (*record.Record, error) {
	if !p.needsSurvey() {
		return nil, nil
	}
	headers, err := survey{opener: p.Opener, keys: p.Keys, several: p.Record == ""}.run(scope, items)
	if err != nil {
		return nil, err
	}
	if p.Spec.NeedsMeasuring() && p.HasPositionalOut && len(headers) == 1 {
		return nil, fmt.Errorf("--shape max is for several arrays, but %s would be the output of %s alone; for many inputs use --out-dir DIR, or name the output with -o",
			p.Out.Path, p.Args[0])
	}
	if err := measure(p.Spec, headers); err != nil {
		return nil, err
	}
	job, err := p.newRecord(scope, record.Pad, len(headers))
	if err != nil || job == nil {
		return nil, err
	}
	var fileSpec *spec.Spec
	for i, h := range headers {
		if i == 0 || h.Item != headers[i-1].Item {
			fileSpec, err = p.specFor(scope, *h.Item)
			if err != nil {
				return nil, err
			}
		}
		in, err := p.recordInput(scope, fileSpec, h)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", h.path(), err)
		}
		job.Add(in)
	}
	return job, nil
}

func (p *Pad) recordInput(scope *work.Scope, s *spec.Spec, h header) (record.Input, error) {
	in := record.Input{Name: filepath.ToSlash(h.Name), Member: h.member}
	if p.Out.IsFolder {
		in.Output = in.Name
	} else if h.Path.IsStdin() && h.member != nil {
		in.Name = "stdin.npz"
	}
	if path := h.path(); path.IsMember() {
		own, err := s.ForMember(path.Key())
		if err != nil {
			return in, err
		}
		s = own
	}
	padded, err := s.Apply(scope, h.array(p.Opener))
	if err != nil {
		return in, err
	}
	in.Place = record.PaddedPlace(h.meta(), s.SizedAxes(len(h.shape)), padded.Widths)
	return in, nil
}
