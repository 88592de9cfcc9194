// Package instrument rewrites the map loops in the user's modules and their
// dependencies to go through package ordered. The result is an overlay for the go
// command, so every file stays as it is.
package instrument

import (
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

	"golang.org/x/sync/errgroup"
	"honnef.co/go/tools/lintcmd/cache"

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

// A sourceFile is a Go file with its loops under control.
type sourceFile struct {
	Path  string
	Text  []byte
	Loops []Loop
}

// A Config says what to rewrite.
type Config struct {
	Go     *gotest.Go
	Listed []*gotest.Package
	// Loose are programs that the go command does not list, since build constraints
	// exclude them. Of each, the first file is rewritten, as far as its types are known.
	Loose []*gotest.Package
	// Compile lists the packages again with their export data. It is called only if
	// types are needed.
	Compile      func() ([]*gotest.Package, error)
	Dependencies bool
	TempDir      string
}

// A unit is a package to rewrite.
type unit struct {
	*gotest.Package
	orderedPath string // the import path of its copy of package ordered
	loose       bool
	rewritten   []sourceFile
}

// Packages returns an overlay for the packages. One that does not compile is left alone.
func Packages(cfg Config) (*Overlay, error) {
	dir, err := os.MkdirTemp(cfg.TempDir, "overlay")
	if err != nil {
		return nil, err
	}
	layout := newLayout(cfg.Go, cfg.Listed, dir)
	units := chooseUnits(cfg, layout)
	if err := rewriteAll(cfg, units); err != nil {
		return nil, err
	}

	embedded := make(map[string]bool)
	for _, p := range cfg.Listed {
		for _, name := range slices.Concat(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles) {
			embedded[filepath.Join(p.Dir, name)] = true
		}
	}
	o := &Overlay{Loops: make(map[string]Loop), Modules: make(map[string]string), dir: dir}
	for _, u := range units {
		dependency := u.Module.Path + "@" + u.Module.Version
		if u.IsUsers() {
			dependency, o.Modules[u.Module.Path] = "", u.Module.Dir
		}
		for _, file := range u.rewritten {
			if embedded[file.Path] {
				if u.IsUsers() && len(file.Loops) > 0 {
					o.Embedded = append(o.Embedded, file.Path)
				}
				continue
			}
			err := layout.add(u.Package, file)
			if _, refused := errors.AsType[*os.LinkError](err); refused { // as Windows does to most users
				o.Unlinked = err
				continue
			} else if err != nil {
				return nil, err
			}
			for _, loop := range file.Loops {
				loop.Dependency = dependency
				o.Loops[loop.Name] = loop
			}
		}
	}
	o.files, o.Folders = layout.files, layout.folders
	o.moduleFiles, err = layout.moduleFiles()
	return o, err
}

// chooseUnits picks one variant of each package: the one with its own test files, if
// there is one.
func chooseUnits(cfg Config, layout *layout) []*unit {
	byPath := make(map[string]*gotest.Package)
	for _, p := range cfg.Listed {
		wanted := p.IsUsers() || cfg.Dependencies && p.Module != nil
		if wanted && !p.IsTestMain() && p.Error == nil && (byPath[p.Path()] == nil || p.ForTest == p.Path()) {
			byPath[p.Path()] = p
		}
	}
	packages := slices.SortedFunc(maps.Values(byPath), func(a, b *gotest.Package) int { return cmp.Compare(a.Path(), b.Path()) })
	var units []*unit
	for i, p := range slices.Concat(packages, cfg.Loose) {
		if provider := layout.provider(p); provider != nil {
			units = append(units, &unit{Package: p, orderedPath: provider.Path + "/" + ordered.Folder, loose: i >= len(packages)})
		}
	}
	return units
}

// rewriteAll gives each unit its rewritten files.
func rewriteAll(cfg Config, units []*unit) error {
	store := openStore(cfg.Go.GOVERSION + " " + cfg.Go.GOARCH)
	defer store.trim()
	g := &graph{make(map[string]*gotest.Package), make(map[string][]byte), make(map[string]cache.ActionID), store.salt}
	for _, p := range slices.Concat(cfg.Listed, cfg.Loose) {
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
		if u.rewritten, ok = store.get(g.unitKey(u)); !ok {
			missing = append(missing, u)
		}
	}
	if len(missing) == 0 {
		return nil
	}

	compiled, err := cfg.Compile()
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
			if u.rewritten, err = u.rewrite(g.texts, exports, cfg.Go.GOARCH); err == nil {
				store.put(key, u.rewritten)
			}
			return err
		})
	}
	return group.Wait()
}

// rewrite returns the files that need it. Texts holds the files that have been read,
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
		r := rewriter{pkg: pkg, info: info, syntax: file, file: lines, source: sources[i]}
		if source := r.rewrite(u.orderedPath); source != nil {
			rewritten = append(rewritten, sourceFile{lines.Name(), source, r.loops})
		}
	}
	return rewritten, nil
}
