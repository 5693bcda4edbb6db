// Package job does what each command asks, from paths to paths: it opens arrays,
// transforms them and writes the results. It prints nothing.
package job

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// Pad is the pad command, or the crop command.
type Pad struct {
	Opener *input.Opener
	Runner *batch.Runner

	Spec     *spec.Spec
	Mask     string
	Keys     []string // of the members to pad; nil for all
	Compress bool
	Raw      bool // write the data alone, in C order
	// DryRun, if set, is told of each result, and nothing is written.
	DryRun func(name string, result spec.Padded)
}

// One pads one input into one output, and finishes the scope.
func (p *Pad) One(scope *work.Scope, inPath, outPath string) error {
	if input.IsFolder(inPath) || input.IsFolder(outPath) {
		return fmt.Errorf("%s to %s: one is a folder; for folders, use --out-dir DIR", inPath, outPath)
	}
	task := p.task(inPath, outPath)
	if err := output.CheckTargets(task.Inputs, output.Target{Path: outPath}, output.Target{Flag: "--mask", Path: p.Mask}); err != nil {
		return err
	}
	return p.Runner.RunLast(scope, task)
}

// Many pads files and folders into one folder.
func (p *Pad) Many(scope *work.Scope, paths []string, dir string) error {
	if err := p.Spec.CheckAlone(); err != nil {
		return err
	}
	items, err := p.list(paths, dir)
	if err != nil {
		return err
	}
	if p.DryRun == nil && len(items) > 0 {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return fmt.Errorf("--out-dir %s: %w", dir, err)
		}
	}
	return p.Runner.Run(scope, len(items), func(i int) batch.Task {
		return p.task(items[i].Path, input.Join(dir, items[i].Name))
	})
}

func (p *Pad) list(paths []string, dir string) ([]batch.Item, error) {
	existing := output.Stat(dir)
	if existing != nil && !existing.IsDir() {
		return nil, fmt.Errorf("--out-dir %s: it is not a folder", dir)
	}
	for _, path := range paths {
		if file, _, _ := input.Split(path); file == input.Stdin {
			return nil, errors.New("--out-dir names each output after its input, so it cannot read standard input")
		}
	}
	items, errs := batch.List(paths, existing)
	p.Runner.Report(errs...)
	if p.Raw {
		for i, item := range items {
			items[i].Name = batch.Stem(item.Name) + ".bin"
		}
	}
	slices.SortFunc(items, func(a, b batch.Item) int { return strings.Compare(a.Path, b.Path) })
	// Every shard checks the whole list, since a clash may lie across two of them.
	return items, batch.CheckOutputs(items, dir, p.Spec.Paths())
}

func (p *Pad) task(inPath, outPath string) batch.Task {
	return batch.Task{
		Inputs:  append([]string{inPath}, p.Spec.Paths()...),
		Outputs: []string{outPath, p.Mask},
		Do: func(scope *work.Scope, files *output.Group) error {
			return p.padFile(scope, files, inPath, outPath)
		},
	}
}

func (p *Pad) padFile(scope *work.Scope, files *output.Group, inPath, outPath string) error {
	open := p.Opener.Open
	if p.DryRun != nil {
		open = p.Opener.Skim
	}
	in, err := open(scope, inPath)
	if err != nil {
		return err
	}
	p.warnOfMixUps(in, outPath)
	warnOfMisnamed(p.Opener.Warn, p.Mask)
	switch {
	case in.Archive != nil && p.Mask != "":
		return fmt.Errorf("%s: --mask needs one array; name one as %[1]s:NAME", in.Name)
	case in.Archive != nil && p.Raw:
		return fmt.Errorf("%s: --raw cannot write an archive; name one array as %[1]s:NAME", in.Name)
	case in.Archive != nil:
		return p.padArchive(scope, files, in, outPath)
	case p.Mask != "":
		return p.padWithMask(scope, files, in, outPath)
	}
	return p.padArrays(scope, files, in, outPath)
}

