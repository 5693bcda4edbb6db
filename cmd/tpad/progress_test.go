package main

import (
	"testing"

	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/work"
)

func TestOnlyATerminalThatCanMoveItsCursorGetsABar(t *testing.T) {
	for terminal, want := range map[string]bool{"xterm": true, "": true, "dumb": false} {
		t.Setenv("TERM", terminal)
		c := &console{err: render.Style{Width: 80}}
		c.showProgress(new(work.Meter))
		if got := c.progress.on.Load(); got != want {
			t.Errorf("TERM=%s: the bar is on: %v", terminal, got)
		}
		c.hideProgress()
	}
}
