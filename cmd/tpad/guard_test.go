package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
)

// A destination is one command with one kind of output. In its line, OUT stands for the
// output. It writes the given files under OUT, or else OUT itself.
type destination struct {
	line  string
	files []string
}

func destinations() []destination {
	return []destination{
		{"pad in/a.npy -o OUT -w 1", nil},
		{"pad in --out-dir OUT -w 1", []string{"a.npy", "b.npy", "c.npy", "d.npy"}},
		{"stack in -o OUT", nil},
		{"stack in --out-dir OUT --batch-size 1", []string{"0.npy", "1.npy", "2.npy", "3.npy"}},
		{"tile in/a.npy -o OUT --axis 0 --size 2", nil},
		{"tile in/a.npy in/b.npy --out-dir OUT --axis 0 --size 2", []string{"a/0.npy", "a/1.npy", "b/0.npy", "b/1.npy"}},
		{"undo one.json one.npy -o OUT", nil},
		{"undo many.json many --out-dir OUT", []string{"a.npy", "b.npy", "c.npy", "d.npy"}},
		{"fixtures OUT --cases cases.json", []string{"a.in.npy", "x.want.npy", "cases.tsv", "manifest.json"}},
	}
}

func (d destination) name() string { return strings.Fields(d.line)[0] }

func (d destination) to(out string) string { return strings.Replace(d.line, "OUT", out, 1) }

// first is the first file that it writes to an output.
func (d destination) first(out string) string {
	if d.files == nil {
		return out
	}
	return out + "/" + d.files[0]
}

func (d destination) takesRecord() bool { return d.name() != "undo" && d.name() != "fixtures" }

func saveBytes(t *testing.T, path string, cells ...byte) {
	t.Helper()
	header := npy.EncodeHeader(tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{len(cells)}})
	saveText(t, path, string(header)+string(cells))
}

func saveText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// workspace returns a function that makes a folder with what the destinations read.
func workspace(t *testing.T) func() string {
	template := t.TempDir()
	for i, name := range []string{"a", "b", "c", "d"} {
		saveBytes(t, template+"/in/"+name+".npy", byte(i), 7, 8, 9)
	}
	saveBytes(t, template+"/fill.npy", 5)
	saveText(t, template+"/list.txt", "")
	saveText(t, template+"/cases.json", `[{"name": "x", "input": "in/a.npy", "pad_width": 1}]`)
	mustRun(t, template, "pad in/a.npy one.npy -w 1 --record one.json")
	mustRun(t, template, "pad in --out-dir many -w 1 --record many.json")
	return func() string {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(template)); err != nil {
			t.Fatal(err)
		}
		return dir
	}
}

// mustRefuse wants an error with some text, the same from a dry run, and no file changed.
func mustRefuse(t *testing.T, dir, line, text string) {
	t.Helper()
	before := readTree(t, dir)
	var messages []string
	for _, line := range []string{line + " -n", line} {
		var stderr bytes.Buffer
		cmd := command(dir, line+" -q")
		cmd.Stderr = &stderr
		exit, _ := cmd.Run().(*exec.ExitError)
		if exit == nil || exit.ExitCode() != exitError || !strings.Contains(stderr.String(), text) {
			t.Errorf("tpad %s: %v: %s, want an error about %q", line, exit, &stderr, text)
		}
		messages = append(messages, stderr.String())
	}
	if messages[0] != messages[1] {
		t.Errorf("tpad %s: the dry run says %q, and the real one %q", line, messages[0], messages[1])
	}
	if !maps.EqualFunc(before, readTree(t, dir), bytes.Equal) {
		t.Errorf("tpad %s: files changed", line)
	}
}

func TestEveryCommandRefusesWhatWouldLoseAFile(t *testing.T) {
	fresh := workspace(t)
	for _, d := range destinations() {
		dir := fresh()
		if d.files == nil {
			mustRefuse(t, dir, d.to("missing/o.npy"), "there is no folder")
			mustRefuse(t, dir, d.to("o.npz:x"), "not a member")
		} else {
			mustRefuse(t, dir, d.to("fill.npy"), "it is not a folder")
			mustRefuse(t, dir, d.to("fill.npy/o"), "is not a folder")
		}
		if !d.takesRecord() {
			continue
		}
		mustRefuse(t, dir, d.to("o")+" --record in/a.npy", "the input in")
		mustRefuse(t, dir, d.to("o")+" --record fill.npy --fill 0=fill.npy", "fill.npy")
		mustRefuse(t, dir, d.to("o")+" --record in", "it is a folder")
		if d.files == nil {
			mustRefuse(t, dir, d.to("o")+" --record ./o", "also the output")
			continue
		}
		mustRefuse(t, dir, d.to("o")+" --record "+d.first("o"), "would both be written")
		mustRefuse(t, dir, d.to("o")+" --record o", "needs as a folder")
		mustRefuse(t, dir, d.to("o")+" --record "+d.first("o")+"/job.json", "needs as a folder")
		mustRefuse(t, dir, d.to("o")+" --record list.txt --files-from list.txt", "the list of --files-from")
		saveBytes(t, filepath.Join(dir, d.first("o")), 5)
		mustRefuse(t, dir, d.to("o")+" --fill 0="+d.first("o"), "which a flag names")
	}
}