// padArrays pads every array of a .npy file, which as a rule is one.
func (p *Pad) padArrays(scope *work.Scope, files *output.Group, in *input.Input, outPath string) error {
	var out *output.File // not opened until there is something to write
	return p.eachPadded(scope, in, func(padded spec.Padded) error {
		if out == nil {
			created, err := files.Create(outPath)
			if err != nil {
				return err
			}
			out = created
		}
		if p.Raw {
			return out.AppendRaw(scope, padded.Array)
		}
		return out.Append(scope, padded.Array)
	})
}

// eachPadded pads each array of an input and hands it to write, unless this is a dry run.
func (p *Pad) eachPadded(scope *work.Scope, in *input.Input, write func(spec.Padded) error) error {
	for array, err := range in.Arrays() {
		if err != nil {
			return err
		}
		padded, err := Apply(scope, p.Opener, p.Spec, array)
		if err != nil {
			return err
		}
		if p.DryRun != nil {
			p.DryRun(array.Name, padded)
		} else if err := write(padded); err != nil {
			return err
		}
	}
	return nil
}

func (p *Pad) padWithMask(scope *work.Scope, files *output.Group, in *input.Input, outPath string) error {
	array, err := in.Single(scope)
	if err != nil {
		return err
	}
	padded, err := Apply(scope, p.Opener, p.Spec, array)
	if err != nil {
		return err
	}
	if p.DryRun != nil {
		p.DryRun(array.Name, padded)
		return nil
	}
	mask, err := padded.Mask()
	if err != nil {
		return err
	}
	return files.Save(scope, output.Array{Path: outPath, Array: padded.Array, Raw: p.Raw}, output.Array{Path: p.Mask, Array: mask})
}

// Apply applies a spec to an input's array, and passes on the warnings.
func Apply(scope *work.Scope, opener *input.Opener, s *spec.Spec, array *input.Array) (spec.Padded, error) {
	if array.Member != nil {
		own, err := s.ForMember(array.Member.Key())
		if err != nil {
			return spec.Padded{}, err
		}
		s = own
	}
	padded, err := s.Apply(scope, array.Array)
	if err != nil {
		return padded, fmt.Errorf("%s: %w", array.Name, err)
	}
	for _, warning := range padded.Warnings {
		opener.Warn(warning)
	}
	opener.CheckView(array)
	return padded, nil
}

// warnOfMixUps speaks up where the user seems to take a .npy for a .npz, or the reverse.
func (p *Pad) warnOfMixUps(in *input.Input, outPath string) {
	switch suffix := filepath.Ext(outPath); {
	case in.Archive == nil && (p.Keys != nil || p.Compress):
		p.Opener.Warn("--key and --compress apply only to whole .npz files")
	case suffix == ".gz":
		p.Opener.Warn(outPath + " will not be gzipped despite its name; for that, pipe the output to gzip")
	case p.Raw && (suffix == ".npy" || suffix == ".npz"):
		p.Opener.Warn(outPath + " will have no header despite its name, because of --raw")
	case suffix == filepath.Ext(in.Name):
	case in.Archive == nil && suffix == ".npz":
		p.Opener.Warn(outPath + " will be a .npy file despite its name, as its input is")
	case in.Archive != nil && suffix == ".npy":
		p.Opener.Warn(fmt.Sprintf("%s will be a .npz archive, as %s is; for one array, read %[2]s:NAME", outPath, in.Name))
	}
}

// warnOfMisnamed warns of each path that will hold a plain .npy file but is named otherwise.
func warnOfMisnamed(warn func(string), paths ...string) {
	for _, path := range paths {
		if suffix := strings.ToLower(filepath.Ext(path)); suffix == ".npz" || suffix == ".gz" {
			warn(path + " will be a .npy file despite its name")
		}
	}
}
