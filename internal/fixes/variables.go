package fixes

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
)

// This file answers, from syntax alone, where variables are set and read.

// isLocal reports whether v is a variable or parameter of the function being edited.
func (e *editor) isLocal(v *types.Var) bool {
	return v != nil && !v.IsField() && v.Kind() != types.PackageVar && within(v.Pos(), e.decl)
}

// written yields what the code under root assigns to, deletes from or takes
// the address of. A declaration does not count.
func (e *editor) written(root ast.Node) iter.Seq[ast.Expr] {
	return func(yield func(ast.Expr) bool) {
		for n := range ast.Preorder(root) {
			for _, x := range e.writtenBy(n) {
				if id, ok := x.(*ast.Ident); x == nil || ok && (e.info.Defs[id] != nil || id.Name == "_") {
					continue
				}
				if !yield(ast.Unparen(x)) {
					return
				}
			}
		}
	}
}

func (e *editor) writtenBy(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		if _, isTypeSwitch := e.parent[n].(*ast.TypeSwitchStmt); !isTypeSwitch || n.Tok != token.DEFINE {
			return n.Lhs
		}
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	case *ast.UnaryExpr:
		if _, isLiteral := ast.Unparen(n.X).(*ast.CompositeLit); n.Op == token.AND && !isLiteral {
			return []ast.Expr{n.X}
		}
	case *ast.CallExpr:
		if e.callTo(n, "", "clear", "copy", "delete") != nil {
			// Stands for an element of the operand.
			return []ast.Expr{&ast.IndexExpr{X: n.Args[0], Index: n.Args[len(n.Args)-1]}}
		}
	}
	return nil
}

// assigns reports whether the code under root may give the variable or field v
// a new value. A store to an element of a map or slice leaves v as it is.
func (e *editor) assigns(root ast.Node, v *types.Var) bool {
	for x := range e.written(root) {
		if index, ok := x.(*ast.IndexExpr); ok {
			if _, isArray := underlying[*types.Array](e.info.TypeOf(index.X)); !isArray {
				continue
			}
		}
		if p := e.path(x); p != nil && p[len(p)-1] == v {
			return true
		}
	}
	return e.isLocal(v) && slices.ContainsFunc(e.uses(root, v), func(id *ast.Ident) bool { return e.addressTaken(id) })
}

// addressTaken reports whether x, or a part of it, is the operand of & or of a pointer method.
func (e *editor) addressTaken(x ast.Expr) bool {
	_, isArray := underlying[*types.Array](e.info.TypeOf(x))
	switch p := e.parent[x].(type) {
	case *ast.UnaryExpr:
		return p.Op == token.AND
	case *ast.ParenExpr:
		return e.addressTaken(p)
	case *ast.IndexExpr:
		return p.X == x && isArray && e.addressTaken(p)
	case *ast.SliceExpr:
		return p.X == x && isArray
	case *ast.SelectorExpr:
		if p.X != x || isPointer(e.info.TypeOf(x)) {
			return false
		}
		if method, ok := e.info.Uses[p.Sel].(*types.Func); ok {
			return isPointer(method.Signature().Recv().Type())
		}
		return e.addressTaken(p)
	}
	return false
}

// definition returns the expression that x stands for: what a variable of the
// body was declared with, if it never changes, and otherwise x.
func (l *loopSyntax) definition(x ast.Expr) ast.Expr {
	if v := l.variable(x); v != nil && l.owns(v) && !l.assigns(l.body, v) {
		for assign := range all[*ast.AssignStmt](l.body) {
			for i, lhs := range assign.Lhs {
				if l.is(lhs, v) && len(assign.Lhs) == len(assign.Rhs) {
					return l.definition(assign.Rhs[i])
				}
			}
		}
	}
	return ast.Unparen(x)
}

// invariant reports whether x has the same value throughout the loop,
// and can be evaluated any number of times.
func (l *loopSyntax) invariant(x ast.Expr) bool {
	if l.info.Types[x].Value != nil {
		return true
	}
	switch x := x.(type) {
	case *ast.ParenExpr:
		return l.invariant(x.X)
	case *ast.StarExpr:
		return l.invariant(x.X) && !l.callsUnknownCode()
	case *ast.BinaryExpr:
		return l.invariant(x.X) && l.invariant(x.Y)
	case *ast.SelectorExpr:
		return l.invariant(x.Sel) && (l.info.Selections[x] == nil || l.invariant(x.X))
	case *ast.Ident:
		v := l.variable(x)
		return v != nil && !l.owns(v) && !l.assigns(l.body, v.Origin()) && (!l.callsUnknownCode() || !l.calleeMayAssign(v.Origin()))
	}
	return false
}

