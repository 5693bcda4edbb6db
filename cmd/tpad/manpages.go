//go:build manpages

package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// Built with this tag, the program writes its man pages into the folder that it is
// given. That keeps the Markdown converter, and its start-up time, out of tpad.
func main() {
	root := newRootCommand(newApp())
	root.DisableAutoGenTag = true
	describe(root)
	hideFlags(root)
	err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "tpad", Manual: "tpad manual"}, os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
}

// describe rewrites the Long of a command, and of those under it, as Markdown that
// lists the flags in the groups of --help.
func describe(cmd *cobra.Command) {
	cmd.InitDefaultHelpFlag()
	var page strings.Builder
	for paragraph := range strings.SplitSeq(cmd.Long, "\n\n") {
		if strings.HasPrefix(paragraph, " ") || strings.HasPrefix(paragraph, "\t") {
			fmt.Fprintf(&page, "```\n%s\n```\n\n", paragraph)
		} else {
			fmt.Fprintf(&page, "%s\n\n", escape(paragraph))
		}
	}
	for _, section := range flagSections(cmd) {
		if section.flags.HasAvailableFlags() {
			fmt.Fprintf(&page, "# %s\n\n", strings.ToUpper(section.title))
		}
		section.flags.VisitAll(func(flag *pflag.Flag) { page.WriteString(describeFlag(flag)) })
	}
	cmd.Long = page.String()
	for _, sub := range cmd.Commands() {
		describe(sub)
	}
}

// describeFlag turns a flag's line of --help into a Markdown definition.
func describeFlag(flag *pflag.Flag) string {
	if flag.Hidden {
		return ""
	}
	alone := pflag.NewFlagSet("", pflag.ContinueOnError)
	alone.AddFlag(flag)
	line := strings.TrimSpace(alone.FlagUsages())
	name, usage, _ := strings.Cut(line, "   ")
	return fmt.Sprintf("**%s**\n: %s\n\n", escape(name), escape(usage))
}

// hideFlags keeps Cobra from listing the flags again, in its own way.
func hideFlags(cmd *cobra.Command) {
	if !strings.Contains(cmd.Use, "[flags]") {
		cmd.Use += " [flags]" // which Cobra adds only if some are shown
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	for _, sub := range cmd.Commands() {
		hideFlags(sub)
	}
}

// escape keeps Markdown from reading text such as 128,_,64 as markup.
func escape(text string) string {
	return strings.NewReplacer(`_`, `\_`, `*`, `\*`, `[`, `\[`, `<`, `\<`).Replace(text)
}
