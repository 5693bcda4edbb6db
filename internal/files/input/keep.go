package input

import (
	"io"
	"io/fs"

	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

// A keptPipe is all that came through a pipe.
type keptPipe struct {
	name    string
	info    fs.FileInfo
	content *io.SectionReader
}

// Keep lets a path be opened any number of times until the scope closes. If it names a
// pipe, that is read to its end and stored. Call it before the Opener is shared.
func (o *Opener) Keep(scope *work.Scope, path Path) error {
	info := path.Stat()
	if info == nil || info.Mode().IsRegular() || o.kept[path.File()] != nil {
		return nil
	}
	return scope.Child().Run(func(reading *work.Scope) error {
		in, pipe, err := o.openBytes(reading, path.File())
		if err != nil {
			return err
		}
		content, err := scratch.Spool(scope, pipe)
		if err != nil {
			return describe(in.Name, err)
		}
		o.kept[path.File()] = &keptPipe{in.Name, in.Info, content}
		return nil
	})
}

// hasOffsets reports whether the input can be read in any order.
func (in *Input) hasOffsets() bool { return in.kept != nil || in.Info.Mode().IsRegular() }
