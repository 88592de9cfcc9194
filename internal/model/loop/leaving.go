package loop

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/proof"
)

// This file says whether order can matter because a loop is left early, or
// changes which entries it visits.

// OtherEntryChange returns a change to an entry that the loop may or may not
// visit afterwards, or nil.
func (l *Loop) OtherEntryChange() *Effect {
	return First(l.Effects, l.changesOtherEntry)
}

func (l *Loop) changesOtherEntry(e *Effect) bool {
	switch {
	case !e.ChangesMap() && !e.mayChangeMap() || !e.Repeats:
		return false
	case !l.IsKey(e.Key):
		return !l.Single || e.Op == effect.Insert
	}
	// An entry that is deleted and stored again is a new one.
	return e.Op == effect.Insert && slices.ContainsFunc(l.Effects[:slices.Index(l.Effects, e)], func(earlier *Effect) bool {
		_, deferred := earlier.Instr.(*ssa.Defer)
		return earlier.ChangesMap() && earlier.Op != effect.Insert && !deferred && l.Leads(earlier.Block, e.Block)
	})
}

// mayChangeMap matches a change to dst after dst := m; if keep { dst = maps.Clone(m) }.
func (e *Effect) mayChangeMap() bool {
	return !e.IsRegister() && e.Op != effect.Assign && e.loop.Func.MayBeSame(e.Target, e.loop.Map, e.loop.first)
}

// Picks reports whether what x gives or does depends on which entry takes it.
func (x *Exit) Picks() bool {
	d := x.Takes()
	return !x.OnlyEntry() && (d.onOrder() != 0 || !x.Pinned && d != 0)
}

// Takes returns what the outputs of x, and the lasting effects on its way, depend on.
func (x *Exit) Takes() Dependence {
	d := x.Gives()
	for _, e := range x.Effects {
		if e.Survives(x) {
			d |= e.Uses() | (x.loop.Dependence(e.In) | x.loop.callees[e.Instr]).under(e.Tests())
			if e.Block != x.Block {
				d |= e.Tests()
			}
		}
	}
	return d
}

// Unfinished returns the effects that x may leave done for some entries and not
// for others, where that can be seen.
func (x *Exit) Unfinished() []*Effect {
	l := x.loop
	if x.OnlyEntry() || x.followsLast() {
		return nil
	}
	var unfinished []*Effect
	tests := x.Tests()
	for _, e := range l.Effects {
		switch {
		case !e.Repeats:
		case tests == 0 && x.Kind != Cancellation && (!l.Leads(e.Block, x.Block) || e.isUniform()):
			// The first iteration takes x or none does.
		case e.Fold == effect.Constant && e.Uses() == 0 && (e.Precedes(x) || x.Always(func(c program.Cond) bool { return e.IsOld(c.Value) })):
			// Whenever x is taken, the flag has been set.
		case e.Survives(x):
			unfinished = append(unfinished, e)
		}
	}
	return unfinished
}

// Rivals returns the other exits that a different entry can take instead of x, with a different outcome.
func (x *Exit) Rivals() []*Exit {
	if x.OnlyEntry() || x.Tests() == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(x.loop.Exits, x.loop.Aborts), func(y *Exit) bool {
		// For two entries, one expression of the entry is two outcomes.
		givesItsEntry := x.Pinned && x.Takes().OnEntry()
		agrees := x.sameOutcome(y) && !givesItsEntry
		return y == x || y.Tests() == 0 || y.OnlyEntry() || agrees || x.samePin(y.Guard)
	})
}

// Rival returns the first of those, or nil.
func (x *Exit) Rival() *Exit {
	if rivals := x.Rivals(); len(rivals) > 0 {
		return rivals[0]
	}
	return nil
}

func (x *Exit) sameOutcome(y *Exit) bool {
	f := x.loop.Func
	return x.Returns == y.Returns && (x.Kind == Abort) == (y.Kind == Abort) && x.target == y.target && x.jumpLabel() == y.jumpLabel() && x.sameInvariants(y) &&
		slices.EqualFunc(x.Outputs, y.Outputs, func(a, b Output) bool { return a.Phi == b.Phi && f.SameExpression(a.Value, b.Value) }) &&
		slices.EqualFunc(x.Effects, y.Effects, func(a, b *Effect) bool {
			return a == b || a.Fold == effect.Constant && a.Action == b.Action && a.Slot == b.Slot
		})
}

