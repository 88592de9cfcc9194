package program

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
)

// An Outline is what one pass over a declaration's syntax shows. It is enough
// to tell which declarations are worth building.
type Outline struct {
	Nodes      int
	Callees    []Callee     // the functions that it calls or mentions, once each
	Fields     []*types.Var // the fields that it mentions
	MapRanges  int
	MapDepth   int // how deep they are nested
	RangesList bool
	ChangesMap bool // it deletes from, clears or stores into a map
	FillsMap   bool // it stores into a map in a local variable
	Appends    bool // it extends a list or text that is not a local variable
	Swaps      bool // it exchanges elements of a list, as sorting does
	Assigns    bool // it assigns to anything but a local variable, or sends
	CallsOut   bool // it calls something for its effect alone, logs and locks aside

	members  []types.Object // the package-level functions and variables that it mentions
	calls    map[token.Pos]*ast.CallExpr
	concrete map[token.Pos]*types.Func  // by Lparen: the method behind an interface call
	literals map[token.Pos]*ast.FuncLit // by Lparen: the function behind a field
}

// HasField reports whether the declaration mentions a field of the given name.
func (o *Outline) HasField(name string) bool {
	return slices.ContainsFunc(o.Fields, func(field *types.Var) bool { return field.Name() == name })
}

// HasVariable reports whether the declaration mentions the package-level variable "path.Name".
func (o *Outline) HasVariable(name string) bool {
	return slices.ContainsFunc(o.members, func(member types.Object) bool {
		return strings.HasSuffix(name, member.Name()) && globalName(member) == name
	})
}

// Mentions reports whether d can name v, which is not a number or a boolean.
func (d *Decl) Mentions(v *types.Var) bool {
	switch {
	case v.IsField():
		return d.Outline().HasField(v.Name())
	case isPackageLevel(v):
		return Encloses(d.Syntax, v.Pos()) || slices.Contains(d.Outline().members, types.Object(v))
	}
	return Encloses(d.Syntax, v.Pos())
}

// OverBudget reports whether the declaration is too large to analyse.
func (o *Outline) OverBudget() bool {
	return o.Nodes > MaxNodes || o.MapRanges > MaxLoops || o.MapDepth > MaxDepth
}

// A Callee is a function with its name in the tables of package known.
type Callee struct {
	Func *types.Func
	Name string
}

// Outline returns the outline of d.
func (d *Decl) Outline() *Outline {
	if d.outline == nil {
		o := outliner{prog: d.prog, Outline: &Outline{}, seen: map[types.Object]bool{}}
		ast.Inspect(d.Syntax, o.visit)
		d.outline = o.Outline
	}
	return d.outline
}

// CallAt returns the call in d whose opening parenthesis is at lparen, or nil.
func (d *Decl) CallAt(lparen token.Pos) *ast.CallExpr {
	o := d.Outline()
	if o.calls == nil {
		o.calls = map[token.Pos]*ast.CallExpr{}
		for n := range ast.Preorder(d.Syntax) {
			if call, ok := n.(*ast.CallExpr); ok {
				o.calls[call.Lparen] = call
			}
		}
	}
	return o.calls[lparen]
}

type outliner struct {
	*Outline
	prog   *Program
	seen   map[types.Object]bool
	around []*ast.RangeStmt // the last range over a map, and those that enclose it
}

func (o *outliner) visit(n ast.Node) bool {
	if n == nil {
		return true
	}
	o.Nodes++
	switch n := n.(type) {
	case *ast.Ident:
		o.mention(o.prog.Info.Uses[n])
	case *ast.RangeStmt:
		if IsMap(o.prog.Info.TypeOf(n.X)) {
			o.around = append(slices.DeleteFunc(o.around, func(outer *ast.RangeStmt) bool { return outer.End() <= n.Pos() }), n)
			o.MapRanges, o.MapDepth = o.MapRanges+1, max(o.MapDepth, len(o.around))
		}
		o.RangesList = o.RangesList || IsList(o.prog.Info.TypeOf(n.X))
	case *ast.AssignStmt:
		if n.Tok != token.DEFINE {
			o.assignment(n)
		}
	case *ast.IncDecStmt:
		o.assignTo(n.X)
	case *ast.SendStmt:
		o.Assigns = true
	case *ast.GoStmt:
		o.CallsOut = true
	case *ast.ExprStmt:
		if call, ok := n.X.(*ast.CallExpr); ok && !o.CallsOut {
			fn, _ := typeutil.Callee(o.prog.Info, call).(*types.Func)
			o.CallsOut = fn == nil || !known.IsLog(fn) && !known.IsSynchronisation(fn, known.Name(fn))
		}
	case *ast.CallExpr:
		o.dynamicCall(n)
		o.formattingCall(n)
		o.CallsOut = o.CallsOut || o.onlyFails(n)
	}
	return true
}

// onlyFails matches a call, of anything but a function of this package, whose
// one result is an error that it does not merely build.
func (o *outliner) onlyFails(call *ast.CallExpr) bool {
	if o.prog.Info.TypeOf(call) != types.Universe.Lookup("error").Type() {
		return false
	}
	fn, ok := typeutil.Callee(o.prog.Info, call).(*types.Func)
	return !ok || o.prog.Decl(fn) == nil && !known.Renders(o.prog.nameOf(fn))
}

