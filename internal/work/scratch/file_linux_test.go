package scratch

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/tpad.git/internal/work"
)

func scopeIn(t *testing.T, dir string) *work.Scope {
	scope := work.NewScope(t.Context(), work.NewBudget(1, 64, 0))
	scope.SetScratchDir(func() string { return dir })
	t.Cleanup(scope.Close)
	return scope
}

func TestAFileNeverHasAName(t *testing.T) {
	dir := t.TempDir()
	probe, err := unix.Open(dir, unix.O_TMPFILE|unix.O_RDWR, 0o600)
	if err != nil {
		t.Skipf("this file system has no nameless files: %v", err)
	}
	defer unix.Close(probe)
	events, err := unix.InotifyInit1(unix.IN_NONBLOCK)
	if err != nil {
		t.Skipf("cannot watch a folder: %v", err)
	}
	defer unix.Close(events)
	if _, err := unix.InotifyAddWatch(events, dir, unix.IN_CREATE); err != nil {
		t.Fatal(err)
	}

	if _, err := New(scopeIn(t, dir), 10); err != nil {
		t.Fatal(err)
	}
	if n, _ := unix.Read(events, make([]byte, 4096)); n > 0 {
		t.Error("a name was made in the folder")
	}
}

func TestANameIsMadeOnlyOnceSignalsAreCaught(t *testing.T) {
	dir := t.TempDir()
	caught := false
	CatchSignals = func() { caught = true }
	defer func() { CatchSignals = func() {} }()

	f, err := openAndRemove(scopeIn(t, dir), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if entries, _ := os.ReadDir(dir); !caught || len(entries) > 0 {
		t.Errorf("signals caught: %v; the folder holds %v", caught, entries)
	}
}
