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

// A sourceFile is a Go file, before or after its loops are put under control.
type sourceFile struct {
	Path  string
	Text  []byte
	Loops []Loop
}

// Packages writes into dir an overlay for those of the listed packages that are
// the user's own.
func Packages(listed []*gotest.Package, arch, dir string) (*Overlay, error) {
	exports := make(map[string]string)
	embedded := make(map[string]bool)
	for _, p := range listed {
		exports[p.ImportPath] = p.Export
		for _, name := range slices.Concat(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles) {
			embedded[filepath.Join(p.Dir, name)] = true
		}
	}

	packages := usersPackages(listed)
	rewritten := make([][]sourceFile, len(packages))
	store := openStore()
	defer store.trim()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range packages {
		group.Go(func() error {
			sources, err := readSources(p)
			if err == nil {
				rewritten[i], err = store.rewritten(p, sources, func() ([]sourceFile, error) {
					return rewritePackage(p, sources, exports, arch)
				})
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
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

// usersPackages picks one variant of each package that compiles: the one with
// its own test files, if there is one.
func usersPackages(listed []*gotest.Package) []*gotest.Package {
	byPath := make(map[string]*gotest.Package)
	for _, p := range listed {
		if p.IsUsers() && !p.IsTestMain() && p.Export != "" && (byPath[p.Path()] == nil || p.ForTest == p.Path()) {
			byPath[p.Path()] = p
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *gotest.Package) int { return cmp.Compare(a.Path(), b.Path()) })
}

func readSources(p *gotest.Package) ([]sourceFile, error) {
	var sources []sourceFile
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		path := filepath.Join(p.Dir, name)
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, sourceFile{Path: path, Text: text})
	}
	return sources, nil
}

// rewritePackage returns the files that have map loops. Exports gives the file
// that holds each listed package's types.
func rewritePackage(p *gotest.Package, sources []sourceFile, exports map[string]string, arch string) ([]sourceFile, error) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, source := range sources {
		file, err := parser.ParseFile(fset, source.Path, source.Text, parser.ParseComments|parser.SkipObjectResolution)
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
	for i, file := range files {
		r := rewriter{pkg: pkg, info: info, syntax: file, file: fset.File(file.FileStart), source: sources[i].Text}
		if source := r.rewrite(p.Module.Path + "/" + orderedDir); source != nil {
			rewritten = append(rewritten, sourceFile{r.file.Name(), source, r.loops})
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
