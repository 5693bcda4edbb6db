package old

import (
	"fmt"
	"io"
	"math"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// padArchive pads the chosen members of a .npz file and copies the rest. Their masks go
// into an archive of their own.
func (p *padFile) padArchive(scope *work.Scope, in *input.Input) error {
	chosen, err := chooseMembers(in, p.Keys)
	if err != nil {
		return err
	}
	if p.Runner.DryRun {
		return p.reportMembers(scope, in, chosen)
	}
	size, err := p.leastArchiveSize(scope, in, chosen)
	if err != nil {
		return err
	}
	if !p.Runner.Writer.Skips(p.out) {
		archive := archiveOutput{path: p.out, size: size, compress: p.Compress, members: in.Archive.Members, changed: chosen}
		err := archive.write(p.files, func(w io.Writer, m *npy.Member) error {
			return p.eachPadded(scope, in.Of(m), func(padded spec.Padded) error { return npy.Write(scope, w, padded.Array) })
		})
		if err != nil {
			return err
		}
	}
	if p.mask == "" || p.Runner.Writer.Skips(p.mask) {
		return nil
	}
	masks := archiveOutput{path: p.mask, compress: p.Compress, members: chosen, changed: chosen}
	return masks.write(p.files, func(w io.Writer, m *npy.Member) error { return p.writeMask(scope, w, in.Of(m)) })
}

func (p *padFile) reportMembers(scope *work.Scope, in *input.Input, chosen []*npy.Member) error {
	for _, m := range chosen {
		if err := p.eachPadded(scope, in.Of(m), nil); err != nil {
			return err
		}
	}
	return nil
}

// leastArchiveSize returns a size that the output will reach unless it is compressed. It
// applies the spec to every chosen member's header, so that a refusal comes before any work.
func (p *padFile) leastArchiveSize(scope *work.Scope, in *input.Input, chosen []*npy.Member) (int, error) {
	total := 0
	for _, m := range in.Archive.Members {
		size := m.StoredSize()
		if len(chosen) > 0 && m == chosen[0] {
			chosen = chosen[1:]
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
	return total, nil
}

func (p *padFile) padNext(scope *work.Scope, sequence *input.Sequence) (spec.Padded, error) {
	array, err := sequence.Next()
	if err != nil {
		return spec.Padded{}, err
	}
	return Apply(scope, p.Opener, p.spec, array)
}

func (p *padFile) writeMask(scope *work.Scope, w io.Writer, member *input.Input) error {
	return scope.Child().Run(func(scope *work.Scope) error {
		array, err := member.Skimmed().Single(scope)
		if err != nil {
			return err
		}
		padded, err := Apply(scope, p.Opener, p.spec, array)
		if err != nil {
			return err
		}
		mask, err := padded.Mask()
		if err != nil {
			return err
		}
		scope.Meter().TotalBytes.Add(int64(mask.Bytes()))
		return npy.Write(scope, w, mask)
	})
}

// An archiveOutput is a .npz that is made from the members of another.
type archiveOutput struct {
	path     string
	size     int // that it will reach unless it is compressed
	compress bool
	members  []*npy.Member
	changed  []*npy.Member // those that are not just copied, in the same order
}

func (a archiveOutput) write(files *output.Group, change func(io.Writer, *npy.Member) error) error {
	out, err := files.Create(a.path)
	if err != nil {
		return err
	}
	if a.compress {
		const bestDeflateRatio = 1032
		a.size /= bestDeflateRatio
	}
	if err := out.Reserve(a.size); err != nil {
		return err
	}
	archive := npy.NewArchiveWriter(out, out.Patcher(), a.compress)
	for _, m := range a.members {
		if len(a.changed) > 0 && m == a.changed[0] {
			a.changed = a.changed[1:]
			err = archive.Add(m, func(w io.Writer) error { return change(w, m) })
		} else {
			err = archive.Copy(m)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
