package loop

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file recognises the folds that are written with a condition on the old value.

func (e *Effect) recogniseFold() {
	if e.Fold != effect.Replace || e.Value == nil || e.Op != effect.Assign && e.Op != effect.Insert {
		return
	}
	for _, c := range e.Conditions {
		if operator := e.beats(c); operator != token.ILLEGAL {
			// The proof is not here: any other condition on the old value is carried state.
			e.Fold, e.Operator = effect.Extremum, operator
			return
		}
	}
	if from, ok := e.flagTested(); ok {
		// ok = ok && f(v) can only ever change ok to false.
		e.Fold, e.Literal = effect.Constant, effect.StoreOf(constant.MakeBool(!from), e.Value.Type()).Literal
	}
}

// beats returns > or < if c says that the value which e stores is that much to the old one.
func (e *Effect) beats(c program.Cond) token.Token {
	f := e.loop.Func
	r, ok := c.Relation()
	if ok && e.IsOld(r.X) {
		r = r.Mirror()
	}
	switch {
	case !ok || !r.IsOrdering() || e.Value == nil || !e.IsOld(r.Y) || !f.SameExpression(r.X, e.Value):
		return token.ILLEGAL
	case e.isOvertaken(r.Y):
		return token.ILLEGAL
	case r.Op == token.LSS || r.Op == token.LEQ:
		return token.LSS
	}
	return token.GTR
}

// isOvertaken reports whether the iteration may store to the slot of e between reading old and e.
func (e *Effect) isOvertaken(old ssa.Value) bool {
	l := e.loop
	read, ok := l.Func.Producer(old).(ssa.Instruction)
	return ok && !e.IsRegister() && slices.ContainsFunc(l.Effects, func(other *Effect) bool {
		isBetween := other.Block != e.Block && read.Block().Dominates(other.Block) && l.Leads(other.Block, e.Block)
		return other.Slot == e.Slot && isBetween
	})
}

// IsOld reports whether v is the value that e replaces.
func (e *Effect) IsOld(v ssa.Value) bool {
	if e.IsRegister() {
		return slices.Contains(e.Versions, v)
	}
	f := e.loop.Func
	return v != nil && f.IsWhole(v, e.Slot, e.Instr) && e.loop.defines(f.Producer(v))
}

// flagTested returns the value that the boolean variable of e is known to have
// before e.
func (e *Effect) flagTested() (value, ok bool) {
	if !program.IsBasic(e.Value.Type(), types.IsBoolean) {
		return false, false
	}
	for _, value := range []bool{true, false} {
		if e.Always(func(c program.Cond) bool { return e.IsOld(c.Value) && c.True == value }) {
			return value, true
		}
	}
	return false, false
}

// isPartOfFold reports whether the condition c of e looks at the old value only as
// the fold does, so that e comes to the same in any order.
func (e *Effect) isPartOfFold(c program.Cond) bool {
	switch {
	case e.Fold == effect.Extremum && e.Value != nil:
		// if first || v < least { least, first = v, false }
		wins := func(c program.Cond) bool { return e.beats(c) == e.Operator || e.isFirstCandidate(c) }
		// In if first || ok(v) && v < least, the first entry gets past the filter.
		isUneven := func(other program.Cond) bool {
			return !wins(other) && !e.Requires(other) && slices.ContainsFunc(e.Conditions, e.isFirstCandidate)
		}
		return wins(c) && e.Always(wins) && !slices.ContainsFunc(e.Conditions, isUneven)
	case e.Fold == effect.Constant:
		return e.testsSlot(c) // if !seen[v] { seen[v] = true }
	}
	return e.initialises() && e.testsSlot(c)
}

