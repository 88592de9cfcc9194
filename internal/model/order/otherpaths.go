package order

import (
	"cmp"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file adds the steps that only a finished trace shows: the other paths
// through its function, on which the value is sorted or is something else.

func noteOtherPaths(t *flow.Tracer) {
	choice := otherChoice(t)
	note := func(mark *flow.Mark, sorted bool, optional token.Pos) {
		if sorted && t.Sort.IsValid() && !mark.Trail.Has(flow.SortedBy, flow.AlsoSorted) {
			*mark = mark.After(flow.Step{Kind: flow.AlsoSorted, Pos: t.Sort})
		}
		if optional.IsValid() && !mark.Trail.Has(flow.Optional) {
			*mark = mark.After(flow.Step{Kind: flow.Optional, Pos: optional})
		}
	}
	for i, s := range t.Sinks {
		note(&t.Sinks[i].Mark, t.Sort < s.End || !s.End.IsValid(), choice)
	}
	for i, o := range t.Outputs {
		note(&t.Outputs[i].Mark, true, cmp.Or(choice, otherReturn(t, o)))
	}
}

// otherReturn returns the position of a return that succeeds without the mark of o.
func otherReturn(t *flow.Tracer, o flow.Output) token.Pos {
	for _, ret := range program.Returns(t.Body) {
		if fails(t, ret) {
			continue
		}
		if o.At.Kind != place.Result {
			if t.Start != nil && t.Start.Parent() == t.Body && !t.Start.Block().Dominates(ret.Block()) {
				return cmp.Or(ret.Pos(), t.Body.Pos())
			}
			continue
		}
		// Of two strings, the other one matters only if it can be the same entries sorted.
		if (o.Mark.State == flow.Slice || callsSort(t)) && isOther(t, t.Func.Results(ret)[o.At.Index], o.At.Path) {
			return ret.Pos()
		}
	}
	return token.NoPos
}

// fails reports whether ret returns an error, other than by passing on all the
// results of one call.
func fails(t *flow.Tracer, ret *ssa.Return) bool {
	results := t.Func.Results(ret)
	if len(results) == 0 {
		return false
	}
	last := results[len(results)-1]
	isPassedOn := len(results) > 1 && t.Func.Producer(last) == t.Func.Producer(results[0])
	return program.IsError(last.Type()) && !program.IsNil(last) && !isPassedOn
}

// otherChoice returns the position of a variable that is in map order after only some branches:
//
//	if all { names = keys(m) } else { names = given }
func otherChoice(t *flow.Tracer) token.Pos {
	for s := range t.Seeds {
		phi, ok := s.At.Root.(*ssa.Phi)
		if !ok || s.Mark.State != flow.Slice || program.IsLoopHeader(phi.Block()) {
			continue
		}
		if slices.ContainsFunc(phi.Edges, func(edge ssa.Value) bool { return isOther(t, edge, s.At.Path) }) {
			return phi.Pos()
		}
	}
	return token.NoPos
}

// isOther reports whether the part of v at path is neither marked nor empty.
func isOther(t *flow.Tracer, v ssa.Value, path place.Path) bool {
	return !isEmptySlice(t.Func, v) && !t.IsMarked(t.Func.Place(v).Join(path))
}

func callsSort(t *flow.Tracer) bool {
	return slices.ContainsFunc(t.Func.Decl.Outline().Callees, func(callee program.Callee) bool {
		_, sorts := known.Sorts[callee.Name]
		return sorts
	})
}
