// Package job does what a command asks, from paths to paths: it opens inputs,
// runs the engine or the comparator, and puts outputs in place. It prints nothing.
package job

import (
	"fmt"
	"io"
	"runtime"
	"sync/atomic"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/scratch"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// These keep the process within 64 MiB on any number of cores. Writing one file
// cannot keep more workers busy than this.
const (
	maxWorkers    = 4
	blockBytes    = 512 << 10 // fits in a core's own cache
	scratchMemory = 12 << 20
)

// An Env is what jobs share. Its callbacks may be called from several goroutines.
type Env struct {
	Keeper   *output.Keeper
	Meter    *Meter
	Warn     func(message string)
	Fail     func(error) // for one of many inputs; the job goes on
	BFloat16 bool        // read 2-byte voids as bfloat16

	Budget tensor.Budget
	Memory int // for each scratch space
	opener *input.Opener
}

// NewEnv returns an Env with the resources of the whole process.
func NewEnv(keeper *output.Keeper, warn func(string), fail func(error)) Env {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	return Env{
		Keeper: keeper, Meter: new(Meter), Warn: warn, Fail: fail,
		Budget: tensor.Budget{Workers: workers, Block: blockBytes},
		Memory: scratchMemory,
	}
}

// share returns the Env of one of n jobs that run at once.
func (e Env) share(n int) Env {
	e.Budget = tensor.Budget{Workers: max(1, e.Budget.Workers/n), Block: min(e.Budget.Block, 4*blockBytes/n)}
	e.Memory /= n
	return e
}

// Space returns scratch room beside an output, since the temporary folder may be RAM.
func (e Env) Space(beside string) *scratch.Space {
	return &scratch.Space{Memory: e.Memory, Dir: func() string { return output.Dir(beside) }}
}

// A Meter counts the work done and the work known of.
type Meter struct {
	Bytes, TotalBytes atomic.Int64
	Files, TotalFiles atomic.Int64
}

type meteredWriter struct {
	io.Writer
	meter *Meter
}

func (w meteredWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.meter.Bytes.Add(int64(n))
	return n, err
}

// next returns a reader's next array, or nil after the last.
func (e Env) next(r *npy.Reader) (*npy.Array, error) {
	a, err := r.Next()
	switch {
	case err == io.EOF:
		if r.Trailing > 0 {
			e.Warn(fmt.Sprintf("%s: ignored %s after the last array", r.Name, words.Count(r.Trailing, "byte", "bytes")))
		}
		return nil, nil
	case err == nil && e.BFloat16:
		a.DType = a.DType.Viewed(dtype.BFloat16)
	}
	return a, err
}

// only calls use with the one array that an input must hold.
func (e Env) only(in *input.Input, use func(*npy.Array) error) error {
	r, err := in.Reader()
	if err != nil {
		return err
	}
	a, err := e.next(r)
	if err != nil {
		return err
	}
	if err := use(a); err != nil || in.Glance && a.FillsFile() {
		return err
	}
	if a, err = e.next(r); a != nil {
		return errSeveral(r.Name)
	}
	return err
}

func errSeveral(name string) error {
	return fmt.Errorf("%s: it holds several arrays one after another, and one is needed", name)
}

// checkView warns if --view changes nothing about an array that it might seem to.
func (e Env) checkView(name string, d dtype.Type) {
	if e.BFloat16 && d.Size == 2 && d.View == nil && d.Kind != dtype.Record {
		e.Warn(fmt.Sprintf("%s: --view bfloat16 applies to 2-byte void items, so these stay %v", name, d))
	}
}
