package plugin

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/mapmutcheck/mapmutcheck/analyzers"
)

// golangci-lint runs all linters in one process and on one syntax tree. These
// tests hold the analyzers to its rules for new linters.

func TestAnalyzersLeaveTheProcessAlone(t *testing.T) {
	pkgs := load(t, "..", "./analyzers")
	for pkg := range packages.Postorder(pkgs) {
		if pkg.Module == nil || !pkg.Module.Main {
			continue
		}
		for _, file := range pkg.Syntax {
			for n := range ast.Preorder(file) {
				if name := forbidden(pkg.TypesInfo, n); name != "" {
					t.Errorf("%s: golangci-lint does not allow %s", pkg.Fset.Position(n.Pos()), name)
				}
			}
		}
	}
}

func forbidden(info *types.Info, n ast.Node) string {
	switch n := n.(type) {
	case *ast.FuncDecl:
		if n.Recv == nil && n.Name.Name == "init" {
			return "init"
		}
	case *ast.Ident:
		switch used := info.Uses[n].(type) {
		case *types.Builtin:
			if used.Name() == "panic" {
				return "panic"
			}
		case *types.Func:
			if name := used.FullName(); name == "os.Exit" || strings.HasPrefix(name, "log.Fatal") || strings.HasPrefix(name, "log.Panic") {
				return name
			}
		}
	}
	return ""
}

func TestAnalyzersLeaveTheSyntaxAlone(t *testing.T) {
	pkgs := load(t, "../integration/testdata/sample", "./...")
	dump := func() string {
		var text strings.Builder
		for _, pkg := range pkgs {
			if err := ast.Fprint(&text, nil, pkg.Syntax, ast.NotNilFilter); err != nil {
				t.Fatal(err)
			}
		}
		return text.String()
	}
	before := dump()
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzers.Analyzer}, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	fixes := 0
	for _, root := range graph.Roots {
		for _, d := range root.Diagnostics {
			fixes += len(d.SuggestedFixes)
		}
	}
	if fixes == 0 {
		t.Error("no fix was built, so the code that rewrites did not run")
	}
	if dump() != before {
		t.Error("the syntax tree changed")
	}
}

func load(t *testing.T, dir, pattern string) []*packages.Package {
	t.Helper()
	mode := packages.LoadAllSyntax | packages.NeedModule
	// Syntax objects hold maps, which do not print in a fixed order.
	parse := func(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
		return parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
	}
	pkgs, err := packages.Load(&packages.Config{Context: t.Context(), Dir: dir, Mode: mode, ParseFile: parse}, pattern)
	if err != nil {
		t.Fatal(err)
	}
	if packages.PrintErrors(pkgs) > 0 || len(pkgs) == 0 {
		t.Fatalf("cannot load %s in %s", pattern, dir)
	}
	return pkgs
}
