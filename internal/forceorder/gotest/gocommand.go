// Package gotest does what go test does, in separate steps: it lists packages,
// builds their test binaries, and runs a binary as often as is wanted.
package gotest

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/base/toolchain"
)

// A Go is the go command, with the flags of go test.
type Go struct {
	*gocmd.Go
	Flags       *Flags // the user's, over those in GOFLAGS
	KeepSymbols bool   // link the tests for a debugger
}

// Open reads the go command's settings in dir, with GOWORK set unless it is "".
func Open(ctx context.Context, dir, gowork string, flags *Flags) (*Go, error) {
	goCmd, err := gocmd.Open(ctx, dir, gowork)
	if err != nil {
		return nil, err
	}
	g := &Go{Go: goCmd}
	if version.IsValid(g.GOVERSION) && version.Compare(g.GOVERSION, "go1.21") < 0 {
		return nil, fmt.Errorf("the go command is %s, and must be go1.21 or later", g.GOVERSION)
	}
	if g.Flags, err = flags.withDefaults(g.GOFLAGS); err != nil {
		return nil, err
	}
	if file := g.Flags.Value("modfile"); file != "" {
		g.ModFile = paths.Resolve(dir, file)
		g.Flags = g.Flags.With("modfile", g.ModFile)
	}
	return g, nil
}

// WithTags returns the go command as it builds with other tags.
func (g *Go) WithTags(tags string) *Go {
	tagged := *g
	tagged.Flags = g.Flags.With("tags", tags)
	return &tagged
}

// A Query says which packages to list, besides all that they import.
type Query struct {
	Patterns []string
	Tests    bool // with their tests
	Export   bool // compile them, so that their types and build IDs are known
}

// List returns the packages of a query.
func (g *Go) List(ctx context.Context, q Query) ([]*gocmd.Package, error) {
	if len(q.Patterns) == 0 {
		return nil, nil
	}
	flags := append([]string{"-deps", "-test=" + strconv.FormatBool(q.Tests), "-export=" + strconv.FormatBool(q.Export)}, g.Flags.args(forBuild, "-")...)
	return g.Go.List(ctx, flags, q.Patterns, "Deps", "DepsErrors", "EmbedFiles", "TestEmbedFiles", "XTestEmbedFiles")
}

// Build compiles the tests of packages into dir, with the flags of an overlay
// if there is one. No two packages may have the same BinaryName. A package that
// does not build has a nil binary, and the error says why.
func (g *Go) Build(ctx context.Context, packages []*gocmd.Package, overlay []string, dir string) ([]*Binary, error) {
	// go vet cannot enter a folder that exists only in the overlay.
	args := []string{"test", "-c", gocmd.NoPGO, "-vet=off", "-o", dir + string(filepath.Separator)}
	flags := g.Flags.args(forBuild, "-")
	if !g.KeepSymbols { // go test links without them, in half the time, but not with -c
		flags = slices.Insert(flags, 0, "-ldflags=-s -w")
		for i, flag := range flags[1:] {
			if strings.HasPrefix(flag, "-ldflags=-") {
				flags[i+1] += " -s -w"
			}
		}
	}
	args = append(args, flags...)
	args = append(args, overlay...)
	for _, p := range packages {
		args = append(args, p.ImportPath)
	}
	_, err := g.Run(ctx, args...)

	binaries := make([]*Binary, len(packages))
	for i, p := range packages {
		file := filepath.Join(dir, p.BinaryName()+g.GOEXE)
		if _, statErr := os.Stat(file); statErr == nil {
			binaries[i] = &Binary{File: file, dir: p.Dir, goroot: g.GOROOT, escapes: toolchain.AtLeast(g.GOVERSION, "go1.27")}
		} else if err == nil {
			err = fmt.Errorf("go test -c left no binary: %w", statErr)
		}
	}
	return binaries, err
}
