package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/words"
)

// Write writes the record with one input to a line.
func (r *Record) Write(w io.Writer) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	spell := func(value any) string {
		line.Reset()
		_ = encoder.Encode(value) // these values all encode
		return words.PrintableJSON(strings.TrimSpace(line.String()))
	}
	out := bufio.NewWriter(w) // it keeps its first error for Flush
	_, _ = fmt.Fprintf(out, `{"version": %d, "command": %s, "folder": %t, "axis": %s, "fill": %s, "checksum": %s, "inputs": [`,
		r.version(), spell(r.Command), r.Folder, spell(r.Axis), spell(r.Fill), spell(r.Checksum()))
	separator := "\n"
	for _, in := range r.Inputs {
		_, _ = out.WriteString(separator + spell(in))
		separator = ",\n"
	}
	_, _ = out.WriteString("\n]}\n")
	return out.Flush()
}

// ReadFile is Read for a file, or standard input.
func ReadFile(path string) (*Record, error) {
	file, err := input.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	r, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// EachInput calls use for each sound input of the record in a file. It keeps none of them.
func EachInput(path string, use func(Input)) error {
	var head Record
	check := func(in Input) {
		if head.checkInput(in) == nil {
			use(in)
		}
	}
	for _, add := range []func(Input){func(Input) {}, check} { // the keys that the check needs may come last
		file, err := input.OpenText(path)
		if err != nil {
			return err
		}
		r := newReader(file)
		r.add = add
		if err := errors.Join(r.read(), file.Close()); err != nil {
			return err
		}
		head = r.record
	}
	return nil
}

// Read reads a record and checks all of it. It holds one input's text at a time.
func Read(file io.Reader) (*Record, error) {
	r := newReader(file)
	if err := r.read(); err != nil {
		return nil, err
	}
	if err := r.record.Check(); err != nil {
		return nil, err
	}
	if r.checksum != r.record.Checksum() {
		return nil, errChecksum
	}
	return &r.record, nil
}

var errChecksum = errors.New("its checksum is wrong, so it was edited or damaged; the command that made it can make it again")

type reader struct {
	add      func(Input) // is given each input
	decoder  *json.Decoder
	record   Record
	version  int
	checksum string
	// firstErr is about a key or a value. Reading goes on after it, since the version may come last.
	firstErr error
}

func newReader(file io.Reader) *reader {
	decoder := json.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	decoder.DisallowUnknownFields()
	r := &reader{decoder: decoder}
	r.add = r.record.Add
	return r
}

// read goes through the file. It checks the form and the version, but not the values.
func (r *reader) read() error {
	syntaxErr := r.readObject()
	switch {
	case r.version > newestVersion: // it may well have keys that are unknown here
		return fmt.Errorf("it is version %d, and this tpad reads version %d; upgrade tpad", r.version, newestVersion)
	case syntaxErr != nil:
		return fmt.Errorf("not a record, or a damaged one: %w, at byte %d", syntaxErr, r.decoder.InputOffset())
	case r.version < 1:
		return errors.New("not a record: it has no version that is a whole number")
	case r.firstErr != nil:
		return fmt.Errorf("not a record, or a damaged one: %w", r.firstErr)
	}
	return nil
}

func (r *reader) readObject() error {
	if err := r.expect('{'); err != nil {
		return err
	}
	values := map[string]any{
		"version": &r.version, "checksum": &r.checksum,
		"command": &r.record.Command, "folder": &r.record.Folder, "axis": &r.record.Axis, "fill": &r.record.Fill,
	}
	for r.decoder.More() {
		token, err := r.decoder.Token()
		if err != nil {
			return err
		}
		switch key := fmt.Sprint(token); {
		case key == "inputs":
			err = r.readInputs()
		case values[key] != nil:
			err = r.decode(key, values[key])
		default:
			r.note(fmt.Errorf("unknown key %.40q", key))
			err = r.decode(key, new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if err := r.expect('}'); err != nil {
		return err
	}
	if _, err := r.decoder.Token(); err != io.EOF {
		return errors.New("there is more after its end")
	}
	return nil
}

func (r *reader) readInputs() error {
	if err := r.expect('['); err != nil {
		return err
	}
	for r.decoder.More() {
		in := Input{Place: new(Place)}
		if err := r.decode("inputs", &in); err != nil {
			return err
		}
		r.add(in)
	}
	return r.expect(']')
}

// decode reads one value. It returns only the errors after which reading cannot go on.
func (r *reader) decode(key string, into any) error {
	start := r.decoder.InputOffset()
	err := r.decoder.Decode(into)
	if err == nil {
		return nil
	}
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	if isSyntax || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || r.decoder.InputOffset() == start {
		return err
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.TrimPrefix(wrong.Field, "Place."), "it"), wrong.Value)
	}
	r.note(fmt.Errorf("in %q: %w", key, err))
	return nil
}

func (r *reader) note(err error) {
	if r.firstErr == nil {
		r.firstErr = err
	}
}

func (r *reader) expect(bracket json.Delim) error {
	token, err := r.decoder.Token()
	switch {
	case err == io.EOF:
		return io.ErrUnexpectedEOF
	case err == nil && token != bracket:
		return fmt.Errorf("a %q is missing", bracket.String())
	}
	return err
}
