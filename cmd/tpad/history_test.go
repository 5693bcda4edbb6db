package main

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tpad.git/internal/tensor/tensortest"
)

var histories = flag.Uint64("histories", 40, "how many random histories TestHistories goes through")

// A history is what has happened to one folder, and what must still be in it.
type history struct {
	t   *testing.T
	r   *rand.Rand
	dir string
	log []string

	command, flags string
	isLarge        bool                // so that outputs are sampled, not read whole
	versions       map[string][][]byte // the cells that each input has had; the last is nil if it is gone
	bystanders     map[string]string
}

// After any history, a command that exits with 0 has left the bytes that a fresh run gives,
// and no file that was not named as an output is lost.
func TestHistories(t *testing.T) {
	for seed, r := range tensortest.Seeds(*histories) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h := newHistory(t, r)
			steps := []func(){
				h.run, h.run, h.resume, h.resume, h.changeFlags, h.changeFlags, h.rewriteInput, h.addInput, h.removeInput,
				h.interrupt, h.failOnOneFile, h.runOneShard, h.runShardsAtOnce, h.loseAnOutput, h.copyTree, h.undo, h.undo,
			}
			for range 10 {
				steps[r.IntN(len(steps))]()
				h.checkNothingIsLost()
			}
		})
	}
}

func newHistory(t *testing.T, r *rand.Rand) *history {
	h := &history{t: t, r: r, dir: t.TempDir(), command: oneOf(r, "pad", "stack", "tile"), isLarge: r.IntN(4) == 0}
	h.versions = map[string][][]byte{}
	h.bystanders = map[string]string{"o/notes.txt": "a", "o/mine.npy": "b", "m/x1.npy": "c", "r.json.old": "d"}
	for name, text := range h.bystanders {
		saveText(t, filepath.Join(h.dir, name), text)
	}
	h.addInput()
	h.addInput()
	h.changeFlags()
	return h
}

func (h *history) fatalf(format string, args ...any) {
	h.t.Helper()
	h.t.Fatalf("%s, after:\n%s", fmt.Sprintf(format, args...), strings.Join(h.log, "\n"))
}

func (h *history) scale() int {
	if h.isLarge {
		return 40_000
	}
	return 1
}

func (h *history) changeFlags() {
	fill := oneOf(h.r, "", "--value 1", "-m edge", "-m constant,wrap")
	size := oneOf(h.r, "--shape max", fmt.Sprint("--shape ", 6*h.scale())) + oneOf(h.r, "", " --align end")
	switch h.command {
	case "pad":
		h.flags = size + oneOf(h.r, "", " --mask m")
	case "stack":
		h.flags = fmt.Sprintf("%s --batch-size %d %s", size, 1+h.r.IntN(2), oneOf(h.r, "", "--mask m --lengths l", "--mask m --lengths l --compact"))
	case "tile":
		h.flags = fmt.Sprintf("--size %d %s", (2+h.r.IntN(2))*h.scale(), oneOf(h.r, "", "--last pad", fmt.Sprint("--overlap ", h.scale())))
	}
	h.flags += " --axis 0 " + fill
}

func (h *history) inputs() []string {
	names := slices.Sorted(maps.Keys(h.versions))
	return slices.DeleteFunc(names, func(name string) bool { return h.cells(name) == nil })
}

func (h *history) cells(name string) []byte { return h.versions[name][len(h.versions[name])-1] }

func (h *history) saveInput(name string, length int) {
	h.log = append(h.log, fmt.Sprintf("write in/%s with %d cells", name, length))
	h.versions[name] = append(h.versions[name], tensortest.Bytes(h.r, length))
	saveBytes(h.t, filepath.Join(h.dir, "in", name), h.cells(name)...)
}

func (h *history) addInput() {
	h.saveInput(oneOf(h.r, "a", "b", "c", "d", "e")+".npy", (2+h.r.IntN(5))*h.scale())
}

func (h *history) rewriteInput() {
	name := oneOf(h.r, h.inputs()...)
	h.saveInput(name, len(h.cells(name)))
}

func (h *history) removeInput() {
	if names := h.inputs(); len(names) > 1 {
		name := oneOf(h.r, names...)
		h.versions[name] = append(h.versions[name], nil)
		h.remove("in/" + name)
	}
}

func (h *history) remove(name string) {
	h.log = append(h.log, "remove "+name)
	if err := os.Remove(filepath.Join(h.dir, name)); err != nil {
		h.t.Fatal(err)
	}
}

// anOutput returns some file that a job has written, or "".
func (h *history) anOutput() string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(readTree(h.t, h.dir))), func(name string) bool {
		return strings.HasPrefix(name, "in/") || h.bystanders[name] != ""
	})
	return oneOf(h.r, append(names, "")...)
}

func (h *history) loseAnOutput() {
	if name := h.anOutput(); name != "" {
		h.remove(name)
	}
}

func (h *history) copyTree() {
	h.log = append(h.log, "copy the tree")
	copied := h.t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(h.dir)); err != nil {
		h.t.Fatal(err)
	}
	h.dir = copied
}

func (h *history) job() string {
	return fmt.Sprintf("%s in --out-dir o --record r.json %s", h.command, h.flags)
}

