package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestCorpus reads files that other projects wrote, which are not ours to
// distribute. TPAD_CORPUS names a folder of them.
func TestCorpus(t *testing.T) {
	root := os.Getenv("TPAD_CORPUS")
	if root == "" {
		t.Skip("TPAD_CORPUS is not set")
	}
	padded, cropped, seen := filepath.Join(t.TempDir(), "padded"), filepath.Join(t.TempDir(), "cropped"), 0
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err != nil || ext != ".npy" && ext != ".npz" {
			return err
		}
		seen++
		saved, err := os.ReadFile(path)
		for _, args := range [][]string{{"info", path}, {"pad", path, padded, "-w", "1,2"}, {"crop", padded, cropped, "-w", "1,2"}, {"compare", "--bitwise", cropped, path}} {
			if out, err := exec.Command("tpad", args...).CombinedOutput(); err != nil {
				if pickled := bytes.Contains(saved, []byte("'|O")); !pickled || !strings.Contains(string(out), "pickle") {
					t.Errorf("tpad %v: %s", args, out)
				}
				break
			}
		}
		return err
	})
	if err != nil || seen == 0 {
		t.Errorf("read %d files: %v", seen, err)
	}
}
