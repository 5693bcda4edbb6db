// Package input turns what a user names (a file, "-", a FIFO, FILE.npz:NAME or a
// folder) into arrays. The format is told by content, not by extension.
package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/term"

	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/scratch"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// An Input is an open .npy or .npz file, or one member of a .npz.
type Input struct {
	Name    string // for messages
	Info    fs.FileInfo
	Archive *npy.Archive // set for a whole .npz
	Member  *npy.Member  // set for FILE.npz:NAME
	// Glance says that only headers or a few cells are wanted: see npy.Member.Glance.
	Glance bool

	path   string
	file   *os.File    // nil for a member that only borrows it
	reader *npy.Reader // set for a .npy
}

// Split tells FILE.npz:NAME from a file that has a colon in its name. The file wins.
func Split(path string) (file, member string, isMember bool) {
	for i := range len(path) {
		if path[i] != ':' {
			continue
		}
		if _, err := os.Lstat(path); err == nil {
			break
		}
		if info, err := os.Stat(path[:i]); path[:i] == Stdin || err == nil && !info.IsDir() {
			return path[:i], path[i+1:], true
		}
	}
	return path, "", false
}

// Stat describes the file that an input is read from, or returns nil.
func Stat(path string) fs.FileInfo {
	file, _, _ := Split(path)
	if file == Stdin {
		info, _ := os.Stdin.Stat()
		return info
	}
	info, _ := os.Stat(file)
	return info
}

// Open opens an input. A .npz that comes through a pipe is kept in space.
func Open(path string, space *scratch.Space) (*Input, error) {
	name, key, isMember := Split(path)
	in := &Input{path: name, Name: name, file: os.Stdin}
	var err error
	if name == Stdin {
		in.Name = "standard input"
	} else if in.file, err = os.Open(name); err != nil {
		return nil, describe(name, err)
	}
	chosen := in
	if err = in.identify(space); err == nil && isMember {
		chosen, err = in.Choose(key)
	}
	if err != nil {
		in.Close()
		return nil, err
	}
	chosen.file = in.file
	return chosen, nil
}

// describe puts the file first in a system error, as in all of tpad's messages.
func describe(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (in *Input) identify(space *scratch.Space) (err error) {
	if in.Info, err = in.file.Stat(); err != nil {
		return describe(in.Name, err)
	}
	var whole *io.SectionReader
	switch {
	case in.Info.IsDir():
		return fmt.Errorf("%s: it is a folder, where a file is needed", in.Name)
	case in.Info.Mode().IsRegular():
		var start int64
		if in.file == os.Stdin { // someone may have read from it already
			start, _ = in.file.Seek(0, io.SeekCurrent)
		}
		whole = io.NewSectionReader(in.file, start, in.Info.Size()-start)
	case term.IsTerminal(int(in.file.Fd())):
		return fmt.Errorf("%s is a terminal; name an input file, or pipe one in", in.Name)
	default:
		output.WidenPipe(in.file)
		stream := bufio.NewReader(in.file)
		if lead, _ := stream.Peek(4); !npy.IsArchive(lead) {
			in.reader = npy.NewStreamReader(in.Name, stream)
			return nil
		}
		if whole, err = space.Spool(stream); err != nil { // a zip's directory is at its end
			return fmt.Errorf("%s: %w", in.Name, err)
		}
	}
	in.reader, in.Archive, err = npy.OpenFile(in.Name, whole)
	return err
}

// Choose returns the input that is one member of this archive. It lasts until the archive is closed.
func (in *Input) Choose(key string) (*Input, error) {
	if in.Archive == nil {
		return nil, fmt.Errorf("%s: not a .npz file, so it has no member %q", in.Name, key)
	}
	m, err := in.Archive.Member(key)
	if err != nil {
		return nil, err
	}
	return &Input{Name: m.Name(), Info: in.Info, Member: m, Glance: in.Glance}, nil
}

// Close closes the file. It may be called again.
func (in *Input) Close() {
	if in.file != nil && in.file != os.Stdin {
		_ = in.file.Close()
	}
}

// Reopens reports whether opening the same path again gives the same bytes.
func (in *Input) Reopens() bool { return in.Info.Mode().IsRegular() }

// Reader returns the one sequence of arrays that the input must be. An archive
// will do if it holds a single array member.
func (in *Input) Reader() (*npy.Reader, error) {
	if in.Archive != nil {
		members := in.Archive.Arrays()
		if len(members) != 1 {
			return nil, fmt.Errorf("%s: one array is needed, but it holds %s; name one as %[1]s:NAME", in.Name, in.Archive.ListKeys())
		}
		return in.OpenMember(members[0])
	}
	if in.Member != nil {
		return in.OpenMember(in.Member)
	}
	return in.reader, nil
}

// OpenMember opens a member of the input's archive.
func (in *Input) OpenMember(m *npy.Member) (*npy.Reader, error) {
	if in.Glance {
		return m.Glance()
	}
	return m.Open()
}
