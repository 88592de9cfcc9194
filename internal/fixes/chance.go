package fixes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
)

// This file decides whether keys may be sorted. Sorted keys are one of the orders that
// the code has now, so the harm that a sort can do lies in having that order every time.

// checkUses objects if the order from some source goes anywhere in the package where
// a fixed one would do harm.
func (e *editor) checkUses(isSorted func(*flow.Source) bool) {
	for _, t := range e.model.Traces {
		if isSorted(t.Source) && e.counts(t.Func.Decl.Syntax) {
			for _, sink := range t.Sinks {
				e.checkSink(sink)
			}
		}
	}
	for _, h := range e.model.Hazards {
		// What an unfinished loop leaves may be just what the test does not expect.
		if h.Asserted != nil && isSorted(h.Trace.Source) && (h.Kind == hazard.MapState || h.Asserted.ExpectsUnsortedKeys()) {
			e.doubt("a test may expect another order than that of the sorted keys, and would then always fail; settle the order that it should expect")
		}
	}
}

func (e *editor) checkSink(sink flow.Sink) {
	isRanked := sink.Mark.Tied
	switch {
	case slices.ContainsFunc(sink.Mark.Trail.Sorts(), func(by *effect.Comparison) bool { return by.Inconsistent }):
		e.decline("the comparator is no ordering, and a fixed order would only hide that; let a later key decide only where the earlier ones are equal")
	case sink.Kind == known.Index, sink.Kind == known.Replacer && !isRanked:
		e.decline("the slice is used to pick among equals, and after a sort the same entry would always win; choose by a rule, or at random")
	case sink.Kind == known.Window && sink.Mark.State == flow.Slice && !isRanked && !sink.Page:
		e.decline("the slice is cut, and after a sort the same entries would always be left out; rank them first, or choose at random")
	case sink.Loop != nil && isRanked && doesWork(sink.Loop):
		e.decline("the sorted slice drives some work, and sorted keys would settle its ties for good; decide which of two should come first")
	case sink.Loop != nil && !isRanked:
		e.checkChance(sink.Loop)
	}
}

// doesWork reports whether l picks or acts on the elements of a ranking, rather than show the first few.
func doesWork(l *loop.Loop) bool {
	return slices.ContainsFunc(l.Exits, func(exit *loop.Exit) bool { return exit.Tests().OnEntry() && !fails(l, exit) }) ||
		slices.ContainsFunc(l.Effects, func(e *loop.Effect) bool { return e.Conflict() != loop.Commutes && !e.ForResult })
}

// checkChance objects if l relies on the order being new each time, or if a sort would
// settle for good what is the author's to decide.
func (e *editor) checkChance(l *loop.Loop) {
	drains := slices.ContainsFunc(l.Effects, (*loop.Effect).DeletesEntry)
	for _, exit := range l.Exits {
		switch {
		case drains:
			e.decline("the loop deletes entries and can stop early, which a fixed order would only hide; let it finish")
		case !fails(l, exit):
			e.decline("the loop may stop early, and after a sort the same entries would always be left out; rank them first, or choose at random")
		case returnsSoFar(l, exit):
			e.doubt("the loop returns what it has so far with its error, and after a sort the same entries would always be missing; " +
				"if callers ignore that, range over sorted keys")
		}
	}
	if len(l.NewKeys()) > 0 {
		e.decline("the loop adds entries to its map, and over sorted keys it would never visit them; keep a list of the keys still to visit")
	}
	for _, change := range l.Effects {
		switch {
		case collides(l, change):
			e.decline("two entries may land on one key; decide how they combine")
		case change.Fold == effect.Rewrite:
			e.decline("one replacement may change what another finds; decide which comes first, and keep them in a slice")
		case keepsSome(l, change):
			e.decline("the loop keeps some entries and not others, and a sort would settle which; decide which should win")
		}
	}
	for n := range ast.Preorder(l.Syntax) {
		switch n := n.(type) {
		case *ast.SelectStmt:
			e.doubt(competing)
		case *ast.CallExpr:
			if n.Pos() > l.HeaderEnd() {
				e.checkCall(l, n)
			}
		}
	}
	e.checkClosures(l)
}

