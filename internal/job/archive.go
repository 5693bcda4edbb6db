package job

import (
	"fmt"
	"io"
	"math"

	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// padArchive pads the chosen members of a .npz file and copies the rest.
func (p *Pad) padArchive(scope *work.Scope, files *output.Group, in *input.Input, outPath string) error {
	chosen, err := p.chooseMembers(in)
	if err != nil {
		return err
	}
	if p.DryRun != nil {
		return p.reportMembers(scope, in, chosen)
	}
	size, err := p.leastArchiveSize(scope, in, chosen)
	if err != nil {
		return err
	}
	out, err := files.Create(outPath)
	if err != nil {
		return err
	}
	if err := out.Reserve(size); err != nil {
		return err
	}
	archive := npy.NewArchiveWriter(out, out.Patcher(), p.Compress)
	for _, m := range in.Archive.Members {
		if chosen[m] {
			err = p.padMember(scope, archive, in.Of(m))
		} else {
			err = archive.Copy(m)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func (p *Pad) chooseMembers(in *input.Input) (map[*npy.Member]bool, error) {
	chosen := map[*npy.Member]bool{}
	for _, key := range p.Keys {
		m, err := in.Archive.Member(key)
		if err != nil {
			return nil, err
		}
		chosen[m] = true
	}
	if p.Keys == nil {
		for _, m := range in.Archive.Arrays() {
			chosen[m] = true
		}
	}
	if len(chosen) == 0 && len(in.Archive.Members) > 0 {
		return nil, fmt.Errorf("%s: it is a zip file with no arrays in it", in.Name)
	}
	return chosen, nil
}

func (p *Pad) reportMembers(scope *work.Scope, in *input.Input, chosen map[*npy.Member]bool) error {
	for _, m := range in.Archive.Members {
		if !chosen[m] {
			continue
		}
		if err := p.eachPadded(scope, in.Of(m), nil); err != nil {
			return err
		}
	}
	return nil
}

// leastArchiveSize returns a size that the output will reach. It applies the spec to
// every chosen member's header, so that a refusal comes before any work.
func (p *Pad) leastArchiveSize(scope *work.Scope, in *input.Input, chosen map[*npy.Member]bool) (int, error) {
	total := 0
	for _, m := range in.Archive.Members {
		size := m.StoredSize()
		if chosen[m] {
			sequence, err := in.Of(m).Sequence()
			if err != nil {
				return 0, err
			}
			padded, err := p.padNext(scope, sequence)
			if err != nil {
				return 0, fmt.Errorf("%w (--key chooses the members to pad)", err)
			}
			size = padded.Bytes()
			scope.Meter().TotalBytes.Add(int64(size))
		}
		total += min(size, math.MaxInt64-total)
	}
	if p.Compress {
		const bestDeflateRatio = 1032
		return total / bestDeflateRatio, nil
	}
	return total, nil
}

func (p *Pad) padNext(scope *work.Scope, sequence *input.Sequence) (spec.Padded, error) {
	array, err := sequence.Next()
	if err != nil {
		return spec.Padded{}, err
	}
	return Apply(scope, p.Opener, p.Spec, array)
}

func (p *Pad) padMember(scope *work.Scope, archive *npy.ArchiveWriter, member *input.Input) error {
	return archive.Add(member.Member, func(w io.Writer) error {
		return p.eachPadded(scope, member, func(padded spec.Padded) error { return npy.Write(scope, w, padded.Array) })
	})
}
