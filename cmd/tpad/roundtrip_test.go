package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

func command(dir, line string) *exec.Cmd {
	cmd := exec.Command("tpad", strings.Fields(line)...)
	cmd.Dir = dir
	return cmd
}

func mustRun(t *testing.T, dir, line string) {
	t.Helper()
	if out, err := command(dir, line).CombinedOutput(); err != nil {
		t.Fatalf("tpad %s: %v: %s", line, err, out)
	}
}

func saveCells(t *testing.T, path string, cells tensortest.Cells) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, append(npy.EncodeHeader(cells.Meta), cells.Data...), 0o666); err != nil {
		t.Fatal(err)
	}
}

// readTree returns the content of every file under a folder, but for the temporary ones
// that a killed process may leave on some systems.
func readTree(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, ".tmp") {
			files[path], err = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func oneOf(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func TestUndoGivesBackTheInputsOfAnyPadOrStack(t *testing.T) {
	for seed, r := range tensortest.Seeds(80) {
		dir, d, rank, stacks := t.TempDir(), tensortest.Void(r), 1+r.IntN(3), r.IntN(2) == 0
		axis := r.IntN(rank)
		axisFlag := oneOf(r, "", fmt.Sprint("--axis ", axis), fmt.Sprint("--axis ", axis-rank))
		for i := range 1 + r.IntN(6) {
			shape := tensor.Shape{3, 1, 2}[:rank]
			for a := range shape {
				if a == axis || axisFlag == "" {
					shape[a] = 1 + r.IntN(5)
				}
			}
			cells := tensortest.Random(r, d, shape)
			name := fmt.Sprintf("%s%d.npy", oneOf(r, "", "sub/"), i)
			saveCells(t, filepath.Join(dir, "in", name), cells)
			if stacks { // its items come back in C order
				cells = tensortest.Build(tensor.Meta{DType: d, Shape: shape}, cells.At)
			}
			saveCells(t, filepath.Join(dir, "want", name), cells)
		}
		line := "pad in --out-dir out " + oneOf(r, "-w 2,1", "--shape max", "--shape square --multiple 3", "--min-shape 3", "--multiple 4")
		if stacks {
			line = "stack in " + oneOf(r, "-o out", "--out-dir out --batch-size 1", "--out-dir out --batch-size 3") +
				oneOf(r, "", " --shape max", " --shape square", " --min-shape 4 --multiple 3") + oneOf(r, "", " --sort length")
		}
		line += fmt.Sprintf(" %s --align %s -m %s --record job.json", axisFlag, oneOf(r, "start", "center", "end"), oneOf(r, "constant", "reflect", "wrap"))
		mustRun(t, dir, line)
		mustRun(t, dir, "undo job.json out --out-dir back")
		if !maps.EqualFunc(readTree(t, filepath.Join(dir, "back")), readTree(t, filepath.Join(dir, "want")), bytes.Equal) {
			t.Fatalf("seed %d: undo does not reverse tpad %s", seed, line)
		}
	}
}

func TestKilledRunsAndShardsGiveTheFilesOfOneRun(t *testing.T) {
	dir := t.TempDir()
	r := rand.New(rand.NewPCG(1, 1))
	d := tensortest.Void(r)
	for i := range 600 {
		saveCells(t, filepath.Join(dir, "in", fmt.Sprint(i, ".npy")), tensortest.Random(r, d, tensor.Shape{1 + r.IntN(50), 4}))
	}
	for _, job := range []struct{ name, line, lastFolder string }{
		{"pad", "pad in --out-dir @/out --shape max --mask @/masks --record @/job.json", "masks"},
		{"stack", "stack in --out-dir @/out --batch-size 2 --sort length --axis 0 --compact --mask @/masks --lengths @/lengths --record @/job.json", "lengths"},
		{"undo", "undo stack-whole/job.json stack-whole/out --out-dir @/out", "out"},
	} {
		into := func(run string) string { return strings.ReplaceAll(job.line, "@", job.name+"-"+run) }
		mustRun(t, dir, into("whole"))
		for _, shard := range r.Perm(3) {
			mustRun(t, dir, fmt.Sprintf("%s --shard %d/3", into("sharded"), shard))
		}
		killOnceItWrites(t, command(dir, into("killed")), filepath.Join(dir, job.name+"-killed", job.lastFolder))
		mustRun(t, dir, into("killed")+" --skip-existing")

		want := readTree(t, filepath.Join(dir, job.name+"-whole"))
		for _, run := range []string{"sharded", "killed"} {
			if got := readTree(t, filepath.Join(dir, job.name+"-"+run)); len(want) < 600 || !maps.EqualFunc(got, want, bytes.Equal) {
				t.Errorf("%s, %s: got the files %.300v", job.name, run, fmt.Sprint(slices.Sorted(maps.Keys(got))))
			}
		}
	}
}

func killOnceItWrites(t *testing.T, cmd *exec.Cmd, folder string) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); time.Since(start) < 30*time.Second; time.Sleep(time.Millisecond) {
		if entries, _ := os.ReadDir(folder); len(entries) > 10 {
			break
		}
	}
	_ = cmd.Process.Kill() // it may have finished
	_ = cmd.Wait()
}
