// Package instrument rewrites the map loops in the user's modules to go through
// package ordered. The result is an overlay for the go command, so the user's
// files stay as they are.
package instrument

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"
	"honnef.co/go/tools/lintcmd/cache"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// orderedDir is where each module finds its copy of package ordered. The
// underscore hides it from ./... and from embedded folders.
const orderedDir = "_mapmutcheck"

// A Loop is a range statement or a call whose order is under control.
type Loop struct {
	Name         string // the import path, the file and the position: example.com/p/f.go:12:2
	File         string
	Line, Column int
}

// An Overlay is the rewritten form of the user's modules.
type Overlay struct {
	File     string          // for go build -overlay
	Loops    map[string]Loop // by name
	Embedded []string        // files with loops that are left alone, since tests can read their text
}

// A sourceFile is a Go file with its loops under control.
type sourceFile struct {
	Path  string
	Text  []byte
	Loops []Loop
}

// Packages writes into dir an overlay for those of the listed packages that are
// the user's own. If it needs types it calls compile, which lists the packages
// again with their export data. A package that does not compile is left alone.
func Packages(goCmd *gotest.Go, listed []*gotest.Package, compile func() ([]*gotest.Package, error), dir string) (*Overlay, error) {
	embedded := make(map[string]bool)
	for _, p := range listed {
		for _, name := range slices.Concat(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles) {
			embedded[filepath.Join(p.Dir, name)] = true
		}
	}
	packages := usersPackages(listed)
	rewritten, err := rewriteAll(goCmd, packages, listed, compile)
	if err != nil {
		return nil, err
	}

	overlay := &Overlay{File: filepath.Join(dir, "overlay.json"), Loops: make(map[string]Loop)}
	sources := make(map[string][]byte)
	for i, p := range packages {
		if err := addOrdered(sources, p.Module); err != nil {
			return nil, err
		}
		for _, file := range rewritten[i] {
			if embedded[file.Path] {
				overlay.Embedded = append(overlay.Embedded, file.Path)
				continue
			}
			sources[file.Path] = file.Text
			for _, loop := range file.Loops {
				overlay.Loops[loop.Name] = loop
			}
		}
	}
	return overlay, writeOverlay(overlay.File, sources)
}

// usersPackages picks one variant of each package: the one with its own
// test files, if there is one.
func usersPackages(listed []*gotest.Package) []*gotest.Package {
	byPath := make(map[string]*gotest.Package)
	for _, p := range listed {
		if p.IsUsers() && !p.IsTestMain() && p.Error == nil && (byPath[p.Path()] == nil || p.ForTest == p.Path()) {
			byPath[p.Path()] = p
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *gotest.Package) int { return cmp.Compare(a.Path(), b.Path()) })
}

// rewriteAll returns the rewritten files of each of the packages.
func rewriteAll(goCmd *gotest.Go, packages, listed []*gotest.Package, compile func() ([]*gotest.Package, error)) ([][]sourceFile, error) {
	store := openStore(goCmd.Version + " " + goCmd.Arch)
	defer store.trim()
	g := &graph{make(map[string]*gotest.Package), make(map[string][]byte), make(map[string]cache.ActionID), store.salt}
	for _, p := range listed {
		g.packages[p.ImportPath] = p
	}
	for _, p := range packages {
		for _, file := range goFiles(p) {
			text, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			g.texts[file] = text
		}
	}

	rewritten := make([][]sourceFile, len(packages))
	var missing []int
	for i, p := range packages {
		var ok bool
		if rewritten[i], ok = store.get(g.key(p.ImportPath)); !ok {
			missing = append(missing, i)
		}
	}
	if len(missing) == 0 {
		return rewritten, nil
	}

	compiled, err := compile()
	if err != nil {
		return nil, err
	}
	exports := make(map[string]string)
	for _, p := range compiled {
		exports[p.ImportPath] = p.Export
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, i := range missing {
		p := packages[i]
		if exports[p.ImportPath] == "" {
			p = g.packages[p.Path()] // its tests do not compile, but others may import it
		}
		if p == nil || exports[p.ImportPath] == "" {
			continue
		}
		key := g.key(p.ImportPath)
		group.Go(func() (err error) {
			if rewritten[i], err = rewritePackage(p, g.texts, exports, goCmd.Arch); err == nil {
				store.put(key, rewritten[i])
			}
			return err
		})
	}
	return rewritten, group.Wait()
}

// rewritePackage returns the files that have map loops. Exports gives the file
// that holds each listed package's types.
func rewritePackage(p *gotest.Package, texts map[string][]byte, exports map[string]string, arch string) ([]sourceFile, error) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range goFiles(p) {
		file, err := parser.ParseFile(fset, name, texts[name], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}

	var typeErrors []error
	config := types.Config{
		GoVersion:   "go" + cmp.Or(p.Module.GoVersion, "1.16"), // what the go command assumes
		Sizes:       types.SizesFor("gc", arch),
		FakeImportC: true,
		Error:       func(err error) { typeErrors = append(typeErrors, err) },
		Importer: importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) {
			return os.Open(exports[cmp.Or(p.ImportMap[path], path)])
		}),
	}
	info := &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue),
		Uses:         make(map[*ast.Ident]types.Object),
		Selections:   make(map[*ast.SelectorExpr]*types.Selection),
		FileVersions: make(map[*ast.File]string),
	}
	pkg, _ := config.Check(p.Path(), fset, files, info)
	// The compiler has accepted the package. With cgo, errors come of not knowing C's types.
	if len(typeErrors) > 0 && len(p.CgoFiles) == 0 {
		return nil, fmt.Errorf("cannot type-check %s (is the go command newer than the %s that built mapmutcheck?): %w",
			p.Path(), runtime.Version(), typeErrors[0])
	}

	var rewritten []sourceFile
	for _, file := range files {
		lines := fset.File(file.FileStart)
		r := rewriter{pkg: pkg, info: info, syntax: file, file: lines, source: texts[lines.Name()]}
		if source := r.rewrite(p.Module.Path + "/" + orderedDir); source != nil {
			rewritten = append(rewritten, sourceFile{lines.Name(), source, r.loops})
		}
	}
	return rewritten, nil
}

// addOrdered gives a module its own copy of package ordered, so that it needs no
// new requirement.
func addOrdered(sources map[string][]byte, module *gotest.Module) error {
	names, err := fs.Glob(ordered.Source, "*.go")
	for _, name := range names {
		if path := filepath.Join(module.Dir, orderedDir, name); sources[path] == nil {
			var readErr error
			sources[path], readErr = ordered.Source.ReadFile(name)
			err = errors.Join(err, readErr)
		}
	}
	return err
}

func writeOverlay(file string, sources map[string][]byte) error {
	overlay := struct{ Replace map[string]string }{make(map[string]string)}
	for i, path := range slices.Sorted(maps.Keys(sources)) {
		// cgo names its output after the file that it is given, so the name is kept.
		stand := filepath.Join(filepath.Dir(file), strconv.Itoa(i), filepath.Base(path))
		if err := os.MkdirAll(filepath.Dir(stand), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(stand, sources[path], 0o666); err != nil {
			return err
		}
		overlay.Replace[path] = stand
	}
	data, err := json.Marshal(overlay)
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}
