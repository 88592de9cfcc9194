package fixes

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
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

// parent returns the node around n, or nil.
func (e *editor) parent(n ast.Node) ast.Node {
	if c, ok := e.cursors[n]; ok {
		return c.Parent().Node()
	}
	return nil
}

// ancestors returns the nodes that enclose n, innermost first.
func (e *editor) ancestors(n ast.Node) []ast.Node {
	var nodes []ast.Node
	if c, ok := e.cursors[n]; ok {
		for outer := range c.Parent().Enclosing() {
			nodes = append(nodes, outer.Node())
		}
	}
	return nodes
}

// function returns the innermost function declaration or literal around n.
func (e *editor) function(n ast.Node) ast.Node {
	for _, p := range e.ancestors(n) {
		switch p.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return p
		}
	}
	return nil
}

// withLabels returns stmt together with its labels.
func (e *editor) withLabels(stmt ast.Stmt) ast.Stmt {
	if labeled, ok := e.parent(stmt).(*ast.LabeledStmt); ok {
		return e.withLabels(labeled)
	}
	return stmt
}

// siblings returns the statements before and after stmt, if it is in a list of them.
func (e *editor) siblings(stmt ast.Node) (before, after []ast.Stmt, ok bool) {
	c, ok := e.cursors[stmt]
	if !ok || isClause(stmt) {
		return nil, nil, false
	}
	var list []ast.Stmt
	kind, i := c.ParentEdge()
	switch owner := c.Parent().Node(); kind {
	case edge.BlockStmt_List:
		list = owner.(*ast.BlockStmt).List
	case edge.CaseClause_Body:
		list = owner.(*ast.CaseClause).Body
	case edge.CommClause_Body:
		list = owner.(*ast.CommClause).Body
	default:
		return nil, nil, false
	}
	return slices.Clip(list[:i]), slices.Clip(list[i+1:]), true
}

func isClause(n ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}

// following returns the statements that run after stmt up to the end of the
// innermost loop body or function, and that loop or function.
func (e *editor) following(stmt ast.Node) (rest []ast.Stmt, end ast.Node) {
	for _, p := range e.ancestors(stmt) {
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
	for _, p := range e.ancestors(jump) {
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

// uses returns the references to v under root.
func (e *editor) uses(root ast.Node, v *types.Var) []*ast.Ident {
	return slices.DeleteFunc(slices.Clone(e.mentions[v]), func(id *ast.Ident) bool { return !within(id.Pos(), root) })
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

// statementAround returns the innermost statement that holds x, or nil. For the
// statement in the header of an if, that is the if.
func (e *editor) statementAround(x ast.Expr) ast.Stmt {
	for _, n := range e.ancestors(x) {
		if stmt, ok := n.(ast.Stmt); ok {
			if header, ok := e.parent(stmt).(*ast.IfStmt); ok && header.Init == stmt {
				return header
			}
			return stmt
		}
	}
	return nil
}

func (e *editor) sameList(a, b []ast.Stmt) bool {
	return slices.EqualFunc(a, b, func(x, y ast.Stmt) bool { return e.same(x, y) })
}

func isBareReturn(ret *ast.ReturnStmt) bool { return len(ret.Results) == 0 }

func hasGoto(root ast.Node) bool {
	return contains(root, func(jump *ast.BranchStmt) bool { return jump.Tok == token.GOTO })
}

func isJump(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	}
	return false
}
