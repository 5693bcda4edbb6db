package batch

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"example.com/tpad.git/internal/files/output"
)

func TestInputsAreFoundInASecondMountOfTheOutputFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("out", 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll("twin/sub", 0o777); err != nil {
		t.Fatal(err)
	}
	items := []Item{{Path: "other/sub/x.npy", Name: "sub/x.npy"}, {Path: "twin/sub/x.npy", Name: "x.npy"}}
	if err := ForItems(items, output.Target{Path: "out"}).Check(items, strings.FieldsSeq("")); err != nil {
		t.Errorf("separate folders: %v", err)
	}
	defer func() { sameFile = os.SameFile }()
	sameFile = func(_, b fs.FileInfo) bool { return b != nil && b.Name() == "twin" }
	if err := ForItems(items, output.Target{Path: "out"}).Check(items, strings.FieldsSeq("")); err == nil || !strings.Contains(err.Error(), "over the input") {
		t.Errorf("one folder mounted twice: %v", err)
	}
}
