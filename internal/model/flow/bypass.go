package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file finds the ways round a source, on which a value gets an order that
// is not the map's.

// findBypasses allows for a body that returns what is in map order on one way
// out, and on another something else, such as the same data sorted.
func (t *tracer) findBypasses() {
	if t.choosesOtherValue() {
		for i := range t.flow.Outputs {
			t.flow.Outputs[i].Mark.Bypassed = true
		}
		for i := range t.flow.Sinks {
			t.flow.Sinks[i].Mark.Bypassed = true
		}
		return
	}
	for i, o := range t.flow.Outputs {
		if o.At.Kind != place.Result || !o.Mark.State.IsOrder() {
			continue
		}
		// Another text that shows the same entries is one that has sorted them.
		if o.Mark.State == Text && !t.maySort(t.f.Decl, 1) {
			continue
		}
		t.flow.Outputs[i].Mark.Bypassed = o.Mark.Bypassed || slices.ContainsFunc(program.Returns(t.body), func(ret *ssa.Return) bool {
			result := t.f.Results(ret)[o.At.Index]
			return !t.fails(ret) && !t.isSurelyMarked(t.f.Place(result).Join(o.At.Path)) && !t.isEmptyList(result)
		})
	}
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

// choosesOtherValue matches a variable that is in map order after only some branches:
//
//	if all { names = keys(m) } else { names = given }
func (t *tracer) choosesOtherValue() bool {
	for s := range t.seen {
		phi, ok := s.at.Root.(*ssa.Phi)
		if !ok || !s.mark.State.IsOrder() || isLoopVariable(phi) {
			continue
		}
		if slices.ContainsFunc(phi.Edges, func(edge ssa.Value) bool {
			return !t.isEmptyList(edge) && !t.isSurelyMarked(t.f.Place(edge).Join(s.at.Path))
		}) {
			return true
		}
	}
	return false
}

func isLoopVariable(phi *ssa.Phi) bool {
	return slices.ContainsFunc(phi.Block().Preds, phi.Block().Dominates)
}

// canSkip reports whether instr can run while the place of s still holds what it
// had before:
//
//	if len(c.names) == 0 { c.names = keys(m) }
func (t *tracer) canSkip(s seed, instr ssa.Instruction) bool {
	from := s.from
	if s.loop != nil {
		from = s.loop.Start()
	}
	if from == nil || !s.mark.State.IsOrder() || s.at.Path == "" || !mayBeShared(s.at.Root) || from.Parent() != instr.Parent() {
		return false
	}
	return !from.Block().Dominates(instr.Block())
}

func (t *tracer) isSurelyMarked(at place.Place) bool {
	at.Path = at.Path.General()
	for s := range t.seen {
		if s.at == at && !s.mark.Doubtful {
			return true
		}
	}
	return false
}

// maySort reports whether d, or a function up to height calls below it, calls a sort.
func (a *Analysis) maySort(d *program.Decl, height int) bool {
	return slices.ContainsFunc(d.Outline().Callees, func(callee program.Callee) bool {
		_, sorts := known.Sorts[callee.Name]
		local := a.prog.Decl(callee.Func)
		return sorts || known.SoundsLikeSort(callee.Func) || local != nil && height > 0 && a.maySort(local, height-1)
	})
}
