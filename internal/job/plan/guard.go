package plan

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// This file refuses, before any work, a plan that cannot be written or would lose a file.

// guard returns the old files that must make way for the plan.
func (e *execution) guard(scope *work.Scope) (output.Removal, error) {
	removal := output.Removal{Obsolete: slices.Values(e.plan.Obsolete)}
	if e.plan.IsUnnamed {
		return removal, nil
	}
	places, err := e.plan.checkPaths(scope)
	if err != nil {
		return removal, err
	}
	earlier, err := e.checkRecord()
	if err != nil {
		return removal, err
	}
	if earlier == otherJob {
		removal.Withdrawn = e.plan.RecordPath
	}
	if places.hasExisting() {
		if err := e.checkOldFiles(scope); err != nil {
			return removal, err
		}
	}
	if places.numbered.HasExisting() {
		removal.Obsolete, err = e.findLeftovers(scope, earlier)
		if err != nil {
			return removal, err
		}
	}
	if err := e.checkLinks(); err != nil {
		return removal, err
	}
	return removal, e.checkRoom()
}

// checkPaths refuses outputs that cannot be made, or would land on each other or on what is read.
func (p *Plan) checkPaths(scope *work.Scope) (*places, error) {
	if err := p.checkFolders(); err != nil {
		return nil, err
	}
	places, err := p.locateWrites()
	if err != nil {
		return nil, err
	}
	if err := places.checkParents(); err != nil || !places.hasExisting() {
		return places, err
	}
	return places, places.checkReads(scope)
}

// Guard is the guard alone, for a command that writes some files beside its report.
func Guard(scope *work.Scope, inputs []input.Path, outputs ...Target) error {
	var reads []Read
	for _, path := range inputs {
		reads = append(reads, Read{Path: path})
	}
	p := &Plan{Reads: slices.Values(reads), Series: ListOf(Series{Units: ListOf(Unit{Outputs: outputs})})}
	_, err := (&execution{plan: p}).guard(scope)
	return err
}

// checkFolders refuses an output folder that is something else, or cannot be made.
func (p *Plan) checkFolders() error {
	for _, folder := range p.Folders {
		info := output.Stat(folder.Path)
		if folder.Path == output.Stdout || info != nil && !info.IsDir() {
			return fmt.Errorf("%s: it is not a folder", folder)
		}
		if nearest := nearestEntry(folder.Path); info == nil && !input.IsFolder(nearest) {
			return fmt.Errorf("%s: it cannot be made, as %s is not a folder", folder, nearest)
		}
	}
	return nil
}

// nearestEntry is the longest start of a path that names something, if only a broken link.
func nearestEntry(path string) string {
	for path != "" {
		path = strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator))
		if _, err := os.Lstat(path); err == nil {
			return path
		}
		parent, name := filepath.Split(path)
		if name == "" { // a drive or the root, of which making the folder will tell
			break
		}
		path = parent
	}
	return "."
}

// checkName refuses a path that the user typed for an output, but that can name none.
func (p *Plan) checkName(text string) error {
	path := input.ParsePath(text)
	looksLikeMember := strings.Contains(filepath.Base(text), ".npz:") && output.Stat(text) == nil
	switch {
	case path.IsMember() || looksLikeMember:
		return fmt.Errorf("%s: an output is a file, not a member; to change some members, pad their archive with --key", text)
	case path.IsRaw():
		return fmt.Errorf("%s: an output takes no dtype or shape; to write it without a header, name the file alone and add --raw", text)
	}
	if dir := output.Dir(text); !p.isToFolders() && dir != "" && !input.IsFolder(dir) {
		return fmt.Errorf("cannot write %s: there is no folder %s", text, filepath.Dir(dir))
	}
	return nil
}

// units yields the shard's units.
func (e *execution) units(yield func(Unit) bool) {
	for series, shard := range e.plan.shares(e.Shard) {
		for i := range shard.count(series.Units.Len) {
			unit := series.Units.At(shard.nth(i))
			if !yield(unit) {
				return
			}
		}
	}
}

// checkOldFiles refuses to replace a file that its target does not know for one of its kind.
func (e *execution) checkOldFiles(scope *work.Scope) error {
	if e.Existing.replacesNothing() {
		return nil
	}
	for unit := range e.units {
		for i, target := range unit.Outputs {
			if target.CheckOld == nil || output.Stat(target.Path) == nil {
				continue
			}
			looking := scope.Quiet()
			err := cmp.Or(scope.Err(), target.CheckOld(looking, unit, i))
			looking.Close()
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// checkLinks refuses a name that is taken, if nothing may be replaced, and a folder that
// is a link to somewhere outside, if the plan must stay inside.
func (e *execution) checkLinks() error {
	if !e.plan.StaysInside || output.Stat(e.plan.Folders[0].Path) == nil {
		return nil
	}
	var id output.Identifier
	root := id.Key(input.Join(e.plan.Folders[0].Path, "."))
	lastDir := ""
	for unit := range e.units {
		target := unit.Outputs[0]
		if dir, _ := filepath.Split(target.Path); dir != lastDir {
			lastDir = dir
			realDir := id.Key(dir + ".")
			if relative, err := filepath.Rel(root, realDir); err != nil || !filepath.IsLocal(relative) {
				return fmt.Errorf("%s: a link leads its folder out of --out-dir, to %s; remove the link, or choose another --out-dir", target.Path, realDir)
			}
		}
		if e.Existing == Skip {
			continue
		}
		info, err := os.Lstat(target.Path)
		if err == nil && e.Existing == Refuse {
			return fmt.Errorf("%s: it is there already; add --replace, resume with --skip-existing, or choose another --out-dir", target.Path)
		}
		if err == nil && isSpecial(info) {
			return fmt.Errorf("%s: a link or a special file has that name, and --replace would write through it; remove it and run again", target.Path)
		}
	}
	return nil
}

// checkRoom refuses a shard whose files cannot fit on the disk, as far as their sizes are known.
func (e *execution) checkRoom() error {
	if e.checkRoomFor(false) == nil {
		return nil
	}
	return e.checkRoomFor(true) // which takes a look at every file that is there
}

func (e *execution) checkRoomFor(countsOldFiles bool) error {
	count, bytes := 0, 0.0
	for series, shard := range e.plan.shares(e.Shard) {
		if series.FileBytes == 0 {
			continue
		}
		files, freed := shard.count(series.Units.Len), 0
		if countsOldFiles {
			dir := filepath.Dir(series.Units.At(0).Outputs[0].Path)
			present, presentBytes := Numbered(series.Units.Len).present(dir, shard)
			if e.Existing == Skip {
				files -= present
			} else {
				freed = presentBytes
			}
		}
		count += files
		bytes += float64(files)*series.FileBytes - float64(freed)
	}
	if bytes <= 0 {
		return nil
	}
	dir := e.plan.Folders[0].Path
	if err := output.CheckRoomIn(dir, int(min(bytes, 1<<62))); err != nil {
		return fmt.Errorf("cannot write %s to %s: %w", words.Count(count, "file", "files"), dir, err)
	}
	return nil
}