// callsUnknownCode reports whether the body makes a call that could do anything.
func (l *loopSyntax) callsUnknownCode() bool {
	return contains(l.body, func(call *ast.CallExpr) bool {
		pkgPath, name := l.callee(call)
		builtin := pkgPath == "" && name != ""
		return !builtin && !l.isPureCall(call) && !l.isLogCall(call) && pkgPath != "fmt" && pkgPath != "strings" && pkgPath != "bytes"
	})
}

// calleeMayAssign reports whether a function called in the loop could assign to v.
func (l *loopSyntax) calleeMayAssign(v *types.Var) bool {
	if l.isLocal(v) {
		return l.escapes(v) && l.assigns(l.decl, v)
	}
	if v.Pkg() != l.pass.Pkg {
		return true
	}
	for _, file := range l.pass.Files {
		if l.assigns(file, v) {
			return true
		}
	}
	return false
}

// escapes reports whether code outside the loop's function can reach the local
// variable v, through a pointer or a closure.
func (l *loopSyntax) escapes(v *types.Var) bool {
	for _, id := range l.uses(l.decl, v) {
		fn := l.function(id)
		if l.addressTaken(id) || fn != nil && fn != l.function(l.body) && fn != l.function(l.node) && !within(v.Pos(), fn) {
			return true
		}
	}
	return false
}

// isTemporary reports whether a store to x is forgotten by the next iteration.
func (l *loopSyntax) isTemporary(x ast.Expr) bool {
	if sel, ok := x.(*ast.SelectorExpr); ok {
		field := l.info.Selections[sel]
		return field != nil && !field.Indirect() && l.isTemporary(sel.X)
	}
	v := l.variable(x)
	return v != nil && (l.owns(v) || l.isScratch(v))
}

// isScratch reports whether v, though declared before the loop, might as well be
// declared in it: each iteration starts by setting it, and nothing reads it later.
func (l *loopSyntax) isScratch(v *types.Var) bool {
	uses := l.uses(l.body, v)
	if !l.isLocal(v) || len(uses) == 0 || l.escapes(v) || l.readAfter(v) {
		return false
	}
	assign, ok := l.parent[uses[0]].(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || slices.ContainsFunc(assign.Rhs, func(x ast.Expr) bool { return l.mentions(x, v) }) {
		return false
	}
	stmt := l.parent[assign]
	if header, ok := stmt.(*ast.IfStmt); ok {
		stmt = l.parent[header]
	}
	return stmt == l.body
}

// readAfter reports whether the local variable v may be read once the loop is over.
func (l *loopSyntax) readAfter(v *types.Var) bool {
	from := l.node.End()
	if l.runsAgainWithin(v) {
		return true
	}
	if contains(l.decl, func(jump *ast.BranchStmt) bool { return jump.Tok == token.GOTO }) {
		from = l.decl.Pos()
	}
	return v.Kind() == types.ResultVar && contains(l.decl, isBareReturn) ||
		slices.ContainsFunc(l.uses(l.decl, v), func(id *ast.Ident) bool { return id.Pos() >= from && !within(id.Pos(), l.node) })
}

// runsAgainWithin reports whether the loop can run more than once in the life of the local variable v.
func (l *loopSyntax) runsAgainWithin(v *types.Var) bool {
	for outer := range l.ancestors(l.node) {
		_, isClosure := outer.(*ast.FuncLit)
		if (isLoop(outer) || isClosure) && !within(v.Pos(), outer) {
			return true
		}
	}
	return false
}

func isBareReturn(ret *ast.ReturnStmt) bool { return len(ret.Results) == 0 }

// setOnlyBy reports whether the local variable v still has its initial value when the
// loop starts, because only the code at n, inside the loop, assigns to it before then.
func (l *loopSyntax) setOnlyBy(v *types.Var, n ast.Node) bool {
	if l.runsAgainWithin(v) || contains(l.decl, func(jump *ast.BranchStmt) bool { return jump.Tok == token.GOTO }) || l.escapes(v) {
		return false
	}
	for x := range l.written(l.decl) {
		if l.is(x, v) && x.Pos() < l.node.End() && !within(x.Pos(), n) {
			return false
		}
	}
	return true
}

// initialValue returns what the local variable v is declared with: nil for the zero value.
func (e *editor) initialValue(v *types.Var) (x ast.Expr, known bool) {
	for id := range all[*ast.Ident](e.decl) {
		if e.info.Defs[id] != v {
			continue
		}
		switch decl := e.parent[id].(type) {
		case *ast.ValueSpec:
			if len(decl.Values) == len(decl.Names) {
				return decl.Values[slices.Index(decl.Names, id)], true
			}
			return nil, len(decl.Values) == 0
		case *ast.AssignStmt:
			if len(decl.Lhs) == len(decl.Rhs) {
				return decl.Rhs[slices.Index(decl.Lhs, ast.Expr(id))], true
			}
		}
	}
	return nil, v.Kind() == types.ResultVar
}
