package plan

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/work"
)

// This file sees to it that a job never leaves its record beside another job's outputs.

// earlierRecord is what is in the record's place.
type earlierRecord int

const (
	noRecord earlierRecord = iota
	sameJob
	otherJob
)

func (p *Plan) recordTarget() Target { return Target{Flag: "--record", Path: p.RecordPath} }

// checkRecord refuses a job that could not be undone, or whose record cannot be written.
func (e *execution) checkRecord() (earlierRecord, error) {
	p := e.plan
	if p.Record == nil {
		return noRecord, nil
	}
	if err := p.Record.Check(); err != nil {
		return noRecord, fmt.Errorf("%v: %w", p.recordTarget(), err)
	}
	earlier, err := e.compareRecords()
	if err == nil && earlier != sameJob {
		err = output.Request{Path: p.RecordPath}.Check()
	}
	return earlier, err
}

// compareRecords refuses a file in the record's place that this run must not replace.
func (e *execution) compareRecords() (earlierRecord, error) {
	target := e.plan.recordTarget()
	if !isFile(target.Path) || isEmpty(target.Path) {
		return noRecord, nil
	}
	file, err := os.Open(target.Path)
	if err != nil {
		return noRecord, fmt.Errorf("--record: %w", err)
	}
	defer file.Close()
	difference, err := record.Difference(file, e.plan.Record)
	switch {
	case err != nil:
		return noRecord, fmt.Errorf("%v: that file is %w, and would be lost; give the record a name of its own, such as job.json", target, err)
	case difference == "":
		return sameJob, nil
	case e.Shard.Stride() > 1:
		return otherJob, fmt.Errorf("%v: it describes another job (%s), whose outputs one shard cannot replace; remove it and those outputs, or run without --shard",
			target, difference)
	case e.Existing == Skip:
		return otherJob, fmt.Errorf("%v: it describes another job (%s), so --skip-existing would mix the two; drop that flag to start again", target, difference)
	}
	return otherJob, nil
}

func isEmpty(path string) bool {
	info := output.Stat(path)
	return info != nil && info.Size() == 0
}

// putRecord comes after the outputs. It writes the record unless it is there already, or
// some output of the whole job is stale.
func (e *execution) putRecord(scope *work.Scope) error {
	p := e.plan
	hasDoneNothing := e.failed.Load() > 0 && e.written.Load() == 0
	if p.Record == nil || hasDoneNothing {
		return nil
	}
	earlier, err := e.compareRecords() // another shard may have written it meanwhile
	if err != nil {
		return err
	}
	content := Text(p.Record.Write)
	if earlier == sameJob {
		if !p.hasInputNewerThan(p.RecordPath) {
			return nil
		}
		content = copyOf(p.RecordPath) // only its time changes, so that make is satisfied
	}
	if output.Dir(p.RecordPath) != "" { // a pipe leaves nothing beside the outputs
		err := e.checkWholeJob(scope.Quiet())
		if stale, ok := errors.AsType[staleFile](err); ok {
			scope.Reporter().Warn(fmt.Sprintf("%v is not written while %s is stale; the run that replaces the last such output writes it", p.recordTarget(), stale.path))
			return nil
		}
		if err != nil {
			return err
		}
	}
	writing := scope.Child()
	defer writing.Close()
	return e.Sink.Put(writing, []File{{Path: p.RecordPath, Content: content, modified: e.Start}})
}

func copyOf(path string) Text {
	return func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}
}

func (p *Plan) hasInputNewerThan(path string) bool {
	var written time.Time
	if info := output.Stat(path); info != nil {
		written = info.ModTime()
	}
	for read := range p.Reads {
		if info := read.Path.Stat(); info != nil && info.ModTime().After(written) {
			return true
		}
	}
	return false
}

// checkWholeJob returns a staleFile for the first existing output, of any shard, that does
// not hold what the job gives. It trusts this run's own, unless something has failed.
func (e *execution) checkWholeJob(scope *work.Scope) error {
	trustsOwn := e.failed.Load() == 0
	if trustsOwn && e.Shard.Stride() == 1 {
		return nil
	}
	for series, shard := range e.plan.shares(e.Shard) {
		err := e.sideBySide(scope, series, series.Units.Len, func(scope *work.Scope, i int) error {
			if trustsOwn && shard.has(i) {
				return nil
			}
			return e.checkUnit(scope, series.Units.At(i))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *execution) checkUnit(scope *work.Scope, unit Unit) error {
	defer scope.Close()
	s := e.takeStock(scope, unit, Skip)
	if s.present == nil {
		return nil
	}
	_, stale, err := s.openAndCheck(scope, unit)
	switch {
	case scope.Err() != nil:
		return scope.Err()
	case err != nil: // nothing vouches for the files of a unit that cannot be made
		return staleFile{path: unit.Outputs[s.present[0]].Path}
	case stale != nil:
		return stale[0]
	}
	return nil
}
