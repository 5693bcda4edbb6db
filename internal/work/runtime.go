package work

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// Cores is how many cores the process may use.
var Cores = sync.OnceValue(func() int { return runtime.GOMAXPROCS(0) })

// TuneRuntime sets Go's scheduler and garbage collector up for the rest of the process.
func TuneRuntime() {
	// Workers spend most of their time in system calls. Unless a processor is idle, Go takes theirs
	// away during each call and wakes a thread for it, which makes a pad a tenth slower.
	runtime.GOMAXPROCS(Cores() + 1)

	// A small heap may triple between collections, so that most jobs need none. A large one
	// gets less garbage than Go allows by default, to stay within 64 MiB.
	debug.SetMemoryLimit(heapLimit)
	pace(0)
}

// pace suits the collector to the bytes that are in use, and does so again after the next collection.
func pace(liveBytes uint64) {
	const leastPercent, mostPercent = 50, 200
	debug.SetGCPercent(min(max(int(100*garbageBytes/max(liveBytes, 1)), leastPercent), mostPercent))
	// The next collection frees this. It holds a pointer, so that Go does not pack it with other tiny objects.
	garbage := new(*int)
	runtime.AddCleanup(garbage, func(struct{}) { pace(liveHeap()) }, struct{}{})
}

// liveHeap does without runtime/metrics, whose import slows every start.
func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