func TestNoCommandWritesThroughALinkOverWhatItReads(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("making links needs a privilege")
	}
	fresh := workspace(t)
	read := map[string]string{"pad": "in/b.npy", "stack": "in/b.npy", "tile": "in/b.npy", "undo": "many/b.npy", "fixtures": "in/a.npy"}
	for _, d := range destinations() {
		if d.files == nil {
			continue
		}
		dir := fresh()
		link := filepath.Join(dir, d.first("o"))
		if err := os.MkdirAll(filepath.Dir(link), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(filepath.Join(dir, read[d.name()]), link); err != nil {
			t.Fatal(err)
		}
		mustRefuse(t, dir, d.to("o"), "would be written over")
	}
}

func TestAnInputIsFoundInASecondMountOfTheOutputFolder(t *testing.T) {
	if exec.Command("unshare", "--map-root-user", "--mount", "true").Run() != nil {
		t.Skip("no mount namespace can be made here")
	}
	dir := workspace(t)()
	saveText(t, dir+"/twin/.keep", "")
	script := "mount --bind many twin && tpad pad in --out-dir many -w 1 --fill 0=twin/a.npy -q"
	cmd := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script)
	cmd.Dir = dir
	if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "which a flag names") {
		t.Errorf("got %q", out)
	}
}

func TestUndoReplacesNothingThatItReads(t *testing.T) {
	dir := workspace(t)()
	mustRefuse(t, dir, "undo one.json one.npy -o one.json", "that is the record")
	mustRefuse(t, dir, "undo many.json many --out-dir many --skip-existing", "one of the results")
	mustRun(t, dir, "stack in/a.npy --out-dir batches --batch-size 1 --record stack.json")
	mustRefuse(t, dir, "undo stack.json batches -o batches/0.npy", "one of the results")
	mustRun(t, dir, "stack in -o in.npy --record stack.json")
	saveText(t, dir+"/o/a.npy", string(readTree(t, dir)["in.npy"]))
	mustRefuse(t, dir, "undo stack.json o/a.npy --out-dir o --skip-existing", "would be written over")
}

func TestADryRunRefusesAFileThatCannotBeWritten(t *testing.T) {
	fresh := workspace(t)
	for _, d := range destinations() {
		dir := fresh()
		if d.name() != "undo" || d.files == nil { // which replaces nothing in a folder
			mustRun(t, dir, d.to("o"))
		}
		path := filepath.Join(dir, d.first("o"))
		if d.name() == "fixtures" || d.name() == "undo" {
			saveText(t, path, "other bytes")
		}
		if err := os.Chmod(path, 0o444); err != nil {
			t.Fatal(err)
		}
		mustRefuse(t, dir, d.to("o"), filepath.FromSlash(d.first("o")))
	}
}

func TestEveryCommandWritesItsFilesOnceAndADryRunNone(t *testing.T) {
	fresh := workspace(t)
	for _, d := range destinations() {
		dir := fresh()
		before := readTree(t, dir)
		mustRun(t, dir, d.to("whole")+" -n")
		if _, err := os.Lstat(dir + "/whole"); err == nil || len(readTree(t, dir)) != len(before) {
			t.Errorf("tpad %s -n wrote something", d.line)
		}
		mustRun(t, dir, d.to("whole"))
		if d.files == nil {
			continue
		}
		whole := readTree(t, dir+"/whole")
		if got := slices.Sorted(maps.Keys(whole)); !slices.Equal(got, slices.Sorted(slices.Values(d.files))) {
			t.Errorf("tpad %s wrote %v", d.line, got)
		}
		if d.name() == "fixtures" {
			continue
		}
		const shards = 3
		for k := range shards {
			want := map[string][]byte{}
			for i := k; i < len(d.files); i += shards {
				want[d.files[i]] = whole[d.files[i]]
			}
			out := fmt.Sprint("shard", k)
			mustRun(t, dir, fmt.Sprintf("%s --shard %d/%d", d.to(out), k, shards))
			if got := readTree(t, filepath.Join(dir, out)); !maps.EqualFunc(got, want, bytes.Equal) {
				t.Errorf("tpad %s: shard %d wrote %v", d.line, k, slices.Sorted(maps.Keys(got)))
			}
		}

		kept := filepath.Join(dir, d.first("shard0"))
		old, _ := os.Stat(kept)
		mustRun(t, dir, d.to("shard0")+" --skip-existing")
		if now, _ := os.Stat(kept); !now.ModTime().Equal(old.ModTime()) || !maps.EqualFunc(readTree(t, dir+"/shard0"), whole, bytes.Equal) {
			t.Errorf("tpad %s: resuming wrote a file again, or other files than one run does", d.line)
		}
	}
}
