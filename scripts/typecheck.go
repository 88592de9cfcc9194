//go:build ignore

// Typecheck lists, parses and type-checks packages with their tests and
// dependencies, and does nothing else. The benchmark takes it as the floor.
package main

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/mapmutcheck/mapmutcheck/internal/command/load"
)

func main() {
	log.SetFlags(0)
	debug.SetGCPercent(400) // a floor is not to be slowed by a wish to save memory
	dir, err := os.Getwd()
	check(err)
	graph, err := load.Load(context.Background(), load.Config{Dir: dir, Args: os.Args[1:], Tests: true, TempDir: os.TempDir()})
	check(err)
	for _, err := range graph.Errors {
		check(err)
	}
	c := &checker{fset: token.NewFileSet(), slots: make(chan struct{}, runtime.GOMAXPROCS(0)), units: make(map[*load.Package]*unit)}
	for _, p := range graph.Roots {
		c.start(p)
	}
	c.running.Wait()
}

// check exits with status 2, since the benchmark takes 1 for findings.
func check(err error) {
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
}

type checker struct {
	fset    *token.FileSet
	slots   chan struct{}
	units   map[*load.Package]*unit
	running sync.WaitGroup
}

type unit struct {
	imports map[string]*unit
	done    chan struct{}
	pkg     *types.Package
}

func (u *unit) Import(path string) (*types.Package, error) {
	if imported := u.imports[path]; imported != nil {
		return imported.pkg, nil
	}
	return types.Unsafe, nil // the graph has all the others
}

func (c *checker) start(p *load.Package) *unit {
	if u := c.units[p]; u != nil {
		return u
	}
	u := &unit{imports: make(map[string]*unit), done: make(chan struct{})}
	c.units[p] = u
	for source, imported := range p.Imports {
		u.imports[source] = c.start(imported)
	}
	c.running.Go(func() {
		defer close(u.done)
		for _, imported := range u.imports {
			<-imported.done
		}
		c.slots <- struct{}{}
		u.pkg = c.typeCheck(p, u)
		<-c.slots
	})
	return u
}

func (c *checker) typeCheck(p *load.Package, importer types.Importer) *types.Package {
	names := p.GoFiles
	if p.Cgo != nil {
		generated, err := p.Cgo.Translate(context.Background())
		check(err)
		names = slices.Concat(names, generated)
	}
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(c.fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		check(err)
		files = append(files, file)
	}
	// An analysis is given all of these.
	info := &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue),
		Uses:         make(map[*ast.Ident]types.Object),
		Defs:         make(map[*ast.Ident]types.Object),
		Selections:   make(map[*ast.SelectorExpr]*types.Selection),
		Scopes:       make(map[ast.Node]*types.Scope),
		Implicits:    make(map[ast.Node]types.Object),
		Instances:    make(map[*ast.Ident]types.Instance),
		FileVersions: make(map[*ast.File]string),
	}
	config := types.Config{Importer: importer, Sizes: types.SizesFor("gc", p.Env.GOARCH), GoVersion: p.GoVersion}
	pkg, err := config.Check(p.Path, c.fset, files, info)
	check(err)
	return pkg
}
