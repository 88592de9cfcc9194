package loop

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file recognises the ways in which a loop changes its own map.

// Sweep returns a delete that the loop goes on from, and the deciding exits
// that leave it undone for the entries not yet visited.
func (l *Loop) Sweep() (sweep *Effect, blockers []*Exit) {
	if len(l.NewKeys()) > 0 {
		return nil, nil // its deletes are halves of renames
	}
	for _, x := range l.DecidingExits() {
		// A loop that removes the entry at which it stops is draining its map,
		// and one that returns the entry is searching it.
		drains := slices.ContainsFunc(l.Effects, func(e *Effect) bool { return e.DeletesEntry() && e.Precedes(x) })
		if drains || x.HandsOverValue() || x.Pinned {
			continue
		}
		unfinished := x.Unfinished()
		if i := slices.IndexFunc(unfinished, x.blocksSweep); i >= 0 {
			sweep, blockers = unfinished[i], append(blockers, x)
		}
	}
	return sweep, blockers
}

// blocksSweep reports whether e, which x leaves undone, is a delete that was
// meant for every entry that it applies to.
func (x *Exit) blocksSweep(e *Effect) bool {
	l := x.loop
	if !e.DeletesEntry() || e.Pinned {
		return false
	}
	if x.GivesError() || x.buildsReply() {
		// An argument is thrown away with the call that failed, unless the error
		// means "not yet", which is then all that the loop asks of an entry.
		return x.isInsteadOf(e) && (len(e.Conditions) == 1 || !l.walksArgument())
	}
	// A search that tidies up on its way leaves the rest for the next search.
	return x.isInsteadOf(e) || !x.IsLookup() && !x.isMatch() && !l.isPrecaution(x.lastTest())
}

// isInsteadOf reports whether one test chooses between x and e.
func (x *Exit) isInsteadOf(e *Effect) bool {
	return len(e.Conditions) > 0 && e.Conditions[len(e.Conditions)-1].Value == x.lastTest().Value
}

// walksArgument reports whether the map is a parameter, or is in one other than the receiver.
func (l *Loop) walksArgument() bool {
	param, ok := l.Map.Root.(*ssa.Parameter)
	return ok && (l.Map.Path == "" || param.Object() != param.Parent().Signature.Recv())
}

// buildsReply matches return newResponse(...), which can be an error in all but type.
func (x *Exit) buildsReply() bool {
	return slices.ContainsFunc(x.Results, func(result ssa.Value) bool {
		return program.IsReference(result.Type()) && x.loop.Func.CallOf(result) != nil
	})
}

// OneOfMany returns a delete of the first entry to be in some state, and the
// exit that follows it without telling which entry that was.
func (l *Loop) OneOfMany() (*Effect, *Exit) {
	for _, x := range l.DecidingExits() {
		i := slices.IndexFunc(x.Effects, func(e *Effect) bool { return e.DeletesEntry() && e.Survives(x) })
		if i >= 0 && !x.IsLookup() && !x.HandsOver() && !x.isMatch() && !l.makesRoom() {
			return x.Effects[i], x
		}
	}
	return nil, nil
}

// NewKeys returns the stores that may add to the loop's map, or overwrite
// another entry, and that the loop goes on from.
func (l *Loop) NewKeys() []*Effect {
	return slices.DeleteFunc(slices.Clone(l.Effects), func(e *Effect) bool {
		return !e.ChangesMap() || e.Op != effect.Insert || !e.Repeats || l.IsKey(e.Key)
	})
}

// Rekeying returns a store of a key that is made from the current one, where
// nothing keeps the loop from treating the new entry in the same way.
func (l *Loop) Rekeying() *Effect {
	for _, e := range l.NewKeys() {
		if l.Snapshot != nil || e.Key == nil || l.Dependence(e.Key)&OnKey == 0 || l.isNormalForm(e.Key, 0) || l.expectsFixedPoints() {
			continue
		}
		if !l.extendsKey(e.Key) && !slices.ContainsFunc(l.Effects, e.isRenameWith) {
			continue // the alias of an alias is usually the alias again
		}
		// A test of the entry may be what tells old from new, but a test for an error is not.
		if !slices.ContainsFunc(e.Conditions, func(c program.Cond) bool {
			return l.Dependence(c.Value) != 0 && failedError(l.Func, program.Cond{Value: c.Value, True: !c.True}) == nil
		}) {
			return e
		}
	}
	return nil
}

