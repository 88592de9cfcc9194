package loop

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// An ExitKind says why a loop is left early.
type ExitKind int

// The kinds of exit.
const (
	Deciding     ExitKind = iota // because of the entry, or at the first one
	ErrorExit                    // to pass on an error that the guard has just tested, or once a test has failed
	Cancellation                 // because the work was called off
	Quota                        // because of a counter, flag or length that the loop changes
	Invariant                    // because of something that has nothing to do with the loop
	Abort                        // by a panic, or a call that ends the process
)

// An Exit is a way out of a loop before its last entry. To fail a test is none.
type Exit struct {
	Guard
	Kind    ExitKind
	Stmt    ast.Stmt    // the return, break, continue or goto; nil if it cannot be told
	Returns bool        // it returns from the function that has the loop
	Results []ssa.Value // if so, with these
	Outputs []Output    // what it assigns on its way, and the results
	Effects []*Effect   // those that happen only on the way to an exit, logs aside

	target *ssa.BasicBlock // where a jump leads
}

// An Output is a value that leaves the loop through an exit.
type Output struct {
	Value ssa.Value
	Phi   *ssa.Phi // the variable that takes it, if it is a register
}

// Pos returns the position of the exit's statement, or of its loop.
func (x *Exit) Pos() token.Pos {
	switch {
	case x.Kind == Abort:
		return program.Abort(x.Block).Pos()
	case x.Stmt == nil:
		return x.loop.Pos()
	}
	return x.Stmt.Pos()
}

// Bare reports whether x passes nothing on, and at most logs.
func (x *Exit) Bare() bool { return len(x.Outputs) == 0 && len(x.Effects) == 0 }

// GivesError reports whether x gives an error.
func (x *Exit) GivesError() bool {
	isError := func(v ssa.Value) bool { return v != nil && program.IsError(v.Type()) && !program.IsNil(v) }
	return slices.ContainsFunc(x.Outputs, func(o Output) bool { return isError(o.Value) }) ||
		slices.ContainsFunc(x.Effects, func(e *Effect) bool { return e.Op == effect.Assign && isError(e.Value) })
}

// Decides reports whether some entries take x and others pass it by, for what they are.
func (x *Exit) Decides() bool { return x.Kind == Deciding && x.Tests().OnEntry() && !x.OnlyEntry() }

// Gives returns what the outputs of x depend on.
func (x *Exit) Gives() Dependence {
	var d Dependence
	for _, output := range x.Outputs {
		d |= x.loop.Dependence(output.Value)
	}
	return d.under(x.Tests())
}

// After returns what can run once x is taken.
func (x *Exit) After(barriers ...ssa.Instruction) *program.Reach {
	l := x.loop
	switch {
	case x.target != nil:
		return l.Func.From(x.target, barriers...)
	case l.header == nil && !x.Returns:
		return l.Func.After(l.start, barriers...)
	}
	return l.Func.From(x.Block, barriers...)
}

// mayRun reports whether instr can run once x is taken. It cannot if it is behind a flag that x rules out:
//
//	for ... { if busy { ok = false; break } }
//	if ok { instr }
func (x *Exit) mayRun(instr ssa.Instruction) bool {
	if instr.Parent() != x.loop.start.Parent() {
		return true // a function literal may have been deferred before the loop
	}
	isRuledOut := func(c program.Cond) bool {
		return slices.ContainsFunc(x.Outputs, func(o Output) bool {
			truth, isConstant := program.Bool(o.Value)
			return o.Phi != nil && o.Phi == c.Value && isConstant && truth != c.True
		})
	}
	return x.After().Has(instr) && !slices.ContainsFunc(x.loop.Func.Guards(instr.Block()), isRuledOut)
}

func (l *Loop) findExits() {
	for _, block := range l.blocks {
		if program.Aborts(block) {
			l.addAbort(block)
			continue
		}
		if ret, ok := program.Terminator(block).(*ssa.Return); ok {
			l.addReturn(ret)
		}
		for _, succ := range block.Succs {
			if _, inside := l.order[succ]; !inside && succ != l.header && !l.endsCounting(block) {
				l.addJump(block, succ)
			}
		}
	}
	// if !it.Next() { break } is how the loop ends, and no early exit.
	l.Exits = slices.DeleteFunc(l.Exits, func(x *Exit) bool {
		return x.Always(func(c program.Cond) bool { return !c.True && l.advances(c.Value) })
	})
	for _, x := range slices.Concat(l.Exits, l.Aborts) {
		for _, e := range l.Effects {
			if !e.Repeats && e.Op != effect.Log && !e.ForResult && !x.isResult(e) && l.Leads(e.Block, x.Block) {
				x.Effects = append(x.Effects, e)
			}
		}
		x.Kind = x.kind()
	}
	// Stores of results are not effects of their own.
	l.Effects = slices.DeleteFunc(l.Effects, func(e *Effect) bool {
		return slices.ContainsFunc(l.Exits, func(x *Exit) bool { return x.isResult(e) })
	})
	l.nameExits()
}

// endsCounting matches the condition at the end of for i := range n.
func (l *Loop) endsCounting(block *ssa.BasicBlock) bool {
	return l.index != nil && l.first == l.header && slices.Contains(block.Succs, l.header) && len(block.Succs) == 2
}

// advances matches it.Next(), for the reflect.MapIter that l ranges over.
func (l *Loop) advances(v ssa.Value) bool {
	call := l.Func.CallOf(v)
	return call != nil && call.Name == known.MapIterNext && l.Func.Place(call.Args[0]) == l.Map
}

