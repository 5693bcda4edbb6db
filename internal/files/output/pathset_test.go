package output

import (
	"io/fs"
	"os"
	"testing"
)

func TestAFileIsFoundInASecondMountOfItsFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, dir := range []string{"out", "twin/sub"} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	isFound := func() bool {
		set := NewPathSet(1, func(path string) string { return path })
		set.Add("out/sub/x.npy")
		set.Recognise("out")
		_, found := set.Find("twin/sub/x.npy")
		return found
	}
	if isFound() {
		t.Error("it is found in a separate folder")
	}
	defer func() { sameFolder = os.SameFile }()
	sameFolder = func(_, b fs.FileInfo) bool { return b != nil && b.Name() == "twin" }
	if !isFound() {
		t.Error("it is not found in one folder that is mounted twice")
	}
}
