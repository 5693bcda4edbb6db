// Package input turns what a user names (a file, "-", a FIFO, FILE.npz:NAME or a
// folder) into arrays. The format is told by content, not by extension.
package input

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/term"

	"example.com/tpad.git/internal/blockio"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/scratch"
	"example.com/tpad.git/internal/work"
)

// An Opener opens a command's inputs. Several goroutines may use it at once.
type Opener struct {
	View *dtype.FloatFormat // what void items of its size are read as; may be nil
	Warn func(message string)

	archives *archiveCache
}

// NewOpener returns an Opener that lasts until the scope closes.
func NewOpener(scope *work.Scope, view *dtype.FloatFormat, warn func(string)) *Opener {
	archives := new(archiveCache)
	scope.OnClose(archives.close)
	return &Opener{View: view, Warn: warn, archives: archives}
}

// An Input is an open .npy or .npz file, or one member of a .npz.
type Input struct {
	Name    string // for messages
	Info    fs.FileInfo
	Archive *npy.Archive // set for a whole .npz
	Member  *npy.Member  // set for FILE.npz:NAME

	opener *Opener
	reader *npy.Reader // set for a .npy
	skim   bool
}

// Open opens an input until the scope closes.
func (o *Opener) Open(scope *work.Scope, path string) (*Input, error) {
	file, key, isMember := Split(path)
	if !isMember {
		return o.openFile(scope, file)
	}
	archive, err := o.archives.open(scope, o, file)
	if err != nil {
		return nil, err
	}
	return archive.Choose(key)
}

// Skim is Open for a caller that wants only headers or a few cells. A member of an
// archive is then not read to its end, so its CRC may go unchecked.
func (o *Opener) Skim(scope *work.Scope, path string) (*Input, error) {
	in, err := o.Open(scope, path)
	if err == nil {
		in.skim = true
	}
	return in, err
}

func (o *Opener) openFile(scope *work.Scope, path string) (*Input, error) {
	if path == Stdin {
		return o.identify(scope, "standard input", os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, describe(path, err)
	}
	scope.OnClose(func() { _ = file.Close() })
	return o.identify(scope, path, file)
}

// identify finds out whether a file is a .npy or a .npz.
func (o *Opener) identify(scope *work.Scope, name string, file *os.File) (*Input, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, describe(name, err)
	}
	in := &Input{Name: name, Info: info, opener: o}
	switch {
	case info.IsDir():
		err = fmt.Errorf("%s: it is a folder, where a file is needed", name)
	case info.Mode().IsRegular():
		err = in.readFile(file)
	case term.IsTerminal(int(file.Fd())):
		err = fmt.Errorf("%s is a terminal; name an input file, or pipe one in", name)
	default:
		err = in.readPipe(scope, file)
	}
	if in.Archive != nil && len(in.Archive.Repeated) > 0 {
		o.Warn(fmt.Sprintf("%s: where members share a name, the last is used: %s", name, npy.ListKeys(in.Archive.Repeated)))
	}
	return in, err
}

func (in *Input) readFile(file *os.File) (err error) {
	var start int64
	if file == os.Stdin { // someone may have read from it already
		start, _ = file.Seek(0, io.SeekCurrent)
	}
	in.reader, in.Archive, err = npy.OpenFile(in.Name, io.NewSectionReader(file, start, in.Info.Size()-start))
	return err
}

func (in *Input) readPipe(scope *work.Scope, pipe *os.File) error {
	blockio.WidenPipe(pipe)
	stream := bufio.NewReader(pipe)
	lead, _ := stream.Peek(4)
	if !npy.IsArchive(lead) {
		in.reader = npy.NewStreamReader(in.Name, stream)
		return nil
	}
	whole, err := scratch.Spool(scope, stream) // a zip's directory is at its end
	if err != nil {
		return fmt.Errorf("%s: %w", in.Name, err)
	}
	in.reader, in.Archive, err = npy.OpenFile(in.Name, whole)
	return err
}

// Choose returns the input that is one member of this archive.
func (in *Input) Choose(key string) (*Input, error) {
	if in.Archive == nil {
		return nil, fmt.Errorf("%s: not a .npz file, so it has no member %q", in.Name, key)
	}
	m, err := in.Archive.Member(key)
	if err != nil {
		return nil, err
	}
	return in.Of(m), nil
}

// Of returns the input that is a member of this archive.
func (in *Input) Of(m *npy.Member) *Input {
	return &Input{Name: m.Name(), Info: in.Info, Member: m, opener: in.opener, skim: in.skim}
}
