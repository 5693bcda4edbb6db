package job

import (
	"io/fs"
	"slices"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/plan"
)

// A Destination is where a command's main output goes. Its other outputs are of the same kind.
type Destination struct {
	Path     string
	IsFolder bool
}

func (d Destination) target() plan.Target {
	if d.IsFolder {
		return plan.Target{Flag: "--out-dir", Path: d.Path}
	}
	return plan.Target{Path: d.Path}
}

// ScratchDir is the folder for the command's temporary files, or empty for the system's.
// It is beside the outputs, since the system's may be memory.
func (d Destination) ScratchDir() string {
	return output.ScratchDir(d.outputs("name", d.target())[0].Path)
}

// outputs returns the targets of the unit that has a name in the folders.
func (d Destination) outputs(name string, targets ...plan.Target) []plan.Target {
	if !d.IsFolder {
		return targets
	}
	files := make([]plan.Target, len(targets))
	for i, folder := range targets {
		files[i] = folder.In(name)
	}
	return files
}

// series makes a series of units that do not depend on each other.
func (d Destination) series(count int, unit func(i int) plan.Unit) plan.Series {
	s := plan.Series{Units: plan.List[plan.Unit]{Len: count, At: unit}}
	if d.IsFolder {
		s.OnFailure = plan.GoOn
	}
	return s
}

// folders returns those of the targets that are folders, and wanted.
func (d Destination) folders(targets ...plan.Target) []plan.Target {
	return slices.DeleteFunc(slices.Clone(targets), func(t plan.Target) bool { return !d.IsFolder || t.Path == "" })
}

// existingFolders describes those that exist, so that a walk can leave them out.
func (d Destination) existingFolders(targets ...plan.Target) []fs.FileInfo {
	var existing []fs.FileInfo
	for _, folder := range d.folders(targets...) {
		if info := output.Stat(folder.Path); info != nil {
			existing = append(existing, info)
		}
	}
	return existing
}
