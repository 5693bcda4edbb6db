package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// If the name after a flag is forgotten, as in --mask in/*.npy, the flag takes the first
// array of the glob. This file keeps such an array from being replaced.

// A sideOutput is a kind of file that goes with a main output.
type sideOutput struct {
	flag, what string
	fits       func(tensor.Meta) bool
}

func maskKind() sideOutput {
	return sideOutput{"--mask", "a mask", func(m tensor.Meta) bool { return m.DType.Kind == dtype.Bool }}
}

func lengthsKind() sideOutput {
	return sideOutput{"--lengths", "a list of lengths", func(m tensor.Meta) bool {
		return m.DType.Equal(int64s()) && (len(m.Shape) == 1 || len(m.Shape) == 2)
	}}
}

func originsKind() sideOutput {
	return sideOutput{"--origins", "a list of origins", func(m tensor.Meta) bool { return m.DType.Equal(int64s()) && len(m.Shape) == 2 }}
}

func int64s() dtype.Type { return dtype.Type{Kind: dtype.Int, Size: 8} }

// sideTarget is the target of a flag that replaces only an empty file, or one of its own kind.
func (j *Job) sideTarget(kind sideOutput, path string) plan.Target {
	mayBeFromGlob := path != "" && j.isBesideAnArgument(path)
	check := func(scope *work.Scope, unit plan.Unit, i int) error {
		target := unit.Outputs[i]
		if output.Dir(target.Path) == "" || output.Stat(target.Path).Size() == 0 {
			return nil
		}
		old, err := j.describeAll(scope, target.Path)
		if err != nil || slices.ContainsFunc(old, func(h header) bool { return !kind.fits(h.meta()) }) {
			return fmt.Errorf("%v: that file is not %s, and would be lost; name another, or remove it", target, kind.what)
		}
		main := unit.Outputs[0].Path
		if i == 0 { // it is a unit by itself, and goes with a whole folder
			main = j.Out.Path
		}
		if mayBeFromGlob && output.Stat(main) == nil && !hasShapeOf(scope, old, unit, i) {
			return fmt.Errorf("%v: that file lies among the inputs and may be one, which would be lost; name another, or remove it", target)
		}
		return nil
	}
	return plan.Target{Flag: kind.flag, Path: path, CheckOld: check}
}

// describeAll returns the header of each array in a file. One that holds anything else is an error.
func (j *Job) describeAll(scope *work.Scope, path string) ([]header, error) {
	headers, err := survey{opener: input.NewOpener(nil)}.readItem(scope, &input.Item{Path: input.FilePath(path)})
	if err == nil && len(headers) == 0 {
		return nil, fmt.Errorf("%s: it holds no arrays", path)
	}
	return headers, err
}

// hasShapeOf reports whether a file's arrays have the shapes that those of an output will have.
func hasShapeOf(scope *work.Scope, old []header, unit plan.Unit, i int) bool {
	contents, err := unit.Open(scope)
	if err != nil {
		return false
	}
	var shapes []tensor.Shape
	err = contents[i].EachArray(scope, func(a *plan.Array) error {
		shapes = append(shapes, a.Shape)
		return nil
	})
	return err == nil && slices.EqualFunc(old, shapes, func(h header, shape tensor.Shape) bool { return slices.Equal(h.shape, shape) })
}

// isBesideAnArgument reports whether a path lies in the same folder as a file or folder
// that was given as an input.
func (j *Job) isBesideAnArgument(path string) bool {
	if output.Stat(path) == nil {
		return false
	}
	folder, lastDir := output.Stat(parentOf(path)), ""
	for _, arg := range j.Args {
		dir := parentOf(arg.File())
		if dir == lastDir || arg.IsStdin() {
			continue
		}
		lastDir = dir
		if info := arg.Stat(); info != nil && info.Mode()&os.ModeNamedPipe == 0 && os.SameFile(folder, output.Stat(dir)) {
			return true
		}
	}
	return false
}

func parentOf(path string) string { return filepath.Dir(filepath.Clean(path)) }

// stackTarget is the main output of a job that writes its inputs' cells under one more axis.
// An earlier such output cannot be like the inputs, but the first file of a glob can.
func (j *Job) stackTarget(first header) plan.Target {
	target := j.Out.target()
	if j.Out.IsFolder {
		return target
	}
	target.CheckOld = func(scope *work.Scope, _ plan.Unit, _ int) error {
		if !j.mayLeadAGlob(target.Path) {
			return nil
		}
		old, err := j.Opener.Describe(scope, input.FilePath(target.Path))
		if err == nil && old.DType.Equal(*first.dtype) && len(old.Shape) == len(first.shape) {
			return fmt.Errorf("-o %s: that file lies among the inputs and may be one, which would be lost; name another, or remove it", target.Path)
		}
		return nil
	}
	return target
}

// mayLeadAGlob reports whether a shell could have made a path and the arguments of one pattern.
func (j *Job) mayLeadAGlob(path string) bool {
	dir, _ := filepath.Split(path)
	follows := func(arg input.Path) bool {
		argDir, _ := filepath.Split(arg.String())
		return argDir == dir && filepath.Ext(arg.String()) == filepath.Ext(path) && strings.ToLower(arg.String()) > strings.ToLower(path)
	}
	for _, arg := range j.Args {
		if !follows(arg) {
			return false
		}
	}
	return len(j.Args) > 0 && output.Dir(path) != ""
}
