package loop

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file describes the exits that depend on the entry, and the work that they cut short.

// Decides reports whether some entries take x and others pass it by, for what they are.
func (x *Exit) Decides() bool { return x.Kind == Deciding && x.Tests().OnEntry() && !x.OnlyEntry() }

// IsWork reports whether e does something for its entry that is meant to be
// done for all of them, unlike keeping a score or setting a flag.
func (e *Effect) IsWork() bool {
	switch e.Op {
	case effect.Assign:
		return e.PerEntry || e.Fold == effect.Append
	case effect.Log, effect.Report, effect.Sort:
		return false
	}
	return e.Uses().OnEntry() || e.PerEntry
}

// IsForAll reports whether e happens for each entry that takes no exit.
func (e *Effect) IsForAll() bool {
	l := e.loop
	return !slices.ContainsFunc(e.Conditions, func(c program.Cond) bool {
		return l.Dependence(c.Value).OnEntry() && !slices.ContainsFunc(l.Exits, func(x *Exit) bool {
			return slices.Contains(x.Conditions, program.Cond{Value: c.Value, True: !c.True})
		})
	})
}

// SkippedWork returns work that follows the bare exit x for the entries that
// pass it by, and that those after the one that takes it go without.
func (x *Exit) SkippedWork() *Effect {
	l := x.loop
	succeeds := x.Returns && len(x.Effects) == 0 && len(x.Results) == 1 && program.IsError(x.Results[0].Type()) && program.IsNil(x.Results[0])
	if !x.Bare() && !succeeds || !x.givesUp() {
		return nil
	}
	work := slices.DeleteFunc(x.Unfinished(), func(e *Effect) bool { return !e.IsWork() || e.Pinned || e.DeletesEntry() })
	// An entry that has had its turn when the loop stops is not being skipped.
	if slices.ContainsFunc(work, func(e *Effect) bool { return e.Precedes(x) }) {
		return nil
	}
	for _, e := range work {
		if !l.precedesInIteration(e.Block, x.Block) {
			return e
		}
	}
	return nil
}

// givesUp reports whether x is a return or a break of the loop's own body. A jump
// to somewhere else has other plans, and what the body of an inner range over a
// function did on its way out cannot be seen from here.
func (x *Exit) givesUp() bool {
	l := x.loop
	if jump, ok := x.Stmt.(*ast.BranchStmt); ok && !l.isOwnBreak(jump) {
		return false
	}
	return !slices.ContainsFunc(x.Conditions, func(c program.Cond) bool {
		r, ok := c.Relation()
		return ok && l.Func.IsPlumbing(r.X)
	})
}

func (l *Loop) precedesInIteration(a, b *ssa.BasicBlock) bool {
	return l.order[a] <= l.order[b] && l.Leads(a, b)
}

// StartsList matches an exit that leaves a list, which the loop would go on filling, with one element:
//
//	if list == nil {
//		list = []T{v}
//		return
//	}
//	list = append(list, v)
func (x *Exit) StartsList() bool {
	l := x.loop
	if len(x.Outputs) > 0 || x.Tests().OnEntry() {
		return false
	}
	return slices.ContainsFunc(x.Effects, func(e *Effect) bool {
		isEmpty := func(c program.Cond) bool {
			r, ok := c.Relation()
			return ok && r.Op == token.EQL && (program.IsNil(r.Y) && e.isOld(r.X) || program.IsInt(r.Y, 0) && e.isOld(cmp.Or(l.Func.LenOperand(r.X), r.X)))
		}
		return e.Uses().OnEntry() && x.Always(isEmpty) && slices.ContainsFunc(e.peers(), func(peer *Effect) bool { return peer.Fold == effect.Append })
	})
}

// FollowsSuccess matches if result, err = try(x); err == nil { return }, where the entry is the function try.
func (x *Exit) FollowsSuccess() bool {
	l := x.loop
	return x.Always(func(c program.Cond) bool {
		failed := failedError(l.Func, program.Cond{Value: c.Value, True: !c.True})
		call := l.Func.CallOf(failed)
		return call != nil && call.Callee == nil && l.IsValue(call.Instr.Common().Value) && l.dependenceOfAll(call.Args) == 0
	})
}
