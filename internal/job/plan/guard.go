package plan

import (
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

func (e *execution) guard(scope *work.Scope) error {
	if err := e.plan.checkFolders(); err != nil {
		return err
	}
	places, err := e.plan.locateWrites()
	if err != nil {
		return err
	}
	if err := places.checkParents(); err != nil {
		return err
	}
	if places.hasExisting() { // otherwise nothing can be lost
		if err := places.checkReads(); err != nil {
			return err
		}
		if err := e.checkOldFiles(scope); err != nil {
			return err
		}
	}
	if err := e.checkLinks(); err != nil {
		return err
	}
	return e.checkRoom(scope)
}

// Guard is the guard alone, for a command that writes some files beside its report.
func Guard(scope *work.Scope, inputs []input.Path, outputs ...Target) error {
	var reads []Read
	for _, path := range inputs {
		reads = append(reads, Read{Path: path})
	}
	p := &Plan{Reads: slices.Values(reads), Series: ListOf(Series{Units: ListOf(Unit{Outputs: outputs})})}
	return (&execution{plan: p}).guard(scope)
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

// targets yields the shard's outputs.
func (e *execution) targets(yield func(Target) bool) {
	for series, shard := range e.plan.shares(e.Shard) {
		for i := range shard.count(series.Units.Len) {
			for _, target := range series.Units.At(shard.nth(i)).Outputs {
				if target.Path != "" && !yield(target) {
					return
				}
			}
		}
	}
}

// checkOldFiles refuses a file in an output's place that must not be replaced.
func (e *execution) checkOldFiles(scope *work.Scope) error {
	for _, w := range e.plan.writes() {
		if w.CheckOld == nil || output.Stat(w.Path) == nil {
			continue
		}
		if err := w.CheckOld(scope); err != nil {
			return err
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
	for target := range e.targets {
		if dir, _ := filepath.Split(target.Path); dir != lastDir {
			lastDir = dir
			realDir := id.Key(dir + ".")
			if relative, err := filepath.Rel(root, realDir); err != nil || !filepath.IsLocal(relative) {
				return fmt.Errorf("%s: a link leads its folder out of --out-dir, to %s; remove the link, or choose another --out-dir", target.Path, realDir)
			}
		}
		if e.Existing != Refuse {
			continue
		}
		if _, err := os.Lstat(target.Path); err == nil {
			return fmt.Errorf("%s: it is there already, and undo replaces no file; choose another --out-dir, or resume with --skip-existing", target.Path)
		}
	}
	return nil
}

// checkRoom refuses a shard whose files cannot fit on the disk, as far as their sizes are known.
func (e *execution) checkRoom(scope *work.Scope) error {
	count, bytes := 0, 0.0
	for series, shard := range e.plan.shares(e.Shard) {
		if !series.Numbered {
			continue
		}
		first, numbered := series.Units.At(0), Numbered(series.Units.Len)
		for o, target := range first.Outputs {
			dir := filepath.Dir(target.Path)
			if count, name := numbered.leftovers(dir); target.Path != "" && count > 0 {
				scope.Reporter().Warn(fmt.Sprintf("%s: %s left over from another job, such as %s", dir, words.Count(count, "numbered file is", "numbered files are"), name))
			}
			if o > 0 {
				continue
			}
			files := shard.count(series.Units.Len)
			if e.Existing == Skip {
				files -= numbered.present(dir, shard)
			}
			count += files
			bytes += float64(files) * series.FileBytes
		}
	}
	if bytes == 0 {
		return nil
	}
	dir := e.plan.Folders[0].Path
	if err := output.CheckRoomIn(dir, int(min(bytes, 1<<62))); err != nil {
		return fmt.Errorf("cannot write %s to %s: %w", words.Count(count, "file", "files"), dir, err)
	}
	return nil
}