// checkClosures doubts if a closure may let the last entry win. The loop's effects leave
// out one that is kept in a slice or a struct, but its summary has the closure's stores.
//
//	task{func() { pick = k }}.start()
//	hooks.onEntry(k)
func (e *editor) checkClosures(l *loop.Loop) {
	does := e.summary(l.Syntax)
	for closure := range inspector.All[*ast.FuncLit](e.root.Inspector()) {
		if within(l.HeaderEnd(), closure) {
			continue // it holds the loop, or is its body
		}
		for assign := range all[*ast.AssignStmt](closure) {
			for _, target := range assign.Lhs {
				// As in overwrites, which of several errors is kept does not count.
				if assign.Tok == token.ASSIGN && !isError(e.info.TypeOf(target)) && e.isCaptured(target, closure, l) && e.replaces(does, target) {
					e.doubt("a closure may overwrite " + types.ExprString(target) + " for each entry, and a sort would settle which wins; decide which should")
				}
			}
		}
	}
}

// isCaptured matches v, v.f and *v, where v outlives both a call of closure and an iteration of l.
func (e *editor) isCaptured(target ast.Expr, closure *ast.FuncLit, l *loop.Loop) bool {
	switch target := ast.Unparen(target).(type) {
	case *ast.SelectorExpr:
		return e.isCaptured(target.X, closure, l)
	case *ast.StarExpr:
		return e.isCaptured(target.X, closure, l)
	}
	v := e.variable(target)
	return v != nil && !within(v.Pos(), closure) && !within(v.Pos(), l.Syntax)
}

// replaces reports whether does has a store to target that is not made from the old value.
func (e *editor) replaces(does summary.Summary, target ast.Expr) bool {
	var name string // "" for what a pointer refers to
	if v := e.model.Program.Var(target); v != nil {
		name = v.Name()
	}
	parts := effect.PartsOf(name, e.info.TypeOf(target))
	return slices.ContainsFunc(does.Accesses, func(a summary.Access) bool {
		return a.Op == effect.Assign && a.Fold == effect.Replace && slices.Contains(parts, a.Class)
	})
}

const competing = "the entries may compete for something, and after a sort the same ones would always lose; if they do not, range over sorted keys"

// checkCall doubts if call may turn an entry down because of the entries before it,
// or because of those that are still to come.
func (e *editor) checkCall(l *loop.Loop, call *ast.CallExpr) {
	if e.callTo(call, "sync", "Do") != nil {
		e.decline("only the first entry runs the function, and a sort would settle which; decide which should win")
	}
	sig, isCall := core[*types.Signature](e.info.TypeOf(call.Fun))
	if !isCall || e.info.Types[call.Fun].IsType() || sig.Results().Len() == 0 || callIn(e.parent(call)) != nil || e.isGivenWriter(call) {
		return
	}
	does := e.model.Summaries.Of(summary.Scope{Node: l.Syntax}, call)
	isOfEntry := func(id *ast.Ident) bool { return e.variable(id) != nil && within(e.variable(id).Pos(), l.Syntax) }
	isShared := func(id *ast.Ident) bool { return e.variable(id) != nil && !e.variable(id).IsField() && !isOfEntry(id) }
	switch verdict := sig.Results().At(sig.Results().Len() - 1).Type(); {
	case does.IsPure():
	case program.IsBool(verdict):
		// if limiter.Allow(k) { ... }, unlike if v.IsVisible() { ... }
		if does.Effect() != "" || contains(call, isShared) || !contains(call.Fun, isOfEntry) {
			e.doubt(competing)
		}
	case program.IsError(verdict) && len(l.Exits) > 0:
		// A caller that tries again gets further only if the order changes. That is
		// no concern where the call only makes something out of the entry.
		if sig.Results().Len() == 1 || contains(call, isShared) {
			e.doubt("an error from " + types.ExprString(call.Fun) + " ends the loop, and after a sort a retry would always fail at the same entry; " +
				"if no entry needs another, range over sorted keys")
		}
	}
}

