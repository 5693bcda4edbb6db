package job

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/scratch"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
)

// A Stack pads arrays to one shape and stacks them on a new first axis.
type Stack struct {
	Writing
	Spec               pad.Spec
	Inputs             []string
	Out, Mask, Lengths string
	// DryRun, if set, is told each item's plan, and nothing is written.
	DryRun func(name string, plan *pad.Plan)
}

// A stacker is one run of a Stack. It reads every header first and every array
// later, opening each file again, so that thousands of inputs hold one descriptor.
type stacker struct {
	Env
	Stack
	space *scratch.Space
	items []stackItem
	dtype dtype.Type
}

type stackItem struct {
	path  string
	shape tensor.Shape
	order tensor.Order
	kept  *tensor.Array // the values, if they came through a pipe
}

// Stack runs a stack, and returns what its output is or would be.
func (e Env) Stack(s Stack) (tensor.Meta, error) {
	j := &stacker{Env: e, Stack: s, space: e.share(2).Space(s.Out)}
	j.Memory /= 2
	j.opener = new(input.Opener)
	defer j.opener.Close()
	defer j.space.Close()
	paths, err := j.listInputs()
	if err != nil {
		return tensor.Meta{}, err
	}
	err = CheckTargets(slices.Concat(paths, s.Others), Target{Path: s.Out}, Target{"--mask", s.Mask}, Target{"--lengths", s.Lengths})
	for i := 0; err == nil && i < len(paths); i++ {
		err = j.survey(paths[i])
	}
	if err != nil {
		return tensor.Meta{}, err
	}
	whole, err := j.planAll()
	if err != nil || s.DryRun != nil {
		return whole, err
	}
	return whole, j.write(whole, paths)
}

// listInputs expands folders.
func (j *stacker) listInputs() ([]string, error) {
	var paths []string
	out := output.Stat(j.Out)
	isOut := func(file string) bool { return sameFile(out, input.Stat(file)) }
	for _, path := range j.Inputs {
		files, errs := filesAt(path, nil)
		if len(errs) > 0 {
			return nil, errs[0]
		}
		if out != nil && input.IsFolder(path) && slices.ContainsFunc(files, isOut) {
			return nil, fmt.Errorf("%s: the output lies in the input folder %s, and would be stacked into itself; put it elsewhere", j.Out, path)
		}
		paths = append(paths, files...)
	}
	return paths, nil
}

// with opens an item for use.
func (j *stacker) with(path string, use func(*input.Input) error) error {
	in, err := j.opener.Open(path, j.space)
	if err != nil {
		return err
	}
	defer in.Close()
	return use(in)
}

func (j *stacker) survey(path string) error {
	return j.with(path, func(in *input.Input) error {
		if (in.Archive != nil || in.Member != nil) && sameFile(in.Info, output.Stat(j.Out)) {
			return errOverArchive(j.Out)
		}
		in.Glance = in.Reopens()
		return j.only(in, func(a *npy.Array) error {
			if len(j.items) == 0 {
				j.dtype = a.DType
			} else if first := j.items[0]; !a.DType.Equal(j.dtype) {
				return fmt.Errorf("%s: its dtype is %v, but that of %s is %v", a.Name, a.DType, first.path, j.dtype)
			} else if len(a.Shape) != len(first.shape) {
				return fmt.Errorf("%s: its shape %v differs in rank from %v of %s", a.Name, a.Shape, first.shape, first.path)
			}
			item := stackItem{path: path, shape: a.Shape, order: a.Order}
			var err error
			if !in.Reopens() {
				item.kept = new(tensor.Array)
				*item.kept, err = a.Open(a.Bytes(), j.space)
			}
			j.items = append(j.items, item)
			return err
		})
	})
}

