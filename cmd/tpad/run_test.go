package main

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

var uint8s = dtype.Type{Kind: dtype.Uint, Size: 1}

// inferFile replaces a batch in a file with the model's result.
func inferFile(t *testing.T, function, path string, isOneTile bool) {
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	x, err := readCells(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	x = tensortest.Build(tensor.Meta{DType: x.DType, Shape: x.Shape}, x.At)
	if isOneTile {
		x.Shape = slices.Insert(x.Shape, 0, 1)
	}
	y := infer(function, x)
	if isOneTile {
		y.Shape = y.Shape[1:]
	}
	saveCells(t, path, y)
}

// A threeSteps is a job for tile or stack, a model and undo.
type threeSteps struct{ command, cut, function, back string }

func randomTiling(r *rand.Rand) threeSteps {
	job := threeSteps{command: "tile", function: oneOf(r, "same", "scores", "half", "first")}
	job.cut = "--axis -2,-1 " + oneOf(r, "--size 4", "--size 6,4 --overlap 2", "--size 6 --halo 2 -m reflect", "--size 4,6 --last pad --align end")
	blend := oneOf(r, "", " --blend mean", " --blend gaussian", " --blend hann")
	switch job.function {
	case "same":
		job.back = blend
	case "scores":
		job.back = oneOf(r, "", "--argmax 0") + blend
	case "half":
		job.cut, job.back = "--axis -1 --size 4 --overlap 2 --last pad", "--scale 1/2"+blend
	case "first":
		job.cut, job.back = "--axis -1 --size 4", "--pooled"
	}
	return job
}

func randomStacking(r *rand.Rand, batchSize int) threeSteps {
	job := threeSteps{command: "stack", function: oneOf(r, "same", "scores", "half", "first")}
	job.cut = fmt.Sprintf("--axis -1 --batch-size %d --multiple 2", batchSize) + oneOf(r, "", " --sort length") + oneOf(r, "", " --shape max", " -m wrap")
	job.back = map[string]string{"scores": oneOf(r, "", "--argmax 0"), "half": "--scale 1/2", "first": "--pooled"}[job.function]
	return job
}

func TestRunWritesWhatTheThreeStepsWrite(t *testing.T) {
	for seed, r := range tensortest.Seeds(60) {
		dir, rows, batchSize := t.TempDir(), 1+r.IntN(9), 1+r.IntN(4)
		job, batching := randomStacking(r, batchSize), ""
		if r.IntN(3) > 0 {
			job, batching = randomTiling(r), fmt.Sprint("--batch-size ", batchSize)
		}
		for i := range 1 + r.IntN(5) {
			name := fmt.Sprintf("in/%s%d.npy", oneOf(r, "", "sub/"), i)
			saveCells(t, filepath.Join(dir, name), tensortest.Random(r, uint8s, tensor.Shape{rows, 1 + r.IntN(14)}))
		}
		mustRun(t, dir, fmt.Sprintf("%s in --out-dir cut %s --record job.json", job.command, job.cut))
		for name := range readTree(t, dir+"/cut") {
			inferFile(t, job.function, filepath.Join(dir, "cut", name), job.command == "tile")
		}
		mustRun(t, dir, "undo job.json cut --out-dir want "+job.back)

		line := fmt.Sprintf("run in --out-dir got %s %s %s %s -- model -f %s", job.cut, batching, oneOf(r, "", "--full-batches"), job.back, job.function)
		line += oneOf(r, "", " -transposes") + oneOf(r, "", " -bursts")
		mustRun(t, dir, line)
		if want := readTree(t, dir+"/want"); len(want) == 0 || !maps.EqualFunc(readTree(t, dir+"/got"), want, bytes.Equal) {
			t.Fatalf("seed %d: tpad %s writes other files", seed, line)
		}
	}
}

func TestSmallBatchesAreSentEachAsAnArrayWithItsNames(t *testing.T) {
	const size, batchSize, tiles = 1000, 3, 1502 // several blocks of batches, and a short batch
	dir := t.TempDir()
	cells := tensortest.Random(rand.New(rand.NewPCG(1, 2)), uint8s, tensor.Shape{size * tiles})
	saveCells(t, dir+"/a", cells)
	mustRun(t, dir, fmt.Sprintf("run a -o b.npy --size %d --batch-size %d --send names -- model -extras 1 -log sent", size, batchSize))

	var want []byte
	for batch := range slices.Chunk(cells.Data, size*batchSize) {
		rows := len(batch) / size
		names := tensor.Meta{DType: dtype.Type{Kind: dtype.Unicode, Size: 4}, Shape: tensor.Shape{rows}}
		want = append(want, fileOf(tensortest.Cells{Meta: tensor.Meta{DType: uint8s, Shape: tensor.Shape{rows, size}}, Data: batch})...)
		want = append(want, fileOf(tensortest.Cells{Meta: names, Data: bytes.Repeat([]byte("a\x00\x00\x00"), rows)})...)
	}
	if files := readTree(t, dir); !bytes.Equal(files["sent"], want) || !bytes.Equal(files["b.npy"], files["a"]) {
		t.Error("the model has read other bytes, or the output is not the input")
	}
}

func TestEveryCopyOfThePythonModelIsTheSame(t *testing.T) {
	for _, path := range []string{testdata("example/model.py"), "../../docs/run.md"} {
		if text, err := os.ReadFile(path); err != nil || !strings.Contains(string(text), pythonModel) {
			t.Errorf("%s does not hold the model of the help (%v)", path, err)
		}
	}
}
