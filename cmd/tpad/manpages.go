//go:build manpages

package main

import (
	"log"
	"os"

	"github.com/spf13/cobra/doc"
)

// Built with this tag, the program writes its man pages into the folder that it is
// given. That keeps the Markdown converter, and its start-up time, out of tpad.
func main() {
	root := newRootCommand(newApp())
	root.DisableAutoGenTag = true
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "tpad", Manual: "tpad manual"}, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
