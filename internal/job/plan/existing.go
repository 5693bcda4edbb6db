package plan

import (
	"fmt"
	"io/fs"
	"os"
	"time"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/work"
)

// Existing says what becomes of a file that is in an output's place. One is stale if it
// does not hold what would be written.
type Existing int

const (
	Replace Existing = iota
	Refuse           // it is an error before any work
	Skip             // it stays, and is an error if it is stale
	Refresh          // it is replaced if it is stale
)

func (e Existing) replacesNothing() bool { return e == Refuse || e == Skip }

// A stock sorts a unit's outputs, by their numbers, into those that must be written and
// those that may do as they are.
type stock struct {
	absent, present []int
	oldest          time.Time // of the present files
}

// takeStock counts every output as absent if all are to be replaced anyway.
func (e *execution) takeStock(scope *work.Scope, unit Unit, existing Existing) stock {
	var s stock
	for i, target := range unit.Outputs {
		if target.Path == "" {
			continue
		}
		if existing == Replace && !e.plan.StaysInside {
			s.absent = append(s.absent, i)
			continue
		}
		switch entry, err := os.Lstat(target.Path); {
		case err != nil:
			s.absent = append(s.absent, i)
		case e.plan.StaysInside && isSpecial(entry) && !isFile(target.Path):
			e.fail(scope, fmt.Errorf("%s: a link to nothing, or a special file, has that name; remove it and run again", target.Path))
		case existing == Replace || !s.addIfPresent(i, target.Path):
			s.absent = append(s.absent, i)
		}
	}
	return s
}

func (s *stock) addIfPresent(i int, path string) bool {
	info := output.Stat(path)
	if info == nil || output.Dir(path) == "" {
		return false
	}
	if s.present == nil || info.ModTime().Before(s.oldest) {
		s.oldest = info.ModTime()
	}
	s.present = append(s.present, i)
	return true
}

// isSpecial reports whether writing would go through a link, or into a pipe or a device.
func isSpecial(entry fs.FileInfo) bool { return !entry.IsDir() && !entry.Mode().IsRegular() }

// isFile reports whether an output would replace a regular file.
func isFile(path string) bool { return output.Stat(path) != nil && output.Dir(path) != "" }

// A staleFile is one of a unit's outputs that does not hold what would be written.
type staleFile struct {
	output int
	path   string
	why    mismatch
}

func (f staleFile) Error() string { return fmt.Sprintf("%s: it is stale, as %s", f.path, f.why) }

// openAndCheck opens a unit, and lists those of its present files that are stale. A sample
// of each will do if the unit is complete and none of its inputs has changed since.
func (s stock) openAndCheck(scope *work.Scope, unit Unit) (contents []Content, stale []staleFile, err error) {
	scope.SetSampling(s.absent == nil && !hasChangedSince(unit, s.oldest))
	contents, err = unit.Open(scope)
	if err != nil {
		return nil, nil, err
	}
	for _, i := range s.present {
		why, err := whyStale(scope, unit.Outputs[i].Path, contents[i])
		if err != nil {
			return nil, nil, err
		}
		if why != "" {
			stale = append(stale, staleFile{i, unit.Outputs[i].Path, why})
		}
	}
	return contents, stale, nil
}

func hasChangedSince(unit Unit, when time.Time) bool {
	if unit.Inputs == nil {
		return true
	}
	for path := range unit.Inputs {
		info := path.Stat()
		if info == nil || !info.Mode().IsRegular() || !input.LastChange(info).Before(when) {
			return true
		}
	}
	return false
}

// runUnit puts those of a unit's outputs that are not to be left as they are.
func (e *execution) runUnit(scope *work.Scope, unit Unit) error {
	s := e.takeStock(scope, unit, e.Existing)
	if s.absent == nil && s.present == nil {
		return nil
	}
	reading := scope.Child()
	defer reading.Close()
	contents, stale, err := s.openAndCheck(reading, unit)
	switch {
	case err != nil:
		return err
	case stale == nil && s.absent == nil:
		return reading.Finish()
	case stale == nil:
		return e.put(reading, unit, contents, s.absent)
	case e.Existing != Refresh:
		for _, file := range stale {
			e.fail(scope, fmt.Errorf("%w; remove it and run again, or %s", file, e.HowToReplace))
		}
		return nil
	}
	reading.Close() // the check has used up the contents
	writing := scope.Child()
	defer writing.Close()
	contents, err = unit.Open(writing)
	if err != nil {
		return err
	}
	var outputs []int
	for _, file := range stale {
		outputs = append(outputs, file.output)
	}
	return e.put(writing, unit, contents, append(outputs, s.absent...))
}

func (e *execution) put(scope *work.Scope, unit Unit, contents []Content, outputs []int) error {
	files := make([]File, len(outputs))
	for n, i := range outputs {
		files[n] = File{Path: unit.Outputs[i].Path, Content: contents[i], keep: e.Existing.replacesNothing(), inputs: unit.Inputs, isUnnamed: e.plan.IsUnnamed}
	}
	if err := e.Sink.Put(scope, files); err != nil {
		return err
	}
	e.written.Add(int64(len(files)))
	return nil
}
