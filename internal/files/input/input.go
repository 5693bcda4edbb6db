// Package input turns what a user names (a file, "-", a FIFO, FILE.npz:NAME,
// FILE:DTYPE:SHAPE or a folder) into arrays. The format is told by content, not by extension.
package input

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/term"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

// An Opener opens a command's inputs. Several goroutines may use it at once.
type Opener struct {
	View *dtype.View // may be nil
	// SkimsAll makes every Open a Skim, for a command that will read no cell.
	SkimsAll bool

	indexes *indexCache
	kept    map[string]*keptPipe // by path
}

// NewOpener returns an Opener. Each input is closed with the scope that opened it.
func NewOpener(view *dtype.View) *Opener {
	indexes := &indexCache{entries: map[string]cachedIndex{}}
	return &Opener{View: view, indexes: indexes, kept: map[string]*keptPipe{}}
}

// An Input is an open .npy or .npz file, or one member of a .npz.
type Input struct {
	Name    string // for messages
	Info    fs.FileInfo
	Archive *npy.Archive // set for a whole .npz
	Member  *npy.Member  // set for FILE.npz:NAME
	// Streamed says that the file is a pipe or is gzipped, so it is read in order.
	Streamed bool

	opener   *Opener
	reporter *work.Reporter
	path     string            // of its file
	reader   *npy.Reader       // set for a .npy
	kept     *io.SectionReader // its content, if it is a pipe that was kept
	skim     bool
	sampled  bool // only a few of its cells will be read
}

// Open opens an input until the scope closes.
func (o *Opener) Open(scope *work.Scope, path Path) (*Input, error) {
	if path.IsRaw() {
		return o.openRawPath(scope, path.raw())
	}
	in, file, err := o.openFile(scope, path.File())
	switch {
	case err != nil:
		return nil, err
	case path.IsMember():
		return in.findMember(scope, file, path.Key())
	}
	return in, in.identify(scope, file)
}

// Skim is Open for a caller that wants only headers or a few cells. A member of an
// archive is then not read to its end, so its CRC may go unchecked.
func (o *Opener) Skim(scope *work.Scope, path Path) (*Input, error) {
	in, err := o.Open(scope, path)
	if err == nil {
		in.skim = true
	}
	return in, err
}

// Skimmed returns the same input as Skim would have opened it.
func (in Input) Skimmed() *Input {
	in.skim = true
	return &in
}

// openFile opens a file, but reads none of it. For a pipe that was kept there is no file.
func (o *Opener) openFile(scope *work.Scope, path string) (*Input, *os.File, error) {
	if pipe := o.kept[path]; pipe != nil {
		return &Input{Name: pipe.name, Info: pipe.info, opener: o, reporter: scope.Reporter(), path: path, kept: pipe.content, skim: o.SkimsAll, sampled: scope.IsSampling()}, nil, nil
	}
	name, file := "standard input", os.Stdin
	if path != Stdin {
		opened, err := openToRead(path)
		if err != nil {
			return nil, nil, describe(path, err)
		}
		scope.OnClose(func() { _ = opened.Close() })
		name, file = path, opened
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, describe(name, err)
	}
	return &Input{Name: name, Info: info, opener: o, reporter: scope.Reporter(), path: path, skim: o.SkimsAll, sampled: scope.IsSampling()}, file, nil
}

// findMember opens one member, by the archive's index if there is one.
func (in *Input) findMember(scope *work.Scope, file *os.File, key string) (*Input, error) {
	indexes := in.opener.indexes
	if in.hasOffsets() {
		// Jobs that name the same archive wait for its index, instead of each making one.
		indexes.Lock()
		defer indexes.Unlock()
		if index := indexes.find(in.Name, in.Info); index != nil {
			if m := index.Member(in.Name, in.section(file), key); m != nil {
				return in.Of(m), nil
			}
		}
	}
	if err := in.identify(scope, file); err != nil {
		return nil, err
	}
	if in.Archive != nil && !in.Streamed {
		indexes.add(in.Name, in.Info, in.Archive.Index())
	}
	return in.Choose(key)
}

// identify finds out whether a file is a .npy or a .npz.
func (in *Input) identify(scope *work.Scope, file *os.File) error {
	var err error
	if in.hasOffsets() {
		err = in.readFile(scope, in.section(file))
	} else {
		if err := in.prepareStream(file); err != nil {
			return err
		}
		err = in.readStream(scope, file)
	}
	if in.Archive != nil && len(in.Archive.Repeated) > 0 {
		in.reporter.Warn(fmt.Sprintf("%s: where members share a name, the last is used: %s", in.Name, npy.ListKeys(in.Archive.Repeated)))
	}
	return err
}

// prepareStream readies a file that is not regular, or refuses it.
func (in *Input) prepareStream(file *os.File) error {
	if in.Info.IsDir() {
		return fmt.Errorf("%s: it is a folder, where a file is needed", in.Name)
	}
	if term.IsTerminal(int(file.Fd())) {
		return fmt.Errorf("%s is a terminal; name an input file, or pipe one in", in.Name)
	}
	blockio.WidenPipe(file)
	in.Streamed = true
	return nil
}

// section is the part of a regular file that is the input.
func (in *Input) section(file *os.File) *io.SectionReader {
	if in.kept != nil {
		return io.NewSectionReader(in.kept, 0, in.kept.Size())
	}
	var start int64
	if file == os.Stdin { // someone may have read from it already
		start, _ = file.Seek(0, io.SeekCurrent)
	}
	return io.NewSectionReader(file, start, in.Info.Size()-start)
}

func (in *Input) readFile(scope *work.Scope, file *io.SectionReader) (err error) {
	in.reader, in.Archive, err = npy.OpenFile(in.Name, file)
	if in.reader != nil && compressorOf(in.reader.Head()) != "" {
		in.reader = nil
		return in.readStream(scope, file)
	}
	return err
}

func (in *Input) readStream(scope *work.Scope, source io.Reader) error {
	in.Streamed = true
	stream, err := decompressed(bufio.NewReader(source))
	if err != nil {
		return fmt.Errorf("%s: %w", in.Name, err)
	}
	lead, _ := stream.Peek(archiveLeadBytes)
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
	return &Input{Name: m.Name(), Info: in.Info, Member: m, opener: in.opener, reporter: in.reporter, path: in.path, skim: in.skim, sampled: in.sampled}
}
