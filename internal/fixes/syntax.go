package fixes

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

func within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

// all yields the nodes of type N in the tree at root, in source order.
func all[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		for n := range ast.Preorder(root) {
			if n, ok := n.(N); ok && !yield(n) {
				return
			}
		}
	}
}

// contains reports whether the tree at root has a node of type N that matches.
func contains[N ast.Node](root ast.Node, match func(N) bool) bool {
	for n := range all[N](root) {
		if match(n) {
			return true
		}
	}
	return false
}

// ancestors yields the nodes that enclose n, innermost first.
func (e *editor) ancestors(n ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for p := e.parent[n]; p != nil; p = e.parent[p] {
			if !yield(p) {
				return
			}
		}
	}
}

// function returns the innermost function declaration or literal around n.
func (e *editor) function(n ast.Node) ast.Node {
	for p := range e.ancestors(n) {
		switch p.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return p
		}
	}
	return nil
}

// withLabels returns stmt together with its labels.
func (e *editor) withLabels(stmt ast.Stmt) ast.Stmt {
	if labeled, ok := e.parent[stmt].(*ast.LabeledStmt); ok {
		return e.withLabels(labeled)
	}
	return stmt
}

// siblings returns the statements before and after stmt, if it is in a list of them.
func (e *editor) siblings(stmt ast.Node) (before, after []ast.Stmt, ok bool) {
	var list []ast.Stmt
	switch p := e.parent[stmt].(type) {
	case *ast.BlockStmt:
		list = p.List
	case *ast.CaseClause:
		list = p.Body
	case *ast.CommClause:
		list = p.Body
	}
	i := slices.IndexFunc(list, func(s ast.Stmt) bool { return s == stmt })
	if i < 0 || isClause(stmt) {
		return nil, nil, false
	}
	return slices.Clip(list[:i]), slices.Clip(list[i+1:]), true
}

// following returns the statements that run after stmt up to the end of the
// innermost loop body or function, and that loop or function.
func (e *editor) following(stmt ast.Node) (rest []ast.Stmt, end ast.Node) {
	for p := range e.ancestors(stmt) {
		_, after, _ := e.siblings(stmt)
		rest = append(rest, after...)
		switch p.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.FuncDecl, *ast.FuncLit:
			return rest, p
		}
		stmt = p
	}
	return rest, nil
}

func isClause(n ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

// target returns the statement that jump breaks out of, continues or goes to.
func (e *editor) target(jump *ast.BranchStmt) ast.Stmt {
	if jump.Label != nil {
		for labeled := range all[*ast.LabeledStmt](e.decl) {
			if e.info.Defs[labeled.Label] == e.info.Uses[jump.Label] {
				return labeled.Stmt
			}
		}
		return nil
	}
	for p := range e.ancestors(jump) {
		switch p.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if stmt, ok := p.(ast.Stmt); ok && (isLoop(p) || jump.Tok != token.CONTINUE) {
				return stmt
			}
		}
	}
	return nil
}

// variable returns the variable that x names, if x is a plain name.
func (e *editor) variable(x ast.Expr) *types.Var {
	id, ok := ast.Unparen(x).(*ast.Ident)
	if !ok || id.Name == "_" {
		return nil
	}
	v, _ := e.info.ObjectOf(id).(*types.Var)
	return v
}

// is reports whether x is the name of v.
func (e *editor) is(x ast.Expr, v *types.Var) bool { return v != nil && e.variable(x) == v }

// mentions reports whether n refers to v.
func (e *editor) mentions(n ast.Node, v *types.Var) bool {
	return contains(n, func(id *ast.Ident) bool { return e.is(id, v) })
}

// uses returns the references to v under root.
func (e *editor) uses(root ast.Node, v *types.Var) []*ast.Ident {
	var ids []*ast.Ident
	for id := range all[*ast.Ident](root) {
		if v != nil && e.info.Uses[id] == v {
			ids = append(ids, id)
		}
	}
	return ids
}

// path returns the variable and the fields that x goes through: s and items for
// s.items[i]. It returns nil if x starts from anything but a variable.
func (e *editor) path(x ast.Expr) []*types.Var {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		if v := e.variable(x); v != nil {
			return []*types.Var{v}
		}
	case *ast.SelectorExpr:
		if e.info.Selections[x] == nil {
			return e.path(x.Sel) // a member of a package
		}
		if base, field := e.path(x.X), e.variable(x.Sel); base != nil && field != nil {
			return append(base, field.Origin())
		}
	case *ast.StarExpr:
		return e.path(x.X)
	case *ast.IndexExpr:
		return e.path(x.X)
	case *ast.SliceExpr:
		return e.path(x.X)
	}
	return nil
}

