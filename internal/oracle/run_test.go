package oracle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
)

// An evidence gives an example of each thing that running a function has shown.
type evidence struct {
	Varies  string // one input has several outcomes
	Foreign string // a fixed function has an outcome that the original cannot give
	Costly  string // a fixed function sorts a large map, of which the original looks at little
	Cut     bool   // some input has more orders than were tried
}

// run compiles the subjects into one binary, and returns its evidence by function.
func (m *module) run(t *testing.T, shared []*file, subjects []*subject) map[string]evidence {
	// One file compiles much faster than thousands.
	functions := bytes.NewBufferString(`package main

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"oracle/lib"
	maps "oracle/ordered"
)

var _, _, _, _, _, _, _ = cmp.Less[int], fmt.Sprint, slices.Sort[[]int], sort.Ints, strings.Cut, lib.Drop[int], maps.Runs
`)
	table := bytes.NewBufferString("var subjects = []subject{\n")
	for _, s := range subjects {
		functions.Write(s.original.controlled(s.original.lastDeclaration()))
		fmt.Fprintf(table, "{%q, %t, %t, %[1]s, []fixed{", s.original.name, s.program.hasErrorExit, s.program.panics())
		for _, fix := range s.fixes {
			if fix.file.invalid == nil {
				functions.Write(fix.file.controlled(fix.file.lastDeclaration()))
				fmt.Fprintf(table, "{%q, %[1]s, %[2]t},", fix.file.name, slices.Contains(fix.titles, sortedKeysTitle))
			}
		}
		table.WriteString("}},\n")
	}
	m.write(t, "run/functions.go", fmt.Appendf(functions.Bytes(), "%s}\n", table))
	m.write(t, "run/runner.go", read(t, "runner/runner.go"))
	lib := &file{name: "lib", source: read(t, "lib/lib.go")}
	m.typeCheck([]*file{lib})
	m.write(t, "lib/lib.go", lib.controlledFile())
	for _, f := range shared {
		m.write(t, "run/"+f.name+".go", f.controlledFile())
	}

	var found map[string]evidence
	if err := json.Unmarshal(m.output(t), &found); err != nil {
		t.Fatal(err)
	}
	return found
}

// output runs the program in the folder run.
func (m *module) output(t *testing.T) []byte {
	// Optimising so much code would take longer than running it does.
	command := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w", ".")
	command.Dir, command.Env, command.Stderr = filepath.Join(m.dir, "run"), append(os.Environ(), "GOWORK=off"), t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("running the programs: %v", err)
	}
	return output
}

func (f *file) lastDeclaration() token.Pos { return f.syntax.Decls[len(f.syntax.Decls)-1].Pos() }

// controlled returns the source of f from a position on, with its map loops and
// deletes going through package ordered, under the name maps.
func (f *file) controlled(from token.Pos) []byte {
	edits := []analysis.TextEdit{{Pos: f.syntax.FileStart, End: from}}
	replace := func(pos, end token.Pos, text string) {
		edits = append(edits, analysis.TextEdit{Pos: pos, End: end, NewText: []byte(text)})
	}
	for n := range ast.Preorder(f.syntax) {
		switch n := n.(type) {
		case *ast.RangeStmt:
			if _, ok := f.info.TypeOf(n.X).Underlying().(*types.Map); ok {
				replace(n.X.Pos(), n.X.Pos(), "maps.All(")
				replace(n.X.End(), n.X.End(), ")")
			}
		case *ast.Ident:
			if name, ok := map[string]string{"delete": "maps.Delete", "clear": "maps.Clear"}[n.Name]; ok {
				replace(n.Pos(), n.End(), name)
			}
		}
	}
	return f.edited(edits)
}

// controlledFile is like controlled, for a whole file that does not import maps.
func (f *file) controlledFile() []byte {
	return fmt.Appendf(nil, "package %s\n\nimport maps \"oracle/ordered\"%s\nvar _ = maps.Runs\n", f.syntax.Name, f.controlled(f.syntax.Name.End()))
}
