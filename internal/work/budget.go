// Package work holds what a job may use while it runs: workers, memory, the reporter
// of its warnings, and the context that cancels it.
package work

import (
	"cmp"
	"sync/atomic"
)

// These numbers keep the process within 64 MiB on any number of cores. Whatever grows
// with an array is sized by a method of Budget. Only input's cache of indexes has a limit of its own.
const (
	// MaxJobs is the most files that are worked on at once. With more, each would
	// get blocks too small to be fast.
	MaxJobs = 16

	heapLimit    = 48 << 20 // where the garbage collector starts to work harder; the program's code takes the rest
	garbageBytes = 10 << 20 // that a heap of middling size may gather

	maxWorkers = 4         // writing one file cannot keep more busy
	blockBytes = 512 << 10 // fits in a core's own cache

	scratchBytes = 16 << 20 // for all that is kept in memory instead of in temporary files
	storeBytes   = 12 << 20 // for one such thing
)

// A Budget is one job's share of the process's workers and memory. Results never
// depend on it. The zero Budget has one worker, the usual block and no scratch memory.
type Budget struct {
	workers, block int
	allWorkers     int // of the process
	store          int
	jobs           int           // that share the process with this one, itself included
	scratch        *atomic.Int64 // bytes still free, shared by all jobs
}

// ProcessBudget is the budget of a job that has the process to itself.
func ProcessBudget() Budget { return budgetOf(Cores()) }

func budgetOf(cores int) Budget {
	b := NewBudget(min(cores, maxWorkers), blockBytes, scratchBytes)
	b.store = storeBytes
	return b
}

// NewBudget makes a budget of any size.
func NewBudget(workers, blockBytes, scratchBytes int) Budget {
	b := Budget{workers: workers, allWorkers: workers, block: max(blockBytes, 1), store: scratchBytes, scratch: new(atomic.Int64)}
	b.scratch.Store(int64(scratchBytes))
	return b
}

// Share is the budget of one of several jobs that run at once.
func (b Budget) Share(jobs int) Budget {
	b.workers = b.Workers() / jobs
	b.block = min(b.BlockBytes(), maxWorkers*blockBytes/jobs)
	b.store /= jobs
	b.jobs = max(b.jobs, 1) * jobs
	return b
}

// Workers is how many goroutines may make blocks at once.
func (b Budget) Workers() int { return max(b.workers, 1) }

// AllWorkers is Workers for a step that the other jobs wait for, so that their cores are free.
func (b Budget) AllWorkers() int { return max(b.allWorkers, 1) }

// BlockBytes is the size of the block that each worker holds.
func (b Budget) BlockBytes() int { return cmp.Or(b.block, blockBytes) }

// TransposeBytes is the size of a worker's block when cells change memory order. It
// is larger than usual, because such a block must be long on more than one axis.
func (b Budget) TransposeBytes() int { return 16 * b.BlockBytes() / b.Workers() }

// workersPart divides a number of blocks among all the workers of all jobs, and returns the
// bytes of one part. A lone worker gets as much as one of two.
func (b Budget) workersPart(blocks int) int {
	sharers := b.Workers() * max(b.jobs, 1) // past maxWorkers, the blocks get smaller instead
	return blocks * b.BlockBytes() / min(max(sharers, 2), maxWorkers)
}

// LaneBytes is what a worker may hold of whole lanes, as a median needs them.
func (b Budget) LaneBytes() int { return b.workersPart(24) }

// JoinBytes is the size of a worker's block when it comes from many small tiles, or from
// the scores of many classes. Each of those must give it enough to be worth reading.
func (b Budget) JoinBytes() int { return b.workersPart(8) }

// MapBytes is how much of a file a worker may map at once. That counts as the process's memory.
func (b Budget) MapBytes() int { return b.workersPart(8) }

// BandBytes is what a job may hold of a row of tiles that it is cutting.
func (b Budget) BandBytes() int { return 30 * b.BlockBytes() / max(b.jobs, 1) }

// ClusterBytes is a worker's share of BandBytes, where each holds a cluster of tiles of its own.
func (b Budget) ClusterBytes() int { return b.BandBytes() / max(b.Workers(), 2) }

// OpenFiles is how many tiles a job may keep open. Each may need a temporary file too,
// and the process must work with 128 descriptors.
func (b Budget) OpenFiles() int { return max(48/max(b.jobs, 1)-b.Workers(), 1) }

// StoreBytes is the most scratch memory that can be taken at once.
func (b Budget) StoreBytes() int { return b.store }

// takeScratch reserves scratch memory, and reports whether there was enough.
func (b Budget) takeScratch(bytes int) bool {
	if bytes > b.store || b.scratch == nil {
		return false
	}
	if b.scratch.Add(int64(-bytes)) < 0 {
		b.returnScratch(bytes)
		return false
	}
	return true
}

func (b Budget) returnScratch(bytes int) { b.scratch.Add(int64(bytes)) }