// same reports whether a and b are the same code and their names mean the same.
func (e *editor) same(a, b ast.Node) bool {
	if a == b {
		return true
	}
	return slices.Equal(strings.Fields(e.text(a)), strings.Fields(e.text(b))) &&
		slices.EqualFunc(slices.Collect(all[*ast.Ident](a)), slices.Collect(all[*ast.Ident](b)),
			func(x, y *ast.Ident) bool { return e.info.ObjectOf(x) == e.info.ObjectOf(y) })
}

// operand returns the text of x, in a form that can be indexed or selected from.
func (e *editor) operand(x ast.Expr) string {
	switch x.(type) {
	case *ast.StarExpr, *ast.UnaryExpr, *ast.BinaryExpr:
		return "(" + e.text(x) + ")"
	}
	return e.text(x)
}

// isBool reports whether x is a constant with the given value.
func (e *editor) isBool(x ast.Expr, value bool) bool {
	v := e.info.Types[x].Value
	return v != nil && v.Kind() == constant.Bool && constant.BoolVal(v) == value
}

// callee returns the package path and the name of the function or method that
// call calls. The path is "" for a builtin, and both are "" for any other call.
func (e *editor) callee(call *ast.CallExpr) (pkgPath, name string) {
	switch fn := typeutil.Callee(e.info, call).(type) {
	case *types.Builtin:
		if types.Universe.Lookup(fn.Name()) != fn {
			return "unsafe", fn.Name()
		}
		return "", fn.Name()
	case *types.Func:
		if fn.Pkg() == nil {
			return "errors", fn.Name() // error.Error
		}
		pkgPath = fn.Pkg().Path()
		if _, vendored, ok := strings.Cut("/"+pkgPath, "/vendor/"); ok {
			pkgPath = vendored
		}
		return pkgPath, fn.Name()
	}
	return "", ""
}

// callTo returns x if it is a call to one of the named functions or methods of a package.
func (e *editor) callTo(x ast.Expr, pkgPath string, names ...string) *ast.CallExpr {
	if call, ok := ast.Unparen(x).(*ast.CallExpr); ok {
		if p, name := e.callee(call); p == pkgPath && slices.Contains(names, name) {
			return call
		}
	}
	return nil
}

// renameCallee makes call refer to another function of the same package, or method of the same value.
func (e *editor) renameCallee(call *ast.CallExpr, name string) {
	fun := ast.Unparen(call.Fun)
	if instance, ok := fun.(*ast.IndexExpr); ok {
		fun = instance.X
	}
	var id *ast.Ident
	var other types.Object
	switch fun := fun.(type) {
	case *ast.Ident: // through a dot import
		id, other = fun, e.lookup(name, fun.Pos())
	case *ast.SelectorExpr:
		id, other = fun.Sel, e.info.Uses[fun.Sel].Pkg().Scope().Lookup(name)
		if e.receiver(call) != nil {
			other, _, _ = types.LookupFieldOrMethod(e.info.TypeOf(fun.X), true, e.pass.Pkg, name)
		}
	}
	if other == nil || other.Pkg() != e.info.Uses[id].Pkg() {
		e.decline(name + " is not available here; make the change by hand")
		return
	}
	e.replace(id, name)
}

// receiver returns the operand of a method call, or nil for any other call.
func (e *editor) receiver(call *ast.CallExpr) ast.Expr {
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && e.info.Selections[sel] != nil {
		return sel.X
	}
	return nil
}

// callIn returns the call that n consists of, if n is such a statement.
func callIn(n ast.Node) *ast.CallExpr {
	if stmt, ok := n.(*ast.ExprStmt); ok {
		call, _ := ast.Unparen(stmt.X).(*ast.CallExpr)
		return call
	}
	return nil
}

// statementAround returns the innermost statement that holds x, or nil. For the
// statement in the header of an if, that is the if.
func (e *editor) statementAround(x ast.Expr) ast.Stmt {
	for n := range e.ancestors(x) {
		if stmt, ok := n.(ast.Stmt); ok {
			if header, ok := e.parent[stmt].(*ast.IfStmt); ok && header.Init == stmt {
				return header
			}
			return stmt
		}
	}
	return nil
}
