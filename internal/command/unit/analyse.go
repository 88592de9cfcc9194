package unit

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/command/exportdata"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// A unit is the analysis of one package in a worker.
type unit struct {
	*Request
	imports *imports
	sources map[string][]byte
	edited  bool // a file was not as the request says

	files   []*ast.File
	pkg     *types.Package
	info    *types.Info
	sizes   types.Sizes
	facts   factView
	results map[*analysis.Analyzer]any
}

func analyse(a *analysis.Analyzer, req *Request, imports *imports, memory *memoryWatch) Reply {
	u := &unit{Request: req, imports: imports, sources: make(map[string][]byte), results: make(map[*analysis.Analyzer]any)}
	defer u.removeFiles()
	reply := u.reply(a, memory)
	if u.edited {
		return Reply{Edited: true}
	}
	return reply
}

func (u *unit) reply(a *analysis.Analyzer, memory *memoryWatch) Reply {
	size := 0
	for _, name := range u.GoFiles {
		source, err := u.readFile(name)
		if err != nil {
			return Reply{Invalid: err.Error()}
		}
		size += len(source)
	}
	release := memory.reserve(size)
	defer release()

	if err := u.imports.decodeAll(); err != nil {
		return Reply{Failure: err.Error()}
	}
	if err := u.check(size); err != nil {
		return Reply{Invalid: err.Error(), Outdated: u.fileWithUnlistedImport()}
	}
	reply, err := u.run(a)
	if err != nil {
		return Reply{Failure: err.Error()}
	}
	return reply
}

// check parses and type-checks the package, up to its first error.
func (u *unit) check(size int) error {
	for _, name := range u.GoFiles {
		file, err := parser.ParseFile(u.imports.fset, name, u.sources[name], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		u.files = append(u.files, file)
	}
	u.info = newInfo(size)
	u.sizes = types.SizesFor("gc", u.GOARCH)
	config := types.Config{Importer: u.imports, Sizes: u.sizes, GoVersion: u.GoVersion}
	var err error
	u.pkg, err = config.Check(u.Path, u.imports.fset, u.files, u.info)
	return err
}

// fileWithUnlistedImport returns a file that has changed since the go command read it, or "".
func (u *unit) fileWithUnlistedImport() string {
	for _, file := range u.files {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // the file has been parsed
			if _, err := u.imports.Import(path); err != nil {
				return u.imports.fset.Position(spec.Pos()).Filename
			}
		}
	}
	return ""
}

// newInfo makes room for what is usual in so many bytes of source, since
// growing the maps would be a tenth of the cost of type-checking.
func newInfo(size int) *types.Info {
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, size/16),
		Uses:         make(map[*ast.Ident]types.Object, size/25),
		Defs:         make(map[*ast.Ident]types.Object, size/115),
		Selections:   make(map[*ast.SelectorExpr]*types.Selection, size/180),
		Scopes:       make(map[ast.Node]*types.Scope, size/135),
		Implicits:    make(map[ast.Node]types.Object),
		Instances:    make(map[*ast.Ident]types.Instance),
		FileVersions: make(map[*ast.File]string),
	}
}

// readFile gives the analyzers the very bytes that were parsed.
func (u *unit) readFile(name string) ([]byte, error) {
	if source, ok := u.sources[name]; ok {
		return source, nil
	}
	if !slices.Contains(u.GoFiles, name) && !slices.Contains(u.IgnoredFiles, name) {
		return nil, fmt.Errorf("%s is not a file of package %s", name, u.Path)
	}
	if source, ok := u.Overlay[name]; ok {
		u.sources[name] = source
		return source, nil
	}
	source, err := os.ReadFile(name)
	if digest, ok := u.Digests[name]; ok && digest != Digest(source) {
		u.edited = true
	}
	if err == nil {
		u.sources[name] = source
	}
	return source, err
}

// removeFiles keeps the file set, which packages share, from growing.
func (u *unit) removeFiles() {
	for _, file := range u.files {
		u.imports.fset.RemoveFile(u.imports.fset.File(file.FileStart))
	}
}

// run does as much of a as the mode asks for.
func (u *unit) run(a *analysis.Analyzer) (Reply, error) {
	var reply Reply
	u.facts = factView{pkg: u.pkg, own: make(facts), imports: u.imports}
	var err error
	switch u.Mode {
	case Facts:
		err = u.runAll(factProducers(a))
	case Findings:
		reply.Record, reply.CitesImports, err = u.record(a)
	}
	if err != nil || !u.WantExport {
		return reply, err
	}
	reply.UsesTests = u.usesTests()
	reply.Export = &Export{Data: exportdata.Encode(u.imports.fset, u.pkg)}
	return reply, u.facts.own.encode(u.imports.fset, reply.Export)
}

func (u *unit) usesTests() bool {
	if !u.SeesTests {
		return false
	}
	for _, obj := range u.info.Uses {
		if obj.Pkg() != u.pkg && exportdata.InTestFile(u.imports.fset, obj) {
			return true
		}
	}
	return false
}

func (u *unit) record(a *analysis.Analyzer) (data []byte, citesImports bool, err error) {
	if err := u.runAll(a.Requires); err != nil {
		return nil, false, err
	}
	pass := u.newPass(a)
	result, err := runForResult(a, pass)
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", a.Name, err)
	}
	record, err := newRecord(pass, result, u.Explain)
	if err != nil {
		return nil, false, err
	}
	data, err = json.Marshal(record)
	return data, u.Explain != Position{} || slices.ContainsFunc(result.Findings, u.citesImports), err
}

func (u *unit) citesImports(f finding.Finding) bool {
	return slices.ContainsFunc(f.Related, func(r analysis.RelatedInformation) bool { return u.imports.isImported(r.Pos) })
}

// runAll runs analyzers and their prerequisites, each once. They take turns,
// since the other processors are busy with other packages.
func (u *unit) runAll(analyzers []*analysis.Analyzer) error {
	for _, a := range analyzers {
		if _, done := u.results[a]; done {
			continue
		}
		if err := u.runAll(a.Requires); err != nil {
			return err
		}
		result, err := a.Run(u.newPass(a))
		if err != nil {
			return fmt.Errorf("%s: %w", a.Name, err)
		}
		u.results[a] = result
	}
	return nil
}

func (u *unit) newPass(a *analysis.Analyzer) *analysis.Pass {
	pass := &analysis.Pass{
		Analyzer:     a,
		Fset:         u.imports.fset,
		Files:        u.files,
		IgnoredFiles: u.IgnoredFiles,
		Pkg:          u.pkg,
		TypesInfo:    u.info,
		TypesSizes:   u.sizes,
		ResultOf:     make(map[*analysis.Analyzer]any, len(a.Requires)),
		ReadFile:     u.readFile,
		Report:       func(analysis.Diagnostic) {}, // the findings are in the result
	}
	if u.ModulePath != "" {
		// That is all that go vet says of the module before Go 1.27.
		pass.Module = &analysis.Module{Path: u.ModulePath, Version: u.ModuleVersion, GoVersion: u.GoVersion}
	}
	for _, required := range a.Requires {
		pass.ResultOf[required] = u.results[required]
	}
	u.facts.serve(pass)
	return pass
}