func (o *outliner) mention(obj types.Object) {
	switch obj := obj.(type) {
	case *types.Builtin:
		o.ChangesMap = o.ChangesMap || obj.Name() == "delete" || obj.Name() == "clear"
	case *types.Var:
		switch {
		case obj.IsField():
			// Only what can hold or lead to a list, a text or a map is of interest.
			if !IsBasic(obj.Type(), types.IsNumeric|types.IsBoolean) && !o.seen[obj] {
				o.seen[obj] = true
				o.Fields = append(o.Fields, obj)
			}
		case isPackageLevel(obj) && !o.seen[obj]:
			o.seen[obj] = true
			o.members = append(o.members, obj)
		}
	case *types.Func:
		if obj = obj.Origin(); !o.seen[obj] {
			o.seen[obj] = true
			o.Callees = append(o.Callees, Callee{obj, o.prog.nameOf(obj)})
			if obj.Signature().Recv() == nil {
				o.members = append(o.members, obj)
			}
		}
	}
}

func isPackageLevel(obj types.Object) bool {
	return obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope()
}

func (o *outliner) assignment(stmt *ast.AssignStmt) {
	elements := 0
	for i, lhs := range stmt.Lhs {
		if _, ok := lhs.(*ast.IndexExpr); ok {
			elements++
		}
		if !o.assignTo(lhs) || len(stmt.Lhs) != len(stmt.Rhs) {
			continue
		}
		if call, ok := stmt.Rhs[i].(*ast.CallExpr); ok {
			id, ok := call.Fun.(*ast.Ident)
			o.Appends = o.Appends || ok && id.Name == "append"
		}
		o.Appends = o.Appends || stmt.Tok == token.ADD_ASSIGN && IsText(o.prog.Info.TypeOf(lhs))
	}
	o.Swaps = o.Swaps || elements == 2
}

// assignTo records an assignment to lhs, and reports whether lhs is anything
// but a local variable.
func (o *outliner) assignTo(lhs ast.Expr) bool {
	switch lhs := ast.Unparen(lhs).(type) {
	case *ast.Ident:
		if obj := o.prog.Info.Uses[lhs]; obj == nil || !isPackageLevel(obj) {
			return false
		}
	case *ast.IndexExpr:
		if IsMap(o.prog.Info.TypeOf(lhs.X)) {
			// A local map that is only stored to is nearly always being built.
			if v := o.prog.Var(lhs.X); v != nil && v.Kind() == types.LocalVar {
				o.FillsMap = true
				return false
			}
			o.ChangesMap = true
		}
	}
	o.Assigns = true
	return true
}

// dynamicCall resolves x.M() and x.f() where only one thing is ever assigned
// to the interface x or the field f.
func (o *outliner) dynamicCall(call *ast.CallExpr) {
	fun, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return
	}
	selection := o.prog.Info.Selections[fun]
	switch {
	case selection == nil:
	case selection.Kind() == types.FieldVal:
		if lit := o.prog.soleLiteral(fun); lit != nil {
			if o.literals == nil {
				o.literals = map[token.Pos]*ast.FuncLit{}
			}
			o.literals[call.Lparen] = lit
		}
	case types.IsInterface(selection.Recv()):
		if method := ConcreteMethod(o.prog.soleType(fun.X), selection.Obj()); method != nil {
			if o.concrete == nil {
				o.concrete = map[token.Pos]*types.Func{}
			}
			o.concrete[call.Lparen] = method
			o.mention(method)
		}
	}
}

// formattingCall counts the String methods that fmt.Println(x) runs as mentioned.
func (o *outliner) formattingCall(call *ast.CallExpr) {
	if fn := typeutil.StaticCallee(o.prog.Info, call); fn == nil || !known.IsFormatting(fn) {
		return
	}
	for _, arg := range call.Args {
		if method := StringMethod(o.prog.Info.TypeOf(arg)); method != nil {
			o.mention(method)
		}
	}
}

// StringMethod returns the method by which package fmt shows a value of the concrete type t, or nil.
func StringMethod(t types.Type) *types.Func {
	if t == nil || types.IsInterface(t) || IsError(t) {
		return nil
	}
	obj, index, _ := types.LookupFieldOrMethod(t, false, nil, "String")
	if method, ok := obj.(*types.Func); ok && len(index) == 1 {
		return method.Origin()
	}
	return nil
}

// ConcreteMethod returns the method that t itself declares for an interface's
// method, or nil.
func ConcreteMethod(t types.Type, abstract types.Object) *types.Func {
	if t == nil || types.IsInterface(t) {
		return nil
	}
	obj, index, _ := types.LookupFieldOrMethod(t, true, abstract.Pkg(), abstract.Name())
	if method, ok := obj.(*types.Func); ok && len(index) == 1 {
		return method.Origin()
	}
	return nil
}

// nameOf is known.Name with a cache, since most callees recur.
func (p *Program) nameOf(fn *types.Func) string {
	name, ok := p.funcNames[fn]
	if !ok {
		name = known.Name(fn)
		p.funcNames[fn] = name
	}
	return name
}
