package main

import (
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/pad"
)

// A fixture is a case of a manifest with its args parsed.
type fixture struct {
	job.Case
	flags *specFlags
	spec  pad.Spec
	view  string
}

// parseFixture knows only the flags that say what to compute, so that a manifest
// can never write a file.
func parseFixture(c job.Case) (*fixture, error) {
	set := pflag.NewFlagSet(c.Name, pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	f := &fixture{Case: c, flags: newSpecFlags(set)}
	f.flags.addWidths("add")
	f.flags.addTargets()
	f.flags.addFill()
	addViewFlag(set, &f.view)
	err := set.Parse(c.Args)
	if err == nil && set.NArg() > 0 {
		err = fmt.Errorf("%q is not a flag", set.Arg(0))
	}
	if err != nil {
		// Not wrapped: Cobra would take pflag.ErrHelp for a request, and exit 0.
		return nil, fmt.Errorf("%v; args hold only pad's size and fill flags, --axis and --view", err)
	}
	f.spec, err = f.flags.parse(true)
	return f, err
}

func (o *compareOptions) runFixtures(a *app) error {
	dir := o.fixtures
	cases, err := job.ReadManifest(dir)
	if err != nil {
		return err
	}
	// A broken manifest is refused before any case runs. Parsing twice keeps a large one small.
	inputs := []string{job.ManifestPath(dir)}
	for _, c := range cases {
		f, err := parseFixture(c)
		if err != nil {
			return fmt.Errorf("%s: case %s: %w", inputs[0], c.Name, err)
		}
		for _, path := range append(f.flags.paths(), c.Input, c.Want) {
			inputs = append(inputs, job.Under(dir, path))
		}
	}
	if err := o.checkPNG(inputs); err != nil {
		return err
	}
	a.env.Meter.TotalFiles.Store(int64(len(cases)))
	for _, c := range cases {
		if err := o.runFixture(a.env, c); err != nil {
			a.console.fail(fmt.Errorf("case %s: %w", c.Name, err))
		}
		a.env.Meter.Files.Add(1)
	}
	return nil
}

func (o *compareOptions) runFixture(env job.Env, c job.Case) error {
	f, err := parseFixture(c)
	if err != nil {
		return err
	}
	defer f.flags.close()
	warn := env.Warn
	env.Warn = func(message string) { warn("case " + c.Name + ": " + message) }
	env.BFloat16 = env.BFloat16 || f.view != ""
	if err := f.flags.load(&f.spec, env, o.fixtures); err != nil {
		return err
	}
	return env.CompareCase(o.Comparison, c.Name, f.spec, job.Under(o.fixtures, c.Input), job.Under(o.fixtures, c.Want))
}
