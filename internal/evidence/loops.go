package evidence

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file holds the predicates about what happens within a loop.

// deletesOrStops matches
//
//	if !done(v) { return false }
//	delete(m, k)
func deletesOrStops(h *hazard.Hazard) bool { return h.Exit.Decides() && h.Exit.IsInsteadOf(h.Effect) }

// stopsForState matches if v.busy { return }, but neither a search, a guard against
// a value that does not occur, nor a complaint about bad input.
func stopsForState(h *hazard.Hazard) bool {
	x := h.Exit
	if !x.Decides() || x.LastQuestion() != loop.InState || x.Asks(loop.Matches) {
		return false
	}
	if h.Kind == hazard.OneOfMany {
		return tellsNothing(h)
	}
	return tellsNothing(h) && !x.GivesError() && !buildsResult(x)
}

func tellsNothing(h *hazard.Hazard) bool { return !handsOver(h.Exit) }

func entriesClash(h *hazard.Hazard) bool { return h.Clash.First != nil }

func answersYesOrNo(h *hazard.Hazard) bool { return !h.Exit.GivesError() && !h.Rival.GivesError() }

// numbersShown leaves out numbers that go with a list in the same order: they are
// indexes into it.
func numbersShown(h *hazard.Hazard) bool {
	return isSpelledOut(h.Effect) && len(h.Loop.Listings()) == 0
}

func filledAtRunTime(h *hazard.Hazard) bool { return h.Table == nil || len(h.Table.Elts) == 0 }

// isSpelledOut reports whether what e stores is written into a text.
func isSpelledOut(e *loop.Effect) bool {
	f := e.Loop().Func
	numbered := place.Place{Root: e.Target.Root, Path: e.Target.Path.General()}
	for instr := range f.Instructions() {
		instr, ok := instr.(*ssa.Call)
		if !ok || f.Call(instr).Callee == nil {
			continue
		}
		call := f.Call(instr)
		if _, writes := known.WritesTo(call.Callee, call.Name); !writes && !known.Renders(call.Name) {
			continue
		}
		for _, arg := range call.Args {
			if slices.ContainsFunc(f.Spread(arg), func(operand ssa.Value) bool {
				at := f.Place(operand)
				at.Path = at.Path.General()
				return at.Holds(numbered) || numbered.Holds(at)
			}) {
				return true
			}
		}
	}
	return false
}

// nameOf returns the field or function that gives v, or "".
func nameOf(l *loop.Loop, v ssa.Value) string {
	if call := l.Func.CallOf(v); call != nil && call.Callee != nil {
		return call.Callee.Name()
	}
	return l.Func.Place(v).Path.Last().FieldName()
}

// walksArgument reports whether the map is a parameter, or is in one other than the receiver.
func walksArgument(l *loop.Loop) bool {
	param, ok := l.Map.Root.(*ssa.Parameter)
	return ok && (l.Map.Path == "" || param.Object() != param.Parent().Signature.Recv())
}

// keyGrows matches a store at prefix + k, 2 * k or fmt.Sprintf("%s/%s", dir, k),
// which give a new key each time that they are applied.
func keyGrows(h *hazard.Hazard) bool {
	e, f := h.Effect, h.Loop.Func
	if call := f.CallOf(e.Key); call != nil {
		return known.Renders(call.Name)
	}
	op, ok := f.Source(e.Key).(*ssa.BinOp)
	return ok && slices.Contains([]token.Token{token.ADD, token.SUB, token.MUL, token.SHL}, op.Op)
}

// storedThenDeleted matches m[f(k)] = v; delete(m, k).
func storedThenDeleted(h *hazard.Hazard) bool {
	e, f := h.Effect, h.Loop.Func
	return slices.ContainsFunc(e.Loop().Effects, func(deletion *loop.Effect) bool {
		return deletion.DeletesEntry() && deletion.Block == e.Block && f.Position(e.Instr) < f.Position(deletion.Instr)
	})
}

// selections returns the conditions that only some entries pass on their path to a
// point, other than checks for an error.
func selections(g loop.Guard) []program.Cond {
	return slices.DeleteFunc(slices.Clone(g.Conditions), func(c program.Cond) bool {
		succeeds := g.Loop().Func.FailedError(c.Not()) != nil
		return g.Loop().Dependence(c.Value) == 0 || succeeds
	})
}

// buildsResult matches return newResponse(...).
func buildsResult(x *loop.Exit) bool {
	return slices.ContainsFunc(x.Results, func(result ssa.Value) bool {
		return program.IsReference(result.Type()) && x.Loop().Func.CallOf(result) != nil
	})
}

// handsOver reports whether x gives the entry, or something made from it other
// than an error, to the code after it.
func handsOver(x *loop.Exit) bool {
	fromEntry := func(v ssa.Value) bool {
		return v != nil && !program.IsError(v.Type()) && x.Loop().Dependence(v).OnEntry()
	}
	return slices.ContainsFunc(x.Outputs, func(o loop.Output) bool { return fromEntry(o.Value) }) ||
		slices.ContainsFunc(x.Effects, func(e *loop.Effect) bool {
			return !e.PerEntry && (e.Op == effect.Assign || e.Op == effect.Send) && slices.ContainsFunc(e.Inputs, fromEntry)
		})
}

// maySkipNewValues matches a condition before a store of another value than the entry
// had. It can tell new entries from old, unlike one before a store of the same value.
func maySkipNewValues(h *hazard.Hazard) bool {
	return len(selections(h.Effect.Guard)) > 0 && !h.Loop.IsValue(h.Effect.Value)
}

// startsSlice matches an exit that leaves a slice, which the loop would go on filling, with one element:
//
//	if names == nil {
//		names = []string{name}
//		return
//	}
//	names = append(names, name)
func startsSlice(h *hazard.Hazard) bool {
	x := h.Exit
	if h.Harm != hazard.PicksEntry || len(x.Outputs) > 0 || x.Tests().OnEntry() {
		return false
	}
	return slices.ContainsFunc(x.Effects, func(e *loop.Effect) bool {
		isNil := func(c program.Cond) bool {
			r, ok := c.Relation()
			return ok && r.Op == token.EQL && program.IsNil(r.Y) && e.IsOld(r.X)
		}
		extends := func(peer *loop.Effect) bool { return peer.Fold == effect.Append }
		return e.Uses().OnEntry() && x.Always(isNil) && slices.ContainsFunc(e.Peers(), extends)
	})
}

// isRolledBack matches a sweep whose function copies entries back: maps.Copy(m, saved).
func isRolledBack(h *hazard.Hazard) bool {
	l := h.Loop
	return slices.ContainsFunc(h.Effect.OtherChanges(), func(other effect.Effect) bool {
		isAfterwards := h.Exit.After().Has(other.Instr) || l.Func.RunsLater(other.Instr.Parent())
		return other.Op == effect.Insert && other.Key == nil && isAfterwards && isLibraryCall(l.Func, other.Instr)
	})
}

func isLibraryCall(f *program.Func, instr ssa.Instruction) bool {
	call, ok := instr.(ssa.CallInstruction)
	return ok && f.Call(call).Callee != nil && known.HasRow(f.Call(call).Callee)
}

// startsAgain matches a search for one entry that is repeated, as it is until none qualifies.
func startsAgain(h *hazard.Hazard) bool {
	return h.Kind == hazard.OneOfMany && !h.Exit.Returns && h.Exit.After().Has(h.Loop.Start())
}