// fails reports whether exit is taken only when something has gone wrong.
// An error for having done enough is no failure.
func fails(l *loop.Loop, exit *loop.Exit) bool {
	return exit.Kind == loop.ErrorExit || exit.Kind == loop.Deciding && slices.ContainsFunc(exit.Outputs, func(o loop.Output) bool {
		if o.Value == nil || !program.IsError(o.Value.Type()) {
			return false
		}
		made, isCall := o.Value.(*ssa.Call)
		return isCall && made.Block() == exit.Block || loop.IsCertainError(l.Func, o.Value, exit.Block)
	})
}

// returnsSoFar matches return list, err, where the loop fills list.
func returnsSoFar(l *loop.Loop, exit *loop.Exit) bool {
	return slices.ContainsFunc(exit.Results, func(result ssa.Value) bool {
		return program.IsList(result.Type()) && l.Dependence(result).Carried() != 0
	})
}

// collides reports whether e stores into a map under a key that two entries may
// share, where the order decides what that key ends up with:
//
//	out[strings.ToLower(k)] = v
//	out[v] = k
func collides(l *loop.Loop, e *loop.Effect) bool {
	if e.Op != effect.Insert || e.Key == nil || e.PerEntry || !e.Repeats {
		return false
	}
	// Entries that are grouped by their values, or listed by their keys, keep their identity.
	for _, listing := range l.Listings() {
		if listing.Effect == e {
			_, holdsKey := l.KeyPath(listing.Element)
			return l.Dependence(e.Key)&loop.OnKey != 0 && !holdsKey
		}
	}
	return l.Dependence(e.Key).OnEntry() && e.Conflict() == loop.LastWriter
}

// keepsSome reports whether the order decides which entries e takes something from.
//
//	if strings.EqualFold(k, "host") { host = v }
//	if name := strings.ToLower(k); !seen[name] { seen[name] = true; use(v) }
//	if len(batch) < limit { batch = append(batch, k) }
func keepsSome(l *loop.Loop, e *loop.Effect) bool {
	if !e.Uses().OnEntry() {
		return false
	}
	if overwrites(l, e) {
		return true
	}
	isLimit := func(c program.Cond) bool {
		r, isRelation := c.Relation()
		if !isRelation || !program.IsBasic(r.X.Type(), types.IsNumeric) || !l.Dependence(c.Value).VariesWithOrder() {
			return false
		}
		// if i > 0 { text += ", " + k } else { text += k } takes every entry.
		return !slices.ContainsFunc(l.Effects, func(other *loop.Effect) bool {
			return other.Target == e.Target && other.Uses().OnEntry() && slices.Contains(other.Conditions, c.Not())
		})
	}
	isSharedMark := func(mark *loop.Effect) bool {
		if mark == e || mark.Op != effect.Insert || mark.PerEntry || mark.Key == nil || e.Tests()&mark.Variable == 0 {
			return false
		}
		// if !seen[v] { seen[v] = true; list = append(list, v) } loses nothing.
		return e.Value == nil || slices.ContainsFunc(l.Func.Spread(e.Value), func(kept ssa.Value) bool { return l.Func.Place(kept) != l.Func.Place(mark.Key) })
	}
	return slices.ContainsFunc(e.Conditions, isLimit) || slices.ContainsFunc(l.Effects, isSharedMark)
}

// overwrites reports whether e may replace what an earlier entry has stored. Which of several errors is kept does not count.
func overwrites(l *loop.Loop, e *loop.Effect) bool {
	isBuilding := l.Func.CallOf(e.Target.Root) != nil // newItem().WithName(k)
	if e.Op != effect.Assign || e.Fold != effect.Replace || e.Target.Root == nil || isBuilding {
		return false
	}
	switch t := l.Func.TypeAt(e.Slot); {
	case t != nil && program.IsError(t):
		return false
	case e.Conflict() == loop.CarriedState:
		// sum = mix(sum, k) keeps something of every entry. A callee's store, or a
		// slice that is made anew from the old one, need not.
		return e.Value == nil || program.IsList(t)
	case e.Conflict() == loop.SharedMemory:
		return e.Value == nil
	}
	return e.Conflict() == loop.LastWriter
}
