package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/fatih/color"
	"golang.org/x/term"

	"example.com/tpad.git/internal/render"
)

// A console does all the program's printing. Reports go to standard output;
// errors, warnings and progress go to standard error, a line at a time.
type console struct {
	quiet    bool
	out, err render.Style

	mutex    sync.Mutex // for the rest, and for standard error
	progress progress
	writeErr error // the first failure to write a report
}

// styleFor decides on colour for each stream by itself.
func styleFor(f *os.File, when string) render.Style {
	width, _, err := term.GetSize(int(f.Fd()))
	wanted := err == nil && os.Getenv("NO_COLOR") == "" && !isDumbTerminal()
	return render.Style{Color: when == "always" || when == "auto" && wanted, Width: max(width, 0)}
}

// isDumbTerminal reports whether the terminal takes no escape sequences.
func isDumbTerminal() bool { return os.Getenv("TERM") == "dumb" }

// print writes part of a report.
func (c *console) print(text string) {
	c.mutex.Lock()
	if c.out.Width > 0 {
		c.progress.clear()
	}
	c.mutex.Unlock() // a full pipe may block the write, and must not block a signal
	_, err := fmt.Fprint(color.Output, text)
	if err != nil && c.writeErr == nil {
		c.writeErr = fmt.Errorf("cannot write standard output: %w", err)
	}
}

// Write is print for a report that should stop once it cannot be written.
func (c *console) Write(p []byte) (int, error) {
	c.print(string(p))
	if c.writeErr != nil {
		return 0, c.writeErr
	}
	return len(p), nil
}

func (c *console) printWarning(message string) {
	if !c.quiet {
		c.say(c.err.Caution("warning:"), message)
	}
}

func (c *console) printError(message string) { c.say(c.err.Bad("error:"), message) }

func (c *console) say(label, message string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.progress.clear()
	_, _ = fmt.Fprintf(color.Error, "tpad: %s %s\n", label, render.Printable(message))
}