func (x *Exit) isResult(e *Effect) bool {
	ret, ok := program.Terminator(x.Block).(*ssa.Return)
	_, isStore := e.Instr.(*ssa.Store)
	return ok && isStore && e.Block == x.Block && e.Instr.Pos() == ret.Pos() && ret.Pos().IsValid()
}

func (l *Loop) addAbort(block *ssa.BasicBlock) {
	if !program.EndsRun(l.Func, block) {
		return
	}
	x := &Exit{Guard: l.guard(block)}
	if abort, ok := program.Abort(block).(*ssa.Panic); ok {
		x.Outputs = []Output{{Value: abort.X}}
	}
	l.Aborts = append(l.Aborts, x)
}

func (l *Loop) addReturn(ret *ssa.Return) {
	x := &Exit{Returns: true}
	var last []program.Cond
	if l.header == nil {
		stops, goesOn := l.walk.outcomes(l.Func, ret)
		if !stops {
			return
		}
		stop := l.walk.stopAt(l.Func, ret)
		result := stop.result(l.Func, ret)
		if goesOn && stop != OnError {
			last = append(last, l.Func.Cond(result, stop != OnFalse))
		}
		_, isReturn := l.statementAt(ret.Pos()).(*ast.ReturnStmt)
		x.Returns = isReturn && program.IsYield(ret.Parent())
		if stop == OnError {
			x.Outputs = append(x.Outputs, Output{Value: result})
		}
	} else if program.IsYield(ret.Parent()) {
		_, x.Returns = l.statementAt(ret.Pos()).(*ast.ReturnStmt)
	}
	x.Guard, x.Stmt = l.guard(ret.Block(), last...), l.statementAt(ret.Pos())
	if x.Returns {
		x.Results = l.Func.Results(ret)
		for _, result := range x.Results {
			x.Outputs = append(x.Outputs, Output{Value: result})
		}
	}
	l.Exits = append(l.Exits, x)
}

func (l *Loop) addJump(from, to *ssa.BasicBlock) {
	x := &Exit{target: to}
	if c, ok := l.Func.Edge(from, to); ok {
		x.Guard = l.guard(from, c)
	} else {
		x.Guard = l.guard(from)
	}
	edge, finished := slices.Index(to.Preds, from), slices.Index(to.Preds, l.header)
	for _, instr := range to.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		value := phi.Edges[edge]
		_, isConst := value.(*ssa.Const)
		switch {
		case finished >= 0 && program.SameValue(value, phi.Edges[finished]):
		case finished < 0 && !isConst && l.Dependence(value) == 0: // such as an outer loop's counter
		case l.isAccumulated(value):
		default:
			x.Outputs = append(x.Outputs, Output{value, phi})
		}
	}
	if len(to.Preds) == 1 {
		// Nothing else leads there, so values get out without a phi.
		x.Outputs = append(x.Outputs, l.usedOutside()...)
	}
	l.Exits = append(l.Exits, x)
}

// isAccumulated reports whether v is the running value of a register that the
// loop changes.
func (l *Loop) isAccumulated(v ssa.Value) bool {
	return slices.ContainsFunc(l.Effects, func(e *Effect) bool {
		return e.IsRegister() && slices.Contains(e.Versions, v)
	})
}

func (l *Loop) usedOutside() []Output {
	var outputs []Output
	for _, block := range l.blocks {
		for _, instr := range block.Instrs {
			v, ok := instr.(ssa.Value)
			if ok && v.Referrers() != nil && !l.isAccumulated(v) &&
				slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool { return !l.Contains(user) }) {
				outputs = append(outputs, Output{Value: v})
			}
		}
	}
	return outputs
}

func (x *Exit) kind() ExitKind {
	l, tests := x.loop, x.Tests()
	testsError := func(c program.Cond) bool { return l.Func.FailedError(c) != nil }
	switch {
	case program.Aborts(x.Block):
		return Abort
	case x.Always(l.cancels), x.isDeadline():
		return Cancellation
	case x.Always(testsError) && (x.GivesError() || len(x.Outputs) == 0), x.failsTest():
		return ErrorExit
	case x.Always(func(c program.Cond) bool { return x.isQuota(c) }):
		return Quota
	case len(x.Conditions) > 0 && !tests.OnEntry():
		return Invariant
	}
	return Deciding
}

// isDeadline matches if time.Now().After(limit) { x }, where that is the last thing asked.
func (x *Exit) isDeadline() bool {
	if len(x.Conditions) == 0 {
		return false
	}
	l, last := x.loop, x.Conditions[len(x.Conditions)-1]
	return l.Dependence(last.Value) == 0 && l.Func.FailedError(last) == nil && l.isVolatile(last.Value) &&
		x.Requires(last)
}

// failsTest matches if !assert.True(t, ok) { return } and t.Error(...); return.
func (x *Exit) failsTest() bool {
	return slices.ContainsFunc(x.Effects, func(e *Effect) bool { return e.Op == effect.Report }) || x.Always(func(c program.Cond) bool {
		call := x.loop.Func.CallOf(c.Value)
		return !c.True && call != nil && call.Callee != nil && known.InAssertionLibrary(call.Callee)
	})
}

// isQuota reports whether c, a condition on the way to x, tests what earlier
// iterations have done.
func (x *Exit) isQuota(c program.Cond) bool {
	return x.loop.Dependence(c.Value).Carried() != 0 &&
		slices.ContainsFunc(x.Conditions, func(own program.Cond) bool {
			return own.Value == c.Value
		})
}

// OnlyEntry reports whether x is taken only when the map has no other entry.
func (x *Exit) OnlyEntry() bool { return x.loop.Single || x.Always(x.loop.limitsToOne) }
