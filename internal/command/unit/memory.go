package unit

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// defaultBudget is the memory that a worker keeps within, unless GOMEMLIMIT
	// names another amount or the packages under way need more.
	defaultBudget = 640 << 20
	// allowance is how much a worker allocates between collections while the
	// budget has room. Nearly all that it allocates is soon garbage.
	allowance = 320 << 20
)

// A memoryWatch paces the garbage collector, and tells when the heap is too full.
type memoryWatch struct {
	budget int64
	short  atomic.Bool
}

func watchMemory() *memoryWatch {
	w := &memoryWatch{budget: defaultBudget}
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		w.budget = limit
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1) // the limit starts each collection
	}
	w.afterCollection()
	return w
}

// isShort reports whether a collection since the last call left too little room.
func (w *memoryWatch) isShort() bool { return w.short.Swap(false) }

func (w *memoryWatch) afterCollection() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64())
	// Under a lower limit than this, the collector would run without a pause.
	needed := live*3/2 + 32<<20
	w.short.Store(needed > w.budget)
	debug.SetMemoryLimit(max(min(live+allowance, w.budget), needed))
	runtime.AddCleanup(new([64]byte), (*memoryWatch).afterCollection, w)
}
