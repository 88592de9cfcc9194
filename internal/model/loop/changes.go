package loop

import (
	"cmp"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file describes the ways in which a loop changes its own map.

// UndoneDelete returns a delete of the current entry that the loop goes on from,
// and that x leaves undone for the entries not yet visited. Of several it
// prefers one that x is taken instead of.
func (x *Exit) UndoneDelete() *Effect {
	l := x.loop
	if len(l.NewKeys()) > 0 {
		return nil // its deletes are halves of renames
	}
	if slices.ContainsFunc(l.Effects, func(e *Effect) bool { return e.DeletesEntry() && e.Precedes(x) }) {
		return nil // it takes out the entry at which it stops, too
	}
	undone := slices.DeleteFunc(x.Unfinished(), func(e *Effect) bool { return !e.DeletesEntry() || e.Pinned })
	if len(undone) == 0 {
		return nil
	}
	return cmp.Or(first(undone, x.IsInsteadOf), undone[0])
}

// sweeps reports whether l can stop before it has deleted all that it would.
func (l *Loop) sweeps() bool {
	return slices.ContainsFunc(l.Exits, func(x *Exit) bool { return x.UndoneDelete() != nil })
}

// Change returns a lasting change to the loop's map that x leaves half done, or
// that is made for whichever entry takes x.
func (x *Exit) Change() *Effect {
	if e := first(x.Unfinished(), (*Effect).ChangesMap); e != nil {
		return e
	}
	return x.OnItsWay((*Effect).ChangesMap)
}

// OnItsWay returns a lasting effect, of those that want accepts, that happens
// only for whichever entry takes x.
func (x *Exit) OnItsWay(want func(*Effect) bool) *Effect {
	if x.Pinned || x.OnlyEntry() {
		return nil
	}
	return first(x.Effects, func(e *Effect) bool { return want(e) && e.Uses() != 0 && e.Survives(x) })
}

func first(effects []*Effect, want func(*Effect) bool) *Effect {
	if i := slices.IndexFunc(effects, want); i >= 0 {
		return effects[i]
	}
	return nil
}

// IsInsteadOf reports whether one test chooses between e and leaving the loop,
// and x is among the exits that an entry then takes.
func (x *Exit) IsInsteadOf(e *Effect) bool {
	l := x.loop
	if len(e.Conditions) == 0 {
		return false
	}
	test := e.Conditions[len(e.Conditions)-1]
	opposite := program.Cond{Value: test.Value, True: !test.True}
	for _, block := range l.blocks {
		for _, succ := range block.Succs {
			if c, ok := l.Func.Edge(block, succ); ok && c == opposite && (l.repeats[succ] && l.header != nil || succ == l.header) {
				return false // the entry can be passed over
			}
		}
	}
	return slices.Contains(x.Conditions, opposite)
}

// WalksArgument reports whether the map is a parameter, or is in one other than the receiver.
func (l *Loop) WalksArgument() bool {
	param, ok := l.Map.Root.(*ssa.Parameter)
	return ok && (l.Map.Path == "" || param.Object() != param.Parent().Signature.Recv())
}

// RunsAtSize reports whether the loop runs only when its map has reached some size.
func (l *Loop) RunsAtSize() bool {
	return slices.ContainsFunc(l.Func.Guards(l.start.Block()), func(c program.Cond) bool {
		r, ok := c.Relation()
		return ok && !program.IsInt(r.Y, 0) && (l.isLength(r.X) || l.isLength(r.Y))
	})
}

// isLength matches len(m), where m is the loop's map.
func (l *Loop) isLength(v ssa.Value) bool {
	measured := l.Func.LenOperand(v)
	return measured != nil && l.Func.Place(measured) == l.Map
}

// NewKeys returns the stores that may add to the loop's map, or overwrite
// another entry, and that the loop goes on from.
func (l *Loop) NewKeys() []*Effect {
	return slices.DeleteFunc(slices.Clone(l.Effects), func(e *Effect) bool {
		return !e.ChangesMap() || e.Op != effect.Insert || !e.Repeats || l.IsKey(e.Key)
	})
}

// Rekeys reports whether e stores a key that is made from the current one, and
// that the loop may come to in turn.
func (e *Effect) Rekeys() bool {
	l := e.loop
	return l.Snapshot == nil && slices.Contains(l.NewKeys(), e) && l.Dependence(e.Key)&OnKey != 0 && l.changesOtherEntry(e)
}

// ExtendsKey matches a store at prefix + k, 2 * k or fmt.Sprintf("%s/%s", dir, k),
// which give a new key each time that they are applied.
func (e *Effect) ExtendsKey() bool {
	f := e.loop.Func
	if call := f.CallOf(e.Key); call != nil {
		return known.Renders(call.Name)
	}
	op, ok := f.Source(e.Key).(*ssa.BinOp)
	return ok && slices.Contains([]token.Token{token.ADD, token.SUB, token.MUL, token.SHL}, op.Op)
}

// IsThenDeleted matches m[f(k)] = v; delete(m, k).
func (e *Effect) IsThenDeleted() bool {
	f := e.loop.Func
	return slices.ContainsFunc(e.loop.Effects, func(deletion *Effect) bool {
		return deletion.DeletesEntry() && deletion.Block == e.Block && f.Position(e.Instr) < f.Position(deletion.Instr)
	})
}

// Selects reports whether the point is reached only for some entries, by a test
// other than one for an error.
func (g Guard) Selects() bool { return len(g.Selections()) > 0 }

// Selections returns the conditions that make it so.
func (g Guard) Selections() []program.Cond {
	return slices.DeleteFunc(slices.Clone(g.Conditions), func(c program.Cond) bool {
		succeeds := failedError(g.loop.Func, program.Cond{Value: c.Value, True: !c.True}) != nil
		return g.loop.Dependence(c.Value) == 0 || succeeds
	})
}
