package main

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

const progressInterval = 100 * time.Millisecond

// progress is the bar, which exists only while it is on the screen. It steps
// aside for every message and comes back at the next tick.
type progress struct {
	on        atomic.Bool
	container *mpb.Progress
	bar       *mpb.Bar

	nextLine time.Duration // see tellOfBatches
	lastTold int64
}

// showProgress draws a bar once work has lasted a second, if standard error is a terminal
// that can move its cursor.
func (c *console) showProgress(meter *work.Meter) {
	if c.quiet || c.err.Width == 0 || isDumbTerminal() {
		return
	}
	c.progress.on.Store(true)
	start := time.Now()
	go func() {
		time.Sleep(time.Second)
		for c.progress.on.Load() {
			c.mutex.Lock()
			c.progress.update(meter, start)
			c.mutex.Unlock()
			time.Sleep(progressInterval)
		}
	}()
}

func (c *console) hideProgress() {
	if c.progress.on.Swap(false) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.progress.clear()
	}
}

// clearProgress takes the bar off the screen, until its next tick.
func (c *console) clearProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.progress.clear()
}

// tellOfBatches prints a whole line now and then. A model shares the terminal, and a bar
// would be drawn over its log.
func (p *progress) tellOfBatches(meter *work.Meter, elapsed time.Duration) {
	done, total := meter.Batches.Load(), meter.TotalBatches.Load()
	if elapsed < p.nextLine || done == p.lastTold || !p.on.Load() {
		return
	}
	p.nextLine, p.lastTold = elapsed+min(elapsed, time.Minute), done
	_, _ = fmt.Fprintf(os.Stderr, "tpad: %d / %d batches, %s left\n", done, total, timeLeft(elapsed, done, total))
}

func timeLeft(elapsed time.Duration, done, total int64) string {
	if done == 0 {
		return "?"
	}
	return time.Duration(float64(elapsed) * float64(total-done) / float64(done)).Round(time.Second).String()
}

func (p *progress) update(meter *work.Meter, start time.Time) {
	if meter.TotalBatches.Load() > 0 {
		p.tellOfBatches(meter, time.Since(start))
		return
	}
	done, total := meter.Bytes.Load(), meter.TotalBytes.Load()
	if files := meter.TotalFiles.Load(); files > 1 {
		done, total = meter.Files.Load(), files
	}
	if total == 0 || !p.on.Load() {
		return
	}
	if p.bar == nil {
		p.container = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(20), mpb.WithRefreshRate(progressInterval))
		percentage := decor.Percentage(decor.WC{W: 5})
		details := decor.Any(func(s decor.Statistics) string { return describeProgress(meter, s, time.Since(start)) })
		p.bar = p.container.AddBar(0, mpb.PrependDecorators(percentage), mpb.AppendDecorators(details))
	}
	p.bar.SetTotal(total, false)
	p.bar.SetCurrent(done)
}

func describeProgress(meter *work.Meter, s decor.Statistics, elapsed time.Duration) string {
	bytes := int(meter.Bytes.Load())
	text := fmt.Sprintf("%s / %s", words.Bytes(bytes), words.Bytes(int(s.Total)))
	if meter.TotalFiles.Load() > 1 {
		text = fmt.Sprintf("%d / %d files, %s", s.Current, s.Total, words.Bytes(bytes))
	}
	perSecond := int(float64(bytes) / elapsed.Seconds())
	return fmt.Sprintf("%s, %s/s, %s left", text, words.Bytes(perSecond), timeLeft(elapsed, s.Current, s.Total))
}

func (p *progress) clear() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.container.Wait()
		p.bar = nil
	}
}
