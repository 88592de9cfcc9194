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
	return first(l.Effects, l.changesOtherEntry)
}

func (l *Loop) changesOtherEntry(e *Effect) bool {
	switch {
	case !e.ChangesMap() || !e.Repeats:
		return false
	case !l.IsKey(e.Key):
		return (!l.Single || e.Op == effect.Insert) && !e.isFilteredOut()
	}
	// An entry that is deleted and stored again is a new one.
	return e.Op == effect.Insert && slices.ContainsFunc(l.Effects[:slices.Index(l.Effects, e)], func(earlier *Effect) bool {
		_, deferred := earlier.Instr.(*ssa.Defer)
		return earlier.ChangesMap() && earlier.Op != effect.Insert && !deferred && l.Leads(earlier.Block, e.Block)
	})
}

// Picks reports whether what x gives or does depends on which entry takes it.
func (x *Exit) Picks() bool {
	d := x.Takes()
	return !x.OnlyEntry() && (d.Carried() != 0 || !x.Pinned && d != 0)
}

// Takes returns what the outputs of x, and the lasting effects on its way, depend on.
func (x *Exit) Takes() Dependence {
	d := x.Gives()
	for _, e := range x.Effects {
		if e.Survives(x) {
			d |= e.Uses()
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
	for _, e := range l.Effects {
		switch {
		case !e.Repeats || e.Op == effect.Sort:
		case x.Tests() == 0 && x.Kind != Cancellation && (!l.Leads(e.Block, x.Block) || e.Uses()|e.Tests() == 0):
			// The first iteration takes x or none does.
		case e.Fold == effect.Constant && e.Uses() == 0 && (e.Precedes(x) || x.Always(func(c program.Cond) bool { return e.isOld(c.Value) })):
			// Whenever x is taken, the flag has been set.
		case e.Survives(x):
			unfinished = append(unfinished, e)
		}
	}
	return unfinished
}

// Rival returns another exit that a different entry can take instead of x, with
// a different outcome, or nil.
func (x *Exit) Rival() *Exit {
	if x.OnlyEntry() || x.Tests() == 0 {
		return nil
	}
	for _, y := range x.loop.Exits {
		if y != x && y.Tests() != 0 && !y.OnlyEntry() && !x.sameOutcome(y) && !x.samePin(y) {
			return y
		}
	}
	return nil
}

// samePin reports whether x and y lie behind one test of the key, so that a
// single entry decides between them.
func (x *Exit) samePin(y *Exit) bool {
	return x.Pinned && y.Pinned && slices.ContainsFunc(x.Conditions, func(pin program.Cond) bool {
		is := func(c program.Cond) bool { return c == pin }
		return x.loop.pins(pin) && x.Always(is) && y.Always(is)
	})
}

func (x *Exit) sameOutcome(y *Exit) bool {
	f := x.loop.Func
	return x.Returns == y.Returns && x.target == y.target && x.jumpLabel() == y.jumpLabel() && x.sameInvariants(y) &&
		slices.EqualFunc(x.Outputs, y.Outputs, func(a, b Output) bool { return a.Phi == b.Phi && sameExpression(f, a.Value, b.Value) }) &&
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
		return l.Dependence(a)|l.Dependence(b) == 0 && !sameExpression(l.Func, a, b)
	})
}

// jumpLabel spells out where x jumps to, unless that is the end of its own loop.
func (x *Exit) jumpLabel() string {
	if branch, ok := x.Stmt.(*ast.BranchStmt); ok && !x.loop.isOwnBreak(branch) {
		return branch.Tok.String() + " " + branch.Label.String()
	}
	return ""
}

// Erratic reports whether it can depend on the order whether x is taken at all.
// A count that only grows passes a limit in every order or in none, as long as
// the test looks at nothing else.
func (x *Exit) Erratic() bool {
	l := x.loop
	if x.OnlyEntry() || x.Tests().Carried() == 0 || x.followsLast() {
		return false
	}
	for _, c := range x.Conditions {
		if l.Dependence(c.Value).Carried() != 0 && !x.passesLimit(c) {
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
	return step.IsCounter() && step.isOld(r.X) && step.Precedes(x) && len(x.Conditions) == len(step.Conditions)+1
}

// OrderMatters reports whether x lets the order of the entries reach a result
// or an effect.
func (x *Exit) OrderMatters() bool {
	return x.Picks() || len(x.Unfinished()) > 0 || x.Rival() != nil || x.Erratic() || x.cutsCallsShort()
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
	if !ok || r.Op != token.EQL || !program.IsInt(r.Y, 0) || !l.isLength(r.X) {
		return false
	}
	return l.Func.After(deletion.Instr, l.entry.Instrs[0]).Has(l.Func.CallOf(r.X).Instr)
}

// Proof returns why order cannot matter to x, if it cannot.
func (x *Exit) Proof() proof.Proof {
	switch {
	case x.OrderMatters():
		return proof.None
	case x.OnlyEntry():
		return proof.SingleEntry
	case x.Pinned:
		return proof.PinnedKey
	case x.followsLast():
		return proof.LastEntry
	}
	return proof.SameOutcome
}
