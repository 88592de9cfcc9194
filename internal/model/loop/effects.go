package loop

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// An Effect is a change that outlives the iteration that makes it. A variable
// that SSA keeps in a register has the phi in the loop's header as its Target.
type Effect struct {
	effect.Effect
	Guard

	Block    *ssa.BasicBlock // the same in Effect and in Guard
	Slot     place.Place     // the memory that changes
	Variable Dependence      // the bit for Target
	Versions []ssa.Value     // of a register: the values that it takes in the loop
	Repeats  bool            // another iteration can follow it
	PerEntry bool            // no other iteration touches Slot
	// HandsBack says that it gives the entry to the interface that has the map, to be deleted.
	HandsBack bool
}

// Pos returns the position of the code that has the effect.
func (e *Effect) Pos() token.Pos {
	if call, ok := e.Instr.(ssa.CallInstruction); ok {
		if syntax := e.loop.Func.Syntax(e.loop.Func.Call(call)); syntax != nil {
			return syntax.Pos()
		}
	}
	if _, phi := e.Instr.(*ssa.Phi); !phi && e.Instr.Pos().IsValid() {
		return e.Instr.Pos()
	}
	if pos := e.loop.lastPosition(e.Block); pos.IsValid() {
		return pos
	}
	return e.loop.Pos()
}

// Callee spells out the function that e calls, or returns "".
func (e *Effect) Callee() string {
	if call, ok := e.Instr.(ssa.CallInstruction); ok {
		if syntax := e.loop.Func.Syntax(e.loop.Func.Call(call)); syntax != nil {
			return Name(syntax.Fun)
		}
	}
	return ""
}

// Uses returns what the key and value of e depend on.
func (e *Effect) Uses() Dependence {
	l := e.loop
	return l.dependenceOfAll(e.Inputs) | l.dependenceOfAll(l.Func.Indexes(e.Slot.Path))
}

// ChangesMap reports whether e deletes from or stores into the loop's own map.
func (e *Effect) ChangesMap() bool {
	return e.Target == e.loop.Map && (e.Op == effect.Delete || e.Op == effect.Insert || e.Op == effect.Clear)
}

// DeletesEntry reports whether e deletes the current entry from the loop's map.
func (e *Effect) DeletesEntry() bool {
	// A callee that is given the entry, and works out a key, is deleting that entry.
	return e.HandsBack || e.ChangesMap() && e.Op == effect.Delete && (e.loop.IsKey(e.Key) || e.Uses().OnEntry())
}

// Precedes reports whether every way to x has e on it.
func (e *Effect) Precedes(x *Exit) bool { return !e.Maybe && e.Block.Dominates(x.Block) }

func (e *Effect) isRegister() bool { return len(e.Versions) > 0 }

func isFresh(root ssa.Value) bool {
	switch root.(type) {
	case *ssa.Alloc, *ssa.MakeMap, *ssa.MakeSlice:
		return true
	}
	return false
}

func (l *Loop) findEffects(effects *effect.Analysis) {
	add := func(e effect.Effect, versions []ssa.Value) {
		slot := e.Slot(l.Func)
		l.Effects = append(l.Effects, &Effect{
			Effect:   e,
			Guard:    Guard{loop: l},
			Block:    e.Block,
			Slot:     slot,
			Versions: versions,
			Repeats:  l.repeats[e.Block],
			PerEntry: slot.Root != nil && (l.isPerEntry(slot) || l.storesUnderOwnName(e)),
		})
	}
	for _, block := range l.blocks {
		if program.Aborts(block) {
			continue
		}
		for _, instr := range block.Instrs {
			for _, e := range effects.Of(l.Func, instr) {
				if _, inside := l.order[e.Block]; !inside {
					// The branch for a callee's success is a bare jump out of the loop.
					e.Block = block
				}
				if !l.isTemporary(e) {
					add(e, nil)
				}
			}
		}
	}
	if l.header == nil {
		return
	}
	for _, instr := range l.header.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		if l.index != nil && phi == counterOf(l.Func, l.index) {
			continue
		}
		r := register{loop: l, phi: phi, versions: []ssa.Value{phi}}
		for i, pred := range l.header.Preds {
			if l.repeats[pred] {
				r.trace(phi.Edges[i], pred)
			}
		}
		for _, e := range r.updates {
			add(e, r.versions)
		}
	}
}

// isTemporary reports whether e changes memory that the iteration has made.
func (l *Loop) isTemporary(e effect.Effect) bool {
	if l.allocates(e.Target.Root) {
		return true
	}
	made, ok := e.Target.Root.(ssa.Instruction)
	if _, isKey := made.(*ssa.Next); !ok || isKey || !l.Contains(made) || made.Block() == l.header {
		return false
	}
	return (e.Fold == effect.Concat && e.Target.Path == "" || e.Op == effect.Sort) && !l.isFetched(e.Target.Root)
}

// A register collects the updates of one variable that the loop carries in a phi.
type register struct {
	loop     *Loop
	phi      *ssa.Phi
	versions []ssa.Value
	updates  []effect.Effect
}

