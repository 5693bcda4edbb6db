package job

import (
	"fmt"
	"io"
	"path/filepath"

	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
)

// Padding is a pad or a crop, ready to run on files.
type Padding struct {
	Writing
	Spec     pad.Spec
	Mask     string
	Keys     []string // of the members to pad; nil for all
	Compress bool
	// DryRun, if set, is told each plan, and nothing is written.
	DryRun func(name string, plan *pad.Plan)
}

// Pad pads every array of one input into one output.
func (e Env) Pad(p Padding, inPath, outPath string) error {
	if input.IsFolder(inPath) || input.IsFolder(outPath) {
		return fmt.Errorf("%s to %s: one is a folder; for folders, use --out-dir DIR", inPath, outPath)
	}
	inputs := append([]string{inPath}, p.Others...)
	if err := CheckTargets(inputs, Target{Path: outPath}, Target{"--mask", p.Mask}); err != nil {
		return err
	}
	return e.padFile(p, inPath, outPath)
}

// A padder is one run of a Padding.
type padder struct {
	Env
	Padding
	outputs outputs
	outPath string
}

func (e Env) padFile(p Padding, inPath, outPath string) error {
	masked := p.Mask != ""
	if outPath, p.Mask = p.wanted(outPath), p.wanted(p.Mask); outPath == "" && p.Mask == "" {
		return nil
	}
	space := e.Space(outPath)
	defer space.Close()
	in, err := e.opener.Open(inPath, space)
	if err != nil {
		return err
	}
	defer in.Close()
	in.Glance = p.DryRun != nil
	e.Memory = space.Memory
	job := &padder{e, p, outputs{env: e, Writing: p.Writing, inputs: []string{inPath}}, outPath}
	defer job.outputs.discard()

	job.warnOfMixUps(in)
	switch {
	case in.Archive != nil && masked:
		err = fmt.Errorf("%s: --mask needs one array; name one as %[1]s:NAME", in.Name)
	case in.Archive != nil:
		err = job.archive(in)
	case masked:
		err = e.only(in, job.withMask)
	default:
		err = job.sequence(in)
	}
	if err != nil {
		return err
	}
	return job.outputs.commit()
}

// warnOfMixUps speaks up where the user seems to take a .npy for a .npz, or the reverse.
func (j *padder) warnOfMixUps(in *input.Input) {
	switch ext := filepath.Ext(j.outPath); {
	case in.Archive == nil && (j.Keys != nil || j.Compress):
		j.Warn("--key and --compress apply only to whole .npz files")
	case ext == filepath.Ext(in.Name):
	case in.Archive == nil && ext == ".npz":
		j.Warn(j.outPath + " will be a .npy file despite its name, as its input is")
	case in.Archive != nil && ext == ".npy":
		j.Warn(fmt.Sprintf("%s will be a .npz archive, as %s is; for one array, read %[2]s:NAME", j.outPath, in.Name))
	}
}

func (e Env) plan(spec pad.Spec, name string, m tensor.Meta) (*pad.Plan, error) {
	plan, err := spec.Plan(m)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, warning := range plan.Warnings {
		e.Warn(warning)
	}
	e.checkView(name, m.DType)
	return plan, nil
}

// each plans every array of an input and hands it to use.
func (j *padder) each(in *input.Input, use func(*npy.Array, *pad.Plan) error) error {
	r, err := in.Reader()
	if err != nil {
		return err
	}
	for {
		a, err := j.next(r)
		if a == nil {
			return err
		}
		plan, err := j.plan(j.Spec, a.Name, a.Meta)
		if err == nil {
			err = use(a, plan)
		}
		if err != nil || in.Glance && a.FillsFile() {
			return err
		}
	}
}

func (j *padder) report(a *npy.Array, plan *pad.Plan) error {
	j.DryRun(a.Name, plan)
	return nil
}

// sequence pads a .npy file. The output is not opened until there is a plan.
func (j *padder) sequence(in *input.Input) error {
	if j.DryRun != nil {
		return j.each(in, j.report)
	}
	var out *output.File
	return j.each(in, func(a *npy.Array, plan *pad.Plan) (err error) {
		if out == nil {
			if out, err = j.outputs.create(j.outPath); err != nil {
				return err
			}
		}
		if err := j.announce(out, plan.Out); err != nil {
			return err
		}
		if err := j.write(out, a, plan); err != nil {
			return err
		}
		return out.Flush()
	})
}

func (j *padder) withMask(a *npy.Array) error {
	plan, err := j.plan(j.Spec, a.Name, a.Meta)
	if err != nil {
		return err
	}
	if j.DryRun != nil {
		return j.report(a, plan)
	}
	mask, maskMeta := plan.Mask()
	out, err := j.outputs.createFor(j.outPath, plan.Out)
	if err != nil {
		return err
	}
	maskOut, err := j.outputs.createFor(j.Mask, maskMeta)
	if err == nil && out != nil {
		err = j.write(out, a, plan)
	}
	if err != nil || maskOut == nil {
		return err
	}
	if err := writeHeader(maskOut, maskMeta); err != nil {
		return err
	}
	return j.writeCells(maskOut, mask, maskMeta, j.Budget)
}

func (j *padder) write(w io.Writer, a *npy.Array, plan *pad.Plan) error {
	space := j.Space(j.outPath)
	defer space.Close()
	array, err := a.Open(plan.Lookback(plan.Out.Order), space)
	if err != nil {
		return err
	}
	budget := j.Budget.For(array)
	src, err := plan.Apply(array, plan.Out.Order, budget, space)
	if err != nil {
		return err
	}
	if err := writeHeader(w, plan.Out); err != nil {
		return err
	}
	return j.writeCells(w, src, plan.Out, budget)
}
