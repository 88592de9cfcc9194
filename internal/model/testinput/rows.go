package testinput

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/mapmutcheck/mapmutcheck/internal/model/literal"
)

// This file works out which branches of a test one row of its table takes.

// avoids reports whether the row of s is known not to get to n:
//
//	if row.wantErr { return }
//	if row.ordered { n }
func (s scope) avoids(n ast.Node) bool {
	if s.row.Table == nil {
		return false
	}
	path, _ := astutil.PathEnclosingInterval(s.test.Decl.File, n.Pos(), n.End())
	for i, outer := range path[1:] {
		inner := path[i]
		switch outer := outer.(type) {
		case *ast.IfStmt:
			if inner == outer.Body && s.is(outer.Cond, false) || inner == outer.Else && s.is(outer.Cond, true) {
				return true
			}
		case *ast.BlockStmt:
			if slices.ContainsFunc(outer.List, func(stmt ast.Stmt) bool { return stmt.End() <= inner.Pos() && s.leavesAt(stmt) }) {
				return true
			}
		}
	}
	return false
}

func (s scope) leavesAt(stmt ast.Stmt) bool {
	guard, ok := stmt.(*ast.IfStmt)
	if !ok || len(guard.Body.List) == 0 {
		return false
	}
	switch guard.Body.List[len(guard.Body.List)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return s.is(guard.Cond, true)
	}
	return false
}

// is reports whether the condition is known to have the given truth for the row of s.
func (s scope) is(cond ast.Expr, truth bool) bool {
	switch cond := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return cond.Op == token.NOT && s.is(cond.X, !truth)
	case *ast.BinaryExpr:
		switch cond.Op {
		case token.LAND, token.LOR:
			if truth == (cond.Op == token.LOR) {
				return s.is(cond.X, truth) || s.is(cond.Y, truth)
			}
			return s.is(cond.X, truth) && s.is(cond.Y, truth)
		case token.EQL, token.NEQ:
			equal, ok := s.areEqual(cond.X, cond.Y)
			return ok && truth == (equal == (cond.Op == token.EQL))
		}
		return false
	}
	value := s.constantOf(cond)
	return value != nil && constant.BoolVal(value) == truth
}

func (s scope) areEqual(x, y ast.Expr) (equal, ok bool) {
	if info := s.test.Prog.Info; info.Types[y].IsNil() {
		v, ok := s.valueOf(x)
		_, isLiteral := v.(*ast.CompositeLit)
		isNil := v == nil || info.Types[v].IsNil()
		return isNil, ok && (isNil || isLiteral)
	}
	first, second := s.constantOf(x), s.constantOf(y)
	if first == nil || second == nil || first.Kind() != second.Kind() {
		return false, false
	}
	return constant.Compare(first, token.EQL, second), true
}

// valueOf returns what the row of s gives for e, which is nil if it leaves it out.
func (s scope) valueOf(e ast.Expr) (value ast.Expr, ok bool) {
	values := slices.DeleteFunc(s.literals.Values(e, ""), func(v literal.Value) bool { return v.Row != s.row.Row })
	if len(values) != 1 {
		return nil, false
	}
	return values[0].Expr, true
}

func (s scope) constantOf(e ast.Expr) constant.Value {
	switch value, ok := s.valueOf(e); {
	case !ok:
		return s.literals.Constant(e)
	case value == nil:
		return zeroOf(s.test.Prog.Info.TypeOf(e))
	default:
		return s.literals.Constant(value)
	}
}
