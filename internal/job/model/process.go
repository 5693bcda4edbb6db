// Package model runs the user's model: a program that reads batches from its standard input,
// and writes an answer to each on its standard output.
package model

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"example.com/tpad.git/internal/tensor/blockio"
)

// patience is how long a model gets to end, once there is no more for it to do.
var patience = 5 * time.Second

// A Process is a model that has been started.
type Process struct {
	name    string
	process *os.Process
	in, out *os.File // tpad's ends of its pipes

	exited  chan struct{}
	exitErr error // set before exited is closed

	reads     atomic.Int64 // counts each start and each end of a Read, so it is odd during one
	stop      sync.Once
	isStopped atomic.Bool
}

// Start starts a command, with no shell. Its standard error is this process's own.
func Start(command []string) (*Process, error) {
	theirIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	out, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	defer theirOut.Close()
	blockio.WidenPipe(in)
	blockio.WidenPipe(out)

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirIn, theirOut, os.Stderr
	if err := cmd.Start(); err != nil {
		_, _ = in.Close(), out.Close()
		return nil, startError(command[0], err)
	}
	p := &Process{name: command[0], process: cmd.Process, in: in, out: out, exited: make(chan struct{})}
	go func() {
		p.exitErr = cmd.Wait()
		close(p.exited)
		p.abandonPipes()
	}()
	return p, nil
}

func startError(name string, err error) error {
	if notRun, ok := errors.AsType[*exec.Error](err); ok {
		err = notRun.Err
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot start %q: %w; there is no shell, so give the program and each of its arguments as separate words", name, err)
}

// abandonPipes is for a model that has exited. Children that it has left may hold its pipes
// for ever, so the output ends once one read of it has come to nothing for a while.
func (p *Process) abandonPipes() {
	const tick, idleTicks = 20 * time.Millisecond, 25 // counted, so that a busy machine gets longer
	_ = p.in.Close()
	for idle, last := 0, int64(0); idle < idleTicks && !p.isStopped.Load(); {
		time.Sleep(tick)
		now := p.reads.Load()
		idle++
		if now != last || now%2 == 0 {
			idle = 0
		}
		last = now
	}
	_ = p.out.Close()
}

// Read reads the model's output. Only one goroutine may call it.
func (p *Process) Read(b []byte) (int, error) {
	p.reads.Add(1)
	defer p.reads.Add(1)
	n, err := p.out.Read(b)
	if err != nil { // it has been closed at one end or the other
		return n, io.EOF
	}
	return n, nil
}

// errNotReading says that the model has closed its input, or has exited.
var errNotReading = errors.New("the model has stopped reading")

// Write writes to the model's input.
func (p *Process) Write(b []byte) (int, error) {
	n, err := p.in.Write(b)
	if err != nil { // a pipe can fail in no other way
		return n, errNotReading
	}
	return n, nil
}

// exitsSoon waits for a little while, and reports whether the model has exited.
func (p *Process) exitsSoon() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(patience):
		return false
	}
}

// exitError says how a model that has exited has failed, or is nil.
func (p *Process) exitError() error {
	exit, ok := errors.AsType[*exec.ExitError](p.exitErr)
	switch {
	case !ok:
		return p.exitErr
	case exit.Exited():
		return fmt.Errorf("%s exited with status %d", p.name, exit.ExitCode())
	}
	signal := exit.Sys().(syscall.WaitStatus).Signal()
	return fmt.Errorf("%s was killed by signal %d (%v)", p.name, signal, signal)
}

// Stop closes the model's pipes, asks it to end, kills it if it does not, and waits for it.
// Any goroutine may call it, any number of times.
func (p *Process) Stop() {
	p.stop.Do(func() {
		_, _ = p.in.Close(), p.out.Close()
		_ = p.process.Signal(syscall.SIGTERM) // it may have exited, and Windows has no such signal
		if !p.exitsSoon() {
			_ = p.process.Kill()
		}
		<-p.exited
		p.isStopped.Store(true)
	})
}
