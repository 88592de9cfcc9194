package flow

import (
	"go/types"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/proof"
	"golang.org/x/tools/go/ssa"
)

// This file allows for the comparisons that do not look at all of a value.

// asRead returns c as a comparison with the given reading sees it, unless it does not.
func (t *tracer) asRead(c carrier, reading known.Reading) (carrier, bool) {
	pos := t.posOf(c.Instr)
	equal, rest := equalMethodOn(t.dynamicType(c.Operand), c.path)
	switch {
	case reading.Has(known.EqualMethods) && equal != nil:
		flow, isRead := t.flowThrough(equal, rest, c.mark)
		if isRead && c.mark.State.IsOrder() && len(flow.Sinks) == 0 {
			t.clears(proof.OrderBlind, pos)
			return c, false
		}
		if !isRead || !slices.ContainsFunc(flow.Sinks, comparesInOrder) {
			c.mark = c.mark.after(Step{Kind: Assumed, Detail: program.FuncName(equal), Pos: pos})
		}
	case reading.Has(known.ExportedOnly) && isUnexported(c.path), reading.Has(known.AsDocument) && c.mark.Members:
		t.clears(proof.OrderBlind, pos)
		return c, false
	}
	return c, true
}

// dynamicType is the type of what v holds. Unlike that of its source, it respects a conversion.
func (t *tracer) dynamicType(v ssa.Value) types.Type {
	if boxed, ok := v.(*ssa.MakeInterface); ok {
		return boxed.X.Type()
	}
	if types.IsInterface(v.Type()) {
		return t.f.Source(v).Type()
	}
	return v.Type()
}

func comparesInOrder(s Sink) bool {
	return (s.Kind == known.Comparison || s.Kind == known.Pairing) && !s.Mark.Tied && !s.Mark.Trail.Has(AlsoSorted, Assumed)
}

// equalMethodOn returns the first Equal method on the way from a value of type t
// along path, and the rest of the way from its receiver.
func equalMethodOn(t types.Type, path place.Path) (*types.Func, place.Path) {
	for t != nil {
		if selection := types.NewMethodSet(t).Lookup(nil, "Equal"); selection != nil {
			equal := selection.Obj().(*types.Func)
			if params := equal.Signature().Params(); params.Len() == 1 && types.AssignableTo(t, params.At(0).Type()) {
				return equal.Origin(), path
			}
		}
		var step place.Path
		step, path = path.First()
		t = program.StepType(t, step)
	}
	return nil, ""
}

// flowThrough returns what method does with a mark at path in its receiver, if that can be read.
func (t *tracer) flowThrough(method *types.Func, path place.Path, mark Mark) (*Flow, bool) {
	if f, body := t.f.Body(&program.Call{Callee: method}); body != nil {
		return t.answer(f, query{body, 0, path, mark}), true
	}
	return t.imports.Flows(method).flowOf(0, path, mark)
}
