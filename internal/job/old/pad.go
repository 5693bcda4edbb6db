// Package job does what each command asks, from paths to paths: it opens arrays,
// transforms them and writes the results. It prints nothing.
package old

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// Pad is the pad command, or the crop command.
type Pad struct {
	Opener *input.Opener
	Runner *batch.Runner

	Spec     *spec.Spec
	Mask     string // a file for One, and a folder for Many
	Record   Recorder
	Keys     []string // of the members to pad; nil for all
	Compress bool
	Raw      bool // write the data alone, in C order
	// DryRun is told of each result when the Runner writes nothing.
	DryRun func(name string, result spec.Padded)
}

// One pads one input into one output.
func (p *Pad) One(scope *work.Scope, inPath, outPath string) error {
	if input.IsFolder(inPath) || input.IsFolder(outPath) {
		return fmt.Errorf("%s to %s: one is a folder; for folders, use --out-dir DIR", inPath, outPath)
	}
	task := p.task(inPath, "", outPath, p.Mask)
	err := output.CheckTargets(task.Inputs, output.Target{Path: outPath}, output.Target{Flag: "--mask", Path: p.Mask}, p.Record.target(p.Runner))
	if err != nil {
		return err
	}
	scope.SetScratchDir(func() string { return output.ScratchDir(outPath) })
	job, err := p.survey(scope, []batch.Item{{Path: inPath, Name: batch.OutputName(inPath)}}, false)
	if err != nil {
		return err
	}
	return p.Record.runWith(scope, p.Runner, job, task)
}

// Many pads files and folders into one folder.
func (p *Pad) Many(scope *work.Scope, inputs batch.Inputs, dir string) error {
	if err := p.Spec.CheckAlone(); err != nil {
		return err
	}
	items, err := p.list(inputs, dir)
	if err != nil || len(items) == 0 {
		return err
	}
	job, err := p.survey(scope, items, true)
	if err != nil {
		return err
	}
	return p.Record.runMany(scope, p.Runner, job, []string{dir, p.Mask}, func() error {
		if err := p.Runner.MakeFolders(input.Join(dir, "")); err != nil {
			return fmt.Errorf("--out-dir %s: %w", dir, err)
		}
		return p.Runner.Run(scope, len(items), func(i int) batch.Task {
			name := items[i].Name
			return p.task(items[i].Path, name, input.Join(dir, p.outputName(name)), inFolder(p.Mask, name))
		})
	})
}

// inFolder puts a name in a folder, or is empty if the folder is not wanted.
func inFolder(dir, name string) string {
	if dir == "" {
		return ""
	}
	return input.Join(dir, name)
}

func (p *Pad) outputName(name string) string {
	if p.Raw {
		return batch.Stem(name) + ".bin"
	}
	return name
}

// task pads one file. Its name is that in --out-dir, or empty without it.
func (p *Pad) task(inPath, name, outPath, maskPath string) batch.Task {
	return batch.Task{
		Inputs:  append([]string{inPath}, texts(p.Spec.Paths())...),
		Outputs: []string{outPath, maskPath},
		Do: func(scope *work.Scope, files *output.Group) error {
			own, err := p.Spec.ForFile(scope, p.Opener, name)
			if err != nil {
				return err
			}
			file := padFile{Pad: p, spec: own, out: outPath, mask: maskPath, files: files}
			return file.run(scope, inPath)
		},
	}
}

