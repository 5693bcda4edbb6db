package job

import (
	"fmt"
	"path/filepath"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// A padFile is the padding of one input file.
type padFile struct {
	*Pad
	spec      *spec.Spec // for this file
	out, mask string
}

// open returns the content of the output, and that of the mask if one is wanted.
func (p *padFile) open(scope *work.Scope, path input.Path) ([]plan.Content, error) {
	in, err := p.Opener.Open(scope, path)
	if err != nil {
		return nil, err
	}
	p.warnOfMixUps(scope, in)
	switch {
	case in.Archive != nil && p.Raw:
		return nil, fmt.Errorf("%s: --raw cannot write an archive; name one array as %[1]s:NAME", in.Name)
	case in.Archive != nil:
		return p.padArchive(in)
	case p.mask != "":
		data, mask, err := p.padWithMask(scope, in)
		return []plan.Content{data, mask}, err
	}
	data, err := p.padArrays(scope, in)
	return []plan.Content{data}, err
}

// padArrays pads every array of a .npy file, which as a rule is one.
func (p *padFile) padArrays(scope *work.Scope, in *input.Input) (*plan.Array, error) {
	sequence, err := in.Sequence()
	if err != nil {
		return nil, err
	}
	return p.padNext(scope, sequence)
}

func (p *padFile) padNext(scope *work.Scope, sequence *input.Sequence) (*plan.Array, error) {
	array, err := sequence.Next()
	if array == nil {
		return nil, err
	}
	padded, err := apply(scope, p.Opener, p.spec, array)
	content := p.content(array.Name, padded)
	content.Next = func() (*plan.Array, error) { return p.padNext(scope, sequence) }
	return content, err
}

func (p *padFile) content(name string, padded spec.Padded) *plan.Array {
	describe := func(say func(string)) { say(describePadded(name, p.spec, padded)) }
	return &plan.Array{Array: padded.Array, Raw: p.Raw, Describe: describe}
}

func (p *padFile) padWithMask(scope *work.Scope, in *input.Input) (data, mask *plan.Array, err error) {
	array, err := in.Single(scope)
	if err != nil {
		return nil, nil, err
	}
	padded, err := apply(scope, p.Opener, p.spec, array)
	if err != nil {
		return nil, nil, err
	}
	cells, err := padded.Mask()
	return p.content(array.Name, padded), &plan.Array{Array: cells}, err
}

// padArchive pads the chosen members of a .npz file and copies the rest. Their masks go
// into an archive of their own.
func (p *padFile) padArchive(in *input.Input) ([]plan.Content, error) {
	chosen, err := chooseMembers(in, p.Keys)
	if err != nil {
		return nil, err
	}
	data := &plan.Archive{Members: in.Archive.Members, Changed: chosen, Compress: p.Compress}
	data.Change = func(scope *work.Scope, m *npy.Member) (*plan.Array, error) {
		padded, err := p.padArrays(scope, in.Of(m))
		if err != nil {
			return nil, fmt.Errorf("%w (--key chooses the members to pad)", err)
		}
		return padded, nil
	}
	masks := &plan.Archive{Members: chosen, Changed: chosen, Compress: p.Compress}
	masks.Change = func(scope *work.Scope, m *npy.Member) (*plan.Array, error) {
		_, mask, err := p.padWithMask(scope, in.Of(m).Skimmed())
		return mask, err
	}
	return []plan.Content{data, masks}, nil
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
		warnOfMisnamed(scope, p.mask)
	} else if filepath.Ext(p.mask) == ".npy" {
		warn(fmt.Sprintf("%s will be a .npz archive, as %s is; for one array, read %[2]s:NAME", p.mask, in.Name))
	}
}
