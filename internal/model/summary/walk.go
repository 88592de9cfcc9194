package summary

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
)

// maxAccesses bounds the work on one summary. One with more is Unbounded, and then
// takes in only a few more changes to what its callers can name.
const (
	maxAccesses = 200
	maxChanges  = 20
)

// A walker works out one summary.
type walker struct {
	*Analysis
	Summary
	scope  Scope
	params []*types.Var

	skipped        map[ast.Node]bool
	following      []*types.Var // the function values that are being resolved
	unused         ast.Expr     // the call that is a statement of its own
	maybe          bool         // the code that is walked now does not always run
	disabled       bool         // a constant switches off the code that is walked now
	logging        bool         // what is read now goes only to a log
	locks, unlocks bool
}

func (a *Analysis) newWalker(scope Scope, params []*types.Var) *walker {
	w := &walker{Analysis: a, scope: scope, params: params}
	if last := len(a.spare) - 1; last >= 0 {
		w.Accesses, a.spare = a.spare[last], a.spare[:last]
	}
	return w
}

func (w *walker) result() Summary {
	w.KeepsLock = w.KeepsLock || w.locks != w.unlocks
	w.Unlocks = w.Unlocks || w.unlocks
	w.spare, w.Accesses = append(w.spare, w.Accesses[:0]), append([]Access(nil), w.Accesses...)
	return w.Summary
}

// finish returns the result, with the callees that were unfinished when they were
// met. Nothing is known of their arguments by now.
func (w *walker) finish() Summary {
	for i := 0; i < len(w.recursive); i++ { //nolint:intrange // the slice grows
		w.callFunc(w.recursive[i], site{})
	}
	w.recursive = nil
	return w.result()
}

func (w *walker) acts(action string) { w.Action = cmp.Or(w.Action, action) }

func (w *walker) unbounded(action string) {
	w.acts(action)
	w.Unbounded, w.Yields, w.Panics = true, true, true
}

func (w *walker) add(a Access) {
	const maxPathSteps = 4
	if !a.Changes() || w.disabled || a.At.Path.Len() > maxPathSteps {
		a.At = place.Ref{}
	}
	a.Maybe = a.isPlaced() && (a.Maybe || w.maybe)
	switch {
	case a.Base == private, w.logging && !a.Changes(), w.Unbounded && !a.isPlaced(), w.has(&a):
	case len(w.Accesses) < maxAccesses, a.isPlaced() && len(w.Accesses) < maxAccesses+maxChanges:
		w.Accesses = append(w.Accesses, a)
	default:
		w.unbounded("does too much to follow")
	}
}

// has is slices.Contains, which would spend a sixth of all summaries' time in
// comparing whole accesses.
func (w *walker) has(a *Access) bool {
	for i := range w.Accesses {
		if other := &w.Accesses[i]; other.Name == a.Name && *other == *a {
			return true
		}
	}
	return false
}

func (w *walker) walk(n ast.Node) {
	if n != nil {
		ast.Inspect(n, w.visit)
	}
}

// sometimes walks code that does not always run.
func (w *walker) sometimes(walk func()) {
	outer := w.maybe
	w.maybe = true
	walk()
	w.maybe = outer
}

// walkDisabled walks the body of if debug { ... }, for a constant that is false. Another
// build may run it, so it stands in the way of a proof, but it is not said to change a place.
func (w *walker) walkDisabled(body *ast.BlockStmt) {
	outer := w.disabled
	w.disabled = true
	w.walk(body)
	w.disabled = outer
}

// walkBody walks the statements of a function, of which the simple ones before
// the first return always run.
func (w *walker) walkBody(statements []ast.Stmt) {
	mayHaveReturned := false
	for _, stmt := range statements {
		w.maybe = mayHaveReturned || !w.runsOnce(stmt)
		w.walk(stmt)
		mayHaveReturned = mayHaveReturned || len(returnsIn(stmt)) > 0
	}
}

// runsOnce reports whether all of stmt runs once. A loop over the variadic
// arguments does, for each of them.
func (w *walker) runsOnce(stmt ast.Stmt) bool {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.IncDecStmt, *ast.DeferStmt, *ast.ReturnStmt:
		return true
	case *ast.RangeStmt:
		return w.isVariadic(stmt.X) && len(stmt.Body.List) == 1 && w.runsOnce(stmt.Body.List[0])
	}
	return false
}

