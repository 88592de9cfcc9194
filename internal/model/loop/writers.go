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

// This file describes the loops in which the last entry to write wins.

// Score returns the store of the best score so far, if e keeps something of the
// entry beside it and has nothing but the score to choose by.
func (e *Effect) Score() *Effect {
	l := e.loop
	if e.Op != effect.Assign || e.Fold != effect.Replace || e.PerEntry || !e.Uses().OnEntry() {
		return nil
	}
	score := first(l.Effects, func(score *Effect) bool {
		return score.Fold == effect.Extremum && score.Block == e.Block && score.Value != nil
	})
	if score == nil || l.IsDistinct(score.Value) {
		return nil
	}
	breaksTie := func(c program.Cond) bool {
		r, ok := c.Relation()
		switch {
		case !l.Dependence(c.Value).OnEntry():
			return false
		case !ok:
			return l.Dependence(c.Value)&e.Variable != 0
		}
		return e.isOld(r.X) || e.isOld(r.Y) || r.Op == token.EQL && (score.isOld(r.X) || score.isOld(r.Y))
	}
	if len(e.peers()) > 1 || slices.ContainsFunc(e.Conditions, breaksTie) {
		return nil
	}
	return score
}

// IsSpelledOut reports whether what e stores is written into a text.
func (e *Effect) IsSpelledOut() bool {
	f := e.loop.Func
	numbered := place.Place{Root: e.Target.Root, Path: e.Target.Path.General()}
	for instr := range f.Instructions() {
		instr, ok := instr.(*ssa.Call)
		if !ok || f.Call(instr).Callee == nil {
			continue
		}
		call := f.Call(instr)
		if _, writes := known.WritesTo(call.Callee, call.Name); !writes && !known.Renders(call.Name) {
			continue
		}
		for _, arg := range call.Args {
			if slices.ContainsFunc(f.Spread(arg), func(operand ssa.Value) bool {
				at := f.Place(operand)
				at.Path = at.Path.General()
				return at.Holds(numbered) || numbered.Holds(at)
			}) {
				return true
			}
		}
	}
	return false
}

// Numbers reports whether e gives each entry the next value of a counter.
func (e *Effect) Numbers() bool {
	if !e.PerEntry || e.Fold != effect.Replace || e.Value == nil || !program.IsInteger(e.Value.Type()) {
		return false
	}
	d := e.loop.Dependence(e.Value)
	return !d.OnEntry() && e.loop.Counter(d) != nil
}

// Inverts matches out[v] = k, if every iteration has it.
func (e *Effect) Inverts() bool {
	l := e.loop
	return e.Op == effect.Insert && e.Fold == effect.Replace && l.IsValue(e.Key) && l.IsKey(e.Value) && len(e.Conditions) == 0
}

// ReplacesKey matches text = strings.ReplaceAll(text, k, v).
func (e *Effect) ReplacesKey() bool {
	return e.Fold == effect.Rewrite && e.loop.IsKey(e.Value) && program.IsText(e.Value.Type())
}

// ListsBareKeys reports whether the loop puts its keys on a list as they are.
func (l *Loop) ListsBareKeys() bool {
	return slices.ContainsFunc(l.Listings(), func(listing Listing) bool {
		return listing.Effect.Value != nil && slices.ContainsFunc(l.Func.Spread(listing.Effect.Value), l.IsKey)
	})
}

// Overwrites reports whether e puts something of its entry in a place that is the same for all.
func (e *Effect) Overwrites() bool {
	l := e.loop
	return e.Fold == effect.Replace && e.Value != nil && l.Dependence(e.Value).OnEntry() && !l.dependenceOfAll(l.Func.Indexes(e.Slot.Path)).OnEntry()
}

// Twin returns a store to the same place as e, if each is for one given key, in a branch of its own:
//
//	case "min":
//		limit = v
//	case "max":
//		limit = v
func (e *Effect) Twin() *Effect {
	isForOneKey := func(e *Effect) bool { return e.Pinned && e.Overwrites() && e.Uses().Carried()|e.Tests().Carried() == 0 }
	if !isForOneKey(e) {
		return nil
	}
	return first(e.peers(), func(peer *Effect) bool {
		return peer.Slot == e.Slot && isForOneKey(peer) && !slices.ContainsFunc(e.Conditions, func(c program.Cond) bool {
			return e.loop.pins(c) && slices.Contains(peer.Conditions, c)
		})
	})
}

// NameOf returns the field or function that gives v, or "".
func (l *Loop) NameOf(v ssa.Value) string {
	if call := l.Func.CallOf(v); call != nil && call.Callee != nil {
		return call.Callee.Name()
	}
	return l.Func.Place(v).Path.Last().FieldName()
}
