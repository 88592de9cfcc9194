package load

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/base/toolchain"
)

// A builder joins the listings of several modules into one graph, in which the
// packages that they have in common, such as the standard library, stand once.
type builder struct {
	graph          *Graph
	interned       map[string]*Package
	isRoot         map[*Package]bool
	unusedFiles    map[string]string // named files that are in no package, and their arguments
	unusedPatterns map[string]bool   // arguments that have matched no package
	anyExcluded    bool              // the settings have left out a whole package
}

func newBuilder(p *plan) *builder {
	b := &builder{
		graph:          &Graph{Modules: make(map[string]string), Errors: p.errors, Notes: p.notes},
		interned:       make(map[string]*Package),
		isRoot:         make(map[*Package]bool),
		unusedFiles:    make(map[string]string),
		unusedPatterns: make(map[string]bool),
	}
	for _, q := range p.queries {
		maps.Copy(b.unusedFiles, q.files)
		for _, args := range q.args {
			for _, arg := range args {
				b.unusedPatterns[arg] = true
			}
		}
	}
	return b
}

func (b *builder) add(q *query, l listing) {
	if l.err != nil {
		b.addFailed(q, l.err)
		return
	}
	b.graph.Envs = append(b.graph.Envs, l.goCmd.Toolchain)
	c := &converter{builder: b, query: q, goCmd: l.goCmd, byID: make(map[string]*gocmd.Package), done: make(map[*gocmd.Package]*Package)}
	for _, p := range l.packages {
		c.byID[p.ImportPath] = p
	}
	for _, p := range l.packages {
		if p.IsRoot() {
			c.addRoots(p)
		}
	}
}

func (b *builder) addFailed(q *query, err error) {
	if q.root.dir != q.cfg.Dir {
		err = fmt.Errorf("%s: %w", q.root.dir, err)
	}
	b.graph.Errors = append(b.graph.Errors, err)
	for file := range q.files {
		delete(b.unusedFiles, file)
	}
	for _, pattern := range q.patterns {
		b.matched(q.args[pattern])
	}
}

func (b *builder) matched(args []string) {
	for _, arg := range args {
		delete(b.unusedPatterns, arg)
	}
}

// A converter adds the packages of one listing to the graph.
type converter struct {
	*builder
	query *query
	goCmd *gocmd.Go
	byID  map[string]*gocmd.Package
	done  map[*gocmd.Package]*Package // nil while a package's imports are being converted
}

// addRoots adds the units that go vet would report on for a matched package:
// the package with its own tests, and its external tests.
func (c *converter) addRoots(plain *gocmd.Package) {
	whole := false
	for _, pattern := range plain.Match {
		args := c.query.args[pattern]
		c.matched(args)
		whole = whole || len(args) > 0
	}
	// Failing that, the package is here for a named file or, if go list spells a
	// pattern in some other way than it was given, for that pattern.
	hasNamedFile := false
	for file := range c.query.files {
		hasNamedFile = hasNamedFile || filepath.Dir(file) == plain.Dir
	}
	whole = whole || !hasNamedFile && plain.Dir != ""
	if plain.Module != nil && plain.Module.Main {
		c.graph.Modules[plain.Module.Path] = plain.Module.Dir
	}

	ignored := plain.IgnoredGoFiles
	if !c.query.cfg.Tests {
		ignored = slices.Concat(ignored, plain.TestGoFiles)
	}
	variant := " [" + plain.ImportPath + ".test]"
	for _, l := range []*gocmd.Package{cmp.Or(c.byID[plain.ImportPath+variant], plain), c.byID[plain.ImportPath+"_test"+variant]} {
		if l == nil {
			continue
		}
		named, excluded := make(map[string]bool), make(map[string]bool)
		files := inDir(l.Dir, slices.Concat(l.GoFiles, l.CgoFiles, l.InvalidGoFiles))
		for _, file := range files {
			if c.query.cfg.excludes(file) {
				excluded[file] = true
			}
			if _, ok := c.query.files[file]; ok {
				named[file] = true
				delete(c.unusedFiles, file)
			}
		}
		if len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !excluded[file] }) {
			c.anyExcluded = true
			continue
		}
		empty := len(l.GoFiles)+len(l.CgoFiles) == 0 && l.Error == nil
		if empty || !whole && len(named) == 0 && (hasNamedFile || l.Error == nil) {
			continue
		}
		p := c.convert(l)
		p.IgnoredFiles = inDir(plain.Dir, ignored)
		p.whole, p.excluded = p.whole || whole, excluded
		maps.Copy(p.named, named)
		if !c.isRoot[p] {
			c.isRoot[p] = true
			c.graph.Roots = append(c.graph.Roots, p)
		}
	}
}

func (c *converter) convert(l *gocmd.Package) *Package {
	if p, ok := c.done[l]; ok {
		if p == nil {
			// go list marks one package of a cycle, but not always one in the cycle.
			return &Package{Path: l.Path(), Error: "import cycle not allowed"}
		}
		return p
	}
	c.done[l] = nil
	p := &Package{
		Path:      l.Path(),
		Dir:       l.Dir,
		GoFiles:   inDir(l.Dir, l.GoFiles),
		Cgo:       newCgo(c.query, c.goCmd, l),
		GoVersion: toolchain.Language(c.goCmd.GOVERSION),
		Env:       c.goCmd.Toolchain,
		named:     make(map[string]bool),
	}
	if l.Module != nil {
		p.Module = *l.Module
		p.GoVersion = "go" + cmp.Or(l.Module.GoVersion, "1.16") // the go command's default
	}
	if l.Error != nil {
		p.Error = c.query.describe(*l.Error)
	} else {
		p.Imports = c.imports(l, p.Cgo != nil)
	}
	c.done[l] = c.intern(p)
	return c.done[l]
}

func (c *converter) imports(l *gocmd.Package, cgo bool) map[string]*Package {
	ids := make(map[string]string) // by the path in the source
	for _, id := range l.Imports {
		ids[id] = id
	}
	for source, id := range l.ImportMap {
		delete(ids, id)
		ids[source] = id
	}
	if cgo {
		for _, path := range generatedImports(l) {
			ids[path] = cmp.Or(ids[path], path)
		}
	}
	imports := make(map[string]*Package)
	for _, source := range slices.Sorted(maps.Keys(ids)) {
		if imported := c.byID[ids[source]]; imported != nil && source != "unsafe" {
			imports[source] = c.convert(imported)
		}
	}
	return imports
}

// intern returns the package in the graph that is the same as p in every way
// that matters to the analysis, adding p if there is none.
func (b *builder) intern(p *Package) *Package {
	var key strings.Builder
	fmt.Fprintf(&key, "%q %q %q %q %q %v", p.Path, p.Dir, p.Sources(), p.GoVersion, p.Error, p.Env)
	fmt.Fprintf(&key, " %q %q %t", p.Module.Path, p.Module.Version, p.Module.Main)
	for _, source := range slices.Sorted(maps.Keys(p.Imports)) {
		fmt.Fprintf(&key, " %q=%p", source, p.Imports[source])
	}
	if known := b.interned[key.String()]; known != nil {
		return known
	}
	b.interned[key.String()] = p
	return p
}

// describe spells the position of an error as an absolute name.
func (q *query) describe(e gocmd.PackageError) string {
	if e.Pos != "" {
		e.Pos = paths.Resolve(q.root.dir, e.Pos)
	}
	return e.Error()
}

func inDir(dir string, names []string) []string {
	files := make([]string, len(names))
	for i, name := range names {
		files[i] = paths.Resolve(dir, name)
	}
	return files
}
