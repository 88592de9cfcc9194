package loop

import (
	"go/constant"
	"go/token"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file proves that a search for the best entry has one winner in every order:
//
//	if !found || n > most || n == most && k < best {
//		found, best, most = true, k, n
//	}
//
// It tries the test on every way in which an entry can compare with the best so
// far, and checks that the answers are those of a ranking that ends in the key.

// A contest is a block that records a new best entry, and the test that leads there.
type contest struct {
	loop    *Loop
	records []*Effect
	start   *ssa.BasicBlock    // where the test begins
	read    map[ssa.Value]bool // the conditions that have been understood
	winner  *ssa.BasicBlock    // where the test sends an entry that wins
}

// A standing gives, for some of the records, the sign of the entry's value less the recorded one.
type standing map[*Effect]int

// recordsSoleWinner reports whether e is one of the stores of such a search.
func (e *Effect) recordsSoleWinner() bool {
	l := e.loop
	c := contest{loop: l, read: map[ssa.Value]bool{}}
	for _, other := range l.Effects {
		if other.Block != e.Block {
			continue
		}
		if other.Op != effect.Assign || other.Value == nil || other.Uses().Carried() != 0 || len(other.peers()) > 1 {
			return false
		}
		if other.Fold != effect.Replace && other.Fold != effect.Constant && other.Fold != effect.Extremum {
			return false
		}
		c.records = append(c.records, other)
	}
	if c.findStart(); c.start == nil || slices.ContainsFunc(e.Block.Succs, c.leadsToRecords) {
		return false
	}
	carried := slices.Clone(e.Conditions)
	for _, block := range l.blocks {
		if cond, ok := c.test(block); ok && c.start.Dominates(block) && block != e.Block && c.leadsToRecords(block) {
			carried = append(carried, cond)
		}
	}
	carried = slices.DeleteFunc(carried, func(cond program.Cond) bool { return l.Dependence(cond.Value).Carried() == 0 })
	scores := slices.DeleteFunc(slices.Clone(c.records), func(record *Effect) bool {
		return !slices.ContainsFunc(carried, func(cond program.Cond) bool { return c.compared(cond) == record })
	})
	const maxScores = 4
	if len(scores) > maxScores || !c.ranks(scores, standing{}) || !c.admitsFirst(scores) {
		return false
	}
	return !slices.ContainsFunc(carried, func(cond program.Cond) bool { return !c.read[cond.Value] })
}

// findStart finds the first test of a recorded value that every winner has to pass.
func (c *contest) findStart() {
	for block := c.records[0].Block.Idom(); block != nil; block = block.Idom() {
		if cond, ok := c.test(block); ok && (c.isFlag(cond.Value) || c.compared(cond) != nil) {
			c.start = block
		}
	}
}

// ranks reports whether, among the entries with the given standing, one of scores
// decides unless it ties, and so on down to one that cannot tie.
func (c *contest) ranks(scores []*Effect, given standing) bool {
	return slices.ContainsFunc(scores, func(score *Effect) bool {
		rest := slices.DeleteFunc(slices.Clone(scores), func(other *Effect) bool { return other == score })
		decides := func(sign int) bool {
			return c.always(true, rest, given.with(score, sign), false) && c.always(false, rest, given.with(score, -sign), false)
		}
		return (decides(1) || decides(-1)) && (c.loop.IsDistinct(score.Value) || c.ranks(rest, given.with(score, 0)))
	})
}

// admitsFirst reports whether the first entry is ranked against the initial
// values like any other, or else is sure to win.
func (c *contest) admitsFirst(scores []*Effect) bool {
	usesFlag := slices.ContainsFunc(c.loop.blocks, func(block *ssa.BasicBlock) bool {
		cond, ok := c.test(block)
		return ok && c.read[cond.Value] && c.isFlag(cond.Value)
	})
	return !usesFlag || c.always(true, scores, standing{}, true)
}

func (s standing) with(score *Effect, sign int) standing {
	extended := maps.Clone(s)
	extended[score] = sign
	return extended
}

// always reports whether the test has the given outcome however the open scores compare.
func (c *contest) always(wins bool, open []*Effect, given standing, first bool) bool {
	if len(open) > 0 {
		return !slices.ContainsFunc([]int{-1, 0, 1}, func(sign int) bool { return !c.always(wins, open[1:], given.with(open[0], sign), first) })
	}
	block := c.start
	for range c.loop.blocks {
		cond, ok := c.test(block)
		holds, understood := false, false
		if ok && (block == c.start || c.onlyTests(block)) {
			holds, understood = c.evaluate(cond, given, first)
		}
		if !understood {
			break
		}
		c.read[cond.Value] = true
		if holds {
			block = block.Succs[0]
		} else {
			block = block.Succs[1]
		}
	}
	if !c.leadsToRecords(block) {
		return !wins
	}
	if c.winner == nil {
		c.winner = block
	}
	return wins && block == c.winner
}

// test returns the condition under which block goes on to its first successor.
func (c *contest) test(block *ssa.BasicBlock) (program.Cond, bool) {
	if _, inside := c.loop.order[block]; !inside || len(block.Succs) != 2 {
		return program.Cond{}, false
	}
	return c.loop.Func.Edge(block, block.Succs[0])
}

func (c *contest) onlyTests(block *ssa.BasicBlock) bool {
	return !slices.ContainsFunc(c.loop.Effects, func(e *Effect) bool { return e.Block == block })
}

func (c *contest) leadsToRecords(block *ssa.BasicBlock) bool {
	_, inside := c.loop.order[block]
	return inside && c.loop.Leads(block, c.records[0].Block)
}

// evaluate returns the outcome of cond, if it is one that a ranking is made of.
func (c *contest) evaluate(cond program.Cond, given standing, first bool) (holds, understood bool) {
	if c.isFlag(cond.Value) {
		return cond.True != first, true
	}
	r, ok := c.relation(cond)
	if !ok {
		return false, false
	}
	if score := c.compared(cond); score != nil {
		if score.isOld(r.X) {
			r = r.Mirror()
		}
		sign, ranked := given[score]
		return constant.Compare(constant.MakeInt64(int64(sign)), r.Op, constant.MakeInt64(0)), ranked
	}
	// n != 0, in the tie of a score that starts at 0, only keeps an entry from tying with that start.
	if len(given) != 2 || r.Op != token.NEQ || slices.ContainsFunc(c.records, (*Effect).setsFlag) {
		return false, false
	}
	for score, sign := range given {
		if sign == 0 && sameExpression(c.loop.Func, r.X, score.Value) && score.startsAs(r.Y) {
			return true, true
		}
	}
	return false, false
}

// isFlag reports whether v is the old value of a variable that a winner sets to true.
func (c *contest) isFlag(v ssa.Value) bool {
	return slices.ContainsFunc(c.records, func(record *Effect) bool { return record.setsFlag() && record.isOld(v) })
}

func (e *Effect) setsFlag() bool {
	set, isBool := program.Bool(e.Value)
	return isBool && set
}

// compared returns the record whose new and old values cond compares, or nil.
func (c *contest) compared(cond program.Cond) *Effect {
	r, ok := c.relation(cond)
	f := c.loop.Func
	for _, record := range c.records {
		if ok && (record.isOld(r.Y) && sameExpression(f, r.X, record.Value) || record.isOld(r.X) && sameExpression(f, r.Y, record.Value)) {
			return record
		}
	}
	return nil
}

// relation returns cond as a comparison, also where it calls a method of time.Time.
func (c *contest) relation(cond program.Cond) (program.Relation, bool) {
	call := c.loop.Func.CallOf(cond.Value)
	if call == nil {
		return cond.Relation()
	}
	operators, ok := timeComparisons[call.Name]
	if !ok {
		return program.Relation{}, false
	}
	r := program.Relation{X: call.Args[0], Op: operators.holds, Y: call.Args[1]}
	if !cond.True {
		r.Op = operators.fails
	}
	return r, true
}

var timeComparisons = map[string]struct{ holds, fails token.Token }{
	"time.Time.After":  {token.GTR, token.LEQ},
	"time.Time.Before": {token.LSS, token.GEQ},
	"time.Time.Equal":  {token.EQL, token.NEQ},
}

// startsAs reports whether the register that e assigns to holds the constant v when the loop starts.
func (e *Effect) startsAs(v ssa.Value) bool {
	phi, ok := e.Target.Root.(*ssa.Phi)
	if !ok || program.Constant(v) == nil {
		return false
	}
	for i, edge := range phi.Edges {
		if !e.loop.repeats[phi.Block().Preds[i]] && !program.SameValue(edge, v) {
			return false
		}
	}
	return true
}
