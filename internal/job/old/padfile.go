package old

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// A padFile is the padding of one input file.
type padFile struct {
	*Pad
	spec      *spec.Spec // for this file
	out, mask string
	files     *output.Group
}

func (p *padFile) run(scope *work.Scope, path string) error {
	open := p.Opener.Open
	if p.Runner.DryRun {
		open = p.Opener.Skim
	}
	in, err := open(scope, input.ParsePath(path))
	if err != nil {
		return err
	}
	p.warnOfMixUps(scope, in)
	switch {
	case in.Archive != nil && p.Raw:
		return fmt.Errorf("%s: --raw cannot write an archive; name one array as %[1]s:NAME", in.Name)
	case in.Archive != nil:
		return p.padArchive(scope, in)
	case p.mask != "":
		return p.padWithMask(scope, in)
	}
	return p.padArrays(scope, in)
}

// padArrays pads every array of a .npy file, which as a rule is one.
func (p *padFile) padArrays(scope *work.Scope, in *input.Input) error {
	var out *output.File // not opened until there is something to write
	return p.eachPadded(scope, in, func(padded spec.Padded) error {
		if out == nil {
			created, err := p.files.Create(p.out)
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
func (p *padFile) eachPadded(scope *work.Scope, in *input.Input, write func(spec.Padded) error) error {
	for array, err := range in.Arrays() {
		if err != nil {
			return err
		}
		padded, err := Apply(scope, p.Opener, p.spec, array)
		if err != nil {
			return err
		}
		if p.Runner.DryRun {
			p.DryRun(array.Name, padded)
		} else if err := write(padded); err != nil {
			return err
		}
	}
	return nil
}

func (p *padFile) padWithMask(scope *work.Scope, in *input.Input) error {
	array, err := in.Single(scope)
	if err != nil {
		return err
	}
	padded, err := Apply(scope, p.Opener, p.spec, array)
	if err != nil {
		return err
	}
	if p.Runner.DryRun {
		p.DryRun(array.Name, padded)
		return nil
	}
	mask, err := padded.Mask()
	if err != nil {
		return err
	}
	return p.files.Save(scope, output.Array{Path: p.out, Array: padded.Array, Raw: p.Raw}, output.Array{Path: p.mask, Array: mask})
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
		scope.Reporter().Warn(warning)
	}
	opener.CheckView(scope, array)
	return padded, nil
}

// warnOfMixUps speaks up where the user seems to take a .npy for a .npz, or the reverse.
func (p *padFile) warnOfMixUps(scope *work.Scope, in *input.Input) {
	warn := scope.Reporter().Warn
	switch suffix := filepath.Ext(p.out); {
	case in.Archive == nil && (p.Keys != nil || p.Compress):
		warn("--key and --compress apply only to whole .npz files")
	case suffix == ".gz":
		warn(p.out + " will not be gzipped despite its name; for that, pipe the output to gzip")
	case p.Raw && (suffix == ".npy" || suffix == ".npz"):
		warn(p.out + " will have no header despite its name, because of --raw")
	case suffix == filepath.Ext(in.Name):
	case in.Archive == nil && suffix == ".npz":
		warn(p.out + " will be a .npy file despite its name, as its input is")
	case in.Archive != nil && suffix == ".npy":
		warn(fmt.Sprintf("%s will be a .npz archive, as %s is; for one array, read %[2]s:NAME", p.out, in.Name))
	}
	if in.Archive == nil {
		warnOfMisnamed(warn, p.mask)
	} else if filepath.Ext(p.mask) == ".npy" {
		warn(fmt.Sprintf("%s will be a .npz archive, as %s is; for one array, read %[2]s:NAME", p.mask, in.Name))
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
