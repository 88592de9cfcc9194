package maploop

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/place"
	"github.com/mapmutcheck/mapmutcheck/internal/program"
)

// This file holds the questions about a loop's shape that more than one check
// asks, or that need a look at its instructions.

// DecidingExits returns the exits that some entries take and others pass by.
func (l *Loop) DecidingExits() []*Exit {
	return slices.DeleteFunc(slices.Clone(l.Exits), func(x *Exit) bool {
		return x.Kind != Deciding || !x.Tests().OnEntry() || x.OnlyEntry()
	})
}

// IsLookup reports whether x is taken only for an entry that has been singled out.
func (x *Exit) IsLookup() bool { return x.Pinned || x.Always(x.loop.Identifies) }

// HandsOverValue reports whether x passes on the entry's value itself, as a
// search does.
func (x *Exit) HandsOverValue() bool {
	return slices.ContainsFunc(x.Outputs, func(o Output) bool {
		return !program.IsError(o.Value.Type()) && program.IsReference(o.Value.Type()) && x.loop.Dependence(o.Value)&OnValue != 0
	})
}

// Sweep returns a delete that the loop goes on from, and the deciding exits
// that leave it undone for the entries not yet visited.
func (l *Loop) Sweep() (sweep *Effect, blockers []*Exit) {
	if len(l.NewKeys()) > 0 {
		return nil, nil // its deletes are halves of renames
	}
	for _, x := range l.DecidingExits() {
		unfinished := x.Unfinished()
		i := slices.IndexFunc(unfinished, func(e *Effect) bool { return e.DeletesEntry() && !e.Pinned })
		// A loop that removes the entry at which it stops is draining its map,
		// and one that returns the entry is searching it.
		drains := slices.ContainsFunc(l.Effects, func(e *Effect) bool { return e.DeletesEntry() && e.Precedes(x) })
		if i < 0 || drains || x.HandsOverValue() {
			continue
		}
		// An error is a verdict only if it stands in the way of the delete.
		if !x.Fails() || !l.precedesInIteration(unfinished[i].Block, x.Block) {
			sweep, blockers = unfinished[i], append(blockers, x)
		}
	}
	return sweep, blockers
}

