package loop

import (
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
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
	scores  []score
	start   *ssa.BasicBlock    // where the test begins
	read    map[ssa.Value]bool // the conditions that have been understood
	winner  *ssa.BasicBlock    // where the test sends an entry that wins
}

// A score is what the test compares of one record: its value, a field of that, or its length.
type score struct {
	record *Effect
	part   place.Path
	length bool
}

// A standing gives, for some of the scores, the sign of the entry's less the recorded one.
type standing map[score]int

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
	var scores []score
	for _, cond := range carried {
		if s, _, ok := c.compared(cond); ok && !slices.Contains(scores, s) {
			scores = append(scores, s)
		}
	}
	c.scores = scores
	const maxScores = 4
	if len(scores) > maxScores || !c.ranks(scores, standing{}) || !c.admitsFirst(scores) {
		return false
	}
	return !slices.ContainsFunc(carried, func(cond program.Cond) bool { return !c.read[cond.Value] })
}

// findStart finds the first test of a recorded value that every winner has to pass.
func (c *contest) findStart() {
	for block := c.records[0].Block.Idom(); block != nil; block = block.Idom() {
		cond, ok := c.test(block)
		if !ok {
			continue
		}
		if _, _, compares := c.compared(cond); compares || c.isFlag(cond.Value) || c.testedForZero(cond) != nil {
			c.start = block
		}
	}
}

// ranks reports whether, among the entries with the given standing, one of scores
// decides unless it ties, and so on down to one that cannot tie.
func (c *contest) ranks(scores []score, given standing) bool {
	return slices.ContainsFunc(scores, func(s score) bool {
		rest := slices.DeleteFunc(slices.Clone(scores), func(other score) bool { return other == s })
		decides := func(sign int) bool {
			return c.always(true, rest, given.with(s, sign), false) && c.always(false, rest, given.with(s, -sign), false)
		}
		return (decides(1) || decides(-1)) && (c.cannotTie(s) || c.ranks(rest, given.with(s, 0)))
	})
}

// cannotTie reports whether s is the key, or the length of a key that is a prefix of one text.
func (c *contest) cannotTie(s score) bool {
	l, value := c.loop, s.record.Value
	isKey := func(v ssa.Value) bool { return l.IsKey(v) || l.IsDistinct(v) && c.extendsKey(v) }
	switch key, holdsKey := l.KeyPath(value); {
	case s.length:
		return l.IsKey(value) && s.record.needsAffix(isKey)
	case s.part != "":
		return holdsKey && key == s.part
	}
	return l.IsDistinct(value) || l.IsKey(l.Func.LenOperand(value)) && s.record.needsAffix(isKey)
}

// extendsKey matches k + "/", which is as much longer for every key.
func (c *contest) extendsKey(v ssa.Value) bool {
	_, isSum := c.loop.Func.Source(v).(*ssa.BinOp)
	return isSum
}

// admitsFirst reports whether the first entry is ranked against the initial
// values like any other, or else is sure to win.
func (c *contest) admitsFirst(scores []score) bool {
	usesFlag := slices.ContainsFunc(c.loop.blocks, func(block *ssa.BasicBlock) bool {
		cond, ok := c.test(block)
		return ok && c.read[cond.Value] && (c.isFlag(cond.Value) || c.testedForZero(cond) != nil)
	})
	return !usesFlag || c.always(true, scores, standing{}, true)
}

func (s standing) with(of score, sign int) standing {
	extended := maps.Clone(s)
	extended[of] = sign
	return extended
}

