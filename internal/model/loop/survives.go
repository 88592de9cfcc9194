package loop

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// Survives reports whether anything can see e once the loop is left through x, or once
// it has finished if x is nil. That is so unless e is to a variable which the function
// keeps to itself, and does not read again.
func (e *Effect) Survives(x *Exit) bool {
	l := e.loop
	switch {
	case e.Op == effect.Log, e.Op == effect.Report, e.ForResult:
		return false // an unknown call has a conflict of its own
	case x != nil && e.Op == effect.Delete && !l.Contains(e.Instr) && !x.mayRun(e.Instr):
		return false // it was put off until after the loop, and x leaves it out
	case e.IsRegister():
		return e.isReadAgain(x)
	case !e.IsPrivate():
		return true
	}
	return slices.ContainsFunc(e.Readers(), func(use program.Use) bool { return l.After(x).Has(use.Instr) })
}

// isReadAgain is Survives for a register.
func (e *Effect) isReadAgain(x *Exit) bool {
	l := e.loop
	reach := l.After(x, e.Target.Root.(*ssa.Phi))
	return slices.ContainsFunc(e.Versions, func(v ssa.Value) bool {
		return slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
			if phi, ok := user.(*ssa.Phi); ok && !l.Contains(phi) {
				return x == nil || x.target == phi.Block() || reach.HasUse(program.Use{Instr: phi, Operand: v})
			}
			isOnPathToExit := x != nil && l.Contains(user) && l.Leads(l.blockOf(user), x.Block)
			return !l.Repeats(user) && (reach.Has(user) || isOnPathToExit)
		})
	})
}

// Readers returns the uses of what e changes, other than stores and the loop's own.
func (e *Effect) Readers() []program.Use {
	l := e.loop
	return slices.DeleteFunc(slices.Clone(l.Func.Uses(e.Target.Root)), func(use program.Use) bool {
		at := place.Place{Root: e.Target.Root, Path: use.Path}
		return !at.Holds(e.Slot) && !e.Target.Holds(at) || l.Repeats(use.Instr) || use.Instr == l.start || onlyWrites(use)
	})
}

// IsPrivate reports whether e changes memory that the loop's function has allocated,
// and that no other code gets a way to.
func (e *Effect) IsPrivate() bool {
	l := e.loop
	return e.Target.Root != nil && e.isLocal() && !slices.ContainsFunc(l.Func.Uses(e.Target.Root), func(use program.Use) bool {
		isRelated := place.Place{Root: e.Target.Root, Path: use.Path}.Holds(e.Slot)
		isReadLater := l.Func.RunsLater(use.Instr.Parent()) && !l.Contains(use.Instr) && !onlyWrites(use)
		return isRelated && (l.publishes(use) || isReadLater)
	})
}

// After returns what can run, up to the barriers, once the loop is left through x, or
// once it has finished if x is nil.
func (l *Loop) After(x *Exit, barriers ...ssa.Instruction) *program.Reach {
	switch {
	case x != nil:
		return x.After(barriers...)
	case l.header == nil || l.header == l.first:
		return l.Func.After(l.start, barriers...)
	}
	return l.Func.From(l.header.Succs[1], barriers...)
}

// publishes reports whether use may hand a reference to code or memory that keeps it.
func (l *Loop) publishes(use program.Use) bool {
	if program.IsBasic(use.Operand.Type(), types.IsConstType) {
		return false
	}
	switch instr := use.Instr.(type) {
	case *ssa.Lookup, *ssa.Range, *ssa.IndexAddr, *ssa.Index, *ssa.Field, *ssa.Slice, *ssa.BinOp, *ssa.Return:
		return false
	case *ssa.Store:
		// A slice that goes back into its own variable has got no further.
		return instr.Val == use.Operand && l.Func.Place(instr.Addr) != l.Func.Place(use.Operand)
	case *ssa.MapUpdate:
		return instr.Value == use.Operand
	case *ssa.Call:
		keeps := func(e effect.Effect) bool {
			return e.Op != effect.Log && e.Op != effect.Report && slices.Contains(e.Inputs, use.Operand)
		}
		result := l.Func.Call(instr).Result(0)
		mayReturnIt := result != nil && !program.IsBasic(result.Type(), types.IsConstType) && !program.IsError(result.Type())
		return l.Func.Call(instr).Builtin == "" && (mayReturnIt || slices.ContainsFunc(l.summaries.Effects(l.Func, instr), keeps))
	}
	return true
}

func onlyWrites(use program.Use) bool {
	switch instr := use.Instr.(type) {
	case *ssa.Store:
		return instr.Addr == use.Operand
	case *ssa.MapUpdate:
		return instr.Map == use.Operand
	case *ssa.Call:
		builtin, ok := instr.Call.Value.(*ssa.Builtin)
		return ok && (builtin.Name() == "clear" || builtin.Name() == "delete") && instr.Call.Args[0] == use.Operand
	}
	return false
}

// OtherChanges returns what the function of e does, outside the iterations, to the target of e or to what holds it.
func (e *Effect) OtherChanges() []effect.Effect {
	l := e.loop
	var changes []effect.Effect
	for _, use := range l.Func.Uses(e.Target.Root) {
		if l.Repeats(use.Instr) || use.Instr == l.start {
			continue
		}
		for _, other := range l.summaries.Effects(l.Func, use.Instr) {
			if other.Target.Holds(e.Target) {
				changes = append(changes, other)
			}
		}
	}
	return changes
}
