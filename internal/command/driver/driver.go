// Package driver runs an analyzer over packages in dependency order, as go vet
// does, but without compiling anything. Each package's outcome is cached by its
// inputs.
//
// The analysis runs in one worker process, which decodes the types of a package
// once for all its importers. It is a process of its own because Go cannot
// recover from a stack overflow, and a crash must cost only one package.
//
// The worker is a copy of the running binary, so its main function, or a test's
// TestMain, must start by calling [unit.Serve] with the analyzer.
package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/command/load"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

// A Config says what to analyse and how.
type Config struct {
	Dir       string   // the working folder, absolute
	Args      []string // package patterns, folders and files; none means ./...
	Programs  []string // as in [load.Config]
	AnyFolder bool     // as in [load.Config]
	Overlay   load.Overlay
	Tags      string                 // build tags, as for go build
	Exclude   func(name string) bool // as in [load.Config]
	Tests     bool                   // include test files
	Flags     map[string]string      // the analyzer's flags, which must not affect its facts
	Explain   unit.Position          // a line to explain in the result, if any
	Progress  Progress               // may be nil
}

// A Progress is told how a run is getting on, by several goroutines.
type Progress interface {
	Analysed(done, total int)
	// Translating says that cgo, which can be slow, has started on a package.
	Translating(path string) (ended func())
}

// Run analyses the packages that cfg names. It returns an error only if nothing
// could be attempted or ctx was cancelled; other trouble is in the result.
// When it returns, no worker is running and no temporary file is left.
func Run(ctx context.Context, cfg Config) (*Result, error) {
	first, err := runOnce(ctx, cfg)
	if err != nil || first.outdated == "" {
		return first, err
	}
	second, err := runOnce(ctx, cfg)
	if err == nil {
		second.Warnings = append(second.Warnings, first.outdated+" changed while it was analysed, so the analysis started again")
	}
	return second, err
}

func runOnce(ctx context.Context, cfg Config) (*Result, error) {
	r, err := start(ctx, cfg)
	if err != nil {
		return nil, err
	}
	defer r.close()
	return r.finish(ctx)
}

// A run holds one graph of packages, and what its tasks share.
type run struct {
	cfg        Config
	tempDir    string
	graph      *load.Graph
	tasks      []*task
	store      *diskcache.Store
	supervisor *supervisor

	hasFinished bool // once, which only a session goes on from
}

// start lists the packages.
func start(ctx context.Context, cfg Config) (*run, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find the running program: %w", err)
	}
	tempRoot, err := filepath.Abs(os.TempDir()) // the go command runs in other folders
	if err != nil {
		return nil, fmt.Errorf("cannot find the temporary folder: %w", err)
	}
	r := &run{cfg: cfg, supervisor: &supervisor{executable: executable, setup: unit.Setup{Flags: cfg.Flags}}}
	if r.tempDir, err = os.MkdirTemp(tempRoot, "mapmutcheck-"); err != nil {
		return nil, fmt.Errorf("cannot create a temporary folder: %w", err)
	}

	r.store = diskcache.Open()
	r.graph, err = load.Load(ctx, load.Config{
		Dir: cfg.Dir, Args: cfg.Args, Programs: cfg.Programs, AnyFolder: cfg.AnyFolder, Tags: cfg.Tags, Tests: cfg.Tests,
		Exclude: cfg.Exclude, Overlay: cfg.Overlay, Store: r.store, TempDir: r.tempDir,
	})
	if err != nil {
		r.close()
		return nil, err
	}
	r.tasks = newTasks(r.graph.Roots)
	return r, nil
}

// finish brings every task up to date.
func (r *run) finish(ctx context.Context) (*Result, error) {
	r.schedule(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r.hasFinished = true
	r.store.Trim()
	return newResult(r.graph, r.tasks, r.store.Err()), nil
}

func (r *run) close() {
	r.supervisor.stop()
	os.RemoveAll(r.tempDir)
}

// isResident reports whether r belongs to a [Session].
func (r *run) isResident() bool { return r.supervisor.setup.Resident }
