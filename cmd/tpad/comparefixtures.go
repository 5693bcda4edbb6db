package main

import (
	"errors"
	"fmt"
	"slices"

	"example.com/tpad.git/internal/conform/fixture"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// This file is the part of compare that takes --fixtures.

const fixturesHelp = `With --fixtures, RESULTS is a folder with NAME.npy, or the headerless NAME.bin, for
each case. With no tolerance, modes that only copy must keep the sign of a zero.
The report names a mistake if one gives exactly your results.`

func (c *compareCommand) addFixtureFlags() {
	spec.AddPathFlag(c.flags, &c.fixtures, "fixtures", "", "check RESULTS against the fixture set in `DIR`; without RESULTS, check tpad's own pad against a set that it did not write")
	c.flags.StringArrayVar(&c.known, "known", nil, "with --fixtures, the cases whose names match `GLOB` may fail; it may be repeated")
	c.flags.BoolVar(&c.job.Rounding, "rounding", false, "with --fixtures, let padding that is computed differ by rounding")
}

func (c *compareCommand) checkFixtureFlags() error {
	for _, name := range []string{"known", "rounding"} {
		if c.fixtures == "" && c.flags.Changed(name) {
			return fmt.Errorf("--%s is about the cases of a fixture set, so it needs --fixtures DIR", name)
		}
	}
	if c.job.Rounding && c.job.Rule.Bitwise {
		return errors.New("--bitwise asks for the same bits, so it does not combine with --rounding")
	}
	return nil
}

func (c *compareCommand) openSet() (*fixture.Set, error) {
	set, err := fixture.Open(c.fixtures)
	if err != nil {
		return nil, err
	}
	return set, set.MarkKnown(c.known)
}

func (c *compareCommand) compareFixtures(scope *work.Scope) error {
	if c.job.Raw {
		return errors.New("--raw describes a result, and none is given; use --fixtures DIR RESULTS")
	}
	set, err := c.openSet()
	if err != nil {
		return err
	}
	if set.IsByTpad {
		return fmt.Errorf("%s: tpad wrote this set, so without RESULTS it would only test itself; name the folder of your results, or check the set with tpad fixtures --check", c.fixtures)
	}
	if err := c.prepare(scope, nil, set.Files); err != nil {
		return err
	}
	return set.Check(scope, c.job)
}

func (c *compareCommand) compareResults(scope *work.Scope, dir string, printer *pairPrinter) error {
	if err := input.CheckPaths(input.FilePath(dir)); err != nil {
		return err
	}
	set, err := c.openSet()
	if err != nil {
		return err
	}
	results, err := set.Results(dir, &c.job)
	if err != nil {
		return err
	}
	if err := c.prepare(scope, nil, slices.Concat(set.Files, results.Files())); err != nil {
		return err
	}
	if !c.json && !c.console.quiet { // the report counts the others
		c.reporter.PrintOnlyFirst(render.MostErrorLines)
	}
	if err := results.Compare(scope); err != nil {
		return err
	}
	if c.json || !c.console.quiet {
		results.ExplainAll = c.json
		printer.diagnoses, err = results.Diagnose(scope)
		if err != nil {
			return err
		}
	}
	return results.Report(scope)
}
