package fixes

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
)

// A loopSyntax is a range statement over a map or an iterator, or a call of sync.Map.Range.
type loopSyntax struct {
	*editor
	node       ast.Node // the range statement or the call
	stmt       ast.Stmt // the whole statement, with its labels
	body       *ast.BlockStmt
	callback   *ast.FuncLit // nil for a range statement
	key, value *types.Var   // nil where the loop has no name for them
	mapExpr    ast.Expr     // nil unless the loop is over m, or maps.All, Keys or Values of m
	mapType    *types.Map   // nil if mapExpr is
	deciding   []ast.Stmt   // the exits that the fix removes
}

var (
	errNotMap       = errors.New("the loop does not range directly over a map")
	errUnorderedKey = errors.New("the keys are not strings or integers")
)

// newLoop returns the loop at n, with an editor for it.
func newLoop(pass *analysis.Pass, n ast.Node) (*loopSyntax, error) {
	e, err := newEditor(pass, n)
	if err != nil {
		return nil, err
	}
	l := e.loopAt(n)
	if l == nil {
		return nil, errors.New("the code is not a map loop with its body written in place")
	}
	if rng, ok := n.(*ast.RangeStmt); ok && rng.Tok == token.ASSIGN {
		return nil, errors.New("the loop's variables outlive it")
	}
	return l, nil
}

// loopAt returns the loop at n, or nil if n is no such thing.
func (e *editor) loopAt(n ast.Node) *loopSyntax {
	var l *loopSyntax
	switch n := n.(type) {
	case *ast.RangeStmt:
		l = e.rangeLoop(n)
	case *ast.CallExpr:
		l = e.callbackLoop(n)
	}
	if l == nil {
		return nil
	}
	l.editor, l.node, l.stmt = e, n, e.withLabels(l.stmt)
	if _, _, ok := e.siblings(l.stmt); !ok {
		return nil
	}
	return l
}

// snapshotOf returns the call of Keys or Values if x makes a list of a map.
func (e *editor) snapshotOf(x ast.Expr) *ast.CallExpr {
	if collect := e.callTo(x, "slices", "Collect"); collect != nil {
		return e.callTo(collect.Args[0], "maps", "Keys", "Values")
	}
	return e.callTo(x, "golang.org/x/exp/maps", "Keys", "Values")
}

func (e *editor) rangeLoop(rng *ast.RangeStmt) *loopSyntax {
	l := &loopSyntax{stmt: rng, body: rng.Body, key: e.variable(rng.Key), value: e.variable(rng.Value)}
	x := rng.X
	if listing := e.snapshotOf(x); listing != nil {
		l.key = nil
		if _, name := e.callee(listing); name == "Keys" {
			l.key, l.value = l.value, nil
		}
		return l
	}
	if call := e.callTo(x, "maps", "All", "Keys", "Values"); call != nil {
		x = call.Args[0]
		if e.callTo(call, "maps", "Values") != nil {
			l.key, l.value = nil, l.key
		}
	}
	if m, ok := underlying[*types.Map](e.info.TypeOf(x)); ok {
		l.mapExpr, l.mapType = x, m
	} else if _, ok := underlying[*types.Signature](e.info.TypeOf(rng.X)); !ok {
		return nil
	}
	return l
}

func (e *editor) callbackLoop(call *ast.CallExpr) *loopSyntax {
	stmt, ok := e.parent[call].(*ast.ExprStmt)
	if !ok || e.callTo(call, "sync", "Range") == nil {
		return nil
	}
	lit, ok := ast.Unparen(call.Args[len(call.Args)-1]).(*ast.FuncLit)
	if !ok {
		return nil
	}
	l := &loopSyntax{stmt: stmt, body: lit.Body, callback: lit}
	if names := lit.Type.Params.List[0].Names; len(names) > 0 {
		l.key = e.variable(names[0])
	}
	return l
}

// owns reports whether obj is declared in the loop, and so lives for one iteration.
func (l *loopSyntax) owns(obj types.Object) bool {
	return obj != nil && obj.Pkg() == l.pass.Pkg && within(obj.Pos(), l.node)
}

// A jump says where a statement in the body of a loop sends control.
type jump int

const (
	staysInside jump = iota // not a jump, or one within the iteration
	nextEntry               // continue, or return true in a callback
	afterLoop               // break, or any other return in a callback
	elsewhere               // return, goto, or a jump to an outer loop
)

func (l *loopSyntax) jumpOf(stmt ast.Stmt) jump {
	switch stmt := stmt.(type) {
	case *ast.ReturnStmt:
		switch fn := l.function(stmt); {
		case fn != l.function(l.body):
			return staysInside
		case l.callback == nil:
			return elsewhere
		case len(stmt.Results) == 1 && l.isBool(stmt.Results[0], true):
			return nextEntry
		}
		return afterLoop
	case *ast.BranchStmt:
		switch target := l.target(stmt); {
		case target == l.node && stmt.Tok == token.CONTINUE:
			return nextEntry
		case target == l.node && stmt.Tok == token.BREAK:
			return afterLoop
		case target == nil || !within(target.Pos(), l.body):
			return elsewhere
		}
	}
	return staysInside
}

// exits returns the statements that end the loop early.
func (l *loopSyntax) exits() []ast.Stmt {
	var list []ast.Stmt
	for stmt := range all[ast.Stmt](l.body) {
		if l.jumpOf(stmt) >= afterLoop {
			list = append(list, stmt)
		}
	}
	return list
}

// isMap reports whether x is written the same as the ranged map.
func (l *loopSyntax) isMap(x ast.Expr) bool {
	return l.mapExpr != nil && l.same(ast.Unparen(x), ast.Unparen(l.mapExpr))
}