// isFirstCandidate matches the test of a flag that changes whenever e happens, and
// only then, and the test for the absence of the entry that e stores.
func (e *Effect) isFirstCandidate(c program.Cond) bool {
	if program.IsBasic(e.Value.Type(), types.IsFloat) {
		return false // a NaN wins only if it comes first
	}
	if e.Op == effect.Insert {
		return e.findsAbsent(c) && isPresence(c.Value)
	}
	return slices.ContainsFunc(e.loop.Effects, func(flag *Effect) bool {
		value, isBool := program.Bool(flag.Value)
		isOneFlag := len(flag.Peers()) == 1 && !e.loop.Dependence(flag.Key, flag.In, e.In).OnEntry()
		return isBool && value != c.True && flag.IsOld(c.Value) && flag.Block == e.Block && isOneFlag
	})
}

// testsSlot reports whether c depends on earlier iterations only by the value that e replaces.
func (e *Effect) testsSlot(c program.Cond) bool {
	if r, ok := c.Relation(); ok {
		return e.readsSlot(r.X) && e.loop.Dependence(r.Y).onOrder() == 0
	}
	return e.readsSlot(c.Value)
}

// readsSlot is like IsOld, and also accepts the ok of v, ok := m[key].
func (e *Effect) readsSlot(v ssa.Value) bool {
	f := e.loop.Func
	lookup, ok := f.Producer(v).(*ssa.Lookup)
	if !ok || e.Key == nil {
		return e.IsOld(v)
	}
	return f.Place(lookup.X) == e.Target && f.SameExpression(lookup.Index, e.Key)
}

// findsAbsent matches x == nil and the !ok of a lookup, for what e stores to.
func (e *Effect) findsAbsent(c program.Cond) bool {
	if r, ok := c.Relation(); ok {
		return r.Op == token.EQL && program.IsNil(r.Y) && e.readsSlot(r.X)
	}
	return !c.True && isPresence(c.Value) && e.readsSlot(c.Value)
}

func isPresence(v ssa.Value) bool {
	extract, ok := v.(*ssa.Extract)
	return ok && extract.Index == 1
}

// initialises matches if x == nil { x = make(...) } and its forms for a map's entry,
// where any iteration would store the same.
func (e *Effect) initialises() bool {
	isPlain := e.Fold == effect.Replace || e.Fold == effect.Constant
	return isPlain && e.Value != nil && e.loop.Dependence(e.Value) == 0 && e.Always(e.findsAbsent)
}

// prepares reports whether e initialises a variable in each iteration that goes on
// to other, so that other never finds it absent, nor leaves it so.
func (e *Effect) prepares(other *Effect) bool {
	if !e.initialises() || e == other {
		return e.initialises()
	}
	isOwn := func(c program.Cond) bool { return !e.findsAbsent(c) && !slices.Contains(other.Conditions, c) }
	replaces := other.Slot == e.Slot && (other.Op == effect.Delete || other.Fold == effect.Replace || other.Fold == effect.Constant)
	isOtherEntry := other.Target == e.Target && e.Key != nil && other.Key != nil && !e.loop.Func.SameExpression(e.Key, other.Key)
	return !replaces && !isOtherEntry && e.loop.Precedes(e.Block, other.Block) && !slices.ContainsFunc(e.Conditions, isOwn)
}

// IsCounter matches n++.
func (e *Effect) IsCounter() bool {
	if e.Fold != effect.Sum || e.Operator != token.ADD || e.PerEntry || e.Op != effect.Assign {
		return false
	}
	step, isConst := program.Int(e.Value)
	return isConst && step > 0 && !e.subtracts() || e.Value == nil && len(e.Inputs) == 0
}

func (e *Effect) subtracts() bool {
	op, ok := e.Instr.(*ssa.BinOp)
	if store, isStore := e.Instr.(*ssa.Store); isStore {
		op, ok = store.Val.(*ssa.BinOp)
	}
	return ok && op.Op == token.SUB
}

// Counter returns the effect that steps a counter, if that counter is all that
// d carries over from earlier iterations.
func (l *Loop) Counter(d Dependence) *Effect {
	for _, e := range l.Effects {
		if e.Repeats && e.Variable == d.Carried() && e.Fold == effect.Sum && e.Op == effect.Assign && !e.PerEntry &&
			l.Dependence(e.Inputs...) == 0 {
			return e
		}
	}
	return nil
}
