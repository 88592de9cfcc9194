// Package gocmd runs the go command, and reads what it says of its settings and of packages.
//
// It calls go list itself because go/packages runs cgo and hashes every source
// file on each call, which takes longer than all of a run that hits the cache.
package gocmd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/base/toolchain"
)

// A Go is the go command, as it is set up in one folder.
type Go struct {
	Env
	Settings  map[string]string // all that go env prints
	Modules   []string          // the folders of the main modules
	Workspace *modfile.WorkFile // nil outside a workspace
	ModFile   string            // the value of -modfile, absolute, if the caller passes one

	dir  string
	vars []string
}

// Env holds the settings that are read by name.
type Env struct {
	Toolchain
	GOBIN, GOCACHE, GOEXE, GOFLAGS, GOMOD, GOPATH, GOWORK string
	CC, CGO_CFLAGS, CGO_CPPFLAGS, CGO_ENABLED             string
}

// A Toolchain is an installation of Go, and the target that it builds for.
type Toolchain struct {
	GOVERSION, GOOS, GOARCH, GOEXPERIMENT string
	GOROOT, GOMODCACHE                    string
}

// Owns reports whether name is in the Go installation or the module cache.
func (t Toolchain) Owns(name string) bool {
	return paths.Within(t.GOROOT, name) || paths.Within(t.GOMODCACHE, name)
}

// ChecksumCache returns the folder in which the go command keeps what it knows of the
// checksum database, or "" if it has none.
func (e Env) ChecksumCache() string {
	if roots := filepath.SplitList(e.GOPATH); len(roots) > 0 {
		return filepath.Join(roots[0], "pkg", "sumdb")
	}
	return ""
}

// Open reads the go command's settings in dir, with GOWORK set unless it is "", and
// with vars, each NAME=value, added to the environment.
func Open(ctx context.Context, dir, gowork string, vars ...string) (*Go, error) {
	g := &Go{dir: dir, vars: vars}
	if gowork != "" {
		g = g.With("GOWORK=" + gowork)
	}
	out, err := g.Run(ctx, "env", "-json")
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(json.Unmarshal(out, &g.Env), json.Unmarshal(out, &g.Settings)); err != nil {
		return nil, fmt.Errorf("cannot read the output of go env: %w", err)
	}
	if err := toolchain.Check(g.GOVERSION); err != nil {
		return nil, err
	}
	return g, g.findModules()
}

// With returns a go command that has another NAME=value in its environment.
func (g *Go) With(variable string) *Go {
	with := *g
	with.vars = append(slices.Clone(g.vars), variable)
	return &with
}

// Run returns the output of the go command. Its error is what that printed.
func (g *Go) Run(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = g.dir, &stderr
	cmd.Env = append(cmd.Environ(), g.vars...)
	// An interrupt lets the go command stop its compilers.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 2 * time.Second
	out, err := cmd.Output()
	if err == nil {
		return out, nil
	}
	var cause strings.Builder
	for line := range strings.Lines(stderr.String()) {
		if !strings.HasPrefix(line, "go: downloading ") {
			cause.WriteString(line)
		}
	}
	if text := strings.TrimSpace(cause.String()); text != "" {
		return nil, errors.New(text)
	}
	return nil, fmt.Errorf("go %s: %w", args[0], err)
}