// list returns the sorted inputs, having checked where their outputs go. Every shard
// checks the whole list, since a clash may lie across two of them.
func (p *Pad) list(inputs batch.Inputs, dir string) ([]batch.Item, error) {
	folders := []output.Target{{Flag: "--out-dir", Path: dir}, {Flag: "--mask", Path: p.Mask}}
	existing, err := batch.ExistingFolders(folders...)
	if err != nil {
		return nil, err
	}
	for _, path := range inputs.Args {
		if file := input.ParsePath(path).File(); file == input.Stdin {
			return nil, errors.New("--out-dir names each output after its input, so it cannot read standard input")
		}
	}
	if err := inputs.CheckNames(); err != nil {
		return nil, err
	}
	items, errs := inputs.List(existing...)
	if len(errs) > 0 && p.needsSurvey() {
		return nil, errs[0]
	}
	p.Runner.Report(errs...)
	batch.SortByPath(items)

	outputs := batch.ForItems(items, folders...)
	outputs.Record = p.Record.Path
	if p.Raw { // the masks keep the inputs' names
		masks := batch.ForItems(items, folders[1])
		masks.InPlace = false
		if err := masks.Check(items, p.otherInputs(inputs, items)); err != nil {
			return nil, err
		}
		outputs.Folders = folders[:1]
		outputs.Name = func(i int) string { return p.outputName(items[i].Name) }
	}
	return items, outputs.Check(items, p.otherInputs(inputs, items))
}

// otherInputs yields the files that flags name.
func (p *Pad) otherInputs(inputs batch.Inputs, items []batch.Item) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, path := range namedByFlags(p.Spec, inputs) {
			if !yield(path) {
				return
			}
		}
		for _, item := range items {
			path, isFolder := p.Spec.LikePathFor(item.Name)
			if !isFolder || !yield(path.String()) {
				return
			}
		}
	}
}

func namedByFlags(s *spec.Spec, inputs batch.Inputs) []string {
	if inputs.ListFile == "" {
		return texts(s.Paths())
	}
	return append(texts(s.Paths()), inputs.ListFile)
}

func (p *Pad) needsSurvey() bool { return p.Record.isWanted() || p.Spec.NeedsMeasuring() }

// survey reads every header first, if the size or the record needs that. It returns the
// record, if one is wanted.
func (p *Pad) survey(scope *work.Scope, items []batch.Item, toFolder bool) (*record.Record, error) {
	if !p.needsSurvey() {
		return nil, nil
	}
	headers, err := survey{opener: p.Opener, keys: p.Keys, several: !p.Record.isWanted()}.run(scope, items)
	if err != nil {
		return nil, err
	}
	if err := measure(p.Spec, headers); err != nil || !p.Record.isWanted() {
		return nil, err
	}
	return p.record(scope, headers, toFolder)
}

// measure shows the spec every input, if its size depends on them.
func measure(s *spec.Spec, headers []header) error {
	if !s.NeedsMeasuring() {
		return nil
	}
	for _, h := range headers {
		if err := s.Measure(h.shape); err != nil {
			return fmt.Errorf("%s: %w", h.path(), err)
		}
	}
	return nil
}

func (p *Pad) record(scope *work.Scope, headers []header, toFolder bool) (*record.Record, error) {
	job, err := newRecord(scope, record.Pad, toFolder, p.Spec)
	if err != nil {
		return nil, err
	}
	job.Inputs = make([]record.Input, 0, len(headers))
	fileSpec := p.Spec
	for i, h := range headers {
		if toFolder && (i == 0 || h.Item != headers[i-1].Item) {
			fileSpec, err = p.Spec.ForFile(scope, p.Opener, h.Name)
			if err != nil {
				return nil, err
			}
		}
		place, err := p.place(scope, fileSpec, h)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", h.path(), err)
		}
		in := record.Input{Name: filepath.ToSlash(h.Name), Member: h.member, Place: place}
		if toFolder {
			in.Output = in.Name
		} else if h.Path == input.Stdin && h.member != nil {
			in.Name = "stdin.npz"
		}
		job.Add(in)
	}
	return job, nil
}

func (p *Pad) place(scope *work.Scope, s *spec.Spec, h header) (*record.Place, error) {
	if path := input.ParsePath(h.path()); path.IsMember() && h.isMember {
		own, err := s.ForMember(path.Key())
		if err != nil {
			return nil, err
		}
		s = own
	}
	padded, err := s.Apply(scope, h.array(p.Opener))
	if err != nil {
		return nil, err
	}
	return record.PaddedPlace(h.meta(), s.SizedAxes(len(h.shape)), padded.Widths), nil
}

func texts(paths []input.Path) (all []string) {
	for _, path := range paths {
		all = append(all, path.String())
	}
	return all
}
