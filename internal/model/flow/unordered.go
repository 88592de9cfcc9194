package flow

import (
	"go/types"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file makes a source of each call of a function that is declared unordered.
// The call then answers for the order, and the loop behind it does not.

// IsUnordered reports whether fn is declared unordered, or lists a map for an
// interface method that is. Another implementation may well sort.
func (a *Analysis) IsUnordered(fn *types.Func) bool {
	return a.prog.IsUnordered(fn) ||
		a.prog.Decl(fn) != nil && slices.ContainsFunc(a.origins(fn), Origin.lists) && a.prog.ImplementsUnordered(fn)
}

func (o Origin) lists() bool { return o.Source.Cause == Lists }

// unorderedSource returns the source that call is, if its callee is unordered.
func (a *Analysis) unorderedSource(f *program.Func, call *program.Call) (planted, bool) {
	if !a.IsUnordered(call.Callee) || f.Syntax(call) == nil {
		return planted{}, false
	}
	syntax := f.Syntax(call)
	s := newSource(f, Lists, syntax.Pos(), "the result of "+loop.Name(syntax.Fun), place.Place{}, nil)
	s.Call, s.Filters = syntax, true

	// A loop in view tells more than the types do, such as where an element has its key.
	var outputs []Output
	for _, o := range a.origins(call.Callee) {
		if o.lists() {
			outputs = append(outputs, o.Outputs...)
			s.MapType, s.Holder, s.Filters, s.Spreads = o.Source.MapType, o.Source.Holder, o.Source.Filters, o.Source.Spreads
		}
	}
	if len(outputs) == 0 {
		outputs = declaredOutputs(call.Instr.Common().Signature().Results())
	}
	return planted{s, func(t *tracer) { t.applyOutputs(call, outputs, place.Place{}, func(m Mark) Mark { return m }) }}, true
}

// declaredOutputs returns the lists and iterators among the results and their fields,
// or failing those the texts.
func declaredOutputs(results *types.Tuple) []Output {
	var lists, texts []Output
	for i := range results.Len() {
		at, t := place.Ref{Kind: place.Result, Index: i}, results.At(i).Type()
		if ptr, ok := program.Core(t).(*types.Pointer); ok {
			t = ptr.Elem()
		}
		switch record, isRecord := program.Core(t).(*types.Struct); {
		case program.IsError(t):
		case program.IsText(t):
			texts = append(texts, Output{at, Mark{State: Text}})
		case isSequence(t):
			lists = append(lists, Output{At: at})
		case isRecord:
			for field := range record.Fields() {
				if at.Path = place.Field(field.Name()); isSequence(field.Type()) && !program.IsText(field.Type()) {
					lists = append(lists, Output{At: at})
				}
			}
		}
	}
	if len(lists) == 0 {
		return texts
	}
	return lists
}
