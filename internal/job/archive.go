package job

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/pad"
)

// archive pads the chosen members of a .npz file and copies the rest.
func (j *padder) archive(in *input.Input) error {
	chosen, err := j.chooseMembers(in)
	if err != nil {
		return err
	}
	if j.DryRun != nil {
		for _, m := range in.Archive.Members {
			if member := chosen[m]; member != nil && err == nil {
				err = j.each(member, j.report)
			}
		}
		return err
	}
	size, err := j.archiveSize(in.Archive, chosen)
	if err != nil {
		return err
	}
	out, err := j.outputs.create(j.outPath)
	if j.Compress {
		size /= 1032 // deflate's best
	}
	if err == nil {
		err = out.Reserve(size)
	}
	if err != nil {
		return err
	}
	archive := npy.NewArchiveWriter(out, j.Compress)
	for _, m := range in.Archive.Members {
		if err := j.member(archive, m, chosen[m]); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (j *padder) chooseMembers(in *input.Input) (map[*npy.Member]*input.Input, error) {
	keys := slices.Clone(j.Keys)
	if keys == nil {
		for _, m := range in.Archive.Arrays() {
			keys = append(keys, m.Key)
		}
	}
	if len(keys) == 0 && len(in.Archive.Members) > 0 {
		return nil, fmt.Errorf("%s: it is a zip file with no arrays in it", in.Name)
	}
	chosen := map[*npy.Member]*input.Input{}
	for _, key := range keys {
		member, err := in.Choose(key)
		if err != nil {
			return nil, err
		}
		chosen[member.Member] = member
	}
	return chosen, nil
}

// archiveSize plans every member from its header, so that a refusal comes before
// any work, and returns a size that the uncompressed output will reach.
func (j *padder) archiveSize(archive *npy.Archive, chosen map[*npy.Member]*input.Input) (size int, err error) {
	for _, m := range archive.Members {
		bytes := m.StoredSize()
		if chosen[m] != nil {
			r, err := m.Open()
			if err != nil {
				return 0, err
			}
			var plan *pad.Plan
			a, err := j.next(r)
			if err == nil {
				plan, err = j.plan(j.Spec, a.Name, a.Meta)
			}
			if err != nil {
				return 0, fmt.Errorf("%w (--key chooses the members to pad)", err)
			}
			bytes = plan.Out.Bytes()
			j.Meter.TotalBytes.Add(int64(bytes))
		}
		size = max(size, size+bytes, bytes) // stays large should the sum overflow
	}
	return size, nil
}

func (j *padder) member(archive *npy.ArchiveWriter, m *npy.Member, chosen *input.Input) error {
	if chosen == nil {
		return archive.Copy(m)
	}
	w, err := archive.Create(m)
	if err != nil {
		return err
	}
	return j.each(chosen, func(a *npy.Array, plan *pad.Plan) error { return j.write(w, a, plan) })
}
