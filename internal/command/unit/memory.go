package unit

import (
	"context"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

const (
	// defaultBudget is the memory that a worker keeps within, unless GOMEMLIMIT
	// names another amount or the packages under way need more.
	defaultBudget = 640 << 20
	// allowance is how much a worker allocates between collections while the
	// budget has room. Nearly all that it allocates is soon garbage.
	allowance = 288 << 20
	// residentAllowance takes its place beside an editor.
	residentAllowance = 96 << 20
	// bytesPerSourceByte is about what a package's syntax and types take.
	bytesPerSourceByte = 32
)

// A memoryWatch keeps a worker within its budget. It paces the garbage collector,
// limits the packages under way, and tells when the heap is too full.
//
// A fixed limit with GOGC=400 in its place takes a tenth more CPU on the operator of
// docs/performance.md, and a quarter more on a package that fills the budget.
type memoryWatch struct {
	budget, allowance int64
	short             atomic.Bool
	underWay          *semaphore.Weighted // bytes
}

func watchMemory(isResident bool) *memoryWatch {
	w := &memoryWatch{budget: defaultBudget, allowance: allowance}
	if isResident {
		w.allowance = residentAllowance
	}
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		w.budget = limit
	}
	w.underWay = semaphore.NewWeighted(w.share())
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1) // the limit starts each collection
	}
	w.afterCollection()
	return w
}

// share is the part of the budget for the packages under way.
func (w *memoryWatch) share() int64 { return w.budget / 3 }

// reserve waits until there is room for a package with so much source, so that
// memory does not grow with the number of processors. One that is too large for
// the budget goes alone.
func (w *memoryWatch) reserve(sourceBytes int) (release func()) {
	need := min(int64(sourceBytes)*bytesPerSourceByte, w.share())
	_ = w.underWay.Acquire(context.Background(), need) // only a cancelled context makes it fail
	return func() { w.underWay.Release(need) }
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
	debug.SetMemoryLimit(max(min(live+w.allowance, w.budget), needed))
	runtime.AddCleanup(new([64]byte), (*memoryWatch).afterCollection, w)
}
