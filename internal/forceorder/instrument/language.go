package instrument

import (
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"go/version"

	"golang.org/x/tools/go/ast/inspector"
)

// olderThan reports whether the file's language version is before v.
func (r *rewriter) olderThan(v string) bool {
	return version.Compare(r.info.FileVersions[r.syntax], v) < 0
}

// needsNewerLanguage reports whether the file cannot call package ordered as it is. That
// takes Go 1.20, in which an interface type is comparable. Before Go 1.23, an old build
// line also lowered the version.
func (r *rewriter) needsNewerLanguage() bool {
	const needed = "go1.20"
	return r.olderThan(needed) || r.syntax.GoVersion != "" && version.Compare(r.syntax.GoVersion, needed) < 0
}

// newerConstraint disarms the file's own build lines, and returns their constraint with
// go1.21 added. That is the only version that a file can ask for without changing what
// its loop variables mean.
func (r *rewriter) newerConstraint() constraint.Expr {
	var current constraint.Expr
	var all constraint.Expr = &constraint.TagExpr{Tag: "go1.21"}
	newer := all
	for _, group := range r.syntax.Comments {
		for _, c := range group.List {
			expr, err := constraint.Parse(c.Text)
			if err != nil || c.Pos() > r.syntax.Package {
				continue
			}
			// There can be only one //go:build, and go vet wants any +build to match it.
			r.replace(c.Pos(), c.End(), "//")
			if constraint.IsGoBuild(c.Text) {
				current = expr
			} else if group != r.syntax.Doc { // the older form counts only before a blank line
				all = &constraint.AndExpr{X: all, Y: expr}
			}
		}
	}
	if current != nil { // which overrides the older form
		return &constraint.AndExpr{X: newer, Y: current}
	}
	return all
}

// keepsLoopVariable reports whether the file may mean one thing before Go 1.22, and
// another since.
func (r *rewriter) keepsLoopVariable() bool {
	for loop := range inspector.New([]*ast.File{r.syntax}).Root().Preorder((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		if keepsVariable(r.info, loop) {
			return true
		}
	}
	return false
}

// keepsVariable reports whether a variable of a loop may outlive its iteration.
func keepsVariable(info *types.Info, loop inspector.Cursor) bool {
	for use := range loop.Preorder((*ast.Ident)(nil)) {
		id, _ := use.Node().(*ast.Ident)
		if v := info.Uses[id]; v != nil && v.Parent() == info.Scopes[loop.Node()] && refersTo(info, use, loop) {
			return true
		}
	}
	return false
}

// refersTo reports whether a use of a variable within a loop may take its address.
func refersTo(info *types.Info, use, loop inspector.Cursor) bool {
	for closure := range use.Enclosing((*ast.FuncLit)(nil)) {
		if loop.Contains(closure) {
			return true
		}
	}
	// Go outwards through v.field and v[i], for as long as that stays within v.
	for at := use; ; at = at.Parent() {
		operand, _ := at.Node().(ast.Expr)
		t := info.TypeOf(operand)
		if t == nil { // the package has errors
			return true
		}
		_, isArray := t.Underlying().(*types.Array)
		switch parent := at.Parent().Node().(type) {
		case *ast.ParenExpr:
		case *ast.UnaryExpr:
			return parent.Op == token.AND
		case *ast.SliceExpr:
			return isArray
		case *ast.IndexExpr:
			if !isArray {
				return false
			}
		case *ast.SelectorExpr:
			if isPointer(t) {
				return false
			}
			if method, ok := info.Uses[parent.Sel].(*types.Func); ok {
				return isPointer(method.Signature().Recv().Type())
			}
		default:
			return false
		}
	}
}
