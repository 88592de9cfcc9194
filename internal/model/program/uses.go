package program

import (
	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
)

// A Use is an instruction that does something with one of its operands, beyond
// naming a part of it.
type Use struct {
	Instr   ssa.Instruction
	Operand ssa.Value
	Path    place.Path // of the operand's place
}

// Uses returns the uses of the places at root.
func (f *Func) Uses(root ssa.Value) []Use {
	if f.uses == nil {
		f.indexUses()
	}
	return f.uses[root]
}

func (f *Func) indexUses() {
	uses := map[ssa.Value][]Use{}
	var operands []*ssa.Value
	for instr := range f.Instructions() {
		if f.onlyNames(instr) {
			continue
		}
		operands = instr.Operands(operands[:0])
		for _, operand := range operands {
			switch (*operand).(type) {
			case nil, *ssa.Const, *ssa.Builtin:
				continue
			}
			at := f.Place(*operand)
			uses[at.Root] = append(uses[at.Root], Use{instr, *operand, at.Path})
		}
	}
	f.uses = uses
}

func (f *Func) onlyNames(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.FieldAddr, *ssa.Field, *ssa.Extract, *ssa.Next:
		return true
	case *ssa.MakeClosure:
		return instr.Fn.(*ssa.Function).Parent() != nil
	case *ssa.Store:
		return f.Declares(instr)
	case *ssa.Call:
		return known.Views[f.Call(instr).Name]
	case ssa.Value:
		return viewed(instr) != nil
	}
	return false
}
