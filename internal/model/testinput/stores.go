package testinput

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file finds the entries that a test adds to its map one by one.

// stores returns how many entries the test stores in the source's map, directly or
// through calls, and whether a loop stores any number more.
func (s scope) stores() (n int, repeats bool) {
	stores := s.storeEffects()
	return len(stores), slices.ContainsFunc(stores, func(e effect.Effect) bool { return s.test.RepeatsFor(e.Instr, e.Target.Root) })
}

// storesAsManyAs reports whether the test's only store is in one of these loops:
//
//	for range n
//	for i := 0; i < n; i++
//	for range list // where n is len(list)
func (s scope) storesAsManyAs(n ast.Expr) bool {
	stores := s.storeEffects()
	if len(stores) != 1 || n == nil {
		return false
	}
	var bound ast.Expr
	for node := range ast.Preorder(s.test.Decl.Syntax) {
		if !program.Encloses(node, stores[0].Instr.Pos()) {
			continue
		}
		switch node := node.(type) {
		case *ast.RangeStmt:
			bound = node.X
		case *ast.ForStmt:
			if limit, ok := node.Cond.(*ast.BinaryExpr); ok {
				bound = limit.Y
			}
		}
	}
	return bound != nil && (s.literals.Same(n, bound) || types.ExprString(n) == "len("+types.ExprString(bound)+")")
}

func (s scope) storeEffects() []effect.Effect {
	inLiteral := map[token.Pos]bool{}
	for n := range ast.Preorder(s.test.Decl.Syntax) {
		if entry, ok := n.(*ast.KeyValueExpr); ok {
			inLiteral[entry.Colon] = true
		}
	}
	var stores []effect.Effect
	for instr := range s.test.Instructions() {
		if inLiteral[instr.Pos()] || s.test.RunsLiteral(instr) {
			continue
		}
		effects := s.summaries.Effects(s.test, instr)
		if i := slices.IndexFunc(effects, s.addsEntry); i >= 0 {
			stores = append(stores, effects[i])
		}
	}
	return stores
}

func (s scope) addsEntry(e effect.Effect) bool {
	if e.Op != effect.Insert || s.isSourcesOwn(e) {
		return false
	}
	f, source := s.test, s.trace.Source
	if holder := flow.HolderName(f, e.Target); source.Holder != "" && holder != "" {
		return holder == source.Holder
	}
	if source.Loop != nil && source.Loop.Func == f {
		return e.Target == source.Loop.Map
	}
	return source.MapType != "" && s.isSourceType(f.TypeAt(e.Target))
}

// isSourcesOwn reports whether the store e is made by the call that is traced. So is one by
// another call of the same function, unless the test supplies the key: its loop may only update.
func (s scope) isSourcesOwn(e effect.Effect) bool {
	from := s.trace.From
	call, isCall := e.Instr.(*ssa.Call)
	if from == nil || !isCall {
		return false
	}
	return from.Instr == call || s.test.Call(call).Callee == from.Callee && e.Key == nil
}

// storedEntries returns the stores as the elements of a map literal, if each of them can be read.
func (s scope) storedEntries() []ast.Expr {
	var entries []ast.Expr
	for _, e := range s.storeEffects() {
		entry := s.storedEntry(e)
		if entry.Key == nil || entry.Value == nil {
			return nil
		}
		entries = append(entries, entry)
	}
	return entries
}

// storedEntry matches m[k] = v, and put(k, v), where v is the last argument of the map's element type.
func (s scope) storedEntry(e effect.Effect) *ast.KeyValueExpr {
	f, entry := s.test, new(ast.KeyValueExpr)
	instr, isCall := e.Instr.(*ssa.Call)
	if !isCall {
		for n := range ast.Preorder(f.Decl.Syntax) {
			if assign, ok := n.(*ast.AssignStmt); ok && assign.Tok == token.ASSIGN && len(assign.Lhs) == 1 {
				if index, ok := assign.Lhs[0].(*ast.IndexExpr); ok && index.Lbrack == e.Instr.Pos() {
					entry.Key, entry.Value = index.Index, assign.Rhs[0]
				}
			}
		}
		return entry
	}
	call := f.Call(instr)
	m, isMap := program.Core(f.TypeAt(e.Target)).(*types.Map)
	if !isMap || f.Syntax(call) == nil {
		return entry
	}
	for i, arg := range call.Args {
		if arg == e.Key {
			entry.Key = f.Prog.Argument(f.Syntax(call), i)
		} else if types.Identical(arg.Type(), m.Elem()) {
			entry.Value = f.Prog.Argument(f.Syntax(call), i)
		}
	}
	return entry
}
