package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/table"
)

// specFlags are the SIZE and FILL flags, which pad, crop, stack and the cases of
// a fixture set each take some of.
type specFlags struct {
	set         *pflag.FlagSet
	sizes       []string // the names of the SIZE flags on offer
	like        string
	allowCrop   bool
	reflectType string
	fills       []string
	crop        bool

	loaded []*job.Loaded
}

func (f *specFlags) addWidths(cells string) {
	f.set.StringP("width", "w", "", "cells to "+cells+", as a `TABLE`: 2, or 1,2, or \"1,1;2,0\"")
	f.set.String("torch-width", "", "the same as PyTorch's flat `LIST`: pairs, last axis first")
	f.sizes = append(f.sizes, "width", "torch-width")
}

func (f *specFlags) addTargets() {
	f.set.String("shape", "", "the target shape, a `LIST` such as 128,_,64 (_ keeps a length)")
	addPathFlag(f.set, &f.like, "like", "", "take the target shape from the array in `FILE`")
	f.sizes = append(f.sizes, "shape", "like")
	if !f.crop {
		f.set.String("multiple", "", "grow to the next multiple: one number, or a `LIST` such as 32,32,_")
		f.set.BoolVar(&f.allowCrop, "allow-crop", false, "let a target be smaller than the data")
		f.sizes = append(f.sizes, "multiple")
	}
	f.set.String("align", "", "where the data lies in a target: start (default), center or end, or a `LIST`")
	f.set.Var(new(growingList), "axis", "the axes that tables and lists speak of, a `LIST` such as 0,-1")
}

func (f *specFlags) addFill() {
	f.set.StringP("mode", "m", "", "a mode or a `TABLE` of them (default constant)")
	f.set.String("value", "", "the constant, or a `TABLE` of them (default 0)")
	f.set.String("end-value", "", "where linear_ramp ends, a `TABLE` (default 0)")
	f.set.String("stat-length", "", "cells that a statistic uses, a `TABLE` (default all)")
	f.set.Var(&choice{&f.reflectType, []string{"even", "odd"}}, "reflect-type", "for reflect and symmetric (default even)")
	f.set.StringArrayVar(&f.fills, "fill", nil, "take padding from an array: `AXIS=FILE`, AXIS:before=FILE or AXIS:after=FILE")
}

// newSpecFlags starts the flags of a command, which its help lists in the order they are added.
func newSpecFlags(flags *pflag.FlagSet) *specFlags {
	flags.SortFlags = false
	return &specFlags{set: flags}
}

func (f *specFlags) addCompletion(cmd *cobra.Command) {
	completeWords(cmd, "mode", pad.ModeNames())
	completeWords(cmd, "align", []string{"start", "center", "end"})
	completeChoices(cmd, f.set)
}

func (f *specFlags) checkSize(required bool) error {
	var offered, given []string
	for _, name := range f.sizes {
		if offered = append(offered, "--"+name); f.set.Changed(name) {
			given = append(given, "--"+name)
		}
	}
	switch {
	case len(given) == 0 && required:
		return fmt.Errorf("no size is given; use one of %s", strings.Join(offered, ", "))
	case len(given) > 1:
		return fmt.Errorf("%s each give the size; use only one", strings.Join(given, " and "))
	case f.set.Changed("torch-width") && f.set.Changed("axis"):
		return errors.New("--torch-width chooses its own axes, so it does not combine with --axis; use --width")
	}
	return nil
}

