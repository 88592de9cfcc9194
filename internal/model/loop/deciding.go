package loop

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file recognises the exits that depend on the entry, and the work that they cut short.

// DecidingExits returns the exits that some entries take and others pass by.
func (l *Loop) DecidingExits() []*Exit {
	return slices.DeleteFunc(slices.Clone(l.Exits), func(x *Exit) bool {
		return x.Kind != Deciding || !x.Tests().OnEntry() || x.OnlyEntry()
	})
}

// lastTest returns the innermost condition of the deciding exit x.
func (x *Exit) lastTest() program.Cond { return x.Conditions[len(x.Conditions)-1] }

// IsLookup reports whether x is taken only for an entry that has been singled out.
func (x *Exit) IsLookup() bool { return x.Pinned || x.Always(x.loop.Identifies) }

// HandsOverValue reports whether x passes on the entry's value itself, as a
// search does.
func (x *Exit) HandsOverValue() bool {
	return slices.ContainsFunc(x.Outputs, func(o Output) bool {
		return !program.IsError(o.Value.Type()) && program.IsReference(o.Value.Type()) && x.loop.Dependence(o.Value)&OnValue != 0
	})
}

// Differs reports whether c finds that the entry is out of step with something:
// have[k] != want.
func (l *Loop) Differs(c program.Cond) bool {
	r, ok := c.Relation()
	return ok && r.Op == token.NEQ && l.Dependence(r.X).OnEntry() && l.Dependence(r.Y).OnEntry()
}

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

// givesUp reports whether x is a return or a break that the loop's own body
// decides on. A jump to somewhere else has other plans, and what the body of
// an inner range over a function did on its way out cannot be seen from here.
func (x *Exit) givesUp() bool {
	if jump, ok := x.Stmt.(*ast.BranchStmt); ok &&
		(jump.Tok != token.BREAK || jump.Label != nil && !x.loop.hasLabel(x.loop.Func.Prog.Info.Uses[jump.Label])) {
		return false
	}
	l := x.loop
	// The last test has to be about the entry, and not the answer of a callback that has had enough.
	last := x.lastTest()
	if call := l.Func.CallOf(last.Value); !l.Dependence(last.Value).OnEntry() || call != nil && !last.True && l.isCallback(call) ||
		l.isPrecaution(last) {
		return false
	}
	return !slices.ContainsFunc(x.Conditions, func(c program.Cond) bool {
		r, ok := c.Relation()
		return ok && l.Func.IsPlumbing(r.X)
	})
}

// isPrecaution matches the tests that only keep the next lines from a panic, for
// an entry that is not expected to occur: v == nil, len(v) == 0, len(parts) != 2 after
// a split, and !ok after a type assertion or a lookup.
func (l *Loop) isPrecaution(c program.Cond) bool {
	if r, ok := c.Relation(); ok {
		if split := l.Func.CallOf(l.Func.LenOperand(r.X)); split != nil && known.Splits[split.Name] {
			return r.Op == token.NEQ || r.Op == token.LSS
		}
		return r.Op == token.EQL && (program.IsNil(r.Y) && l.IsValue(r.X) || program.IsInt(r.Y, 0) && l.IsValue(l.Func.LenOperand(r.X)))
	}
	switch found := l.Func.Producer(c.Value).(type) {
	case *ssa.TypeAssert:
		return !c.True
	case *ssa.Lookup:
		return !c.True && found.CommaOk
	}
	return false
}

// isCallback reports whether call is of a function that was passed in.
func (l *Loop) isCallback(call *program.Call) bool {
	_, given := l.Func.Source(call.Instr.Common().Value).(*ssa.Parameter)
	return given && call.Callee == nil
}

func (l *Loop) precedesInIteration(a, b *ssa.BasicBlock) bool {
	return l.order[a] <= l.order[b] && l.Leads(a, b)
}

// KeyPattern returns the kind of pattern as which the key has to match for x to be taken.
func (x *Exit) KeyPattern() (known.PatternKind, bool) {
	var kind known.PatternKind
	for _, c := range x.Conditions {
		if matches, ok := x.loop.keyPattern(c); ok && x.Always(func(other program.Cond) bool { return other == c }) {
			kind = matches
		} else if x.loop.Dependence(c.Value).OnEntry() {
			return 0, false // another test may tell the entries apart
		}
	}
	return kind, kind != 0
}
