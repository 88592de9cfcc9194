package fixes

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
)

// This file finds the ways in which a loop can lose an entry of its map
// without naming the map.

// mayDeleteUnseen reports whether the body may delete from the map through an
// alias, a callee or another goroutine.
func (l *loopSyntax) mayDeleteUnseen() bool {
	s := deleteSearch{loopSyntax: l, followed: map[ast.Node]bool{}}
	return !l.mapIsPrivate() && s.in(l.body)
}

// mapIsPrivate reports whether the function makes the map, and gives no other
// code a way to it.
func (l *loopSyntax) mapIsPrivate() bool {
	v := l.variable(l.mapExpr)
	if !l.isLocal(v) || l.escapes(v) {
		return false
	}
	made, _ := l.initialValue(v)
	if _, literal := made.(*ast.CompositeLit); !literal && l.callTo(made, "", "make") == nil {
		return false
	}
	return !slices.ContainsFunc(l.uses(l.decl, v), func(id *ast.Ident) bool {
		switch use := l.parent[id].(type) {
		case *ast.IndexExpr:
			return false
		case *ast.RangeStmt:
			return use.X != id
		case *ast.CallExpr:
			return l.callTo(use, "", "len") == nil && l.callTo(use, "maps", "All", "Keys", "Values") == nil
		}
		return true
	})
}

// A deleteSearch reads a loop's body and the functions of the package that it
// calls. Code that it cannot read is taken to delete.
type deleteSearch struct {
	*loopSyntax
	followed map[ast.Node]bool
}

// maxFollowed bounds how many functions one search reads.
const maxFollowed = 32

func (s deleteSearch) follow(body *ast.BlockStmt) bool {
	if s.followed[body] {
		return false
	}
	s.followed[body] = true
	return body == nil || len(s.followed) > maxFollowed || s.in(body)
}

func (s deleteSearch) in(body *ast.BlockStmt) bool {
	discarded := map[*ast.CallExpr]bool{}
	return contains(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ExprStmt:
			discarded[callIn(n)] = true
		case *ast.CallExpr:
			return s.inCall(n, discarded[n])
		case *ast.RangeStmt:
			_, receives := underlying[*types.Chan](s.info.TypeOf(n.X))
			_, made := ast.Unparen(n.X).(*ast.CallExpr) // and judged with that call
			return receives || s.isFunc(n.X) && !made && s.inFunc(n.X)
		case *ast.UnaryExpr:
			return isReceive(n)
		}
		return false
	})
}

func (s deleteSearch) isFunc(x ast.Expr) bool {
	_, ok := underlying[*types.Signature](s.info.TypeOf(x))
	return ok
}

// inFunc searches the function that the value x stands for.
func (s deleteSearch) inFunc(x ast.Expr) bool {
	if v := s.variable(x); s.isLocal(v) && !s.assigns(s.decl, v) {
		x, _ = s.initialValue(v)
	}
	lit, ok := ast.Unparen(x).(*ast.FuncLit)
	return !ok || s.follow(lit.Body)
}

func (s deleteSearch) inCall(call *ast.CallExpr, discarded bool) bool {
	if s.callTo(call, "", "clear", "delete") != nil {
		_, isSlice := underlying[*types.Slice](s.info.TypeOf(call.Args[0]))
		return !isSlice && (!s.isMap(call.Args[0]) || !within(call.Pos(), s.body))
	}
	if tv := s.info.Types[call.Fun]; tv.IsType() || tv.IsBuiltin() {
		return false
	}
	fn, ok := typeutil.Callee(s.info, call).(*types.Func)
	if !ok {
		return s.inFunc(call.Fun)
	}
	if decl := s.declOf(fn); decl != nil {
		return s.follow(decl.Body)
	}
	if slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return s.isFunc(arg) && s.inFunc(arg) }) {
		return true
	}
	if s.isPureCall(call) || s.isLogCall(call) || known.OnlyFormats(fn) {
		return false
	}
	// Another package may call what was registered with it. If the call is made
	// for its effect alone, the caller of SortKeys has judged it by its facts.
	if typeutil.StaticCallee(s.info, call) == nil || !discarded && !known.IsStandard(fn.Pkg()) {
		return true
	}
	return slices.ContainsFunc(append([]ast.Expr{s.receiver(call)}, call.Args...), func(operand ast.Expr) bool {
		return operand != nil && !s.isFunc(operand) && s.leadsToMap(s.info.TypeOf(operand), map[types.Type]bool{})
	})
}

// leadsToMap reports whether a value of type t can hold the map, or code to call.
func (l *loopSyntax) leadsToMap(t types.Type, seen map[types.Type]bool) bool {
	if t == nil || seen[t] || isError(t) {
		return false
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return false
	case *types.Struct:
		for field := range t.Fields() {
			if l.leadsToMap(field.Type(), seen) {
				return true
			}
		}
		return false
	case interface{ Elem() types.Type }:
		m, isMap := t.(*types.Map)
		return isMap && types.Identical(m, l.mapType) || l.leadsToMap(t.Elem(), seen)
	}
	return true
}
