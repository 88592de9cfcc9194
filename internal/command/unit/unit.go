// Package unit analyses one package at a time, either in a process that go vet
// starts for it or in the worker of the standalone command.
package unit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// A Job is what go vet asks of its tool.
type Job = unitchecker.Config

// Digest identifies the content of a file.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Serve takes over the process if its command line comes from go vet or from
// the driver, and otherwise returns. The result of a must be a *finding.Result.
func Serve(a *analysis.Analyzer) {
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == WorkerFlag:
		work(a)
	case isVetCommand(args):
		vet(a, args)
	}
}

func runForResult(a *analysis.Analyzer, pass *analysis.Pass) (*finding.Result, error) {
	value, err := a.Run(pass)
	if err != nil {
		return nil, err
	}
	result, ok := value.(*finding.Result)
	if !ok {
		return nil, fmt.Errorf("analyzer %s returned a %T", a.Name, value)
	}
	return result, nil
}

// factsOnly returns an analyzer with the name and flags of a that runs only
// those of its prerequisites that produce facts. Left to itself, unitchecker
// also runs everything that uses facts, on every dependency.
func factsOnly(a *analysis.Analyzer) *analysis.Analyzer {
	variant := idle(a)
	variant.Requires = factProducers(a)
	return variant
}

func idle(a *analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:  a.Name,
		Doc:   a.Doc,
		Flags: a.Flags,
		Run:   func(*analysis.Pass) (any, error) { return nil, nil },
	}
}

func factProducers(root *analysis.Analyzer) []*analysis.Analyzer {
	var producers []*analysis.Analyzer
	seen := make(map[*analysis.Analyzer]bool)
	var visit func(*analysis.Analyzer)
	visit = func(a *analysis.Analyzer) {
		if seen[a] {
			return
		}
		seen[a] = true
		if len(a.FactTypes) > 0 {
			producers = append(producers, a)
		}
		for _, required := range a.Requires {
			visit(required)
		}
	}
	visit(root)
	return producers
}

// delayFirstCollection turns the garbage collector off until the process holds
// 128 MiB, which few packages need. After that it runs as usual: a fixed limit
// would make it thrash on a package that needs more.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent := debug.SetGCPercent(-1)
	limit := debug.SetMemoryLimit(128 << 20)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}

func readJob(file string, job *Job) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, job)
}
