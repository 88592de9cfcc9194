package loop

import (
	"go/token"
	"go/types"
	"math/big"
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
	// With k == a || k == b, two entries can get here.
	g.Pinned = slices.ContainsFunc(g.Conditions, func(c program.Cond) bool {
		return slices.ContainsFunc(l.Func.Implied(c), l.Pins) && g.Requires(c)
	})
	return g
}

// Always reports whether every way to the point passes a condition that holds accepts.
func (g Guard) Always(holds func(program.Cond) bool) bool {
	l := g.loop
	implies := func(c program.Cond) bool { return slices.ContainsFunc(l.Func.Implied(c), holds) }
	if slices.ContainsFunc(g.last, implies) {
		return true
	}
	return len(g.Conditions) > 0 && !l.has(l.reachableWithout(implies), g.Block)
}

// Tests returns what the conditions depend on.
func (g Guard) Tests() Dependence {
	var d Dependence
	for _, c := range g.Conditions {
		d |= g.loop.Dependence(c.Value)
	}
	return d &^ onInner
}

// Pins matches k == fixed, which only one entry can pass.
func (l *Loop) Pins(c program.Cond) bool {
	r, ok := c.Relation()
	return ok && r.Op == token.EQL && (l.IsDistinct(r.X) && l.isInvariant(r.Y) || l.IsDistinct(r.Y) && l.isInvariant(r.X))
}

func (l *Loop) isInvariant(v ssa.Value) bool { return l.Dependence(v) == 0 && !l.isVolatile(v) }

// isVolatile reports whether v, which owes nothing to the entry, can still change
// from one iteration to the next, as time.Now().After(deadline) does.
func (l *Loop) isVolatile(v ssa.Value) bool {
	instr, ok := v.(ssa.Instruction)
	if _, isPhi := v.(*ssa.Phi); !ok || isPhi || !l.Contains(instr) {
		return false
	}
	if instr, ok := instr.(*ssa.Call); ok && l.Func.Call(instr).Builtin == "" {
		call := l.Func.Call(instr)
		if call.Callee == nil || known.ReadsClock(call.Name) {
			return true
		}
		if conduct, _ := l.Func.Prog.ConductOf(call.Callee); conduct != known.Computes {
			return true
		}
	}
	return slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool { return l.isVolatile(*operand) })
}

// samePin reports whether g and other lie behind one condition that only one entry can pass.
func (g Guard) samePin(other Guard) bool {
	return g.Pinned && other.Pinned && slices.ContainsFunc(g.Conditions, func(pin program.Cond) bool {
		return g.loop.Pins(pin) && g.Requires(pin) && other.Requires(pin)
	})
}

// Requires reports whether every path to the point passes the condition c. Unlike
// Always, it can share its search with every other point that is asked about c.
func (g Guard) Requires(c program.Cond) bool {
	l := g.loop
	implies := func(other program.Cond) bool { return slices.Contains(l.Func.Implied(other), c) }
	if slices.ContainsFunc(g.last, implies) {
		return true
	}
	if len(g.Conditions) > 0 && l.without[c] == nil {
		l.without[c] = l.reachableWithout(implies)
	}
	return len(g.Conditions) > 0 && !l.has(l.without[c], g.Block)
}

// reachableWithout returns the blocks that an iteration can get to without passing a condition that avoid accepts.
func (b *Body) reachableWithout(avoid func(program.Cond) bool) *big.Int {
	return b.reachable(b.first, func(from, to *ssa.BasicBlock) bool {
		c, ok := b.Func.Edge(from, to)
		return ok && avoid(c)
	})
}

// cancels matches ctx.Err() != nil, and a select case that receives from
// a channel which is not the entry's.
func (l *Loop) cancels(c program.Cond) bool {
	if call := l.Func.CallOf(l.Func.FailedError(c)); call != nil && known.Cancellations[call.Name] {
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

// Loop returns the loop that the point is in.
func (g Guard) Loop() *Loop { return g.loop }
