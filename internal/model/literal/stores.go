package literal

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file finds all that is ever put into a map that one variable or field holds.

// The contents of such a map.
type contents struct {
	literals []*ast.CompositeLit
	made     bool    // it is also made empty
	stores   []store // m[key] = value
	open     bool    // other code can get at it, or it can be some other map
	keyField *place.Path
}

type store struct{ key, value ast.Expr }

// FixedTable returns the map literal that e always is, if nothing is ever stored into it.
func (r *Reader) FixedTable(e ast.Expr) *ast.CompositeLit {
	if lit, ok := ast.Unparen(e).(*ast.CompositeLit); ok {
		return lit
	}
	if c := r.contentsOf(e); !c.open && !c.made && len(c.stores) == 0 && len(c.literals) == 1 {
		return c.literals[0]
	}
	return nil
}

// KeyField returns the field in which every value of the map e holds its key, or "":
//
//	users[u.ID] = u
//	users[id] = &User{ID: id}
func (r *Reader) KeyField(e ast.Expr) place.Path {
	c := r.contentsOf(e)
	if c.keyField == nil {
		c.keyField = new(place.Path)
		if field := r.commonKeyField(c); field != nil {
			*c.keyField = place.Field(field.Name())
		}
	}
	return *c.keyField
}

func (r *Reader) commonKeyField(c *contents) *types.Var {
	hasEntries := func(lit *ast.CompositeLit) bool { return len(lit.Elts) > 0 }
	if c.open || len(c.stores) == 0 || slices.ContainsFunc(c.literals, hasEntries) {
		return nil
	}
	field := r.keyFieldOf(c.stores[0])
	if field == nil || slices.ContainsFunc(c.stores, func(s store) bool { return r.keyFieldOf(s) != field }) || r.isReassigned(field) {
		return nil
	}
	return field
}

func (r *Reader) keyFieldOf(s store) *types.Var {
	key := r.initialValue(s.key)
	if selector, ok := key.(*ast.SelectorExpr); ok && r.sameVariable(selector.X, s.value) {
		if selection := r.prog.Info.Selections[selector]; selection != nil && len(selection.Index()) == 1 {
			return r.prog.Var(selector)
		}
	}
	if lit, ok := withoutAddress(r.initialValue(s.value)).(*ast.CompositeLit); ok {
		for _, element := range lit.Elts {
			if name, value := Split(element); name != nil && r.sameVariable(value, s.key) {
				return r.prog.Var(name)
			}
		}
	}
	return nil
}

// initialValue returns the one value of the local variable e, or else e.
func (r *Reader) initialValue(e ast.Expr) ast.Expr {
	v := r.prog.Var(e)
	if assigned := r.assignments()[v]; len(assigned) == 1 && assigned[0].Value != nil && !assigned[0].Element && v.Kind() == types.LocalVar {
		return ast.Unparen(assigned[0].Value)
	}
	return ast.Unparen(e)
}

// sameVariable reports whether a and b name one variable, or one field of it.
func (r *Reader) sameVariable(a, b ast.Expr) bool {
	a, b = withoutAddress(a), withoutAddress(b)
	return r.prog.Var(a) != nil && r.prog.Var(a) == r.prog.Var(b) && r.Same(a, b)
}

func withoutAddress(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return e.X
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return e.X
		}
	}
	return ast.Unparen(e)
}

// isReassigned reports whether the package, tests aside, sets field other than in a literal.
func (r *Reader) isReassigned(field *types.Var) bool {
	for _, d := range r.prog.Decls {
		for n := range ast.Preorder(d.Syntax) {
			stmt, ok := n.(*ast.AssignStmt)
			if ok && !d.InTest && slices.ContainsFunc(stmt.Lhs, func(lhs ast.Expr) bool { return r.prog.Var(lhs) == field }) {
				return true
			}
		}
	}
	return false
}