// trace records how the variable comes to have the value v at the end of block.
func (r *register) trace(v ssa.Value, block *ssa.BasicBlock) {
	l := r.loop
	if slices.Contains(r.versions, v) {
		return
	}
	if merge, ok := v.(*ssa.Phi); ok && l.Contains(merge) && merge.Block() != l.header {
		r.versions = append(r.versions, merge)
		for i, edge := range merge.Edges {
			r.trace(edge, merge.Block().Preds[i])
		}
		return
	}
	var old ssa.Value
	e := effect.Update(l.Func, v, func(operand ssa.Value) bool {
		if r.isVersion(operand, map[ssa.Value]bool{}) {
			old = operand
		}
		return old != nil
	})
	e.Target, e.Block, e.Instr = place.Place{Root: r.phi}, block, program.Terminator(block)
	if instr, ok := v.(ssa.Instruction); ok && old != nil {
		r.versions = append(r.versions, v)
		e.Block, e.Instr = instr.Block(), instr
		r.trace(old, instr.Block())
	}
	if _, inside := l.order[e.Block]; inside {
		r.updates = append(r.updates, e)
	}
}

// isVersion reports whether v is the variable, or a merge of which it is one side.
func (r *register) isVersion(v ssa.Value, seen map[ssa.Value]bool) bool {
	if v == r.phi {
		return true
	}
	merge, ok := v.(*ssa.Phi)
	if !ok || seen[v] || !r.loop.Contains(merge) || merge.Block() == r.loop.header {
		return false
	}
	seen[v] = true
	isVersion := func(edge ssa.Value) bool { return r.isVersion(edge, seen) }
	return slices.ContainsFunc(merge.Edges, func(edge ssa.Value) bool {
		if isVersion(edge) {
			return true
		}
		fold := effect.Update(r.loop.Func, edge, isVersion).Fold
		return fold != effect.Replace && fold != effect.Constant
	})
}

// describeEffects gives the effects their guards, and with those recognises the
// folds that are written as conditional assignments.
func (l *Loop) describeEffects() {
	guards := map[*ssa.BasicBlock]Guard{}
	for _, e := range l.Effects {
		guard, ok := guards[e.Block]
		if !ok {
			guard = l.guard(e.Block)
			guards[e.Block] = guard
		}
		e.Guard = guard
		if e.Fold != effect.Replace || e.Value == nil || e.Op != effect.Assign && e.Op != effect.Insert {
			continue
		}
		if r, ok := e.Beats(); ok {
			e.Fold, e.Operator = effect.Extremum, r.Op
		} else if from, ok := e.flagTested(); ok {
			// ok = ok && f(v) can only ever change ok to false.
			e.Fold, e.Literal = effect.Constant, ssa.NewConst(constant.MakeBool(!from), types.Typ[types.Bool]).Name()
		}
	}
}

// isOld reports whether v is the value that e replaces.
func (e *Effect) isOld(v ssa.Value) bool {
	return slices.Contains(e.Versions, v) || !e.isRegister() && e.loop.Func.Place(v) == e.Slot
}

// Beats returns the test new > old, or new < old, that e's new value has passed.
func (e *Effect) Beats() (program.Relation, bool) {
	f := e.loop.Func
	if e.Value == nil {
		return program.Relation{}, false
	}
	for _, c := range e.Conditions {
		r, ok := ordering(f, c)
		if ok && e.isOld(r.X) {
			r = r.Mirror()
		}
		if ok && e.isOld(r.Y) && sameExpression(f, r.X, e.Value) {
			switch r.Op {
			case token.LEQ:
				r.Op = token.LSS
			case token.GEQ:
				r.Op = token.GTR
			}
			return r, true
		}
	}
	return program.Relation{}, false
}

// ordering returns c as a < b and the like, also where it is a.Before(b).
func ordering(f *program.Func, c program.Cond) (program.Relation, bool) {
	if call := f.CallOf(c.Value); call != nil && len(call.Args) == 2 && known.IsTime(call.Args[0].Type()) && call.Callee != nil {
		switch name := call.Callee.Name(); {
		case name == "Before" && c.True, name == "After" && !c.True:
			return program.Relation{X: call.Args[0], Op: token.LSS, Y: call.Args[1]}, true
		case name == "After", name == "Before":
			return program.Relation{X: call.Args[0], Op: token.GTR, Y: call.Args[1]}, true
		}
	}
	r, ok := c.Relation()
	return r, ok && r.IsOrdering()
}

// sameExpression reports whether a and b read the same place, or apply the same
// function or operator to such values.
func sameExpression(f *program.Func, a, b ssa.Value) bool {
	if f.Place(a) == f.Place(b) && !f.Narrows(a) && !f.Narrows(b) || program.SameValue(a, b) {
		return true
	}
	if x, ok := a.(*ssa.BinOp); ok {
		y, ok := b.(*ssa.BinOp)
		return ok && x.Op == y.Op && sameExpression(f, x.X, y.X) && sameExpression(f, x.Y, y.Y)
	}
	x, y := f.CallOf(a), f.CallOf(b)
	return x != nil && y != nil && x.Callee == y.Callee && x.Builtin == y.Builtin && (x.Callee != nil || x.Builtin != "") &&
		slices.EqualFunc(x.Args, y.Args, func(a, b ssa.Value) bool { return sameExpression(f, a, b) })
}

// flagTested returns the value that the boolean variable of e is known to have
// before e.
func (e *Effect) flagTested() (value, ok bool) {
	if !program.IsBasic(e.Value.Type(), types.IsBoolean) {
		return false, false
	}
	for _, value := range []bool{true, false} {
		if e.Always(func(c program.Cond) bool { return e.isOld(c.Value) && c.True == value }) {
			return value, true
		}
	}
	return false, false
}
