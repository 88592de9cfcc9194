package flow

import (
	"cmp"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file adds the steps that only a finished trace shows: the other ways
// through its function, on which the value is sorted or is something else.

func (t *tracer) noteOtherWays() {
	choice := t.otherChoice()
	note := func(mark *Mark, sorted bool, optional token.Pos) {
		if !mark.State.IsOrder() && mark.State != Element {
			return
		}
		if sorted && t.flow.sort.IsValid() && !mark.Trail.Has(SortedBy, AlsoSorted) {
			*mark = mark.after(Step{Kind: AlsoSorted, Pos: t.flow.sort})
		}
		if optional.IsValid() && !mark.Trail.Has(Optional) {
			*mark = mark.after(Step{Kind: Optional, Pos: optional})
		}
	}
	for i, s := range t.flow.Sinks {
		note(&t.flow.Sinks[i].Mark, t.flow.sort < s.End || !s.End.IsValid(), choice)
	}
	for i, o := range t.flow.Outputs {
		note(&t.flow.Outputs[i].Mark, true, cmp.Or(choice, t.otherReturn(o)))
	}
}

// otherReturn returns the position of a return that succeeds without the mark of o.
func (t *tracer) otherReturn(o Output) token.Pos {
	for _, ret := range program.Returns(t.body) {
		if t.fails(ret) {
			continue
		}
		if o.At.Kind != place.Result {
			if t.start != nil && t.start.Parent() == t.body && !t.start.Block().Dominates(ret.Block()) {
				return cmp.Or(ret.Pos(), t.body.Pos())
			}
			continue
		}
		// Of two texts, the other one matters only if it can be the same entries sorted.
		if (o.Mark.State == List || t.callsSort()) && t.isOther(t.f.Results(ret)[o.At.Index], o.At.Path) {
			return ret.Pos()
		}
	}
	return token.NoPos
}

// fails reports whether ret gives an error, other than by passing on all the
// results of one call.
func (t *tracer) fails(ret *ssa.Return) bool {
	results := t.f.Results(ret)
	if len(results) == 0 {
		return false
	}
	last := results[len(results)-1]
	return program.IsError(last.Type()) && !program.IsNil(last) && (len(results) == 1 || t.f.Producer(last) != t.f.Producer(results[0]))
}

// otherChoice returns the position of a variable that is in map order after only some branches:
//
//	if all { names = keys(m) } else { names = given }
func (t *tracer) otherChoice() token.Pos {
	for _, s := range t.seeds {
		phi, ok := s.at.Root.(*ssa.Phi)
		if ok && s.mark.State == List && !isLoopVariable(phi) &&
			slices.ContainsFunc(phi.Edges, func(edge ssa.Value) bool { return t.isOther(edge, s.at.Path) }) {
			return phi.Pos()
		}
	}
	return token.NoPos
}

// isOther reports whether the part of v at path is neither marked nor empty.
func (t *tracer) isOther(v ssa.Value, path place.Path) bool {
	return !t.isEmptyList(v) && !t.isMarked(t.f.Place(v).Join(path))
}

func (t *tracer) isMarked(at place.Place) bool {
	at.Path = at.Path.General()
	return slices.ContainsFunc(t.seeds, func(s seed) bool { return s.at == at })
}

func isLoopVariable(phi *ssa.Phi) bool {
	return slices.ContainsFunc(phi.Block().Preds, phi.Block().Dominates)
}

func (t *tracer) callsSort() bool {
	return slices.ContainsFunc(t.f.Decl.Outline().Callees, func(callee program.Callee) bool {
		_, sorts := known.Sorts[callee.Name]
		return sorts
	})
}

// sortsAt records that the code at pos sorts the marked value, or may.
func (t *tracer) sortsAt(pos token.Pos) { t.flow.sort = min(pos, cmp.Or(t.flow.sort, pos)) }
