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

// IsLog reports whether fn is a logger's: by its library, or by its own name along
// with that of its type or package. An interface's method has no body to say
// otherwise, so its own name is enough.
func IsLog(fn *types.Func) bool {
	switch {
	case fn.Pkg() == nil:
		return false
	case logPackages[packagePath(fn.Pkg())], testLogs[Name(fn)]:
		return true
	case fn.Signature().Results().Len() > 0:
		return false
	case IsAbstract(fn) && IsLogName(fn.Name()):
		return true
	}
	belongsToLogger := IsLogPackageName(fn.Pkg().Name()) || isMethod(fn) && IsLoggerType(fn.Signature().Recv().Type())
	return belongsToLogger && (IsLogName(fn.Name()) || startsWithWord(fn.Name(), "error", "print"))
}

var testLogs = setOf("testing.common.", "Log Logf")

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
		return isMethod(fn) && fn.Signature().Params().Len()+fn.Signature().Results().Len() == 0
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

// CoarseTimes holds the functions that round a time, so that many times give one result.
var CoarseTimes = setOf("time.Time.", "Unix Truncate Round Year YearDay")

var ambient = setOf("context.", "Context", "testing.", "T B TB")

// IsAmbient reports whether values of type t are passed everywhere without
// being what a call acts on.
func IsAmbient(t types.Type) bool { return ambient[TypeName(t)] }

// IsCancelFunc reports whether a function of type t calls work off.
func IsCancelFunc(t types.Type) bool { return cancelFuncs[TypeName(t)] }

var cancelFuncs = setOf("context.", "CancelFunc CancelCauseFunc")

// ReadsClock reports whether the named function of the standard library, though it
// only computes, can give another result for the same arguments.
func ReadsClock(name string) bool { return clocks[name] || strings.HasPrefix(name, "sync/atomic.") }

var clocks = setOf("time.", "Now Since Until", "context.Context.", "Err")

// Appends reports whether the first result of fn is its first argument with the others
// added. Libraries name the functions that extend a []byte alike.
func Appends(fn *types.Func, name string) bool {
	results := fn.Signature().Results()
	extendsBytes := results.Len() > 0 && types.Identical(results.At(0).Type(), types.NewSlice(types.Typ[types.Byte]))
	return appenders[name] || extendsBytes && startsWithWord(fn.Name(), "append")
}

var appenders = setOf("", "slices.AppendSeq reflect.Append github.com/hashicorp/go-multierror.Append go.uber.org/multierr.Append")
