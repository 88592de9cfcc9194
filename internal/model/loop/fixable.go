package loop

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file holds those preconditions of the fixes that syntax cannot show,
// because an alias or a callee may be involved.

// CanFinish reports whether the loop, if it went on past exits, would do what it
// does now in an order that has the entries which take them last, and leave the
// same state in every order.
func (l *Loop) CanFinish(exits []*Exit) bool {
	keepsToEntry := l.OtherEntryChange() == nil || l.PresumedKey() != ""
	return keepsToEntry && !l.hasSecondFault(exits) && !slices.ContainsFunc(exits, func(x *Exit) bool {
		return x.Tests().Carried() != 0 || x.isUndecided() || slices.ContainsFunc(l.Effects, func(e *Effect) bool {
			return e.hidesInTestFor(x) && l.precedesInIteration(e.Block, x.Block)
		})
	})
}

// isUndecided matches a callback's "return check(k)", where the answer is no boolean.
func (x *Exit) isUndecided() bool {
	stop := x.loop.StopsOn()
	return stop != Never && stop != OnFalse && stop != OnTrue && x.loop.endsIteration(x.Block)
}

// Continues returns the statements with which the loop's callback is sure to let it go on.
func (l *Loop) Continues() []ast.Stmt {
	if l.walk == nil {
		return nil
	}
	var statements []ast.Stmt
	for _, ret := range program.Returns(l.entry.Parent()) {
		if stops, _ := l.walk.outcomes(l.Func, ret); !stops && l.statementAt(ret.Pos()) != nil {
			statements = append(statements, l.statementAt(ret.Pos()))
		}
	}
	return statements
}

// hasSecondFault reports whether order would still decide which entries the loop
// deals with, or what it stores, without the given exits. The order of its calls
// and lists does not count: nearly every loop that does some work has one.
func (l *Loop) hasSecondFault(exits []*Exit) bool {
	return slices.ContainsFunc(l.Exits, func(x *Exit) bool {
		return !slices.Contains(exits, x) && x.Kind != ErrorExit && x.Kind != Cancellation && x.OrderMatters()
	}) || slices.ContainsFunc(l.Effects, func(e *Effect) bool {
		conflict := e.Conflict()
		return conflict == LastWriter && !e.holdsVerdict() || conflict == CarriedState
	})
}

// holdsVerdict matches the stores to ok and err below. Every entry that gets past
// the exits has stored the same.
//
//	if ok, err = check(k); err != nil || !ok { return }
func (e *Effect) holdsVerdict() bool {
	tests := func(c program.Cond) bool {
		r, isRelation := c.Relation()
		return c.Value == e.Value || isRelation && r.X == e.Value && program.IsNil(r.Y)
	}
	return e.Op == effect.Assign && e.Value != nil && slices.ContainsFunc(e.loop.Exits, func(x *Exit) bool {
		return slices.ContainsFunc(x.Conditions, tests)
	})
}

// hidesInTestFor matches a change made by a call that looks like a mere test,
// unless x is taken only when the call says that it made none:
//
//	if tryRemove(m, k) { return }
func (e *Effect) hidesInTestFor(x *Exit) bool {
	call, ok := e.Instr.(*ssa.Call)
	if !ok || e.isRegister() || e.Target.Root == nil || len(*call.Referrers()) == 0 {
		return false
	}
	unchanged := program.Cond{Value: call, True: e.Signal == effect.ReturnsFalse}
	return e.Signal == effect.NoSignal || !x.Always(func(c program.Cond) bool { return c == unchanged })
}

// CanPostpone reports whether it would change nothing else if store, which is
// to the loop's own map, took effect only after the loop.
func (l *Loop) CanPostpone(store *Effect) bool {
	return store.Tests().Carried() == 0 && l.OrderlessBut((*Effect).ChangesMap) && !slices.ContainsFunc(l.Effects, func(e *Effect) bool {
		call, ok := e.Instr.(*ssa.Call)
		deletesInPlace := ok && l.Func.Call(call).Builtin == "delete" && l.IsKey(e.Key) && e.Tests().Carried() == 0
		return e != store && e.ChangesMap() && !deletesInPlace
	})
}

