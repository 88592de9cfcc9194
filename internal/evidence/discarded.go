package evidence

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file holds the predicates of the assumption that a loop's leftovers are thrown away.

func isDiscarded(h *hazard.Hazard) bool {
	var effects []*loop.Effect
	switch {
	case h.Harm == hazard.LeavesUnfinished:
		effects = h.Exit.Unfinished()
	case h.Effect != nil && h.Kind != hazard.Rekeying && h.Kind != hazard.OtherEntry:
		effects = append(effects, h.Effect)
	}
	return len(effects) > 0 && !slices.ContainsFunc(effects, func(e *loop.Effect) bool { return isSeen(e, h.Exit) })
}

// isSeen reports whether code is likely to see e after the exit x, or after the last
// entry if x is nil. It is not if the function wipes it first, or only asks whether a
// map of its own is empty.
func isSeen(e *loop.Effect, x *loop.Exit) bool {
	if e.IsRegister() || e.Target.Root == nil || e.Conflict() == loop.CarriedState && x == nil {
		return true
	}
	l := e.Loop()
	wipes := wipesOf(e)
	reach := l.After(x, wipes...)
	if slices.ContainsFunc(e.Readers(), func(use program.Use) bool {
		return reach.Has(use.Instr) && !slices.Contains(wipes, use.Instr) && (!testsEmptiness(l.Func, use) || decidesEmptiness(e, x))
	}) {
		return true
	}
	// A return from the body of a range over a function is not in its reach.
	returns := reach.Returns(l.Start().Parent()) || x != nil && x.Returns && x.Block.Parent() != l.Start().Parent()
	isDeferred := func(wipe ssa.Instruction) bool { return isDeferredBefore(l, wipe) }
	isWiped := len(wipes) > 0 && !returns || slices.ContainsFunc(wipes, isDeferred)
	return !e.IsPrivate() && !isWiped && !leavesOnlyIfEmpty(e, x)
}

// isDeferredBefore matches defer clear(m) and defer func() { s.m = nil }(), above the loop.
func isDeferredBefore(l *loop.Loop, wipe ssa.Instruction) bool {
	sites := []ssa.Instruction{wipe}
	if body := wipe.Parent(); body != l.Start().Parent() && wipe.Block() == body.Blocks[0] {
		sites = l.Func.Sites(body)
	}
	return slices.ContainsFunc(sites, func(site ssa.Instruction) bool {
		_, defers := site.(*ssa.Defer)
		return defers && site.Parent() == l.Start().Parent() && site.Block().Dominates(l.Start().Block())
	})
}

// wipesOf returns each clear(m) and s.m = other, for the target of e, that is no part of an iteration. A callee may do it.
func wipesOf(e *loop.Effect) []ssa.Instruction {
	f := e.Loop().Func
	var wipes []ssa.Instruction
	for _, other := range e.OtherChanges() {
		// A store wipes out what came before it, but not what it stores itself.
		isEarlier := other.Instr.Block() == e.Instr.Block() && f.Position(other.Instr) <= f.Position(e.Instr)
		if !isEarlier && !other.Maybe && (other.Op == effect.Clear || other.Op == effect.Assign && other.Replaces()) {
			wipes = append(wipes, other.Instr)
		}
	}
	return wipes
}

// leavesOnlyIfEmpty matches a function that cannot return after x until the map of e is empty:
//
//	for len(m) > 0 { sweep; wait }
func leavesOnlyIfEmpty(e *loop.Effect, x *loop.Exit) bool {
	l := e.Loop()
	if x == nil || x.Returns || e.Target != l.Map {
		return false
	}
	isEmpty := func(c program.Cond) bool {
		r, ok := c.Relation()
		return ok && l.IsLength(r.X) && program.IsInt(r.Y, 0) && (r.Op == token.EQL || r.Op == token.LEQ)
	}
	return !slices.ContainsFunc(program.Returns(l.Start().Parent()), func(ret *ssa.Return) bool {
		return x.After().Has(ret) && !slices.ContainsFunc(l.Func.Guards(ret.Block()), isEmpty)
	}) && x.After().Returns(l.Start().Parent())
}

// testsEmptiness matches the len(m) == 0 that ends a polling loop.
func testsEmptiness(f *program.Func, use program.Use) bool {
	call, ok := use.Instr.(*ssa.Call)
	return ok && f.Call(call).Builtin == "len" && program.IsMap(use.Operand.Type()) &&
		!slices.ContainsFunc(*call.Referrers(), func(user ssa.Instruction) bool {
			test, ok := user.(*ssa.BinOp)
			if !ok {
				return true
			}
			r, _ := program.Cond{Value: test}.Relation()
			return !program.IsInt(r.Y, 0)
		})
}

// decidesEmptiness reports whether it can depend on the order if the map that e
// changes is empty after x. It cannot if each entry of the loop's map goes on its
// own merits, and the one that stops the loop stays.
func decidesEmptiness(e *loop.Effect, x *loop.Exit) bool {
	l := e.Loop()
	if e.Target != l.Map {
		return x != nil || slices.ContainsFunc(e.Peers(), func(peer *loop.Effect) bool { return peer.Op == effect.Delete })
	}
	return x != nil && x.Tests().Carried() != 0 || slices.ContainsFunc(l.Effects, func(change *loop.Effect) bool {
		return change.ChangesMap() && (!l.IsKey(change.Key) || change.Tests().Carried() != 0 || x != nil && l.Leads(change.Block, x.Block))
	})
}
