package evidence

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file holds the predicates about what people and clients get to see.

// functionsOnTheWay returns the bare names of the functions that the order goes through.
func functionsOnTheWay(h *hazard.Hazard) []string {
	names := []string{lastName(h.Trace.Source.Func), lastName(h.Decl.Name())}
	for _, step := range h.Trail().Steps() {
		if step.Kind == flow.Returned || step.Kind == flow.Passed && h.Sink.IsNamed() {
			names = append(names, lastName(step.Detail))
		}
	}
	return names
}

func lastName(qualified string) string { return qualified[strings.LastIndex(qualified, ".")+1:] }

// listsImports matches a loop that makes the imports of a Go file, which gofmt will sort:
//
//	fmt.Fprintln(w, "import (")
//	for path := range paths { ... }
//
// Where the two are apart, it goes by the name of the map or of its function.
func listsImports(h *hazard.Hazard) bool {
	source := h.Trace.Source
	if namesImports(lastName(source.Func)) || namesImports(lastName(source.Map)) {
		return true
	}
	return followsImportKeyword(source.Loop) ||
		slices.ContainsFunc(h.Trail().Steps(), func(s flow.Step) bool { return followsImportKeyword(s.Loop) })
}

func followsImportKeyword(l *loop.Loop) bool {
	if l == nil {
		return false
	}
	opens := false
	for _, instr := range l.Start().Block().Instrs {
		for _, operand := range instr.Operands(nil) {
			if text, ok := program.String(*operand); ok {
				opens = strings.HasSuffix(strings.TrimSpace(text), "import (")
			}
		}
	}
	return opens
}

// isSortedLater matches a table that is rendered to strings, which the function goes on to sort.
func isSortedLater(h *hazard.Hazard) bool {
	f := h.Trace.Func
	for instr := range f.Instructions() {
		if call, ok := instr.(*ssa.Call); ok && call.Pos() > h.Sink.Pos {
			if _, sorts := known.Sorts[f.Call(call).Name]; sorts {
				return true
			}
		}
	}
	return false
}
