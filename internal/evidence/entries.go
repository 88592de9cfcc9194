package evidence

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file holds the predicates of the assumptions about a map's entries.

func entriesAreSeparate(h *hazard.Hazard) bool {
	switch {
	case h.Sink.Loop != nil:
		return worksThrough(h)
	case h.Exit != nil:
		return h.Harm == hazard.IsErratic && h.Exit.Tests().IsOnlyAlias()
	case h.Kind == hazard.NotAnalysed:
		return h.Map != nil // a callback that has a name
	case h.Kind == hazard.Conflict:
		return isIndependent(h.Effect)
	}
	return false
}

// isIndependent reports whether all that stands against e is a call, or a pointer that two entries might share.
func isIndependent(e *loop.Effect) bool {
	_, isCall := e.Instr.(ssa.CallInstruction)
	isCalleesOwn := isCall && e.Value == nil && !e.IsRegister()
	conflict := e.Conflict()
	return conflict == loop.Commutes || conflict == loop.UnknownCall || conflict == loop.SharedMemory || isCalleesOwn
}

// worksThrough matches a loop over a slice in map order that acts on every element, and shows none.
func worksThrough(h *hazard.Hazard) bool {
	l := h.Sink.Loop
	if h.Sink.Mark.Tied {
		// It is sorted for a reason, though perhaps only to settle in which order the work is done.
		return !lastSort(h).Inconsistent && len(l.Listings()) == 0 && !draws(l) && !slices.ContainsFunc(l.Exits, (*loop.Exit).Decides)
	}
	picks := func(x *loop.Exit) bool { return x.OrderMatters() && !fails(x) && !singlesOut(x.Guard) }
	return !draws(l) && !slices.ContainsFunc(l.Exits, picks) && !slices.ContainsFunc(l.Effects, func(e *loop.Effect) bool {
		return !isIndependent(e) && !storesError(e) && !storesUnderName(e)
	})
}

func isLookup(h *hazard.Hazard) bool {
	switch {
	case h.Kind == hazard.AbandonedWork, h.Kind == hazard.PatternTable:
		return false // if id == sender { return } is no search
	case h.Kind == hazard.PartialSweep && h.Exit.IsInsteadOf(h.Effect):
		return h.Exit.Pinned // if state == "running" { return }: a search does not delete all that it passes over
	case h.Kind == hazard.ConflictingVerdicts:
		// A loop that never gets to a second entry is not looking for one.
		return h.Loop.CanRepeat() && (singlesOut(h.Exit.Guard) || singlesOut(h.Rival.Guard))
	case h.Exit != nil:
		return singlesOut(h.Exit.Guard)
	}
	// With two stores to one place, each key's branch can overwrite the other's.
	return h.Kind == hazard.Conflict && singlesOut(h.Effect.Guard) && len(h.Effect.Peers()) == 1
}

func singlesOut(g loop.Guard) bool { return g.Pinned || g.Asks(loop.Equals) }

func namesAreUnique(h *hazard.Hazard) bool {
	switch h.Kind {
	case hazard.CollidingKeys:
		return !entriesClash(h) && !mergesNames(h.Effect)
	case hazard.OtherEntry:
		return deletesByName(h)
	case hazard.TiedMaximum:
		return !bestByCount(h)
	case hazard.Conflict:
		return storesUnderName(h.Effect) && !mergesNames(h.Effect) || ranksEntries(h.Effect)
	}
	return h.Trace != nil && (sortedByName(h) || addsUnderKey(h.Trace.Source.Loop))
}

// addsUnderKey matches dst.Add(key, v), for a method that keeps a slice for each name.
func addsUnderKey(l *loop.Loop) bool {
	return l != nil && len(l.Listings()) > 0 && !slices.ContainsFunc(l.Listings(), func(listing loop.Listing) bool {
		call, isCall := listing.Effect.Instr.(*ssa.Call)
		return !listing.Grouped || !isCall || len(call.Call.Args) < 2 || !l.IsKey(call.Call.Args[1])
	})
}

// storesUnderName matches out[v.Name] = v, also behind a check that the name is new.
func storesUnderName(e *loop.Effect) bool {
	l := e.Loop()
	isAboutName := func(c program.Cond) bool { d := l.Dependence(c.Value); return d.Carried() == 0 || d.OnEntry() }
	isNamed := e.Op == effect.Insert && l.Dependence(e.In).Carried() == 0 && l.Dependence(e.Key).OnEntry() && l.Dependence(e.Inputs...).Carried()&^e.Variable == 0
	return isNamed && !slices.ContainsFunc(e.Conditions, func(c program.Cond) bool { return !isAboutName(c) })
}

