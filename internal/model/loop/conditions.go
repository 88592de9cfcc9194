package loop

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A Guard says when an iteration gets to some point.
type Guard struct {
	Block *ssa.BasicBlock
	// Conditions holds the branches that have a say in it, each with the
	// outcome that leads towards it.
	Conditions []program.Cond
	// Pinned says that it is reached only for a key that equals something fixed.
	Pinned bool

	loop *Loop
	last []program.Cond // the condition for leaving Block, if the point is an edge
}

func (l *Loop) guard(block *ssa.BasicBlock, last ...program.Cond) Guard {
	g := Guard{Block: block, loop: l, last: last}
	g.Conditions = slices.DeleteFunc(append(l.conditions(block), last...), func(c program.Cond) bool {
		r, ok := c.Relation()
		return ok && l.Func.IsPlumbing(r.X) && l.Dependence(r.X) == 0
	})
	g.Pinned = g.Always(l.pins)
	return g
}

// conditions returns the branches on which reaching target depends. A branch
// that the iteration cannot fail to pass, or fail to come back from, is none.
func (l *Loop) conditions(target *ssa.BasicBlock) []program.Cond {
	const (
		never = iota
		sometimes
		always
	)
	reaches := map[*ssa.BasicBlock]int{target: always}
	var conditions []program.Cond
	for _, block := range slices.Backward(l.blocks[:l.order[target]]) {
		forward := l.forward(block)
		var outcomes []int
		for _, succ := range successors(block) {
			if _, inside := l.order[succ]; slices.Contains(forward, succ) {
				if !program.Aborts(succ) {
					outcomes = append(outcomes, reaches[succ])
				}
			} else if !inside || succ == l.header {
				outcomes = append(outcomes, never)
			}
		}
		if len(outcomes) == 0 {
			continue
		}
		least, most := slices.Min(outcomes), slices.Max(outcomes)
		if reaches[block] = least; least == most {
			continue
		}
		reaches[block] = sometimes
		for _, succ := range forward {
			if c, ok := l.Func.Edge(block, succ); ok && reaches[succ] == most {
				conditions = append(conditions, c)
			}
		}
	}
	slices.Reverse(conditions)
	return conditions
}

// Always reports whether every way to the point passes a condition that holds accepts.
func (g Guard) Always(holds func(program.Cond) bool) bool {
	l := g.loop
	implies := func(c program.Cond) bool { return slices.ContainsFunc(l.Func.Implied(c), holds) }
	if slices.ContainsFunc(g.last, implies) {
		return true
	}
	return len(g.Conditions) > 0 && !l.reachable(l.entry, func(from, to *ssa.BasicBlock) bool {
		c, ok := l.Func.Edge(from, to)
		return ok && implies(c)
	})[g.Block]
}

// Tests returns what the conditions depend on.
func (g Guard) Tests() Dependence {
	var d Dependence
	for _, c := range g.Conditions {
		d |= g.loop.Dependence(c.Value)
	}
	return d
}

// pins matches k == fixed, and the other tests that only one entry can pass.
func (l *Loop) pins(c program.Cond) bool {
	if r, ok := c.Relation(); ok && r.Op == token.EQL {
		return l.IsDistinct(r.X) && l.Dependence(r.Y) == 0 || l.IsDistinct(r.Y) && l.Dependence(r.X) == 0
	}
	return l.matchesOneKey(c)
}

// failedError returns err if c is err != nil, or nil.
func failedError(f *program.Func, c program.Cond) ssa.Value {
	if r, ok := c.Relation(); ok && r.Op == token.NEQ && program.IsNil(r.Y) && program.IsError(r.X.Type()) {
		return f.Source(r.X)
	}
	return nil
}

// cancels matches ctx.Err() != nil, and a select case that receives from
// a channel which is not the entry's.
func (l *Loop) cancels(c program.Cond) bool {
	if call := l.Func.CallOf(failedError(l.Func, c)); call != nil && known.Cancellations[call.Name] {
		return !l.Dependence(call.Args[0]).OnEntry()
	}
	r, ok := c.Relation()
	if !ok || r.Op != token.EQL {
		return false
	}
	chosen, _ := r.X.(*ssa.Extract)
	index, isInt := program.Int(r.Y)
	if chosen == nil || chosen.Index != 0 || !isInt {
		return false
	}
	choice, ok := chosen.Tuple.(*ssa.Select)
	return ok && choice.States[index].Dir == types.RecvOnly && !l.Dependence(choice.States[index].Chan).OnEntry()
}

// limitsToOne matches len(m) == 1, where m is the loop's map.
func (l *Loop) limitsToOne(c program.Cond) bool {
	return l.Dependence(c.Value) == 0 && l.Func.LimitsToOne(c, l.Map)
}
