// Package driver runs an analyzer over packages the way that go vet does, one
// process to a package in dependency order, but without compiling anything.
// Memory stays flat, a crash costs one package, and each package's outcome is
// cached by its inputs.
//
// The workers are copies of the running binary, so its main function, or a
// test's TestMain, must start by calling [unit.Serve] with the analyzer.
package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/mapmutcheck/mapmutcheck/internal/command/load"
)

// A Config says what to analyse and how.
type Config struct {
	Dir      string            // the working folder, absolute
	Args     []string          // package patterns, folders and files; none means ./...
	Tags     string            // build tags, as for go build
	Tests    bool              // include test files
	Flags    map[string]string // the analyzer's flags, which must not affect its facts
	Progress func(done, total int)
}

// Run analyses the packages that cfg names. It returns an error only if nothing
// could be attempted or ctx was cancelled; other trouble is in the result.
// When it returns, no worker is running and no temporary file is left.
func Run(ctx context.Context, cfg Config) (*Result, error) {
	tempRoot, err := filepath.Abs(os.TempDir()) // the go command runs in other folders
	if err != nil {
		return nil, fmt.Errorf("cannot find the temporary folder: %w", err)
	}
	tempDir, err := os.MkdirTemp(tempRoot, "mapmutcheck-")
	if err != nil {
		return nil, fmt.Errorf("cannot create a temporary folder: %w", err)
	}
	defer os.RemoveAll(tempDir)

	var (
		s        *scheduler
		setupErr error
		setup    sync.WaitGroup
	)
	setup.Go(func() { s, setupErr = newScheduler(cfg, tempDir) })
	graph, err := load.Load(ctx, load.Config{Dir: cfg.Dir, Args: cfg.Args, Tags: cfg.Tags, Tests: cfg.Tests, TempDir: tempDir})
	setup.Wait()
	if err != nil {
		return nil, err
	}
	if setupErr != nil {
		return nil, setupErr
	}

	tasks := s.run(ctx, graph.Roots)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.store.trim()
	return newResult(graph, tasks, s.store.warning()), nil
}
