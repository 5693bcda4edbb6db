package input

import (
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// Unread says what a file holds that reading its arrays passes over, or is empty if there
// is nothing. A file that cannot be read has nothing: reading it for its arrays will say why.
func (o *Opener) Unread(scope *work.Scope, path Path) string {
	scope = scope.Quiet()
	defer scope.Close()
	in, err := o.Skim(scope, path)
	switch {
	case err != nil:
		return ""
	case in.Archive == nil:
		return in.trailingBytes()
	case len(in.Archive.Repeated) > 0:
		return "the earlier members named " + npy.ListKeys(in.Archive.Repeated)
	}
	for _, m := range in.Archive.Arrays() {
		if trailing := in.Of(m).trailingBytes(); trailing != "" {
			return trailing + " of its member " + m.Key()
		}
	}
	return ""
}

func (in *Input) trailingBytes() string {
	sequence, err := in.Sequence()
	if err != nil {
		return ""
	}
	for {
		if array, _ := sequence.Next(); array == nil {
			break
		}
	}
	if !sequence.HasTrailing() {
		return ""
	}
	return "the " + words.Count(sequence.reader.Trailing, "byte", "bytes") + " after the last array"
}
