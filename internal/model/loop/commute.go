package loop

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file says whether order can matter to a loop that runs to its end.

// A Listing is a list or text that a loop fills in the order of its entries.
// Whether that matters depends on where it goes.
type Listing struct {
	Effect *Effect
	At     place.Place
	Text   bool
	// Element is what each iteration adds to the list, if that is one known value.
	Element ssa.Value
	// Spreads says that one iteration can add any number of elements.
	Spreads bool
	// Doubtful says that it may have one element, or be kept sorted.
	Doubtful bool
}

// Listings returns the lists and texts that l fills.
func (l *Loop) Listings() []Listing {
	if l.Single {
		return nil
	}
	var listings []Listing
	for _, e := range l.Effects {
		if listing, ok := e.listing(); ok {
			listings = append(listings, listing)
		}
	}
	return listings
}

func (e *Effect) listing() (Listing, bool) {
	l := e.loop
	listing := Listing{Effect: e, At: e.Slot, Text: e.Fold == effect.Concat}
	switch list, isElement := e.filledList(); {
	case !e.Repeats || e.Op != effect.Assign && e.Op != effect.Insert:
		return Listing{}, false
	case isElement:
		listing.At, listing.Text = list, false
		if e.Slot.Path.Len() == list.Path.Len()+1 {
			listing.Element = e.Value
		}
	case e.PerEntry || e.Fold != effect.Append && e.Fold != effect.Concat:
		return Listing{}, false
	case e.Fold == effect.Append && e.Value != nil:
		if added := l.Func.Spread(e.Value); len(added) == 1 && added[0] != e.Value {
			listing.Element = added[0]
		}
	}
	peers := e.peers()
	if e.Pinned && len(peers) == 1 || !e.Uses().OnEntry() && (len(peers) == 1 || !e.Tests().OnEntry()) {
		return Listing{}, false
	}
	for _, peer := range peers {
		// A buffer that each iteration empties first carries nothing over.
		if peer.Op == effect.Clear || peer.Op == effect.Assign && peer.Slot == listing.At && peer.restarts() {
			if len(peer.Conditions) == 0 {
				return Listing{}, false
			}
			listing.Doubtful = true
		}
		listing.Doubtful = listing.Doubtful || peer.Op == effect.Sort
	}
	listing.Doubtful = listing.Doubtful || e.Pinned || e.Always(l.Identifies) || !listing.At.Path.IsDefinite() && e.Uses().OnEntry() &&
		(e.Key == nil || e.Value == nil)
	listing.Doubtful = listing.Doubtful || e.appendsIfMissing()
	listing.Spreads = !listing.Text && (listing.Element == nil || e.recurs(peers))
	listing.At.Path = listing.At.Path.General()
	return listing, true
}

// appendsIfMissing matches a helper that looks through the list before it appends.
// An element that is there already keeps its place.
func (e *Effect) appendsIfMissing() bool {
	f := e.loop.Func
	instr, ok := e.Instr.(*ssa.Call)
	if !ok || !e.Maybe || e.Fold != effect.Append {
		return false
	}
	call := f.Call(instr)
	callee, body := f.Body(call)
	return body != nil && slices.ContainsFunc(body.Params, func(param *ssa.Parameter) bool {
		return slices.ContainsFunc(callee.Uses(param), func(use program.Use) bool {
			at := f.Place(call.Args[slices.Index(body.Params, param)]).Join(use.Path)
			search, isCall := use.Instr.(*ssa.Call)
			return e.Target.Holds(at) && (at != e.Target || isCall && known.OrderBlind[callee.Call(search).Name])
		})
	})
}

// recurs reports whether one iteration can go on from e to add to the same list
// again, in an inner loop or further down.
func (e *Effect) recurs(peers []*Effect) bool {
	return slices.ContainsFunc(peers, func(peer *Effect) bool {
		return peer.Fold == e.Fold && (peer != e && peer.Block == e.Block || slices.ContainsFunc(successors(e.Block), func(next *ssa.BasicBlock) bool {
			return next != e.loop.header && e.loop.Leads(next, peer.Block)
		}))
	})
}

func (e *Effect) restarts() bool { return e.Fold == effect.Replace || e.Fold == effect.Constant }

// filledList matches out[i] = v, where i counts the iterations, and returns out.
func (e *Effect) filledList() (place.Place, bool) {
	l := e.loop
	if e.Op != effect.Assign || e.isRegister() || l.inValue(e.Slot) {
		return place.Place{}, false
	}
	list := place.Place{Root: e.Slot.Root}
	for step := range e.Slot.Path.Steps() {
		for _, index := range l.Func.Indexes(step) {
			if d := l.Dependence(index); d&onPosition != 0 || l.Counter(d) != nil {
				return list, true
			}
		}
		list = list.Join(step)
	}
	return place.Place{}, false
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
	l := e.loop
	if l.Single || !e.Repeats || e.Op == effect.Log || e.Op == effect.Sort || !e.Survives(nil) {
		return Commutes
	}
	if e.recordsSoleWinner() {
		return Commutes
	}
	if e.readsCarriedState() {
		return CarriedState
	}
	if e.ChangesMap() && l.OtherEntryChange() == nil && len(l.NewKeys()) > 0 {
		return Commutes // no entry that the loop acts on has one of the new keys
	}
	if _, lists := e.listing(); lists {
		if slices.ContainsFunc(e.peers(), func(peer *Effect) bool { return peer.isRegister() && peer.restarts() }) {
			return LastWriter
		}
		return Commutes
	}
	varies := (e.Uses() | e.Tests()).OnEntry() && !e.Pinned
	switch e.Op {
	case effect.Spawn:
		return Commutes
	case effect.Send, effect.Opaque:
		if varies && e.actsOnShared() {
			return SharedCall
		}
		return Commutes
	}
	for _, peer := range e.peers() {
		if !e.commutesWith(peer) {
			if e.Fold == effect.FloatSum {
				return Rounding
			}
			return LastWriter
		}
	}
	return Commutes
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
		return stores == l.Func.Place(peer.Value) && (l.Dependence(e.Value) == 0 || e.Key != nil && e == peer && stores == l.Func.Place(e.Key))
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

// actsOnShared reports whether a call or send reaches something that other
// iterations reach too.
func (e *Effect) actsOnShared() bool {
	l := e.loop
	if e.Op == effect.Send {
		return !e.PerEntry
	}
	own := false
	for _, input := range e.Inputs {
		if !program.IsReference(input.Type()) || known.IsAmbient(input.Type()) || program.IsNil(input) {
			continue
		}
		for _, arg := range l.Func.Spread(input) {
			if !program.IsReference(l.Func.Source(arg).Type()) {
				continue
			}
			if l.isFixed(arg) && !l.Dependence(arg).OnEntry() {
				return true
			}
			own = true
		}
	}
	// A call that is given nothing to act on acts on something global.
	return !own
}