// planAll settles the items' shape, and refuses whatever any item's plan does.
func (j *stacker) planAll() (whole tensor.Meta, err error) {
	first := j.items[0]
	axes, err := table.ChooseAxes(j.Spec.Axis, len(first.shape))
	if err != nil {
		return whole, fmt.Errorf("%s: %w", first.path, err)
	}
	greatest := slices.Clone(first.shape)
	for _, item := range j.items {
		for axis, n := range item.shape {
			if n != first.shape[axis] && !slices.Contains(axes.Chosen, axis) {
				return whole, fmt.Errorf("%s: axis %d has length %d, but %d in %s, and --axis does not let it differ",
					item.path, axis, n, first.shape[axis], first.path)
			}
			greatest[axis] = max(greatest[axis], n)
		}
	}
	if j.Spec, err = j.Spec.ForStack(greatest); err != nil {
		return whole, fmt.Errorf("%s: %w", first.path, err)
	}
	for _, item := range j.items {
		plan, err := j.planItem(item)
		if err != nil {
			return whole, err
		}
		if j.DryRun != nil {
			j.DryRun(item.path, plan)
		}
	}
	whole = tensor.Meta{DType: j.dtype, Shape: slices.Concat(tensor.Shape{len(j.items)}, j.Spec.Like.Shape)}
	if _, err := whole.Shape.Bytes(j.dtype.Size); err != nil {
		return whole, fmt.Errorf("%s: %w", j.Out, err)
	}
	return whole, nil
}

// planItem drops the plan's warnings: that the longest item has no padding to fill is no news.
func (j *stacker) planItem(item stackItem) (*pad.Plan, error) {
	plan, err := j.Spec.Plan(tensor.Meta{DType: j.dtype, Shape: item.shape, Order: item.order})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", item.path, err)
	}
	return plan, nil
}

func (j *stacker) write(whole tensor.Meta, paths []string) error {
	files := outputs{env: j.Env, Writing: j.Writing, inputs: paths}
	defer files.discard()
	parts := []struct {
		path  string
		meta  tensor.Meta
		write func(io.Writer, stackItem, *pad.Plan) error
		file  *output.File
	}{
		{path: j.Out, meta: whole, write: j.writeItem},
		{path: j.Mask, meta: tensor.Meta{DType: dtype.Type{Kind: dtype.Bool, Size: 1}, Shape: whole.Shape}, write: j.writeMask},
		{path: j.Lengths, meta: tensor.Meta{DType: dtype.Type{Kind: dtype.Int, Size: 8}, Shape: tensor.Shape{len(j.items), len(whole.Shape) - 1}}, write: writeLengths},
	}
	for i := range parts {
		var err error
		if parts[i].file, err = files.createFor(j.wanted(parts[i].path), parts[i].meta); err != nil {
			return err
		}
	}
	for _, part := range parts {
		if part.file == nil {
			continue
		}
		if err := writeHeader(part.file, part.meta); err != nil {
			return err
		}
		for _, item := range j.items {
			plan, err := j.planItem(item)
			if err == nil {
				err = part.write(part.file, item, plan)
			}
			if err != nil {
				return err
			}
		}
	}
	return files.commit()
}

func (j *stacker) writeItem(w io.Writer, item stackItem, plan *pad.Plan) error {
	space := j.Space(j.Out)
	defer space.Close()
	if item.kept != nil {
		return j.writeInC(w, *item.kept, plan, space)
	}
	return j.with(item.path, func(in *input.Input) error {
		return j.only(in, func(a *npy.Array) error {
			if !a.DType.Equal(j.dtype) || !slices.Equal(a.Shape, item.shape) || a.Order != item.order {
				return fmt.Errorf("%s: it changed while it was being stacked", a.Name)
			}
			array, err := a.Open(plan.Lookback(tensor.C), space)
			if err != nil {
				return err
			}
			return j.writeInC(w, array, plan, space)
		})
	})
}

func (j *stacker) writeInC(w io.Writer, array tensor.Array, plan *pad.Plan, space *scratch.Space) error {
	out, budget := tensor.Meta{DType: j.dtype, Shape: plan.Out.Shape}, j.Budget.For(array)
	src, err := plan.Apply(array, tensor.C, budget, space)
	if err == nil && plan.In.Order == tensor.Fortran && out.Bytes() > 4*budget.Block && j.dtype.Size <= budget.Block {
		var store tensor.Store
		if store, err = space.New(out.Bytes()); err == nil {
			src, err = tensor.Reorder(store, src, out, budget)
		}
	}
	if err != nil {
		return err
	}
	return j.writeCells(w, src, out, budget)
}

func (j *stacker) writeMask(w io.Writer, _ stackItem, plan *pad.Plan) error {
	mask, meta := plan.Mask()
	return j.writeCells(w, mask, meta, j.Budget)
}

func writeLengths(w io.Writer, item stackItem, _ *pad.Plan) error {
	var row []byte
	for _, n := range item.shape {
		row = binary.LittleEndian.AppendUint64(row, uint64(n))
	}
	_, err := w.Write(row)
	return err
}