// OrderlessBut reports whether order matters to nothing in the loop but the
// effects that mended accepts. A fix that gives only those the result of one
// order could otherwise combine it with what another order does to the rest.
func (l *Loop) OrderlessBut(mended func(*Effect) bool) bool {
	return !slices.ContainsFunc(l.Exits, func(x *Exit) bool { return x.Kind != ErrorExit && x.OrderMatters() }) &&
		!slices.ContainsFunc(slices.Concat(l.Effects, l.Calls()), func(e *Effect) bool {
			if mended(e) || e.Op == effect.Log {
				return false
			}
			_, lists := e.listing()
			return lists || e.Conflict() != Commutes || l.changesOtherEntry(e)
		})
}

// OnlyLists reports whether order matters to nothing in the loop but the positions
// in one list. It does to the elements too if they are numbered, say.
func (l *Loop) OnlyLists() bool {
	listings := l.Listings()
	if len(listings) != 1 || l.Dependence(listings[0].Element).Carried() != 0 {
		return false
	}
	return l.OrderlessBut(func(e *Effect) bool { return e == listings[0].Effect })
}

// KeyNumber returns which of the variables of the range statement, or of the
// callback's parameters, is the map's key. It counts from 1, and gives 0 for none.
func (l *Loop) KeyNumber() int {
	switch {
	case l.header == nil:
		return 1 + slices.IndexFunc(l.entry.Parent().Params, func(param *ssa.Parameter) bool { return l.IsKey(param) })
	case l.key.Root == nil:
		return 0
	case l.index != nil:
		return 2 // an element of a list of keys
	}
	return 1
}

// StopsOn returns the result with which the loop's callback, if it has one, ends it.
func (l *Loop) StopsOn() Stop {
	if l.walk == nil {
		return Never
	}
	return l.walk.Stop
}

// Collides reports whether e stores into a map under a key that two entries may
// share, where the order decides what that key ends up with:
//
//	out[strings.ToLower(k)] = v
//	out[v] = k
func (e *Effect) Collides() bool {
	l := e.loop
	if e.Op != effect.Insert || e.Key == nil || e.PerEntry || !e.Repeats {
		return false
	}
	// Entries that are grouped by their values, or listed by their keys, keep their identity.
	if listing, ok := e.listing(); ok {
		_, holdsKey := l.KeyPath(listing.Element)
		return l.Dependence(e.Key)&OnKey != 0 && !holdsKey
	}
	return l.Dependence(e.Key).OnEntry() && e.Conflict() == LastWriter
}

// KeepsOneOfSeveral reports whether the order decides which entry e takes something
// from, where several have it to give. Which of several errors is kept does not count.
//
//	if strings.EqualFold(k, "host") { host = v }
//	if name := strings.ToLower(k); !seen[name] { seen[name] = true; use(v) }
func (e *Effect) KeepsOneOfSeveral() bool {
	l := e.loop
	switch e.Conflict() {
	case LastWriter:
		isError := e.Value != nil && program.IsError(e.Value.Type())
		return e.Op == effect.Assign && e.Fold == effect.Replace && e.Uses().OnEntry() && !isError
	case CarriedState:
		return slices.ContainsFunc(l.Effects, func(mark *Effect) bool {
			isShared := mark.Op == effect.Insert && !mark.PerEntry && mark.Key != nil && l.Dependence(mark.Key)&OnKey != 0
			return isShared && e.Tests()&mark.Variable != 0
		})
	}
	return false
}

// Fails reports whether x is taken only when something has gone wrong: to pass on
// an error, or to give one that it makes on the spot or has a name for.
// An error for having done enough is no failure.
func (x *Exit) Fails() bool {
	f := x.loop.Func
	if x.hasHadEnough() || x.isDeadline() {
		return false
	}
	return x.Kind == ErrorExit || x.Kind == Cancellation || slices.ContainsFunc(x.Outputs, func(o Output) bool {
		if o.Value == nil || !program.IsError(o.Value.Type()) {
			return false
		}
		call, isCall := o.Value.(*ssa.Call)
		return isCall && call.Block() == x.Block || IsCertainError(f, o.Value, x.Block)
	})
}

// hasHadEnough matches the first two of these exits, and not the third.
//
//	if len(batch) == limit { return errFull }
//	if room -= len(k); room < 0 { return errFull }
//	if seen[v] { return errDuplicate }
func (x *Exit) hasHadEnough() bool {
	isBound := func(c program.Cond) bool {
		r, isRelation := c.Relation()
		return isRelation && r.Op != token.EQL && r.Op != token.NEQ && x.isQuota(c)
	}
	return x.Kind == Quota && (!x.Tests().OnEntry() || x.Always(isBound))
}
