// Package unit analyses one package in a process of its own, either for go vet
// or as a worker of the standalone command. Both go through unitchecker, which
// is why the two report the same findings.
package unit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/debug"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

const (
	// WorkerFlag, followed by the name of a file that holds a [Job], is the
	// command line of a worker.
	WorkerFlag = "-internal-worker"

	// InternalError starts what a worker prints when it fails through no fault
	// of the package. Syntax and type errors have no prefix.
	InternalError = "internal error: "
)

// A Mode says how much of the analysis a worker runs.
type Mode int

const (
	// Types only type-checks the package, and passes on its imports' facts.
	Types Mode = iota
	// Facts also runs the analyzers that produce facts.
	Facts
	// Findings runs everything and writes a [Record].
	Findings
)

// A Job is the input of a worker. Its JSON is also a valid vet configuration.
//
// VetxOnly must stay false: with it, unitchecker does not say why it failed.
type Job struct {
	unitchecker.Config

	Mode         Mode
	Flags        map[string]string // the analyzer's
	RecordOutput string            // the file to write the record to
}

// Digest identifies the content of a file.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Serve takes over the process if its command line comes from go vet or from
// the driver, and otherwise returns. The result of a must be a *finding.Result.
func Serve(a *analysis.Analyzer) {
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == WorkerFlag:
		work(a, args[1])
	case isVetCommand(args):
		vet(a, args)
	}
}

func work(a *analysis.Analyzer, jobFile string) {
	log.SetFlags(0)
	log.SetPrefix(InternalError)
	delayFirstCollection()

	var job Job
	if err := readJob(jobFile, &job); err != nil {
		log.Fatal(err)
	}
	for name, value := range job.Flags {
		if err := a.Flags.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	switch job.Mode {
	case Types:
		a = typesOnly(a)
	case Facts:
		a = factsOnly(a)
	case Findings:
		a = recording(a, job.RecordOutput)
	}
	unitchecker.Run(jobFile, []*analysis.Analyzer{a})
}

// recording returns a variant of a that writes its result to a file in place
// of reporting diagnostics.
func recording(a *analysis.Analyzer, file string) *analysis.Analyzer {
	variant := *a
	variant.Run = func(pass *analysis.Pass) (any, error) {
		pass.Report = func(analysis.Diagnostic) {}
		result, err := runForResult(a, pass)
		if err != nil {
			return nil, err
		}
		record, err := newRecord(pass, result)
		if err != nil {
			return nil, err
		}
		data, err := json.Marshal(record)
		if err != nil {
			return nil, err
		}
		return result, os.WriteFile(file, data, 0o600)
	}
	return &variant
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

// typesOnly returns an analyzer that runs nothing. It declares the fact types
// of a so that the facts of imported packages can still be decoded.
func typesOnly(a *analysis.Analyzer) *analysis.Analyzer {
	variant := idle(a)
	for _, producer := range factProducers(a) {
		variant.FactTypes = append(variant.FactTypes, producer.FactTypes...)
	}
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