// sameInvariants reports whether x and y, which have one target, agree on the values
// that they bring there and that owe nothing to the loop, such as an outer loop's count.
func (x *Exit) sameInvariants(y *Exit) bool {
	if x.target == nil {
		return true
	}
	l := x.loop
	fromX, fromY := slices.Index(x.target.Preds, x.Block), slices.Index(x.target.Preds, y.Block)
	return !slices.ContainsFunc(x.target.Instrs, func(instr ssa.Instruction) bool {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			return false
		}
		a, b := phi.Edges[fromX], phi.Edges[fromY]
		return l.Dependence(a)|l.Dependence(b) == 0 && !l.Func.SameExpression(a, b)
	})
}

// jumpLabel spells out where x jumps to, unless that is the end of its own loop.
func (x *Exit) jumpLabel() string {
	if branch, ok := x.Stmt.(*ast.BranchStmt); ok && !x.loop.IsOwnBreak(branch) {
		return branch.Tok.String() + " " + branch.Label.String()
	}
	return ""
}

// Erratic reports whether it can depend on the order whether x is taken at all.
// A count that only grows passes a limit in every order or in none, as long as
// the test looks at nothing else.
func (x *Exit) Erratic() bool {
	l := x.loop
	if x.OnlyEntry() || x.Tests().onOrder() == 0 || x.followsLast() {
		return false
	}
	for _, c := range x.Conditions {
		if l.Dependence(c.Value).onOrder() != 0 && !x.passesLimit(c) {
			return true
		}
	}
	return false
}

// passesLimit matches n++; if n > limit, where x is tested each time n grows.
func (x *Exit) passesLimit(c program.Cond) bool {
	l := x.loop
	r, ok := c.Relation()
	if !ok || l.Dependence(r.Y) != 0 || r.Op != token.GTR && r.Op != token.GEQ && r.Op != token.EQL {
		return false
	}
	var steps []*Effect
	for _, e := range l.Effects {
		if e.Variable&l.Dependence(r.X) != 0 {
			steps = append(steps, e)
		}
	}
	if len(steps) != 1 {
		return false
	}
	step := steps[0]
	return step.IsCounter() && step.IsOld(r.X) && step.Precedes(x) && len(x.Conditions) == len(step.Conditions)+1
}

// followsLast matches delete(m, k); if len(m) == 0 { x }, which only the last entry can take.
func (x *Exit) followsLast() bool {
	l := x.loop
	changes := slices.DeleteFunc(slices.Clone(l.Effects), func(e *Effect) bool { return !e.ChangesMap() })
	if len(changes) != 1 || len(x.Conditions) != len(changes[0].Conditions)+1 {
		return false
	}
	deletion := changes[0]
	if deletion.Op != effect.Delete || !l.IsKey(deletion.Key) || !deletion.Precedes(x) || deletion.Tests().Carried() != 0 {
		return false
	}
	r, ok := x.Conditions[len(x.Conditions)-1].Relation()
	if !ok || r.Op != token.EQL || !program.IsInt(r.Y, 0) || !l.IsLength(r.X) {
		return false
	}
	return l.Func.After(deletion.Instr, l.first.Instrs[0]).Has(l.Func.CallOf(r.X).Instr)
}

// Proof returns why order cannot matter to x, or proof.None. An unknown call before
// x has a conflict of its own.
func (x *Exit) Proof() proof.Proof {
	// Whether x is taken, what it hands on, and what has been done by then.
	hasOneOutcome := !x.Erratic() && x.Rival() == nil && !x.Picks() && len(x.Unfinished()) == 0
	switch {
	case x.OnlyEntry():
		return proof.SingleEntry
	case x.loop.ignoresEntries() && x.Kind != Cancellation:
		return proof.SameWork
	case !hasOneOutcome:
		return proof.None
	case x.Pinned:
		return proof.PinnedKey
	case x.followsLast():
		return proof.LastEntry
	}
	return proof.SameOutcome
}

// OrderMatters reports whether x is without a proof.
func (x *Exit) OrderMatters() bool { return x.Proof() == proof.None }
