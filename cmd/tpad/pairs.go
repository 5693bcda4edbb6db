package main

import (
	"fmt"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/work"
)

// A pairPrinter prints pairs as they come, so that a huge folder takes no memory. A
// lone pair gets the full report; many get a line for each difference and a summary.
type pairPrinter struct {
	console    *console
	reporter   *work.Reporter
	json       bool
	listed     int  // mismatches to list
	diagnosed  bool // the failures have been described by mode, so need no line each
	many       bool // report briefly; set beforehand for folders, or by a second pair
	testsTpad  bool // the results are tpad's own pads of a fixture set's inputs
	passedOver int  // files in folders that were not compared

	diagnoses []render.Diagnosis

	pairs, differing int // the latter without those that are known to fail
	knownFailing     int
	knownPassing     []string
	withMismatches   int          // pairs in which cells differ, whether or not that is allowed
	first            compare.Pair // held back, since a second pair would change how it is printed
	drawn            compare.Pair // for --png: the first whose values differ, or else the first
}

func (r *pairPrinter) add(p compare.Pair) {
	r.pairs++
	switch {
	case p.Equal() && p.Known:
		r.knownPassing = append(r.knownPassing, p.Name)
	case p.Known:
		r.knownFailing++
	case !p.Equal():
		r.differing++
	}
	if p.Mismatched > 0 {
		r.withMismatches++
	}
	firstToDifferInValues := p.Mismatched > 0 && r.withMismatches == 1
	if r.pairs == 1 || firstToDifferInValues {
		r.drawn = p
	}
	switch {
	case r.json:
		r.printJSON(p)
	case r.pairs == 1 && !r.many:
		r.first = p
	case !r.many:
		r.many = true
		r.printBrief(r.first)
		r.printBrief(p)
	default:
		r.printBrief(p)
	}
}

func (r *pairPrinter) printJSON(p compare.Pair) {
	lead := ",\n"
	if r.pairs == 1 {
		lead = "{\"pairs\": [\n"
	}
	r.console.print(lead + render.PairJSON(p, r.listed))
}

func (r *pairPrinter) printBrief(p compare.Pair) {
	hasNews := !p.Equal() || p.Mismatched > 0 || p.Metrics != nil
	if (r.diagnosed || p.Known) && p.Metrics == nil {
		return
	}
	if hasNews && !r.console.quiet {
		r.console.print(r.console.out.Brief(p))
	}
}

// optionalKeys spells the keys beside "pairs" that have something to say, each with its comma.
func (r *pairPrinter) optionalKeys() string {
	keys := ""
	if all := r.reporter.Warnings(); len(all) > 0 {
		keys += `"warnings": ` + render.JSON(all) + ", "
	}
	if r.diagnoses != nil {
		keys += `"diagnoses": ` + render.JSON(r.diagnoses) + ", "
	}
	if r.passedOver > 0 {
		keys += fmt.Sprintf(`"passed_over": %d, `, r.passedOver)
	}
	if r.testsTpad {
		keys += `"tested": "tpad", `
	}
	return keys
}

// finish ends a report of at least one pair.
func (r *pairPrinter) finish() error {
	style, failures := r.console.out, r.reporter.Failures()
	switch {
	case r.json:
		r.console.print(fmt.Sprintf("\n], %s\"errors\": %d, \"equal\": %t}\n", r.optionalKeys(), failures, r.differing+failures == 0))
	case r.console.quiet:
	case r.many:
		if r.testsTpad {
			r.console.print("No RESULTS were given, so this tested tpad's own pad against the set.\n")
		}
		totals := render.Totals{Pairs: r.pairs, Differing: r.differing, Known: r.knownFailing, Unreadable: failures, PassedOver: r.passedOver}
		r.console.print(style.Conclusion(totals, r.diagnoses, r.knownPassing))
	case failures > 0: // "equal" would mislead
		if !r.first.Equal() {
			r.printBrief(r.first)
		}
	default:
		r.first.First = r.first.First[:min(r.listed, len(r.first.First))]
		r.console.print(style.Report(r.first))
	}
	if r.differing > 0 {
		return errDifferent
	}
	return nil
}