// deletesByName matches delete(jobs, job.ID), and a call that is given the entry and deletes something.
func deletesByName(h *hazard.Hazard) bool {
	e := h.Effect
	return e.DeletesEntry() && (e.Key == nil || namesIdentity(nameOf(h.Loop, e.Key)))
}

// mergesNames matches the keys that are made in order to be the same for different names:
//
//	out[strings.ToLower(name)] = v
//	out[strings.Split(name, ".")[0]] = v
func mergesNames(e *loop.Effect) bool {
	if e == nil || e.Key == nil {
		return false
	}
	f := e.Loop().Func
	if call := f.CallOf(e.Key); call != nil {
		return known.Foldings[call.Name]
	}
	call := f.CallOf(f.Place(e.Key).Root)
	return call != nil && known.Splits[call.Name]
}

// ranksEntries matches the stores of a search for the best entry that is no plain
// maximum: it compares a field or a time, or breaks ties.
func ranksEntries(e *loop.Effect) bool {
	l := e.Loop()
	keepsBest := e.Fold == effect.Replace || e.Fold == effect.Extremum || e.Fold == effect.Constant
	return keepsBest && slices.ContainsFunc(e.Conditions, func(c program.Cond) bool {
		r, isRelation := c.Relation()
		d := l.Dependence(c.Value)
		return d.OnEntry() && d.Carried() != 0 && (isRelation && r.IsOrdering() && !boundsLoop(c) || l.Func.CallOf(c.Value) != nil)
	})
}

// boundsLoop matches the i < len(parts) of an inner loop.
func boundsLoop(c program.Cond) bool {
	instr, ok := c.Value.(ssa.Instruction)
	return ok && program.IsLoopHeader(instr.Block())
}

// makesRoom matches if len(m) >= limit { for k := range m { delete(m, k); break } }.
func makesRoom(h *hazard.Hazard) bool {
	l := h.Loop
	if l == nil || h.Kind == hazard.PartialSweep || !slices.ContainsFunc(l.Effects, (*loop.Effect).DeletesEntry) {
		return false
	}
	return !followsStore(l) && slices.ContainsFunc(l.Func.Guards(l.Start().Block()), func(c program.Cond) bool {
		r, ok := c.Relation()
		return ok && !program.IsInt(r.Y, 0) && (l.IsLength(r.X) || l.IsLength(r.Y))
	})
}

// followsStore reports whether the function has just stored an entry in the map of l.
// It did not do that for the entry to be the one that goes.
func followsStore(l *loop.Loop) bool {
	start := l.Start()
	return slices.ContainsFunc(l.Func.Uses(l.Map.Root), func(use program.Use) bool {
		store, ok := use.Instr.(*ssa.MapUpdate)
		return ok && l.Func.Place(store.Map) == l.Map && store.Parent() == start.Parent() &&
			store.Block() != start.Block() && store.Block().Dominates(start.Block())
	})
}

func onlyRounds(h *hazard.Hazard) bool { return h.Effect.Conflict() == loop.Rounding }

// skipsNewKeys matches if !strings.HasPrefix(k, "x-") { m["x-"+k] = v }.
func skipsNewKeys(h *hazard.Hazard) bool {
	l := h.Loop
	return h.Effect.ChangesMap() && slices.ContainsFunc(l.NewKeys(), func(store *loop.Effect) bool {
		return store.Rekeys() && slices.ContainsFunc(selections(store.Guard), func(c program.Cond) bool { return l.Dependence(c.Value)&loop.OnKey != 0 })
	})
}

// draws reports whether l hands something of each entry to a library that draws tables or user interfaces.
func draws(l *loop.Loop) bool {
	isTable := func(arg ssa.Value) bool { return known.TypeName(program.Unboxed(arg).Type()) == known.TabWriter }
	for instr := range l.Instructions {
		if instr, ok := instr.(*ssa.Call); ok && l.Dependence(instr.Call.Args...).OnEntry() {
			if call := l.Func.Call(instr); call.Callee != nil && known.Draws(call.Callee) || slices.ContainsFunc(call.Args, isTable) {
				return true
			}
		}
	}
	return false
}