// isRenameWith reports whether e and deletion move an entry, and a second visit
// would move it on or lose it. What a project's own function has converted or
// expanded, it usually leaves alone, so that counts only if the delete comes last.
func (e *Effect) isRenameWith(deletion *Effect) bool {
	f := e.loop.Func
	if call := f.CallOf(e.Key); call != nil && (call.Callee == nil || !known.IsStandard(call.Callee.Pkg())) {
		return deletion.DeletesEntry() && deletion.Block == e.Block && f.Position(e.Instr) < f.Position(deletion.Instr)
	}
	return deletion.DeletesEntry()
}

// expectsFixedPoints matches if clean(k) != k. Its author knows of keys that stay
// as they are, and the new ones are likely to be among them.
func (l *Loop) expectsFixedPoints() bool {
	return slices.ContainsFunc(l.NewKeys(), func(e *Effect) bool {
		return e.Always(func(c program.Cond) bool {
			r, ok := c.Relation()
			return ok && r.Op == token.NEQ && (l.IsKey(r.X) && r.Y == e.Key || l.IsKey(r.Y) && r.X == e.Key)
		})
	})
}

// extendsKey matches prefix + k, 2 * k and fmt.Sprintf("%s/%s", dir, k), which give
// a new key each time that they are applied.
func (l *Loop) extendsKey(v ssa.Value) bool {
	if call := l.Func.CallOf(v); call != nil {
		return known.Renders(call.Name)
	}
	op, ok := l.Func.Source(v).(*ssa.BinOp)
	return ok && slices.Contains([]token.Token{token.ADD, token.SUB, token.MUL, token.SHL}, op.Op)
}

// isNormalForm matches strings.ToLower(k) and the like, which a second visit
// leaves as it is.
func (l *Loop) isNormalForm(v ssa.Value, depth int) bool {
	if l.IsKey(v) {
		return depth > 0
	}
	call := l.Func.CallOf(l.Func.Place(v).Root)
	if call == nil || call.Callee == nil || len(call.Args) == 0 {
		return false
	}
	return known.IsNormalisation(call.Callee, call.Name) && l.isNormalForm(call.Args[0], depth+1)
}

// isMatch reports whether x is taken for an entry that a function has matched
// against a given text or object, as opposed to one that is in some state.
// Such code consumes one match on purpose: an expected message, a free slot.
func (x *Exit) isMatch() bool {
	l := x.loop
	return x.Always(func(c program.Cond) bool {
		call := l.Func.CallOf(c.Value)
		if r, ok := c.Relation(); ok && call == nil {
			call = l.Func.CallOf(r.X)
		}
		if call == nil || len(call.Args) == 0 || !l.Dependence(c.Value).OnEntry() {
			return false
		}
		return slices.ContainsFunc(call.Args[min(1, len(call.Args)):], func(arg ssa.Value) bool {
			return l.Dependence(arg) == 0 && program.Constant(arg) == nil && !known.IsAmbient(arg.Type()) && !isQuantity(arg.Type())
		}) || known.Patterns[call.Name].Kind != 0 && program.Constant(call.Args[len(call.Args)-1]) == nil
	})
}

func isQuantity(t types.Type) bool { return known.IsTime(t) || program.IsBasic(t, types.IsNumeric) }

// makesRoom reports whether the loop runs only when its map has reached some
// size, as one does that evicts from a full cache.
func (l *Loop) makesRoom() bool {
	return slices.ContainsFunc(l.Func.Guards(l.start.Block()), func(c program.Cond) bool {
		r, ok := c.Relation()
		if !ok || program.IsInt(r.Y, 0) {
			return false
		}
		return slices.ContainsFunc([]ssa.Value{r.X, r.Y}, func(v ssa.Value) bool {
			measured := l.Func.LenOperand(v)
			return measured != nil && l.Func.Place(measured) == l.Map
		})
	})
}
