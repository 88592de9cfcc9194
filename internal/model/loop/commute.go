package loop

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/proof"
)

// This file says whether order can matter to a loop that runs to its end.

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
			e.loop.dependenceOfAll(e.Inputs) == 0 {
			return e
		}
	}
	return nil
}

// peers returns the repeating effects, e among them, that may change what e changes.
func (e *Effect) peers() []*Effect {
	var peers []*Effect
	for _, other := range e.loop.Effects {
		if other == e || other.Repeats && other.Target.Root != nil && (other.Slot.Holds(e.Slot) || e.Slot.Holds(other.Slot)) {
			peers = append(peers, other)
		}
	}
	return peers
}

// A Conflict is a way in which two iterations fail to commute.
type Conflict int

// The conflicts.
const (
	Commutes     Conflict = iota
	LastWriter            // the last entry to store wins
	Rounding              // a floating-point sum
	SharedCall            // a call or send that acts on something shared
	CarriedState          // what it does depends on what earlier iterations did
)

// Conflict says how the order of the iterations can change what e comes to,
// other than by the order of a Listing or by changing the loop's own map.
func (e *Effect) Conflict() Conflict {
	conflict, _ := e.judge()
	return conflict
}

// Proof returns why order cannot matter to e. It has none for a Listing, which
// depends on where the list goes, nor for what happens only on the way to an exit.
func (e *Effect) Proof() proof.Proof {
	_, why := e.judge()
	return why
}

func (e *Effect) judge() (Conflict, proof.Proof) {
	l := e.loop
	_, lists := e.listing()
	switch {
	case l.Single:
		return Commutes, proof.SingleEntry
	case e.Op == effect.Log:
		return Commutes, proof.OnlyLogged
	case !e.Repeats, e.Op == effect.Sort:
		return Commutes, proof.None
	case !e.Survives(nil):
		return Commutes, proof.NeverRead
	case e.Op == effect.Assign && e.recordsSoleWinner():
		return Commutes, proof.TiesBroken
	case e.readsCarriedState():
		return CarriedState, proof.None
	case e.ChangesMap() && l.OtherEntryChange() == nil && len(l.NewKeys()) > 0:
		return Commutes, proof.KeyFiltered
	case lists && slices.ContainsFunc(e.peers(), func(peer *Effect) bool { return peer.isRegister() && peer.restarts() }):
		return LastWriter, proof.None
	case lists:
		return Commutes, proof.None
	case e.Op == effect.Spawn:
		return Commutes, proof.Concurrent
	case e.Op == effect.Send, e.Op == effect.Opaque:
		if e.differsByEntry() && !e.Pinned && e.actsOnShared() {
			return SharedCall, proof.None
		}
	case slices.ContainsFunc(e.peers(), func(peer *Effect) bool { return !e.commutesWith(peer) }):
		if e.Fold == effect.FloatSum {
			return Rounding, proof.None
		}
		return LastWriter, proof.None
	}
	switch {
	case e.Pinned:
		return Commutes, proof.PinnedKey
	case e.PerEntry, e.Op == effect.Opaque && e.Uses().OnEntry():
		return Commutes, proof.OwnPlace
	}
	return Commutes, proof.Commutes
}

// readsCarriedState reports whether e is conditional on, or made from, state
// that the loop changes, beyond what its own fold accounts for.
func (e *Effect) readsCarriedState() bool {
	l := e.loop
	uses, tests := e.Uses().Carried(), Dependence(0)
	if _, fills := e.filledList(); fills {
		uses = l.dependenceOfAll(e.Inputs).Carried()
	}
	for _, c := range e.Conditions {
		if !e.skipsRepeat(c) && !e.separatesText() {
			tests |= l.Dependence(c.Value).Carried()
		}
	}
	if _, beats := e.Beats(); beats && e.Fold == effect.Extremum || e.setsOnce() || e.initialises() {
		uses, tests = uses&^e.Variable, tests&^e.Variable
	}
	// Reading a variable that is made on first use shows nothing of the order.
	for _, other := range l.Effects {
		if other != e && other.initialises() && other.Op == effect.Assign {
			uses, tests = uses&^other.Variable, tests&^other.Variable
		}
	}
	return uses|tests != 0
}

