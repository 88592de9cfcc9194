package loop

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file says which values and places differ in every iteration, or in none.

// isPerEntry reports whether at is memory that no other iteration uses: a part
// of the entry, or the element of any map or list at its key or position.
func (l *Loop) isPerEntry(at place.Place) bool {
	if at.Root == l.key.Root || l.inValue(at) || l.parts[at.Root] != 0 {
		return true
	}
	return slices.ContainsFunc(l.Func.Indexes(at.Path), func(index ssa.Value) bool {
		return l.IsDistinct(index) || l.index != nil && l.Func.Place(index) == l.Func.Place(l.index)
	})
}

// IsDistinct reports whether v differs in every iteration, being the key or
// made from it without loss: prefix + k, k + 1, T{k}.
func (l *Loop) IsDistinct(v ssa.Value) bool {
	if v == nil {
		return false
	}
	if _, ok := l.KeyPath(v); ok || l.Func.Place(v) == l.key && !l.Func.Narrows(v) {
		return true
	}
	switch v := l.Func.Source(v).(type) {
	case *ssa.BinOp:
		switch v.Op {
		case token.ADD, token.SUB, token.XOR:
			return l.IsDistinct(v.X) && l.isFixed(v.Y) || l.IsDistinct(v.Y) && l.isFixed(v.X)
		case token.MUL:
			factor, ok := program.Int(v.Y)
			return ok && factor != 0 && l.IsDistinct(v.X)
		}
	case *ssa.Call:
		call := l.Func.Call(v)
		return known.Injective[call.Name] && l.IsDistinct(call.Args[0]) || l.formatsKey(call)
	}
	return false
}

// formatsKey matches fmt.Sprintf("%s/%s", fixed, k).
func (l *Loop) formatsKey(call *program.Call) bool {
	if call.Name != "fmt.Sprintf" || !l.isFixed(call.Args[0]) {
		return false
	}
	varying := slices.DeleteFunc(l.Func.Spread(call.Args[1]), l.isFixed)
	return len(varying) == 1 && l.IsDistinct(varying[0])
}

// isFixed reports whether v is the same in every iteration. It does not need
// the dependences, which build on it.
func (l *Loop) isFixed(v ssa.Value) bool {
	switch v := l.Func.Source(v).(type) {
	case *ssa.BinOp:
		return l.isFixed(v.X) && l.isFixed(v.Y)
	case *ssa.Const:
		return true
	}
	at := l.Func.Place(v)
	if at.Root == l.key.Root || l.inValue(at) || l.parts[at.Root] != 0 || !at.Path.IsDefinite() && l.definesValue(v) {
		return false
	}
	instr, ok := at.Root.(ssa.Instruction)
	return !ok || !l.Contains(instr)
}
