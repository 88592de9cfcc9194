package program

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
)

// An Outline is what one pass over a declaration's syntax shows. It is enough
// to tell which declarations are worth building.
type Outline struct {
	Nodes       int
	Callees     []Callee     // the functions that it calls or mentions, once each
	Fields      []*types.Var // the fields that it mentions
	MapRanges   int
	MapDepth    int // how deep they are nested
	MapBranches int // the most ifs and cases in one of them
	RangesList  bool
	ChangesMap  bool // it deletes from, clears or stores into a map
	FillsMap    bool // it stores into a map in a local variable
	Swaps       bool // it exchanges elements of a list, as sorting does

	members []types.Object // the package-level functions and variables that it mentions
	calls   map[token.Pos]*ast.CallExpr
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

// OverBudget reports whether the declaration is too large to analyse.
func (o *Outline) OverBudget() bool { return o.Excess() != "" }

// Excess says which size budget the declaration is over, or returns "".
func (o *Outline) Excess() string {
	for _, budget := range [...]struct {
		has, limit int
		what       string
	}{
		{o.Nodes, MaxNodes, "syntax nodes"},
		{o.MapRanges, MaxLoops, "map loops"},
		{o.MapDepth, MaxDepth, "map loops within one another"},
		{o.MapBranches, MaxBranches, "branches in one map loop"},
	} {
		if budget.has > budget.limit {
			return fmt.Sprintf("it has %d %s, and the limit is %d", budget.has, budget.what, budget.limit)
		}
	}
	return ""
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
	prog     *Program
	seen     map[types.Object]bool
	around   []*ast.RangeStmt // the last range over a map, and those that enclose it
	branches int              // in the outermost of those, so far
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
			if len(o.around) == 1 {
				o.branches = 0
			}
		}
		o.RangesList = o.RangesList || IsList(o.prog.Info.TypeOf(n.X))
	case *ast.IfStmt, *ast.CaseClause:
		if len(o.around) > 0 && n.Pos() < o.around[0].End() {
			o.branches++
			o.MapBranches = max(o.MapBranches, o.branches)
		}
	case *ast.AssignStmt:
		o.assignTo(n.Lhs...)
	case *ast.IncDecStmt:
		o.assignTo(n.X)
	case *ast.CallExpr:
		o.call(n)
	}
	return true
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
			o.Callees = append(o.Callees, Callee{obj, o.prog.NameOf(obj)})
			if obj.Signature().Recv() == nil {
				o.members = append(o.members, obj)
			}
		}
	}
}

func isPackageLevel(obj types.Object) bool {
	return obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope()
}

func (o *outliner) assignTo(targets ...ast.Expr) {
	elements := 0
	for _, target := range targets {
		element, ok := ast.Unparen(target).(*ast.IndexExpr)
		if !ok {
			continue
		}
		elements++
		if !IsMap(o.prog.Info.TypeOf(element.X)) {
			continue
		}
		if v := o.prog.Var(element.X); v != nil && v.Kind() == types.LocalVar {
			o.FillsMap = true
		} else {
			o.ChangesMap = true
		}
	}
	o.Swaps = o.Swaps || elements == 2
}

// call counts as mentioned the methods that call runs without naming them: the one
// behind an interface, and the String methods of what fmt.Println is given.
func (o *outliner) call(call *ast.CallExpr) {
	fn := o.prog.Callee(call)
	if fn == nil {
		return
	}
	if o.mention(fn); !known.IsFormatting(fn) {
		return
	}
	for _, arg := range call.Args {
		if method := StringMethod(o.prog.Info.TypeOf(arg)); method != nil {
			o.mention(method)
		}
	}
}

// NameOf is known.Name with a cache, since most callees recur.
func (p *Program) NameOf(fn *types.Func) string {
	name, ok := p.funcNames[fn]
	if !ok {
		name = known.Name(fn)
		p.funcNames[fn] = name
	}
	return name
}

// ConductOf is known.ConductOf with a cache.
func (p *Program) ConductOf(fn *types.Func) (known.Conduct, int) {
	row, ok := p.conducts[fn]
	if !ok {
		row.conduct, row.target = known.ConductOf(fn, p.NameOf(fn))
		p.conducts[fn] = row
	}
	return row.conduct, row.target
}

type conductRow struct {
	conduct known.Conduct
	target  int
}