func (r *Reader) contentsOf(e ast.Expr) *contents {
	v := r.prog.Var(e)
	c := r.contents[v]
	if c != nil {
		return c
	}
	c = &contents{open: v == nil || v.Pkg() != r.prog.Pkg || r.prog.IsParam(e) || v.Exported() && v.Kind() != types.LocalVar}
	r.contents[v] = c
	for _, d := range r.prog.Decls {
		// Tests are left out, so that the verdict is the same with and without them.
		if c.open || !d.Mentions(v) || d.InTest && !r.prog.InTest(v.Pos()) {
			continue
		}
		ast.PreorderStack(d.Syntax, nil, func(n ast.Node, parents []ast.Node) bool {
			if lit, ok := n.(*ast.CompositeLit); ok && r.setsWithoutName(lit, v) {
				c.open = true
			}
			if use, ok := n.(ast.Expr); ok && r.prog.Var(use) == v {
				r.addUse(c, use, parents)
				return false
			}
			return true
		})
	}
	// A field may also be set by a literal without keys, which does not mention it.
	c.open = c.open || len(c.literals) == 0 && !c.made
	return c
}

func (r *Reader) setsWithoutName(lit *ast.CompositeLit, field *types.Var) bool {
	fields, ok := program.Pointee(r.prog.Info.TypeOf(lit)).(*types.Struct)
	if !ok || len(lit.Elts) == 0 {
		return false
	}
	name, _ := Split(lit.Elts[0])
	return name == nil && slices.Contains(slices.Collect(fields.Fields()), field)
}

// addUse records what the code around a mention of the map does with it.
func (r *Reader) addUse(c *contents, use ast.Expr, parents []ast.Node) {
	switch parent := parents[len(parents)-1].(type) {
	case *ast.IndexExpr:
		switch stmt := parents[len(parents)-2].(type) {
		case *ast.AssignStmt:
			if slices.Contains(stmt.Lhs, ast.Expr(parent)) {
				c.stores = append(c.stores, store{parent.Index, valueFor(parent, stmt.Lhs, stmt.Rhs)})
			}
		case *ast.IncDecStmt:
			c.stores = append(c.stores, store{key: parent.Index})
		}
	case *ast.AssignStmt:
		r.addValue(c, valueFor(use, parent.Lhs, parent.Rhs))
	case *ast.ValueSpec:
		if i := slices.IndexFunc(parent.Names, func(name *ast.Ident) bool { return name == use }); i >= 0 && len(parent.Values) == len(parent.Names) {
			r.addValue(c, parent.Values[i])
		} else {
			c.open = c.open || len(parent.Values) > 0
		}
	case *ast.KeyValueExpr:
		r.addValue(c, valueFor(use, []ast.Expr{parent.Key}, []ast.Expr{parent.Value}))
	case *ast.CallExpr:
		fn, _ := typeutil.Callee(r.prog.Info, parent).(*types.Func)
		conduct, _ := known.ConductOf(known.Name(fn))
		isBuiltin := r.prog.Info.Types[parent.Fun].IsBuiltin() && types.ExprString(parent.Fun) != "append"
		c.open = c.open || !isBuiltin && (conduct != known.Computes || known.Views[known.Name(fn)])
	case *ast.RangeStmt:
		c.open = c.open || parent.X != use
	case *ast.BinaryExpr: // m == nil
	default:
		c.open = true
	}
}

// valueFor returns what an assignment gives to target, or nil.
func valueFor(target ast.Expr, targets, values []ast.Expr) ast.Expr {
	if i := slices.Index(targets, target); i >= 0 && len(values) == len(targets) {
		return values[i]
	}
	return nil
}

func (r *Reader) addValue(c *contents, value ast.Expr) {
	switch value := ast.Unparen(value).(type) {
	case *ast.CompositeLit:
		c.literals = append(c.literals, value)
	case *ast.CallExpr:
		c.made = true
		c.open = c.open || !r.prog.Info.Types[value.Fun].IsBuiltin()
	default:
		c.open = c.open || !r.prog.Info.Types[value].IsNil()
	}
}
