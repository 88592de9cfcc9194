package program

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// Assignments lists what a package assigns to its variables, fields and the
// parameters of its unexported functions, in no order of execution.
type Assignments map[*types.Var][]Assigned

// Assigned is one value that a variable takes.
type Assigned struct {
	Value   ast.Expr // nil if it cannot be named, as with x++ or f(&x)
	Element bool     // the variable ranges over the elements of Value
}

// Assignments indexes the variables that want accepts.
func (p *Program) Assignments(want func(*types.Var) bool) Assignments {
	x := indexer{prog: p, want: want, index: Assignments{}}
	for _, file := range p.Files {
		ast.Inspect(file, x.visit)
	}
	return x.index
}

type indexer struct {
	prog  *Program
	want  func(*types.Var) bool
	index Assignments
}

func (x *indexer) add(v *types.Var, value Assigned) {
	if v != nil && x.want(v) {
		x.index[v.Origin()] = append(x.index[v.Origin()], value)
	}
}

func (x *indexer) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		plain := len(n.Lhs) == len(n.Rhs) && (n.Tok == token.ASSIGN || n.Tok == token.DEFINE)
		for i, lhs := range n.Lhs {
			var value ast.Expr
			if plain {
				value = n.Rhs[i]
			}
			x.add(x.prog.Var(lhs), Assigned{Value: value})
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if len(n.Values) == len(n.Names) {
				x.add(x.prog.Var(name), Assigned{Value: n.Values[i]})
			} else if len(n.Values) > 0 {
				x.add(x.prog.Var(name), Assigned{})
			}
		}
	case *ast.RangeStmt:
		x.add(x.prog.Var(n.Key), Assigned{})
		x.add(x.prog.Var(n.Value), Assigned{Value: n.X, Element: true})
	case *ast.IncDecStmt:
		x.add(x.prog.Var(n.X), Assigned{})
	case *ast.UnaryExpr:
		if v := x.prog.Var(n.X); v != nil && n.Op == token.AND && IsReference(v.Type()) {
			x.add(v, Assigned{})
		}
	case *ast.CompositeLit:
		x.fields(n)
	case *ast.CallExpr:
		x.arguments(n)
	case *ast.FuncLit:
		x.unknownParams(n.Type)
	case *ast.FuncDecl:
		if n.Recv != nil || n.Name.IsExported() {
			x.unknownParams(n.Type)
		}
	}
	return true
}

func (x *indexer) fields(lit *ast.CompositeLit) {
	fields, ok := Pointee(x.prog.Info.TypeOf(lit)).(*types.Struct)
	if !ok {
		return
	}
	for i, element := range lit.Elts {
		if keyed, ok := element.(*ast.KeyValueExpr); ok {
			x.add(x.prog.Var(keyed.Key), Assigned{Value: keyed.Value})
		} else {
			x.add(fields.Field(i), Assigned{Value: element})
		}
	}
}

func (x *indexer) arguments(call *ast.CallExpr) {
	id, ok := call.Fun.(*ast.Ident)
	if !ok || id.IsExported() {
		return
	}
	fn := typeutil.StaticCallee(x.prog.Info, call)
	if fn == nil {
		return
	}
	params := fn.Signature().Params()
	for i := range params.Len() {
		var value ast.Expr
		if len(call.Args) == params.Len() && !fn.Signature().Variadic() {
			value = call.Args[i]
		}
		x.add(params.At(i), Assigned{Value: value})
	}
}

func (x *indexer) unknownParams(sig *ast.FuncType) {
	for _, field := range sig.Params.List {
		for _, name := range field.Names {
			x.add(x.prog.Var(name), Assigned{})
		}
	}
}

// Var returns the variable or field that e names, or nil.
func (p *Program) Var(e ast.Expr) *types.Var {
	var id *ast.Ident
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		id = e
	case *ast.SelectorExpr:
		id = e.Sel
	default:
		return nil
	}
	if v, ok := p.Info.ObjectOf(id).(*types.Var); ok {
		return v.Origin()
	}
	return nil
}

// IsParam reports whether e names a parameter or a receiver.
func (p *Program) IsParam(e ast.Expr) bool {
	v := p.Var(e)
	return v != nil && (v.Kind() == types.ParamVar || v.Kind() == types.RecvVar)
}

// everAssigned returns all that the interface or function variable e is ever
// assigned, nil aside. It returns nothing if some value cannot be named, or if
// other packages can assign to e.
func (p *Program) everAssigned(e ast.Expr) []ast.Expr {
	v := p.Var(e)
	if v == nil || v.Pkg() != p.Pkg || v.Exported() {
		return nil
	}
	if p.dynamic == nil {
		p.dynamic = p.Assignments(func(v *types.Var) bool {
			return !v.Exported() && (types.IsInterface(v.Type()) || v.IsField() && IsFunc(v.Type()))
		})
	}
	var values []ast.Expr
	for _, assigned := range p.dynamic[v] {
		if assigned.Value == nil || assigned.Element {
			return nil
		}
		if !p.Info.Types[assigned.Value].IsNil() {
			values = append(values, assigned.Value)
		}
	}
	return values
}

// soleType returns the one type that the interface variable e can hold, or nil.
func (p *Program) soleType(e ast.Expr) types.Type {
	var sole types.Type
	for _, value := range p.everAssigned(e) {
		t := p.dynamicType(value)
		if sole != nil && !types.Identical(sole, t) {
			return nil
		}
		sole = t
	}
	return sole
}

// dynamicType returns the type of e, or what a constructor puts in that interface.
func (p *Program) dynamicType(e ast.Expr) types.Type {
	if call, ok := e.(*ast.CallExpr); ok {
		if fn := typeutil.StaticCallee(p.Info, call); fn != nil && p.typeMadeBy(fn) != nil {
			return p.typeMadeBy(fn)
		}
	}
	return p.Info.TypeOf(e)
}

// soleLiteral returns the one function that the field e can hold, or nil.
func (p *Program) soleLiteral(e ast.Expr) *ast.FuncLit {
	if values := p.everAssigned(e); len(values) == 1 {
		lit, _ := values[0].(*ast.FuncLit)
		return lit
	}
	return nil
}