// setsOnce matches if !done { done = true } and if !seen[v] { seen[v] = true }.
func (e *Effect) setsOnce() bool { return e.Fold == effect.Constant && !e.testsOtherEntries() }

// testsOtherEntries matches if len(out) < 3 { out[k] = ... }, where the test sees
// more of e's variable than the place that e stores to.
func (e *Effect) testsOtherEntries() bool {
	l := e.loop
	return slices.ContainsFunc(e.Conditions, func(c program.Cond) bool {
		d := l.Dependence(c.Value)
		return d&e.Variable != 0 && (e.PerEntry || l.Dependence(e.Key).OnEntry() && !d.OnEntry())
	})
}

// initialises matches if x == nil { x = make(...) } and its form for a map entry.
func (e *Effect) initialises() bool {
	l := e.loop
	if e.Fold != effect.Replace || e.Value == nil || !isFresh(l.Func.Place(e.Value).Root) || l.Dependence(e.Value) != 0 {
		return false
	}
	return e.Tests()&e.Variable != 0 && !e.testsOtherEntries()
}

// skipsRepeat matches the test in if !seen[x] { seen[x] = true; use(x) }.
func (e *Effect) skipsRepeat(c program.Cond) bool {
	l, f := e.loop, e.loop.Func
	lookup, ok := f.Producer(c.Value).(*ssa.Lookup)
	if !ok || c.True || !slices.ContainsFunc(l.Effects, func(mark *Effect) bool {
		return mark.Op == effect.Insert && mark.Fold == effect.Constant && mark.Slot == f.Place(lookup) && mark.Block == e.Block &&
			len(mark.peers()) == 1
	}) {
		return false
	}
	for _, input := range e.Inputs {
		for _, part := range f.Spread(input) {
			if l.Dependence(part) != 0 && f.Place(part) != f.Place(lookup.Index) {
				return false
			}
		}
	}
	return true
}

// separatesText matches if !first { w.WriteString(", ") }.
func (e *Effect) separatesText() bool {
	return e.Fold == effect.Concat && e.Uses() == 0 && slices.ContainsFunc(e.peers(), func(peer *Effect) bool {
		return peer.Fold == effect.Concat && peer.Uses().OnEntry()
	})
}

// commutesWith reports whether e for one entry and peer for another give the
// same result in either order.
func (e *Effect) commutesWith(peer *Effect) bool {
	l := e.loop
	switch {
	case e.PerEntry && peer.PerEntry && l.sameOwner(e.Slot, peer.Slot):
		return true
	case e == peer && e.Pinned, e.initialises(), peer.initialises():
		return true
	case e.Uses()|e.Tests()|peer.Uses()|peer.Tests() == 0:
		return true // every iteration does the same
	case e.Op != peer.Op || e.Fold != peer.Fold:
		return false
	case e.Op == effect.Delete || e.Op == effect.Clear:
		return true
	}
	switch e.Fold {
	case effect.Constant:
		return e.Literal == peer.Literal
	case effect.Sum, effect.Extremum:
		return e.Operator == peer.Operator
	case effect.Append, effect.Concat:
		return true // either a Listing, or the same thing each time
	case effect.Replace:
		if e.Value == nil || peer.Value == nil {
			return e == peer && l.dependenceOfAll(e.Inputs) == 0
		}
		stores := l.Func.Place(e.Value)
		return stores == l.Func.Place(peer.Value) && (l.Dependence(e.Value) == 0 || e.Key != nil && e == peer && sameExpression(l.Func, e.Key, e.Value))
	}
	return false
}

// sameOwner reports whether two per-entry places belong to the same entry in
// the same iteration, unlike out[k] and out[k+1].
func (l *Loop) sameOwner(a, b place.Place) bool {
	x, y := l.Func.Indexes(a.Path), l.Func.Indexes(b.Path)
	n := min(len(x), len(y))
	return slices.EqualFunc(x[:n], y[:n], func(a, b ssa.Value) bool { return sameExpression(l.Func, a, b) })
}
