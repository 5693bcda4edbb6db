package main

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestHelpListsEverythingOnce(t *testing.T) {
	root := newRootCommand(newApp())
	for _, cmd := range root.Commands() {
		if n := strings.Count(helpText(root), " "+cmd.Short+"\n"); n != 1 {
			t.Errorf("tpad's help lists %s %d times", cmd.Name(), n)
		}
		text := helpText(cmd)
		if flagGroups(cmd.Name()) != nil && strings.Contains(text, "\nFlags:") {
			t.Errorf("%s has flags in no group:\n%s", cmd.Name(), text)
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			start := "\n      --" + flag.Name + " "
			if flag.Shorthand != "" {
				start = "\n  -" + flag.Shorthand + ", --" + flag.Name + " "
			}
			if n := strings.Count(text, start); n != 1 && !flag.Hidden {
				t.Errorf("the help of %s lists --%s %d times", cmd.Name(), flag.Name, n)
			}
		})
	}
}
