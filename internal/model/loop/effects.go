package loop

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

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
	PerEntry bool            // the entry picks the path to Slot
	// HandsBack says that it gives the entry to the interface that has the map, to be deleted.
	HandsBack bool

	conflict *Conflict // the result of Conflict
	forAll   *bool     // the result of IsForAll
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

// Uses returns what the target, the key and the value of e depend on.
func (e *Effect) Uses() Dependence {
	l := e.loop
	d := l.Dependence(e.Inputs...) | l.Dependence(l.Func.Indexes(e.Slot.Path)...)
	if !e.IsRegister() {
		d |= l.Dependence(e.Target.Root) & (OnKey | OnValue)
	}
	return d.under(e.Tests() | l.callees[e.Instr])
}

// Peers returns the repeating effects, e among them, on a place that overlaps e's.
func (e *Effect) Peers() []*Effect {
	return slices.DeleteFunc(slices.Clone(e.loop.Effects), func(other *Effect) bool { return other != e && !e.isPeer(other) })
}

func (e *Effect) isPeer(other *Effect) bool {
	return other.Repeats && other.Target.Root != nil && (other.Slot.Holds(e.Slot) || e.Slot.Holds(other.Slot))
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

// IsRegister reports whether e is to a variable that SSA keeps in a register.
func (e *Effect) IsRegister() bool { return len(e.Versions) > 0 }

func (l *Loop) addEffect(e effect.Effect, versions []ssa.Value) *Effect {
	slot := e.Slot(l.Func)
	added := &Effect{
		Effect:   e,
		Guard:    Guard{loop: l},
		Block:    e.Block,
		Slot:     slot,
		Versions: versions,
		Repeats:  l.repeats[e.Block],
		PerEntry: slot.Root != nil && l.isPerEntry(slot),
	}
	l.Effects = append(l.Effects, added)
	return added
}

func (l *Loop) findEffects() {
	for _, block := range l.blocks {
		if program.Aborts(block) && !program.EndsRun(l.Func, block) {
			continue // the test has failed
		}
		for _, instr := range block.Instrs {
			if call, ok := instr.(*ssa.Call); ok && l.advances(call) {
				continue
			}
			effects := l.summaries.Effects(l.Func, instr)
			if e, ok := l.implicitEffect(instr); ok {
				effects = append(slices.Clip(effects), e)
			}
			for _, e := range effects {
				if _, inside := l.order[e.Block]; !inside {
					// The branch for a callee's success is a bare jump out of the loop.
					e.Block = block
				}
				if !l.isTemporary(e.Memory) {
					l.addEffect(e, nil)
				}
			}
		}
	}
	l.findRegisters()
}

// guardEffects gives the effects their guards, and with those recognises the
// folds that are written as conditional assignments.
func (l *Loop) guardEffects() {
	guards := map[*ssa.BasicBlock]Guard{}
	for _, e := range l.Effects {
		guard, ok := guards[e.Block]
		if !ok {
			guard = l.guard(e.Block)
			guards[e.Block] = guard
		}
		e.Guard = guard
	}
	for _, e := range l.Effects {
		e.recogniseFold()
	}
}

// IsForAll reports whether e happens for each entry that takes no exit.
func (e *Effect) IsForAll() bool {
	l := e.loop
	if e.forAll == nil {
		e.forAll = new(!slices.ContainsFunc(e.Conditions, func(c program.Cond) bool {
			return l.Dependence(c.Value).OnEntry() && !slices.ContainsFunc(l.Exits, func(x *Exit) bool {
				return slices.Contains(x.Conditions, c.Not())
			})
		}))
	}
	return *e.forAll
}
