package fixes

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file makes the sorts that only a run can justify. Nothing here shows that one is
// right, so the caller must build and run the result. They need no map loop from the model.

// ErrChangesMap is why a sweep is never sorted.
var ErrChangesMap = errors.New("the loop changes its own map, so sorted keys would only hide the fault")

// TrySortRange makes a range over a map go through sorted keys.
func (x Fixer) TrySortRange(rng *ast.RangeStmt) (*Fix, error) {
	e, err := x.edit(rng)
	if err != nil {
		return nil, err
	}
	l, err := e.syntaxOf(rng, nil)
	if err != nil {
		return nil, err
	}
	switch key := l.mapType.Key(); {
	case program.IsBasic(key, types.IsFloat):
		return nil, errors.New("a key may be NaN, which cannot be looked up; collect the entries and sort them by hand")
	case !isOrdered(key) && !types.IsInterface(key): // which a type parameter is too
		return nil, fmt.Errorf("the keys of type %s have no order of their own; choose one", types.TypeString(key, (*types.Package).Name))
	case contains(l.body, l.addsOrDeletes):
		return nil, ErrChangesMap
	}
	return l.sortLoop()
}

// addsOrDeletes matches delete(m, k), clear(m) and m[other] = v, in a loop over m.
func (l *loopSyntax) addsOrDeletes(x ast.Expr) bool {
	if entry, ok := x.(*ast.IndexExpr); ok {
		return l.isMap(entry.X) && l.isUpdated(entry) && !l.is(entry.Index, l.key)
	}
	removal := l.callTo(x, "", "clear", "delete")
	return removal != nil && l.isMap(removal.Args[0])
}

var errIrregular = errors.New("the iterator is not advanced by one plain loop; range over its sorted MapKeys by hand")

// TrySortMapRange turns
//
//	for it := v.MapRange(); it.Next(); { ... it.Key() ... it.Value() ... }
//
// or the same with the iterator declared just before the loop, into
//
//	keys := v.MapKeys(), sorted
//	for _, key := range keys { value := v.MapIndex(key) ... key ... value ... }
func (x Fixer) TrySortMapRange(call *ast.CallExpr) (*Fix, error) {
	e, err := x.edit(call)
	if err != nil {
		return nil, err
	}
	declared, loop := e.iteratorLoop(call)
	if loop == nil {
		return nil, errIrregular
	}
	l := &loopSyntax{editor: e, node: loop, stmt: e.withLabels(loop), body: loop.Body, mapExpr: e.receiver(call)}
	key, value := l.declareIn(loop, "key", "mapKey"), l.declareIn(loop, "value", "mapValue")
	for _, use := range l.uses(l.decl, l.variable(declared.Lhs[0])) {
		switch read, _ := l.parent(l.parent(use)).(ast.Expr); {
		case read == loop.Cond:
		case !within(use.Pos(), loop.Body):
			return nil, errIrregular
		case l.callTo(read, "reflect", "Key") != nil:
			l.replace(read, key)
		case l.callTo(read, "reflect", "Value") != nil:
			l.replace(read, value)
		default:
			return nil, errIrregular
		}
	}

	first := l.stmt
	if loop.Init == nil {
		first = declared
	}
	m, keys, collect := l.operand(l.mapExpr), l.declareBefore(first, "keys", "sortedKeys"), ""
	if !l.invariant(l.mapExpr) {
		m = l.declareBefore(first, "entries", "items")
		collect = m + " := " + l.text(l.mapExpr) + "\n"
	}
	collect += keys + " := " + m + ".MapKeys()\n" + l.sortStatement(keys, types.NewSlice(l.info.TypeOf(l.mapExpr)), first.Pos())
	if loop.Init == nil {
		l.replace(declared, collect)
	} else {
		l.insertBefore(first, collect)
	}
	l.splice(l.offset(loop.For)+len("for"), l.offset(loop.Body.Lbrace), " _, "+key+" := range "+keys+" ")
	l.insertLine(l.offset(loop.Body.Lbrace)+1, fmt.Sprintf("%[1]s := %s.MapIndex(%s)\nif !%[1]s.IsValid() {\ncontinue\n}", value, m, key))
	return l.fix(SortsKeys, sortedKeys)
}

// iteratorLoop returns the it := call and the for it.Next() that goes with it, or nil.
func (e *editor) iteratorLoop(call *ast.CallExpr) (*ast.AssignStmt, *ast.ForStmt) {
	declared, ok := e.parent(call).(*ast.AssignStmt)
	if !ok || declared.Tok != token.DEFINE || len(declared.Lhs) != 1 {
		return nil, nil
	}
	next := e.parent(declared)
	if _, after, _ := e.siblings(declared); len(after) > 0 {
		next = after[0]
	}
	loop, ok := next.(*ast.ForStmt)
	if !ok || loop.Cond == nil || e.text(loop.Cond) != e.text(declared.Lhs[0])+".Next()" || loop.Post != nil || loop.Init != nil && loop.Init != declared {
		return nil, nil
	}
	return declared, loop
}

