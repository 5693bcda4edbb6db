package work

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func awaitGCPercent(t *testing.T, want uint64) {
	t.Helper()
	percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	for range 1000 {
		runtime.GC()
		time.Sleep(time.Millisecond) // a cleanup runs some time after its collection
		if metrics.Read(percent); percent[0].Value.Uint64() == want {
			return
		}
	}
	t.Fatalf("the heap may grow by %d%%, want %d%%", percent[0].Value.Uint64(), want)
}

func TestTheCollectorFollowsTheHeap(t *testing.T) {
	TuneRuntime()
	awaitGCPercent(t, 200)
	large := make([]byte, 2*garbageBytes)
	awaitGCPercent(t, 50)
	runtime.KeepAlive(large)
	awaitGCPercent(t, 200)
}

func TestTheSpareProcessorGetsNoWorker(t *testing.T) {
	TuneRuntime()
	TuneRuntime()
	if spare := runtime.GOMAXPROCS(0) - Cores(); spare != 1 {
		t.Errorf("%d processors are spare, want 1", spare)
	}
	if workers := ProcessBudget().Workers(); workers > Cores() {
		t.Errorf("there are %d workers for %d cores", workers, Cores())
	}
}