// OneOfMany returns a delete of the first entry to be in some state, and the
// exit that follows it without telling which entry that was.
func (l *Loop) OneOfMany() (*Effect, *Exit) {
	for _, x := range l.DecidingExits() {
		i := slices.IndexFunc(x.Effects, (*Effect).DeletesEntry)
		if i >= 0 && !x.IsLookup() && !x.HandsOver() && !x.isMatch() && !l.makesRoom() && x.Effects[i].Survives(x) {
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
		if e.Key == nil || l.Dependence(e.Key)&OnKey == 0 || l.isNormalForm(e.Key, 0) {
			continue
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

// Differs reports whether c finds that the entry is out of step with something:
// have[k] != want.
func (l *Loop) Differs(c program.Cond) bool {
	r, ok := c.Relation()
	return ok && r.Op == token.NEQ && l.Dependence(r.X).OnEntry() && l.Dependence(r.Y).OnEntry()
}

// A Contest is a search for the largest or smallest entry.
type Contest struct {
	Score  *Effect // best = n
	Winner *Effect // name = k
}

// UntiedContest returns a search that keeps the winner's key and has nothing
// but the score to choose by.
func (l *Loop) UntiedContest() (Contest, bool) {
	for _, score := range l.Effects {
		if score.Fold != effect.Extremum || !score.Repeats || score.Value == nil {
			continue
		}
		// Counts and weights tie. Times seldom do, nor does what is made from the key.
		if known.IsTime(score.Value.Type()) || l.Dependence(score.Value)&OnValue == 0 || l.IsDistinct(score.Value) {
			continue
		}
		for _, winner := range l.Effects {
			if winner == score || winner.Block != score.Block || winner.Op != effect.Assign || winner.PerEntry ||
				!l.IsKey(winner.Value) || !winner.Survives(nil) || winner.isEvicted() || score.meetsThreshold() {
				continue
			}
			breaksTies := slices.ContainsFunc(l.Effects, func(e *Effect) bool {
				return e.Slot == winner.Slot && (e != winner || slices.ContainsFunc(e.Conditions, func(c program.Cond) bool {
					r, ok := c.Relation()
					if !ok {
						return l.Dependence(c.Value).Carried()&winner.Variable != 0 && l.Dependence(c.Value).OnEntry()
					}
					onlyEqual := r.Op == token.EQL && (score.isOld(r.X) || score.isOld(r.Y))
					return l.Dependence(c.Value).OnEntry() && (onlyEqual || winner.isOld(r.X) || winner.isOld(r.Y))
				}))
			})
			if !breaksTies {
				return Contest{score, winner}, true
			}
		}
	}
	return Contest{}, false
}

// isEvicted reports whether the key that e keeps is deleted from the map
// afterwards. Any of the least useful entries of a cache may go.
func (e *Effect) isEvicted() bool {
	l := e.loop
	return slices.ContainsFunc(l.Func.Uses(l.Map.Root), func(use program.Use) bool {
		call, ok := use.Instr.(*ssa.Call)
		return ok && use.Path == l.Map.Path && l.Func.Call(call).Builtin == "delete" && !l.Contains(call)
	})
}

// meetsThreshold reports whether the best score is held against a limit after
// the loop. That is a vote with a quorum, which two entries cannot both reach.
func (e *Effect) meetsThreshold() bool {
	return slices.ContainsFunc(e.readers(), func(use program.Use) bool {
		test, ok := use.Instr.(*ssa.BinOp)
		if !ok {
			return false
		}
		r, ok := program.Cond{Value: test}.Relation()
		return ok && program.Constant(r.Y) == nil
	})
}

// readers returns the uses, outside the loop, of what e changes.
func (e *Effect) readers() []program.Use {
	l := e.loop
	return slices.DeleteFunc(slices.Clone(l.Func.Uses(e.Target.Root)), func(use program.Use) bool {
		return l.Contains(use.Instr) || !e.Target.Holds(place.Place{Root: e.Target.Root, Path: use.Path})
	})
}

// isUsedAsIndex reports whether what e stores is later used to index a list.
func (e *Effect) isUsedAsIndex() bool {
	return slices.ContainsFunc(e.readers(), func(use program.Use) bool {
		element, ok := use.Instr.(*ssa.IndexAddr)
		return ok && element.Index == use.Operand
	})
}

// Numbering returns a store that gives each entry the next value of a counter.
func (l *Loop) Numbering() *Effect {
	for _, e := range l.Effects {
		if !e.Repeats || !e.PerEntry || e.Fold != effect.Replace || e.Value == nil || !e.Survives(nil) {
			continue
		}
		if d := l.Dependence(e.Value); program.IsInteger(e.Value.Type()) && !d.OnEntry() && l.Counter(d) != nil && !e.isUsedAsIndex() {
			return e
		}
	}
	return nil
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

// SkippedWork returns work that follows the bare exit x for the entries that
// pass it by, and that those after the one that takes it go without.
func (x *Exit) SkippedWork() *Effect {
	l := x.loop
	succeeds := x.Returns && len(x.Effects) == 0 && len(x.Results) == 1 && program.IsError(x.Results[0].Type()) && program.IsNil(x.Results[0])
	if !x.Bare() && !succeeds || !x.givesUp() {
		return nil
	}
	for _, e := range x.Unfinished() {
		if e.IsWork() && !e.Pinned && !l.precedesInIteration(e.Block, x.Block) {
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
	return !slices.ContainsFunc(x.Conditions, func(c program.Cond) bool {
		r, ok := c.Relation()
		return ok && x.loop.Func.IsPlumbing(r.X)
	})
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

// ChainedReplacement returns a replacement of the bare key in a text that the
// next iteration goes on with. Keys in delimiters, as in "{"+k+"}", seldom
// overlap, nor do regexps.
func (l *Loop) ChainedReplacement() *Effect {
	for _, e := range l.Effects {
		if e.Fold == effect.Rewrite && e.Repeats && !e.PerEntry && !l.Single && l.IsKey(e.Value) && program.IsText(e.Value.Type()) &&
			e.Survives(nil) {
			return e
		}
	}
	return nil
}
