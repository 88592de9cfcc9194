package fixes

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
)

// A loopSyntax is the source of a map loop: a range statement, or a call that takes
// the body as a callback.
type loopSyntax struct {
	*editor
	loop       *loop.Loop // nil in trial.go
	node       ast.Node   // the range statement or the call
	stmt       ast.Stmt   // the whole statement, with its labels
	body       *ast.BlockStmt
	callback   *ast.FuncLit // nil for a range statement
	keyName    *ast.Ident   // where the key is declared, perhaps as _; nil if nowhere
	key, value *types.Var   // nil where the loop has no name for them
	mapExpr    ast.Expr     // nil unless the loop is over m, or maps.All, Keys or Values of m
	mapType    *types.Map   // nil if mapExpr is

	work *summary.Summary // of the body, once it is needed
}

// editLoop returns the source of l, with an editor for it.
func (x Fixer) editLoop(l *loop.Loop) (*loopSyntax, error) {
	e, err := x.edit(l.Syntax)
	if err != nil {
		return nil, err
	}
	return e.syntaxOf(l.Syntax, l)
}

func (e *editor) syntaxOf(node ast.Node, model *loop.Loop) (*loopSyntax, error) {
	l := &loopSyntax{editor: e, loop: model, node: node}
	switch n := l.node.(type) {
	case *ast.RangeStmt:
		if n.Tok == token.ASSIGN {
			return nil, errors.New("the loop's variables outlive it; declare them with :=, and run again")
		}
		l.readRange(n)
	case *ast.CallExpr:
		l.readCall(n)
	}
	if _, _, inList := e.siblings(l.stmt); !inList || l.body == nil {
		return nil, errors.New("the loop is neither a range statement nor a call with a function literal; make it one, and run again")
	}
	return l, nil
}

func (l *loopSyntax) readRange(rng *ast.RangeStmt) {
	l.stmt, l.body = l.withLabels(rng), rng.Body
	var names []*ast.Ident
	for _, x := range []ast.Expr{rng.Key, rng.Value} {
		if id, ok := x.(*ast.Ident); ok {
			names = append(names, id)
		}
	}
	x, key := rng.X, 1
	if call := l.callTo(x, "maps", "All", "Keys", "Values"); call != nil && len(call.Args) == 1 {
		x = call.Args[0]
		if l.callTo(call, "maps", "Values") != nil {
			key = 0
		}
	}
	switch m, isMap := core[*types.Map](l.info.TypeOf(x)); {
	case isMap:
		l.mapExpr, l.mapType = x, m
		l.nameEntry(names, key)
	case !isSlice(l.info.TypeOf(x)) || len(names) == 2: // an index alone is neither key nor value
		l.nameEntry(names, l.loop.KeyNumber())
	}
}

func (l *loopSyntax) readCall(call *ast.CallExpr) {
	for _, arg := range call.Args {
		if literal, ok := ast.Unparen(arg).(*ast.FuncLit); ok && literal.Body.Lbrace == l.loop.HeaderEnd() {
			l.stmt, l.body, l.callback = l.withLabels(l.statementAround(call)), literal.Body, literal
			var names []*ast.Ident
			for _, field := range literal.Type.Params.List {
				names = append(names, field.Names...)
			}
			l.nameEntry(names, l.loop.KeyNumber())
		}
	}
}

// nameEntry takes the nth of the loop's variables, from 1, for the key, and the last for the value.
func (l *loopSyntax) nameEntry(names []*ast.Ident, key int) {
	if 0 < key && key <= len(names) {
		l.keyName, l.key = names[key-1], l.variable(names[key-1])
	}
	if len(names) > key {
		l.value = l.variable(names[len(names)-1])
	}
}

// scope returns what a summary within one iteration leaves out.
func (l *loopSyntax) scope() summary.Scope {
	return summary.Scope{Node: l.body, Key: l.key, Value: l.value, Temporary: func(v *types.Var) bool { return l.owns(v) || l.isReset(v) }}
}

// bodySummary returns all that one iteration can do.
func (l *loopSyntax) bodySummary() summary.Summary {
	if l.work == nil {
		l.work = new(l.model.Summaries.Of(summary.Scope{Node: l.body, Key: l.key, Value: l.value}, l.body))
	}
	return *l.work
}

// owns reports whether obj is declared in the loop, and so lives for one iteration.
func (l *loopSyntax) owns(obj types.Object) bool {
	return obj != nil && obj.Pkg() == l.Pass.Pkg && within(obj.Pos(), l.node)
}

// isMap reports whether x is written the same as the ranged map.
func (l *loopSyntax) isMap(x ast.Expr) bool {
	return l.mapExpr != nil && l.same(ast.Unparen(x), ast.Unparen(l.mapExpr))
}

// hidesMap reports whether a variable of the given name would hide a part of the map's expression.
func (l *loopSyntax) hidesMap(name string) bool {
	return contains(l.mapExpr, func(id *ast.Ident) bool { return id.Name == name && l.reference(id) == id })
}
