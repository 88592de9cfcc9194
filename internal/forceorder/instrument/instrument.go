// Package instrument rewrites the map loops in the user's modules and their
// dependencies to go through package ordered. The result is an overlay for the go
// command, so every file stays as it is.
package instrument

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// A Loop is a range statement or a call whose order is under control.
type Loop struct {
	Name         string // the import path, the file and the position: example.com/p/f.go:12:2
	File         string
	Line, Column int
	Dependency   string // the module and its version, unless it is the user's
}

// FileName returns the loop's name without its position.
func (l Loop) FileName() string {
	return strings.TrimSuffix(l.Name, fmt.Sprintf(":%d:%d", l.Line, l.Column))
}

// A sourceFile is a Go file with its loops under control.
type sourceFile struct {
	Path  string
	Text  []byte // nil if it stays as it is
	Loops []Loop
}

// A Config says what to rewrite.
type Config struct {
	Builds       []*Build // they differ in their tags
	Dependencies bool
	// ByName says that files of package main may be built by name, as in go run main.go.
	ByName  bool
	TempDir string
}

// A Build is some packages under one set of build tags.
type Build struct {
	Go     *gotest.Go
	Listed []*gocmd.Package
	// Loose are programs that the go command does not list, since build constraints
	// exclude them. Of each, the first file is rewritten, as far as its types are known.
	Loose []*gocmd.Package
	// Compile lists the packages again with their export data. It is called only if
	// types are needed.
	Compile func() ([]*gocmd.Package, error)
}

// A unit is a package to rewrite.
type unit struct {
	*gocmd.Package
	orderedPath       string // the import path of its copy of package ordered
	loose, mayBeNamed bool
	rewritten         []sourceFile
}

// Packages returns an overlay for the packages. One that does not compile is left alone.
func Packages(cfg Config) (*Overlay, error) {
	dir, err := os.MkdirTemp(cfg.TempDir, "overlay")
	if err != nil {
		return nil, err
	}
	var listed []*gocmd.Package
	for _, b := range cfg.Builds {
		listed = append(listed, b.Listed...)
	}
	layout := newLayout(cfg.Builds[0].Go, listed, dir)
	var units []*unit
	for _, b := range cfg.Builds {
		chosen := chooseUnits(cfg, b, layout)
		if err := rewriteAll(b, chosen); err != nil {
			return nil, err
		}
		units = append(units, chosen...)
	}

	o := &Overlay{Loops: make(map[string]Loop), LeftAlone: make(map[string]string), Modules: make(map[string]string), dir: dir}
	unfit := unfitFiles(listed, units)
	for _, u := range units {
		if err := o.add(u, layout, unfit); err != nil {
			return nil, err
		}
	}
	o.files, o.Folders = layout.files, layout.folders
	o.moduleFiles, err = layout.moduleFiles()
	return o, err
}

// unfitFiles returns the files that no rewritten text can stand in for, with the reasons.
func unfitFiles(listed []*gocmd.Package, units []*unit) map[string]string {
	unfit := make(map[string]string)
	for _, p := range listed {
		for _, name := range slices.Concat(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles) {
			unfit[filepath.Join(p.Dir, name)] = "is embedded"
		}
	}
	texts := make(map[string][]byte)
	for _, u := range units {
		for _, file := range u.rewritten {
			if text, seen := texts[file.Path]; seen && !u.loose && !bytes.Equal(text, file.Text) {
				unfit[file.Path] = "has other map loops under other build tags"
			}
			if !u.loose {
				texts[file.Path] = file.Text
			}
		}
	}
	return unfit
}

func (o *Overlay) add(u *unit, layout *layout, unfit map[string]string) error {
	dependency := u.Module.Path + "@" + u.Module.Version
	if u.IsUsers() {
		dependency, o.Modules[u.Module.Path] = "", u.Module.Dir
	}
	for _, file := range u.rewritten {
		if u.IsUsers() && len(file.Loops) > 0 && unfit[file.Path] != "" {
			o.LeftAlone[file.Path] = unfit[file.Path]
		}
		// A loose file's types are known only in part, so a build that includes it goes first.
		if file.Text == nil || unfit[file.Path] != "" || u.loose && layout.files[file.Path] != nil {
			continue
		}
		err := layout.add(u.Package, file)
		if _, refused := errors.AsType[*os.LinkError](err); refused { // as Windows does to most users
			o.Unlinked = err
			continue
		} else if err != nil {
			return err
		}
		for _, loop := range file.Loops {
			loop.Dependency = dependency
			o.Loops[loop.Name] = loop
		}
	}
	return nil
}

