package program

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
)

// This file finds the second names that a function makes for its memory.

// MayBeSame reports whether the function makes one of two different places stand for the other:
//
//	dst := a; if global { dst = b } // dst and b
//	config := &Config{Values: m}    // config.Values and m
func (f *Func) MayBeSame(a, b place.Place) bool {
	return a != b && (f.mayStandFor(a, b, map[ssa.Instruction]bool{}) || f.mayStandFor(b, a, map[ssa.Instruction]bool{}))
}

// mayStandFor follows each merge and store once, for p = p.next leads on for ever.
func (f *Func) mayStandFor(name, other place.Place, followed map[ssa.Instruction]bool) bool {
	if name == other || name.Root == nil {
		return name == other
	}
	if merge, ok := name.Root.(*ssa.Phi); ok && !followed[merge] {
		followed[merge] = true
		if slices.ContainsFunc(merge.Edges, func(edge ssa.Value) bool { return f.mayStandFor(f.Place(edge).Join(name.Path), other, followed) }) {
			return true
		}
	}
	return slices.ContainsFunc(f.Uses(name.Root), func(use Use) bool {
		store, ok := use.Instr.(*ssa.Store)
		if !ok || store.Addr != use.Operand || !IsReference(store.Val.Type()) {
			return false
		}
		rest, leadsThere := name.Path.CutPrefix(use.Path)
		if !leadsThere || followed[store] {
			return false
		}
		followed[store] = true
		return f.mayStandFor(f.Place(store.Val).Join(rest), other, followed)
	})
}
