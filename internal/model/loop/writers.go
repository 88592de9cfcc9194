package loop

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file recognises the loops in which the last entry to write wins.

// UntiedWinner returns the store of the key in a search for the largest or smallest
// entry, if the search has nothing but the score to choose by.
func (l *Loop) UntiedWinner() *Effect {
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
				!l.IsKey(winner.Value) || !winner.Survives(nil) {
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
				return winner
			}
		}
	}
	return nil
}

// isSpelledOut reports whether what e stores is written into a text.
func (e *Effect) isSpelledOut() bool {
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

// Numbering returns a store that gives each entry the next value of a counter,
// where the function shows the numbers. Those that stay in memory are handles,
// and any will do.
func (l *Loop) Numbering() *Effect {
	for _, e := range l.Effects {
		if !e.Repeats || !e.PerEntry || e.Fold != effect.Replace || e.Value == nil || !e.Survives(nil) {
			continue
		}
		if d := l.Dependence(e.Value); program.IsInteger(e.Value.Type()) && !d.OnEntry() && l.Counter(d) != nil && e.isSpelledOut() {
			return e
		}
	}
	return nil
}

// Inversion returns the effect out[v] = k, if every iteration has it.
func (l *Loop) Inversion() *Effect {
	for _, e := range l.Effects {
		if e.Op == effect.Insert && e.Fold == effect.Replace && l.IsValue(e.Key) && l.IsKey(e.Value) && len(e.Conditions) == 0 {
			return e
		}
	}
	return nil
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

// ListsDelimitedKeys reports whether the loop lists its keys with a constant
// after them, as in "{"+k+"}", which keeps one from being the start of another.
func (l *Loop) ListsDelimitedKeys() bool {
	return slices.ContainsFunc(l.Listings(), func(listing Listing) bool {
		return listing.Effect.Value != nil && slices.ContainsFunc(l.Func.Spread(listing.Effect.Value), func(element ssa.Value) bool {
			if call := l.Func.CallOf(element); call != nil && call.Name == "fmt.Sprintf" {
				format, _ := program.String(call.Args[0])
				return l.IsDistinct(element) && strings.LastIndex(format, "%") < len(format)-len("%s")
			}
			sum, ok := element.(*ssa.BinOp)
			return ok && l.IsDistinct(sum.X) && program.Constant(sum.Y) != nil
		})
	})
}