// chooseUnits picks one variant of each package: the one with its own test files, if
// there is one.
func chooseUnits(cfg Config, b *Build, layout *layout) []*unit {
	byPath := make(map[string]*gocmd.Package)
	for _, p := range b.Listed {
		wanted := p.IsUsers() || cfg.Dependencies && p.Module != nil
		if wanted && !p.IsTestMain() && p.Error == nil && (byPath[p.Path()] == nil || p.ForTest == p.Path()) {
			byPath[p.Path()] = p
		}
	}
	packages := slices.SortedFunc(maps.Values(byPath), func(a, b *gocmd.Package) int { return cmp.Compare(a.Path(), b.Path()) })
	var units []*unit
	for i, p := range slices.Concat(packages, b.Loose) {
		if provider := layout.provider(p); provider != nil {
			units = append(units, &unit{
				Package:     p,
				orderedPath: provider.Path + "/" + ordered.Folder,
				loose:       i >= len(packages),
				mayBeNamed:  cfg.ByName && p.Name == "main" && p.IsUsers(),
			})
		}
	}
	return units
}

// rewriteAll gives each unit its rewritten files.
func rewriteAll(b *Build, units []*unit) error {
	// Finding the types again would cost more than most tests do.
	store := diskcache.Open()
	defer store.Trim()
	g := &graph{make(map[string]*gocmd.Package), make(map[string][]byte), make(map[string]diskcache.Key), fmt.Sprintln("rewritten", b.Go.GOVERSION, b.Go.GOARCH)}
	for _, p := range slices.Concat(b.Listed, b.Loose) {
		g.packages[p.ImportPath] = p
	}
	for _, u := range units {
		if !u.IsUsers() {
			continue
		}
		for _, file := range goFiles(u.Package) {
			text, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			g.texts[file] = text
		}
	}

	var missing []*unit
	for _, u := range units {
		var ok bool
		if u.rewritten, ok = diskcache.GetValue[[]sourceFile](store, g.unitKey(u)); !ok {
			missing = append(missing, u)
		}
	}
	if len(missing) == 0 {
		return nil
	}

	compiled, err := b.Compile()
	if err != nil {
		return err
	}
	exports := make(map[string]string)
	for _, p := range compiled {
		exports[p.ImportPath] = p.Export
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, u := range missing {
		if !u.loose && exports[u.ImportPath] == "" {
			if exports[u.Path()] == "" {
				continue
			}
			u.Package = g.packages[u.Path()] // its tests do not compile, but others may import it
		}
		key := g.unitKey(u)
		group.Go(func() (err error) {
			if u.rewritten, err = u.rewrite(g.texts, exports, b.Go.GOARCH); err == nil {
				diskcache.PutValue(store, key, u.rewritten)
			}
			return err
		})
	}
	return group.Wait()
}

// rewrite returns the unit's files. Texts holds the files that have been read,
// and exports gives the file that holds each listed package's types.
func (u *unit) rewrite(texts map[string][]byte, exports map[string]string, arch string) ([]sourceFile, error) {
	fset := token.NewFileSet()
	var (
		files   []*ast.File
		sources [][]byte
	)
	for _, name := range goFiles(u.Package) {
		source, ok := texts[name]
		if !ok {
			var err error
			if source, err = os.ReadFile(name); err != nil {
				return nil, err
			}
		}
		file, err := parser.ParseFile(fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files, sources = append(files, file), append(sources, source)
	}

	var typeErrors []error
	config := types.Config{
		GoVersion:   "go" + cmp.Or(u.Module.GoVersion, "1.16"), // what the go command assumes
		Sizes:       types.SizesFor("gc", arch),
		FakeImportC: true,
		Error:       func(err error) { typeErrors = append(typeErrors, err) },
		Importer: importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) {
			return os.Open(exports[cmp.Or(u.ImportMap[path], path)])
		}),
	}
	info := &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue),
		Defs:         make(map[*ast.Ident]types.Object),
		Scopes:       make(map[ast.Node]*types.Scope),
		Uses:         make(map[*ast.Ident]types.Object),
		Selections:   make(map[*ast.SelectorExpr]*types.Selection),
		FileVersions: make(map[*ast.File]string),
	}
	pkg, _ := config.Check(u.Path(), fset, files, info)
	if u.loose {
		files = files[:1]
	} else if len(typeErrors) > 0 && len(u.CgoFiles) == 0 {
		// The compiler has accepted the package. With cgo, errors come of not knowing C's types.
		return nil, fmt.Errorf("cannot type-check %s: %w", u.Path(), typeErrors[0])
	}

	var rewritten []sourceFile
	for i, file := range files {
		lines := fset.File(file.FileStart)
		r := rewriter{pkg: pkg, info: info, syntax: file, file: lines, source: sources[i], mayBeNamed: u.mayBeNamed, isUsers: u.IsUsers()}
		text := r.rewrite(u.orderedPath)
		rewritten = append(rewritten, sourceFile{lines.Name(), text, r.loops})
	}
	return rewritten, nil
}