// always reports whether the test has the given outcome however the open scores compare.
func (c *contest) always(wins bool, open []score, given standing, first bool) bool {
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
	if s, op, ok := c.compared(cond); ok {
		sign, ranked := given[s]
		return constant.Compare(constant.MakeInt64(int64(sign)), op, constant.MakeInt64(0)), ranked
	}
	if record := c.testedForZero(cond); record != nil {
		return (r.Op == token.EQL) == first, c.zeroMeansNone(record)
	}
	// n != 0, in the tie of a score that starts at 0, only keeps an entry from tying with that start.
	if len(given) != 2 || r.Op != token.NEQ || slices.ContainsFunc(c.records, (*Effect).setsFlag) {
		return false, false
	}
	for s, sign := range given {
		if sign == 0 && s == (score{record: s.record}) && sameExpression(c.loop.Func, r.X, s.record.Value) && s.record.startsAs(r.Y) {
			return true, true
		}
	}
	return false, false
}

// testedForZero returns the record whose old value cond compares with nil or "", or nil.
func (c *contest) testedForZero(cond program.Cond) *Effect {
	r, ok := cond.Relation()
	if !ok || r.IsOrdering() {
		return nil
	}
	tested := r.X
	if text, isText := program.String(r.Y); program.IsInt(r.Y, 0) {
		tested = c.loop.Func.LenOperand(r.X)
	} else if !program.IsNil(r.Y) && (!isText || text != "") {
		return nil
	}
	return first(c.records, func(record *Effect) bool { return tested != nil && record.isOld(tested) })
}

// zeroMeansNone reports whether record can be zero only while there is no best entry
// worth keeping: its fields are read, or it is a text and the longest wins.
func (c *contest) zeroMeansNone(record *Effect) bool {
	if longest := (score{record: record, length: true}); slices.Equal(c.scores, []score{longest}) {
		return slices.ContainsFunc(c.loop.blocks, func(block *ssa.BasicBlock) bool {
			cond, _ := c.test(block)
			s, op, _ := c.compared(cond)
			return s == longest && (op == token.GTR || op == token.GEQ) && block.Succs[0] == record.Block
		})
	}
	_, isPointer := program.Core(record.Value.Type()).(*types.Pointer)
	return isPointer && slices.ContainsFunc(c.scores, func(s score) bool { return s.record == record && s.part != "" })
}

// isFlag reports whether v is the old value of a variable that a winner sets to true.
func (c *contest) isFlag(v ssa.Value) bool {
	return slices.ContainsFunc(c.records, func(record *Effect) bool { return record.setsFlag() && record.isOld(v) })
}

func (e *Effect) setsFlag() bool {
	set, isBool := program.Bool(e.Value)
	return isBool && set
}

// compared returns the score whose new and old values cond compares, and the
// operator that has the new one on its left.
func (c *contest) compared(cond program.Cond) (score, token.Token, bool) {
	if cond.Value == nil {
		return score{}, 0, false
	}
	r, ok := c.relation(cond)
	for _, record := range c.records {
		for _, r := range []program.Relation{r, r.Mirror()} {
			if s, isScore := record.scoreOf(r.X, r.Y); ok && isScore {
				return s, r.Op, true
			}
		}
	}
	return score{}, 0, false
}

// scoreOf returns the score that fresh and old are of the value that e stores and the one that it replaces.
func (e *Effect) scoreOf(fresh, old ssa.Value) (score, bool) {
	f := e.loop.Func
	if fresh == nil || old == nil {
		return score{}, false
	}
	if e.isOld(old) && sameExpression(f, fresh, e.Value) {
		return score{record: e}, true
	}
	if s, ok := e.scoreOf(f.LenOperand(fresh), f.LenOperand(old)); ok {
		return score{record: e, length: true}, s == score{record: e}
	}
	at, holder := f.Place(old), e.Slot
	if slices.Contains(e.Versions, at.Root) {
		holder = place.Place{Root: at.Root}
	}
	part, within := at.Path.CutPrefix(holder.Path)
	isPart := within && at.Root == holder.Root && part != "" && part.IsDefinite()
	return score{record: e, part: part}, isPart && f.Place(fresh) == f.Place(e.Value).Join(part) && !f.Narrows(fresh) && !f.Narrows(old)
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