// succeeds runs some lines at once, and reports whether all exit with 0.
func (h *history) succeeds(lines ...string) bool {
	commands, messages := make([]*exec.Cmd, len(lines)), make([]bytes.Buffer, len(lines))
	for i, line := range lines {
		commands[i] = command(h.dir, line)
		commands[i].Stderr = &messages[i]
		if err := commands[i].Start(); err != nil {
			h.t.Fatal(err)
		}
	}
	all := true
	for i, cmd := range commands {
		err := cmd.Wait()
		h.log = append(h.log, fmt.Sprintf("tpad %s: %v %s", lines[i], err, &messages[i]))
		if err != nil && (cmd.ProcessState.ExitCode() != exitError || !strings.Contains(messages[i].String(), "tpad: error: ")) {
			h.fatalf("it crashed")
		}
		all = all && err == nil
	}
	return all
}

// fresh returns the files that a line writes in a new folder, which has copies of some of this one's.
func (h *history) fresh(line string, copied ...string) map[string][]byte {
	dir := h.t.TempDir()
	isCopied := func(name string, _ []byte) bool { return slices.Contains(copied, strings.Split(name, "/")[0]) }
	for name, content := range readTree(h.t, h.dir) {
		if isCopied(name, nil) {
			saveText(h.t, filepath.Join(dir, name), string(content))
		}
	}
	mustRun(h.t, dir, line)
	files := readTree(h.t, dir)
	maps.DeleteFunc(files, isCopied)
	return files
}

// checkHas wants the given files, and no other numbered ones beside those of the whole job.
func (h *history) checkHas(want, wholeJob map[string][]byte) {
	have := readTree(h.t, h.dir)
	for name, content := range want {
		if !bytes.Equal(have[name], content) {
			h.fatalf("%s is not what a fresh run gives", name)
		}
	}
	numberedFolders := map[string]bool{}
	isNumbered := func(name string) bool { return strings.Trim(filepath.Base(name), "0123456789") == ".npy" }
	for name := range wholeJob {
		numberedFolders[filepath.Dir(name)] = numberedFolders[filepath.Dir(name)] || isNumbered(name)
	}
	for name := range have {
		if wholeJob[name] == nil && isNumbered(name) && numberedFolders[filepath.Dir(name)] {
			h.fatalf("%s is left over", name)
		}
	}
}

func (h *history) runWhole(lines ...string) {
	if h.succeeds(lines...) {
		want := h.fresh(h.job(), "in")
		h.checkHas(want, want)
		h.checkSettled()
	}
}

// checkSettled wants a job that has just succeeded to do so again.
func (h *history) checkSettled() {
	if again := h.job() + oneOf(h.r, "", " --skip-existing", " --shard 1/2"); !h.succeeds(again) {
		h.fatalf("the same job fails the second time")
	}
}

func (h *history) run() { h.runWhole(h.job()) }

func (h *history) resume() { h.runWhole(h.job() + " --skip-existing") }

func (h *history) runShardsAtOnce() {
	line := h.job() + oneOf(h.r, "", " --skip-existing")
	h.runWhole(line+" --shard 0/3", line+" --shard 1/3", line+" --shard 2/3")
}

func (h *history) runOneShard() {
	line := fmt.Sprintf("%s --shard %d/2", h.job(), h.r.IntN(2))
	if !h.succeeds(line + oneOf(h.r, "", " --skip-existing")) {
		return
	}
	want := h.fresh(line, "in")
	if _, err := os.Stat(filepath.Join(h.dir, "r.json")); err != nil { // the other shard's outputs may be stale
		delete(want, "r.json")
	}
	h.checkHas(want, h.fresh(h.job(), "in"))
}

func (h *history) interrupt() {
	h.log = append(h.log, "kill tpad "+h.job())
	before, _ := os.Stat(filepath.Join(h.dir, "o"))
	cmd := command(h.dir, h.job())
	if err := cmd.Start(); err != nil {
		h.t.Fatal(err)
	}
	for deadline := time.Now().Add(50 * time.Millisecond); time.Now().Before(deadline); {
		if now, _ := os.Stat(filepath.Join(h.dir, "o")); !now.ModTime().Equal(before.ModTime()) {
			break
		}
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func (h *history) failOnOneFile() {
	name := h.anOutput()
	if name == "" {
		return
	}
	h.log = append(h.log, "protect "+name+" for one run")
	path := filepath.Join(h.dir, name)
	_ = os.Chmod(path, 0o444)
	h.run()
	_ = os.Chmod(path, 0o666)
}

// undo takes the outputs themselves for results, so every cell must be one that its input has had.
func (h *history) undo() {
	const line, headerBytes = "undo r.json o --out-dir back", 128
	if !h.succeeds(line + " --skip-existing") {
		return
	}
	want := h.fresh(line, "r.json", "o")
	h.checkHas(want, nil)
	for name, content := range want {
		cells := content[headerBytes:]
		for i, cell := range cells {
			had := func(version []byte) bool { return len(version) == len(cells) && version[i] == cell }
			if !slices.ContainsFunc(h.versions[filepath.Base(name)], had) {
				h.fatalf("cell %d of %s is none of its input's", i, name)
			}
		}
	}
}

func (h *history) checkNothingIsLost() {
	have := readTree(h.t, h.dir)
	for name, text := range h.bystanders {
		if string(have[name]) != text {
			h.fatalf("%s is lost", name)
		}
	}
	for _, name := range h.inputs() {
		if !bytes.HasSuffix(have["in/"+name], h.cells(name)) {
			h.fatalf("in/%s is lost", name)
		}
	}
}
