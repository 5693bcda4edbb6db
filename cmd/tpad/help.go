package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A helpGroup is a heading, and the commands or flags that help lists under it.
type helpGroup struct {
	title string
	names string // separated by spaces
}

func commandGroups() []helpGroup {
	return []helpGroup{
		{"Change an array's size", "pad crop"},
		{"Prepare data for a model or a simulation, and put the results back", "run stack tile undo"},
		{"Test a kernel", "fixtures compare explain"},
		{"Look at arrays", "info show"},
		{"Other", "completion help"},
	}
}

// flagGroups are the headings of a command's flags. A command need not have them all.
func flagGroups(command string) []helpGroup {
	fill := helpGroup{"What to pad with", "mode value end-value stat-length reflect-type fill"}
	written := helpGroup{"Output", "output out-dir mask lengths origins compact record raw compress dry-run skip-existing sync"}
	many := helpGroup{"Many arrays", "batch-size sort files-from key jobs shard"}
	switch command {
	case "pad", "crop", "stack":
		size := helpGroup{"Size", "width torch-width onnx-pads slice shape like min-shape multiple align allow-crop crop-align axis interior"}
		return []helpGroup{size, fill, written, many}
	case "tile":
		return []helpGroup{{"Tiles", "size grid halo overlap last align axis where cover"}, fill, written, many}
	case "undo":
		results := helpGroup{"Results", "axis scale trimmed lengths pooled blend argmax value"}
		return []helpGroup{results, {"Output", "output out-dir replace dry-run skip-existing sync"}, many}
	case "run":
		return []helpGroup{
			{"Tiles", "size grid halo overlap last where cover"},
			{"Whole items, without --size or --grid", "shape like min-shape multiple allow-crop crop-align sort"},
			{"Batches", "axis align batch-size full-batches send"},
			fill,
			{"Results", "result-axis scale trimmed receive pooled blend argmax result-value"},
			{"Output", "output out-dir replace dry-run skip-existing sync"},
			{"Many arrays", "files-from key shard"},
		}
	case "compare":
		return []helpGroup{
			{"What passes", "atol rtol ulp nan-differs ignore-dtype bitwise allow"},
			{"What to compare", "key mask transpose raw"},
			{"A fixture set", "fixtures known rounding"},
			{"Report", "max-report border metrics json png"},
		}
	case "fixtures":
		return []helpGroup{{"Cases", "modes dtypes ranks axis without with seed cases"}, {"Output", "raw check dry-run"}}
	}
	return nil
}

// helpText opens with the examples, which answer most questions.
func helpText(cmd *cobra.Command) string {
	cmd.InheritedFlags() // adds them to cmd.Flags()
	sections := []string{cmd.Short + ".\n"}
	add := func(title, lines string) {
		if lines != "" {
			sections = append(sections, title+":\n"+lines)
		}
	}
	if cmd.HasExample() {
		add("Examples", cmd.Example+"\n")
	}
	add("Usage", "  "+cmd.UseLine()+"\n")
	if cmd.Long != "" {
		sections = append(sections, strings.TrimSpace(cmd.Long)+"\n")
	}
	if cmd.HasParent() {
		add("Commands", listCommands(cmd, func(string) bool { return true }))
	} else {
		for _, group := range commandGroups() {
			add(group.title, listCommands(cmd, group.has))
		}
	}

	const width = 100
	for _, section := range flagSections(cmd) {
		add(section.title, section.flags.FlagUsagesWrapped(width))
	}
	return strings.Join(sections, "\n")
}

// A flagSection is a heading of the help or the man page, with its flags. It may have none.
type flagSection struct {
	title string
	flags *pflag.FlagSet
}

func flagSections(cmd *cobra.Command) []flagSection {
	cmd.InheritedFlags() // adds them to cmd.Flags()
	var sections []flagSection
	add := func(title string, isWanted func(name string) bool) {
		sections = append(sections, flagSection{title, chooseFlags(cmd.Flags(), isWanted)})
	}
	groups := flagGroups(cmd.Name())
	for _, group := range groups {
		add(group.title, group.has)
	}
	isCommon := func(name string) bool { return name == "help" || cmd.Root().PersistentFlags().Lookup(name) != nil }
	add("Flags", func(name string) bool {
		isGrouped := slices.ContainsFunc(groups, func(g helpGroup) bool { return g.has(name) })
		return !isGrouped && !isCommon(name)
	})
	add("Flags of every command", isCommon)
	return sections
}

func (g helpGroup) has(name string) bool { return slices.Contains(strings.Fields(g.names), name) }

func listCommands(parent *cobra.Command, isWanted func(name string) bool) string {
	var lines strings.Builder
	for _, cmd := range parent.Commands() {
		if isWanted(cmd.Name()) && !cmd.Hidden {
			fmt.Fprintf(&lines, "  %-11s %s\n", cmd.Name(), cmd.Short)
		}
	}
	return lines.String()
}

func chooseFlags(all *pflag.FlagSet, isWanted func(name string) bool) *pflag.FlagSet {
	wanted := pflag.NewFlagSet("", pflag.ContinueOnError)
	wanted.SortFlags = false
	all.VisitAll(func(flag *pflag.Flag) {
		if isWanted(flag.Name) {
			wanted.AddFlag(flag)
		}
	})
	return wanted
}
