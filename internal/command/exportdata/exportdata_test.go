package exportdata_test

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/mapmutcheck/mapmutcheck/internal/command/exportdata"
)

// A world checks one-file packages, each against those that it already has.
type world struct {
	fset     *token.FileSet
	packages map[string]*types.Package
}

func newWorld() *world {
	return &world{token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}}
}

func (w *world) Import(path string) (*types.Package, error) { return w.packages[path], nil }

func (w *world) check(t *testing.T, path, source string) *types.Package {
	t.Helper()
	file, err := parser.ParseFile(w.fset, path+".go", source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{Importer: w}).Check(path, w.fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func (w *world) decode(path string, data exportdata.Data) *types.Package {
	var refs []*types.Package
	for _, ref := range data.Refs {
		refs = append(refs, w.packages[ref])
	}
	w.packages[path], _ = exportdata.Decode(w.fset, path, data, refs)
	return w.packages[path]
}

// describe lists the exported objects of pkg, with their lines and methods.
func (w *world) describe(pkg *types.Package) []string {
	var lines []string
	add := func(obj types.Object, detail string) {
		position := w.fset.Position(obj.Pos())
		lines = append(lines, fmt.Sprintf("%s:%d: %s %s", position.Filename, position.Line, obj, detail))
	}
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			add(obj, obj.Val().Kind().String()+" "+obj.Val().ExactString())
		default:
			add(obj, fmt.Sprint(obj.Type().Underlying(), types.Comparable(obj.Type())))
			for _, t := range []types.Type{obj.Type(), types.NewPointer(obj.Type())} {
				for method := range types.NewMethodSet(t).Methods() {
					lines = append(lines, method.String())
				}
			}
			if named, ok := obj.Type().(*types.Named); ok {
				for method := range named.Methods() {
					add(method, "")
				}
			}
		}
	}
	return lines
}

// Each package is checked against the source of its imports, and against their
// decoded data. The last one's statements hold only if types keep their identity.
func TestRoundTrip(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/packages.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fromSource, fromData := newWorld(), newWorld()
	for _, file := range archive.Files {
		path := strings.TrimSuffix(file.Name, ".go")
		fromSource.packages[path] = fromSource.check(t, path, string(file.Data))
		decoded := fromData.decode(path, exportdata.Encode(fromData.fset, fromData.check(t, path, string(file.Data))))
		if diff := cmp.Diff(fromSource.describe(fromSource.packages[path]), fromData.describe(decoded)); diff != "" {
			t.Errorf("%s (-source +decoded):\n%s", path, diff)
		}
	}
}

func TestWhatChangesTheData(t *testing.T) {
	encode := func(source string) exportdata.Data {
		w := newWorld()
		return exportdata.Encode(w.fset, w.check(t, "p", "package p\n"+source))
	}
	before := encode("type t struct{ n int }\nfunc F() (r t) { return }")
	for _, test := range []struct {
		name, source string
		types, lines bool
	}{
		{"a body", "type t struct{ n int }\nfunc F() (r t) { return t{1} }", false, false},
		{"a hidden function", "type t struct{ n int }\nfunc F() (r t) { return }\nfunc g() {}", false, false},
		{"a line", "type t struct{ n int }\n\nfunc F() (r t) { return }", false, true},
		{"a hidden field", "type t struct{ n uint }\nfunc F() (r t) { return }", true, false},
	} {
		after := encode(test.source)
		if changed := !bytes.Equal(before.Types, after.Types); changed != test.types {
			t.Errorf("%s: types changed: %t", test.name, changed)
		}
		if changed := !bytes.Equal(before.Lines, after.Lines); changed != test.lines {
			t.Errorf("%s: lines changed: %t", test.name, changed)
		}
	}
}

func TestOnlyMentionedPackagesAreRefs(t *testing.T) {
	w := newWorld()
	w.packages["a"] = w.check(t, "a", "package a; type T int")
	w.packages["b"] = w.check(t, "b", `package b; import "a"; func F() a.T { return 0 }`)
	data := exportdata.Encode(w.fset, w.check(t, "c", `package c; import "b"; var V = b.F()`))
	if !slices.Equal(data.Refs, []string{"a"}) {
		t.Errorf("Refs = %q, want only a", data.Refs)
	}
}

func TestDistantLine(t *testing.T) {
	w := newWorld()
	pkg := w.decode("p", exportdata.Encode(w.fset, w.check(t, "p", "package p\n//line far.y:1000000000\nvar V int")))
	if got := w.fset.Position(pkg.Scope().Lookup("V").Pos()).String(); got != "far.y:1:1" {
		t.Errorf("V is at %s", got)
	}
}
