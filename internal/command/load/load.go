// Package load turns command-line arguments into a graph of packages. It asks
// the go command for names only: nothing is compiled or type-checked.
package load

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
)

// A Config says what to load.
type Config struct {
	Dir       string   // the working folder, absolute
	Args      []string // package patterns, folders and files; none means ./...
	Programs  []string // files, absolute, each a package by itself whatever its build constraints
	AnyFolder bool     // a file in Args counts even if ./... leaves out its folder
	Tags      string   // build tags, as for go build
	Tests     bool     // include test files
	// Exclude, unless nil, names the files and folders not to report on. They can still be imported.
	Exclude func(name string) bool
	Overlay Overlay
	Store   *diskcache.Store
	TempDir string // for the overlay, and for what the go command leaves if it is interrupted

	overlayFile string
}

func (c Config) excludes(name string) bool { return c.Exclude != nil && c.Exclude(name) }

// A Graph is what the arguments stand for.
type Graph struct {
	Roots   []*Package        // the packages to report on; test variants where they exist
	Modules map[string]string // the folder of each main module, by module path
	Errors  []error           // modules and arguments that could not be loaded
	Notes   []string          // arguments that were passed over, and why
	Envs    []gocmd.Toolchain // one for each run of go list that succeeded
}

// A Package is a unit of compilation: a package, a variant of it that is built
// for a test, or an external test package. File names are absolute.
type Package struct {
	Path      string // import path
	Dir       string
	GoFiles   []string            // without those that import "C"
	Cgo       *Cgo                // nil unless the package uses cgo
	Imports   map[string]*Package // by the path that the source uses; without unsafe
	GoVersion string              // the language version, such as "go1.21"
	Module    gocmd.Module        // zero for the standard library and for files outside any module
	Env       gocmd.Toolchain
	Error     string // why the package cannot be built; it then has no Imports

	// IgnoredFiles, of a root, are the Go files of its folder that only another build uses.
	IgnoredFiles []string

	whole    bool            // named by a pattern or a folder
	named    map[string]bool // files named one by one
	excluded map[string]bool // files that the settings leave out
}

// Shows reports whether the arguments ask for the findings in a file of p.
func (p *Package) Shows(file string) bool { return (p.whole || p.named[file]) && !p.excluded[file] }

// Excludes reports whether a file of p is to get neither findings nor edits.
func (p *Package) Excludes(file string) bool { return p.excluded[file] }

// Whole reports whether the arguments ask for every finding in p.
func (p *Package) Whole() bool { return p.whole }

// Sources returns the Go files of p as their author wrote them.
func (p *Package) Sources() []string {
	if p.Cgo == nil {
		return p.GoFiles
	}
	return slices.Concat(p.GoFiles, p.Cgo.GoFiles)
}

// Load lists the packages that cfg names, and their dependencies. What is wrong
// with one argument, module or package is in the graph, and spares the rest.
func Load(ctx context.Context, cfg Config) (*Graph, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("the go command is needed to list packages; install Go or add it to PATH: %w", err)
	}
	if len(cfg.Overlay) > 0 {
		var err error
		if cfg.overlayFile, err = cfg.Overlay.write(cfg.TempDir); err != nil {
			return nil, fmt.Errorf("cannot write a temporary file: %w", err)
		}
	}
	plan := resolve(cfg)

	listings := make([]listing, len(plan.queries))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, q := range plan.queries {
		group.Go(func() error {
			listings[i] = q.list(ctx)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	b := newBuilder(plan)
	for i, q := range plan.queries {
		b.add(q, listings[i])
	}
	b.explainUnused()
	return b.graph, nil
}

// explainUnused accounts for the arguments that led to no package. As with go
// vet, a pattern that matches nothing is an error only if nothing else matches.
// A file that is not part of the build never is: hooks pass whatever changed.
func (b *builder) explainUnused() {
	g := b.graph
	for _, file := range slices.Sorted(maps.Keys(b.unusedFiles)) {
		g.Notes = append(g.Notes, b.unusedFiles[file]+": skipped: not part of the build with these tags and flags")
	}
	if b.anyExcluded && len(g.Roots) == 0 {
		g.Notes = append(g.Notes, "nothing was analysed: the settings exclude every file")
	}
	failed := len(g.Errors) > 0
	for _, arg := range slices.Sorted(maps.Keys(b.unusedPatterns)) {
		switch message := arg + " matches no Go packages"; {
		case len(g.Roots) > 0:
			g.Notes = append(g.Notes, message)
		case !failed:
			g.Errors = append(g.Errors, errors.New(message))
		}
	}
}