// parse reads the flags without opening any file.
func (f *specFlags) parse(sizeRequired bool) (pad.Spec, error) {
	s := pad.Spec{ReflectType: pad.ReflectType(f.reflectType)}
	s.AllowCrop, s.Remove = f.allowCrop, f.crop
	var errs [11]error
	errs[0] = f.checkSize(sizeRequired)
	s.Axis, errs[1] = listFlag(f.set, "axis", table.Entry.Int)
	s.Width, errs[2] = tableFlag(f.set, "width", table.Entry.Int)
	s.TorchWidth, errs[3] = listFlag(f.set, "torch-width", table.Entry.Int)
	s.Shape, errs[4] = listFlag(f.set, "shape", table.Entry.Length)
	s.Multiple, errs[5] = listFlag(f.set, "multiple", positive)
	s.Align, errs[6] = listFlag(f.set, "align", pad.ParseAlign)
	s.Mode, errs[7] = tableFlag(f.set, "mode", pad.ParseMode)
	s.Value, errs[8] = tableFlag(f.set, "value", table.Keep)
	s.EndValue, errs[9] = tableFlag(f.set, "end-value", table.Keep)
	s.StatLength, errs[10] = tableFlag(f.set, "stat-length", table.Entry.Length)
	if err := cmp.Or(errs[:]...); err != nil {
		return s, err
	}
	for _, text := range f.fills {
		fill, err := parseFill(text)
		if err != nil {
			return s, err
		}
		s.Fills = append(s.Fills, fill)
	}
	return s, nil
}

func positive(e table.Entry) (int, error) {
	n, err := e.Int()
	if err == nil && n < 1 {
		return 0, fmt.Errorf("%d is not 1 or more", n)
	}
	return n, err
}

func parseFill(text string) (pad.Fill, error) {
	fill := pad.Fill{Origin: table.Origin{Flag: "--fill", Text: text}}
	place, _, _ := strings.Cut(text, "=")
	axis, side, oneSide := strings.Cut(strings.ToLower(place), ":")
	side = strings.TrimSpace(side)
	fill.Sides = [2]bool{!oneSide || side == "before", !oneSide || side == "after"}
	var err error
	if fill.Axis, err = strconv.Atoi(strings.TrimSpace(axis)); err != nil || fill.Sides == [2]bool{} || fillPath(text) == "" {
		return fill, fill.Errorf("write it as AXIS=FILE, AXIS:before=FILE or AXIS:after=FILE")
	}
	return fill, nil
}

func fillPath(text string) string {
	_, path, _ := strings.Cut(text, "=")
	return path
}

// paths lists the files that the flags name, each once.
func (f *specFlags) paths() []string {
	var paths []string
	for _, text := range f.fills {
		if !slices.Contains(paths, fillPath(text)) {
			paths = append(paths, fillPath(text))
		}
	}
	if f.like != "" {
		paths = append(paths, f.like)
	}
	return paths
}

// load opens the arrays that the flags name, relative to dir, until close is called.
func (f *specFlags) load(s *pad.Spec, env job.Env, dir string) (err error) {
	for _, flag := range s.Unused() {
		env.Warn(flag + " is ignored: no chosen mode uses it")
	}
	if (s.Width.Given() || s.TorchWidth.Given()) && s.Align.Given() {
		env.Warn("--align is ignored: it places data in a target shape, and widths are given")
	}
	if f.like != "" {
		s.Like.Origin = table.Origin{Flag: "--like", Text: f.like}
		if s.Like.Shape, err = env.ShapeOf(job.Under(dir, f.like)); err != nil {
			return err
		}
	}
	open := map[string]*job.Loaded{} // a pipe can be read only once
	for i, text := range f.fills {
		path := job.Under(dir, fillPath(text))
		if open[path] == nil {
			if open[path], err = env.Load(path, false); err != nil {
				return err
			}
			f.loaded = append(f.loaded, open[path])
		}
		s.Fills[i].DType, s.Fills[i].Array = open[path].Meta.DType, open[path].Array
	}
	return nil
}

func (f *specFlags) close() {
	for _, l := range f.loaded {
		l.Close()
	}
}

// read is parse and load for a command that reads the given inputs. It also returns
// the other paths that will be read.
func (f *specFlags) read(env job.Env, sizeRequired bool, inputs []string, outputs ...string) (pad.Spec, []string, error) {
	s, err := f.parse(sizeRequired)
	if err == nil {
		err = checkPaths(slices.Concat(inputs, f.paths()), outputs...)
	}
	if err == nil {
		err = f.load(&s, env, "")
	}
	return s, f.paths(), err
}