// TrySortMapKeys sorts what a call of reflect's MapKeys returns.
func (x Fixer) TrySortMapKeys(call *ast.CallExpr) (*Fix, error) {
	return x.sortSlice(call, SortsKeys, "Sort the keys", "keys", "sortedKeys")
}

// TrySortResult sorts the slice that a test gets as the first result of call.
func (x Fixer) TrySortResult(call *ast.CallExpr) (*Fix, error) {
	return x.sortSlice(call, LoosensAssert, "Sort the result in the test", "got", "sorted")
}

// sortSlice sorts the slice that call returns, in a variable with one of the names if it has none.
//
//	x := f()              =>  x := f(); sort(x)
//	if x := f(); cond {   =>  x := f(); sort(x); if cond {
//	check(f())            =>  got := f(); sort(got); check(got)
func (x Fixer) sortSlice(call *ast.CallExpr, kind Kind, message string, names ...string) (*Fix, error) {
	e, err := x.edit(call)
	if err != nil {
		return nil, err
	}
	var held *types.Var
	assign, isAssigned := e.parent(call).(*ast.AssignStmt)
	if isAssigned {
		held = e.variable(assign.Lhs[slices.Index(assign.Rhs, ast.Expr(call))])
	}
	stmt := e.statementAround(call)
	branch, _ := stmt.(*ast.IfStmt)
	switch _, _, inList := e.siblings(e.withLabels(stmt)); {
	case !inList:
		e.decline(fmt.Sprintf("the code on line %d has no room for a statement before it", e.line(call.Pos())))
	case held != nil && stmt == assign:
		e.insertLine(e.end(stmt), e.sortStatement(held.Name(), e.resultType(call), stmt.End()))
	case held != nil && branch != nil && e.canMoveInitOut(branch):
		e.insertBefore(e.withLabels(stmt), e.text(assign)+"\n"+e.sortStatement(held.Name(), e.resultType(call), stmt.Pos()))
		e.splice(e.offset(assign.Pos()), e.offset(branch.Cond.Pos()), "")
	case e.resultType(call) == e.info.TypeOf(call) && isEvaluatedFirst(call, stmt):
		name := e.declareBefore(e.withLabels(stmt), names...)
		e.insertBefore(e.withLabels(stmt), name+" := "+e.text(call)+"\n"+e.sortStatement(name, e.resultType(call), stmt.Pos()))
		e.replace(call, name)
	default:
		e.decline(fmt.Sprintf("the slice on line %d has no variable of its own in which to sort it", e.line(call.Pos())))
	}
	return e.fix(kind, message)
}

// resultType returns the type of the first result of call.
func (e *editor) resultType(call *ast.CallExpr) types.Type {
	if results, ok := e.info.TypeOf(call).(*types.Tuple); ok {
		return results.At(0).Type()
	}
	return e.info.TypeOf(call)
}

// canMoveInitOut reports whether the variables that branch declares would clash with
// none in its block, and hide none from the code after it.
func (e *editor) canMoveInitOut(branch *ast.IfStmt) bool {
	scope := e.info.Scopes[branch]
	clashes := func(name string) bool { return scope.Parent().Lookup(name) != nil }
	return !slices.ContainsFunc(scope.Names(), clashes) && !contains(e.parent(branch), func(id *ast.Ident) bool {
		// A later if statement may declare the name again.
		obj := e.info.ObjectOf(id)
		return id.Pos() > branch.End() && scope.Lookup(id.Name) != nil && obj != nil && obj.Pos() < branch.Pos()
	})
}

// isEvaluatedFirst reports whether call can move before stmt: that runs it once,
// whatever happens, and no other call before it.
func isEvaluatedFirst(call *ast.CallExpr, stmt ast.Stmt) bool {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.ReturnStmt, *ast.RangeStmt:
	case *ast.IfStmt:
		if stmt.Init != nil && !within(call.Pos(), stmt.Init) {
			return false
		}
	default:
		return false
	}
	comesBefore := func(other *ast.CallExpr) bool { return other.End() <= call.Pos() }
	maySkip := func(op *ast.BinaryExpr) bool {
		return (op.Op == token.LAND || op.Op == token.LOR) && within(call.Pos(), op.Y)
	}
	return !contains(stmt, comesBefore) && !contains(stmt, maySkip)
}
