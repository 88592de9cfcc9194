package program

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
)

// This file finds the second names that a function makes for its memory.

// MayBeSame reports whether the function can have made one of two different places
// stand for the other by the time that it gets to block:
//
//	dst := a; if global { dst = b } // dst and b
//	config := &Config{Values: m}    // config.Values and m
func (f *Func) MayBeSame(a, b place.Place, block *ssa.BasicBlock) bool {
	search := func(other place.Place) *aliasSearch {
		return &aliasSearch{f, other, block, map[ssa.Instruction]bool{}}
	}
	return a != b && (search(b).from(a) || search(a).from(b))
}

// An aliasSearch follows what a name was given, to see whether that leads to goal.
type aliasSearch struct {
	f        *Func
	goal     place.Place
	block    *ssa.BasicBlock
	followed map[ssa.Instruction]bool // once each, for p = p.next leads on for ever
}

func (s *aliasSearch) from(name place.Place) bool {
	f := s.f
	if name == s.goal || name.Root == nil {
		return name == s.goal
	}
	if merge, ok := name.Root.(*ssa.Phi); ok && !s.followed[merge] {
		s.followed[merge] = true
		if slices.ContainsFunc(merge.Edges, func(edge ssa.Value) bool { return s.from(f.Place(edge).Join(name.Path)) }) {
			return true
		}
	}
	return slices.ContainsFunc(f.Uses(name.Root), func(use Use) bool {
		store, ok := use.Instr.(*ssa.Store)
		if !ok || store.Addr != use.Operand || !IsReference(store.Val.Type()) {
			return false
		}
		rest, leadsThere := name.Path.CutPrefix(use.Path)
		if !leadsThere || s.followed[store] || s.comesTooLate(store) {
			return false
		}
		s.followed[store] = true
		return s.from(f.Place(store.Val).Join(rest))
	})
}

// comesTooLate matches the s.items = kept that follows a loop which fills kept from s.items.
func (s *aliasSearch) comesTooLate(store *ssa.Store) bool {
	// A function literal may run at any time.
	return store.Parent() == s.f.Top && s.block.Parent() == s.f.Top && !s.f.After(store).Has(Terminator(s.block))
}
