package old

import (
	"io"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/npy"
)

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
