package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"syscall"
	"time"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

// A testModel is the program "model" of these tests. It misbehaves on request.
type testModel struct {
	function   string // see infer
	extras     int    // arrays that follow each batch
	transposes bool   // most results are in Fortran order
	bursts     bool   // all results are written at the end, in one piece
	fault      string
	at         int // the batch of the fault, from 1
	in         *bufio.Reader
}

func runTestModel() {
	var m testModel
	flags := flag.NewFlagSet("model", flag.ExitOnError)
	flags.StringVar(&m.function, "f", "same", "")
	flags.IntVar(&m.extras, "extras", 0, "")
	flags.BoolVar(&m.transposes, "transposes", false, "")
	flags.BoolVar(&m.bursts, "bursts", false, "")
	flags.StringVar(&m.fault, "fault", "", "")
	flags.IntVar(&m.at, "at", 1, "")
	log := flags.String("log", "", "a file for all that it reads")
	pid := flags.String("pid", "", "a file for its process number")
	_ = flags.Parse(os.Args[1:])

	if *pid != "" {
		_ = os.WriteFile(*pid, []byte(strconv.Itoa(os.Getpid())), 0o666)
	}
	var in io.Reader = os.Stdin
	if *log != "" {
		file, _ := os.Create(*log)
		in = io.TeeReader(in, file)
	}
	switch m.fault {
	case "lingers":
		time.Sleep(time.Minute)
		return
	case "reads-all":
		all, _ := io.ReadAll(in)
		in = bytes.NewReader(all)
	case "streams":
		_, _ = io.Copy(os.Stdout, in)
		return
	}
	m.in = bufio.NewReader(in)
	m.serve()
}

func (m testModel) serve() {
	var previous, burst []byte
	for batch := 1; ; batch++ {
		x, err := readCells(m.in)
		if err != nil {
			break
		}
		extra := x
		for range m.extras {
			extra, _ = readCells(m.in)
		}
		y := infer(m.function, x)
		if m.transposes && batch%4 != 0 {
			y = tensortest.Build(tensor.Meta{DType: y.DType, Shape: y.Shape, Order: tensor.Fortran}, y.At)
		}
		answer := fileOf(y)
		if m.function == "lengths" {
			answer = append(fileOf(x), fileOf(extra)...)
		}
		if batch == m.at {
			answer = m.misbehave(x, answer, previous)
		}
		if m.fault == "skips-two" && batch == m.at+1 {
			continue
		}
		previous = answer
		if m.bursts {
			burst = append(burst, answer...)
		} else {
			_, _ = os.Stdout.Write(answer)
		}
	}
	if m.bursts {
		_, _ = os.Stdout.Write(burst)
	}
	if m.fault == "fails-last" {
		os.Exit(4)
	}
}

// misbehave returns what is written in place of the answer.
func (m testModel) misbehave(x tensortest.Cells, answer, previous []byte) []byte {
	reshaped := func(shape tensor.Shape, d dtype.Type) []byte {
		meta := tensor.Meta{DType: d, Shape: shape}
		return fileOf(tensortest.Cells{Meta: meta, Data: make([]byte, meta.Bytes())})
	}
	switch m.fault {
	case "fails":
		os.Exit(3)
	case "quits":
		os.Exit(0)
	case "tears":
		_, _ = os.Stdout.Write(answer[:len(answer)-1])
		os.Exit(0)
	case "dies":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		time.Sleep(time.Minute)
	case "stubborn":
		signal.Ignore(syscall.SIGTERM)
		fallthrough
	case "prints":
		fmt.Println("loading \x1b[1mweights")
		fallthrough
	case "stalls":
		time.Sleep(time.Minute)
	case "deaf":
		_ = os.Stdin.Close()
		time.Sleep(time.Minute)
	case "forks", "forks-and-fails":
		child := exec.Command("model", "-fault", "lingers")
		child.Stdin, child.Stdout, child.Dir = os.Stdin, os.Stdout, os.TempDir()
		_ = child.Start()
		_ = os.WriteFile("child.pid", []byte(strconv.Itoa(child.Process.Pid)), 0o666)
		if m.fault == "forks-and-fails" {
			os.Exit(3)
		}
	case "skips", "skips-two":
		return nil
	case "repeats":
		return slices.Repeat(answer, 2)
	case "echoes":
		return previous
	case "count":
		return reshaped(slices.Concat(tensor.Shape{x.Shape[0] + 5}, x.Shape[1:]), x.DType)
	case "shape":
		return fileOf(infer("half", x))
	case "dtype":
		return reshaped(x.Shape, dtype.Type{Kind: dtype.Float, Size: 4})
	}
	return answer
}

// infer is what a model computes, from a batch of bytes in C order. A cell's scores depend
// on its place in the item or tile, so that overlapping tiles disagree.
func infer(function string, x tensortest.Cells) tensortest.Cells {
	meta, last := x.Meta, len(x.Shape)-1
	switch function {
	case "scores":
		meta.Shape = slices.Insert(slices.Clone(x.Shape), 1, 3)
		return tensortest.Build(meta, func(index []int) []byte {
			cell := x.At(slices.Delete(slices.Clone(index), 1, 2))[0]
			return []byte{cell*byte(37*index[1]+1) + byte(11*index[last+1])}
		})
	case "half":
		meta.Shape = slices.Clone(x.Shape)
		meta.Shape[last] /= 2
		return tensortest.Build(meta, func(index []int) []byte {
			return x.At(append(slices.Clone(index[:last]), 2*index[last]))
		})
	case "first":
		meta.Shape = x.Shape[:last]
		return tensortest.Build(meta, func(index []int) []byte { return x.At(append(slices.Clone(index), 0)) })
	}
	return x
}

func readCells(r io.Reader) (tensortest.Cells, error) {
	header, err := npy.ReadHeader(r)
	if err != nil {
		return tensortest.Cells{}, err
	}
	cells := tensortest.Cells{Meta: header.Meta, Data: make([]byte, header.Bytes())}
	_, err = io.ReadFull(r, cells.Data)
	return cells, err
}

func fileOf(cells tensortest.Cells) []byte {
	return append(npy.EncodeHeader(cells.Meta), cells.Data...)
}
