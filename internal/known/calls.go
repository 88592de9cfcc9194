package known

import (
	"go/types"
	"strings"
)

var failures = setOf(
	"os.", "Exit",
	"runtime.", "Goexit",
	"testing.", "common.Skip common.Skipf common.SkipNow TB.Skip TB.Skipf TB.SkipNow",
	"github.com/onsi/ginkgo/v2.", "Fail",
)

// NeverReturns reports whether a call of fn ends the program, the goroutine or
// the test. Every logging and testing library names these alike, and many hide
// them behind an interface.
func NeverReturns(fn *types.Func) bool {
	if fn.Signature().Results().Len() > 0 {
		return false
	}
	switch fn.Name() {
	case "Fatal", "Fatalf", "Fatalln", "Fatalw", "Panic", "Panicf", "Panicln", "FailNow":
		return true
	}
	return failures[Name(fn)]
}

var logPackages = setOf(
	"", "log log/slog k8s.io/klog k8s.io/klog/v2 go.uber.org/zap",
	"github.com/", "golang/glog sirupsen/logrus go-logr/logr rs/zerolog rs/zerolog/log hashicorp/go-hclog go-kit/log",
)

// IsLog reports whether fn only writes to a log.
func IsLog(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return false
	}
	if logPackages[packagePath(fn.Pkg())] {
		return true
	}
	if fn.Signature().Results().Len() > 0 {
		return false
	}
	if IsLogName(fn.Name()) {
		return true
	}
	owner := strings.ToLower(fn.Pkg().Name() + "." + receiverName(fn))
	return strings.Contains(owner, "log") && startsWithWord(fn.Name(), "error", "print")
}

// IsLogName reports whether a function without results that goes by this name
// can be taken for a logger.
func IsLogName(name string) bool {
	return startsWithWord(name, "log", "vlog", "debug", "trace", "info", "notice", "warn", "warning")
}

// IsSynchronisation reports whether the named function is a lock operation, a
// wait, or other bookkeeping that leaves no trace of the order of its calls.
func IsSynchronisation(fn *types.Func, name string) bool {
	switch fn.Name() {
	case "Lock", "Unlock", "RLock", "RUnlock":
		return true
	}
	return bookkeeping[name]
}

var bookkeeping = setOf(
	"sync.WaitGroup.", "Add Done Wait",
	"time.", "Sleep",
	"runtime.", "Gosched KeepAlive",
	"testing.", "common.Helper TB.Helper T.Parallel",
	"strings.Builder.", "Grow",
	"bytes.Buffer.", "Grow",
)

// IsCounter reports whether the named function adds to an atomic counter in
// its argument 0.
func IsCounter(fn *types.Func, name string) bool {
	return strings.HasPrefix(name, "sync/atomic.") && strings.HasPrefix(fn.Name(), "Add")
}

// Spawns holds the functions that run their argument in a new goroutine.
var Spawns = setOf("sync.WaitGroup.", "Go", "golang.org/x/sync/errgroup.Group.", "Go")

// Cancellations holds the functions that tell whether work has been called off.
var Cancellations = setOf("context.", "Context.Err Context.Done Cause")

// Searches holds the functions that look for their argument 1 in the list that is their argument 0.
var Searches = setOf("slices.", "Contains")

// IsMembership reports whether fn, by its name, looks something up in a
// collection. The functions in Patterns do not.
func IsMembership(fn *types.Func, name string) bool {
	_, pattern := Patterns[name]
	return !pattern && startsWithWord(fn.Name(), "contains", "has", "exists")
}

// IsTime reports whether t measures time.
func IsTime(t types.Type) bool {
	name := TypeName(t)
	return name == "time.Time" || name == "time.Duration"
}

var ambient = setOf("context.", "Context", "testing.", "T B TB")

// IsAmbient reports whether values of type t are passed everywhere without
// being what a call acts on.
func IsAmbient(t types.Type) bool { return ambient[TypeName(t)] }

// IsCancelFunc reports whether a function of type t calls work off.
func IsCancelFunc(t types.Type) bool { return cancelFuncs[TypeName(t)] }

var cancelFuncs = setOf("context.", "CancelFunc CancelCauseFunc")