// returnsIn returns the return statements under root, but not those of function literals.
func returnsIn(root ast.Stmt) []*ast.ReturnStmt {
	var returns []*ast.ReturnStmt
	ast.Inspect(root, func(n ast.Node) bool {
		if ret, ok := n.(*ast.ReturnStmt); ok {
			returns = append(returns, ret)
		}
		_, isExpr := n.(ast.Expr)
		return !isExpr
	})
	return returns
}

func (w *walker) visit(n ast.Node) bool {
	if n == nil || w.skipped[n] || n == w.scope.Omit {
		return false
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		w.assignment(n)
		return false
	case *ast.IncDecStmt:
		step, _ := effect.Arithmetic(token.ADD, w.info.TypeOf(n.X))
		w.access(n.X, step)
		return false
	case *ast.RangeStmt:
		w.rangeOver(n.X)
		if n.Tok == token.ASSIGN {
			w.access(n.Key, assigning)
			w.access(n.Value, assigning)
		}
		w.walk(n.Body)
		return false
	case *ast.IfStmt:
		if value := w.info.Types[n.Cond].Value; value != nil && !constant.BoolVal(value) {
			w.walk(n.Init)
			w.walkDisabled(n.Body)
			w.walk(n.Else)
			return false
		}
	case *ast.ExprStmt:
		w.unused = n.X
	case *ast.DeferStmt:
		w.unused = n.Call
	case *ast.ReturnStmt:
		// Whoever gets a function may call it.
		for _, result := range n.Results {
			w.callIfFunc(result)
		}
	case *ast.SwitchStmt:
		w.Panics = w.Panics || n.Tag != nil && w.mayNotCompare(n.Tag)
	case *ast.SendStmt:
		w.communicates("sends on a channel")
	case *ast.GoStmt:
		w.communicates("starts a goroutine")
	case *ast.FieldList:
		return false
	case ast.Expr:
		return w.visitExpr(n)
	}
	return true
}

func (w *walker) visitExpr(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		w.access(x, reading)
		return false
	case *ast.CallExpr:
		w.call(x)
		return false
	case *ast.FuncLit:
		w.sometimes(func() { w.walk(x.Body) })
		return false
	case *ast.CompositeLit:
		for _, element := range x.Elts {
			w.walk(element)
		}
		return false
	case *ast.UnaryExpr:
		if x.Op == token.AND {
			w.locate(x.X)
			return false
		}
		if x.Op == token.ARROW {
			w.receive(x.X)
		}
	case *ast.BinaryExpr:
		if x.Op == token.LAND || x.Op == token.LOR {
			w.walk(x.X)
			w.sometimes(func() { w.walk(x.Y) })
			return false
		}
		w.divide(x.Op, x.Y)
		w.Panics = w.Panics || w.mayNotCompare(x.X) && w.mayNotCompare(x.Y)
	case *ast.SliceExpr:
		w.Panics = true
	case *ast.TypeAssertExpr:
		_, commaOK := w.info.TypeOf(x).(*types.Tuple)
		w.Panics = w.Panics || x.Type != nil && !commaOK
	}
	return true
}

func (w *walker) communicates(action string) {
	w.acts(action)
	w.Yields, w.Panics = true, true
}

func (w *walker) receive(channel ast.Expr) {
	// A context's channel is only ever closed, so a receive takes nothing from it.
	if w.calleeName(channel) == known.ContextDone {
		w.Yields = true
	} else {
		w.communicates("receives from a channel")
	}
}

func (w *walker) divide(op token.Token, divisor ast.Expr) {
	switch op {
	case token.QUO, token.REM, token.SHL, token.SHR, token.QUO_ASSIGN, token.REM_ASSIGN, token.SHL_ASSIGN, token.SHR_ASSIGN:
		w.Panics = w.Panics || w.info.Types[divisor].Value == nil
	}
}

// mayNotCompare reports whether x may hold, in an interface, a value that panics
// when it is compared or hashed.
func (w *walker) mayNotCompare(x ast.Expr) bool {
	tv := w.info.Types[x]
	return tv.Value == nil && tv.Type != nil && holdsInterface(tv.Type) && !tv.IsNil()
}

func holdsInterface(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return holdsInterface(field.Type()) })
	case *types.Array:
		return holdsInterface(t.Elem())
	}
	return types.IsInterface(t)
}

func (w *walker) rangeOver(x ast.Expr) {
	ranged := w.evaluate(x)
	switch w.underlying(x).(type) {
	case *types.Chan:
		w.receive(x)
	case *types.Signature:
		w.callValue(x, site{})
	case *types.Array: // evaluate has read it
	default:
		w.contents(ranged, reading, 0)
	}
}
