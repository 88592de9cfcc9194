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

// pins matches k == fixed.
func (l *Loop) pins(c program.Cond) bool {
	r, ok := c.Relation()
	return ok && r.Op == token.EQL &&
		(l.IsDistinct(r.X) && l.Dependence(r.Y) == 0 || l.IsDistinct(r.Y) && l.Dependence(r.X) == 0)
}

// Identifies reports whether c singles out an entry by comparing it with
// something that was given: v.ID == id, v.Equal(x), v.members[id]. Nothing
// proves that only one entry passes, but such code takes that for granted.
func (l *Loop) Identifies(c program.Cond) bool {
	f := l.Func
	if r, ok := c.Relation(); ok {
		if compare := f.CallOf(r.X); compare != nil && compare.Callee != nil && program.IsInt(r.Y, 0) {
			return r.Op == token.EQL && known.IsThreeWay(compare.Callee)
		}
		if program.IsNil(r.Y) {
			return r.Op == token.NEQ && l.looksUp(r.X)
		}
		_, literal := r.Y.(*ssa.Const)
		if literal {
			return r.Op == token.EQL && l.Dependence(r.X) == OnKey
		}
		return r.Op == token.EQL && l.Dependence(r.X).OnEntry() != l.Dependence(r.Y).OnEntry()
	}
	if !c.True {
		return false
	}
	if call := f.CallOf(c.Value); call != nil && call.Callee != nil && len(call.Args) > 1 {
		if known.IsEquality(call.Callee) {
			return true
		}
		if known.IsMembership(call.Callee, call.Name) {
			return l.Dependence(call.Args[0]).OnEntry()
		}
	}
	return l.looksUp(c.Value)
}

// looksUp matches v.members[id], a lookup of something fixed within the entry.
func (l *Loop) looksUp(v ssa.Value) bool {
	lookup, ok := l.Func.Producer(v).(*ssa.Lookup)
	return ok && l.Dependence(lookup.X).OnEntry() && !l.Dependence(lookup.Index).OnEntry()
}

// failedError returns err if c is err != nil, or nil.
func failedError(f *program.Func, c program.Cond) ssa.Value {
	if r, ok := c.Relation(); ok && r.Op == token.NEQ && program.IsNil(r.Y) && program.IsError(r.X.Type()) {
		return f.Source(r.X)
	}
	return nil
}

// cancels matches ctx.Err() != nil, and a select case that receives from a
// channel which is not the entry's.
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

// keyPattern returns the kind of pattern as which c matches the key, if it does.
func (l *Loop) keyPattern(c program.Cond) (known.PatternKind, bool) {
	f, tested := l.Func, c.Value
	if r, ok := c.Relation(); ok {
		// re.FindStringSubmatch(s) != nil, strings.Index(s, k) >= 0
		if tested = r.X; r.Op == token.EQL || r.Op == token.LSS || r.Op == token.LEQ || program.IsError(r.X.Type()) {
			return 0, false
		}
	} else if !c.True {
		return 0, false
	}
	call := f.CallOf(tested)
	if call == nil {
		return 0, false
	}
	row, ok := known.Patterns[call.Name]
	if !ok {
		return 0, false
	}
	pattern := call.Args[row.Arg]
	if parsed := f.CallOf(pattern); parsed != nil && known.PatternParsers[parsed.Name] {
		pattern = parsed.Args[0]
	}
	return row.Kind, l.IsKey(pattern)
}
