package fixes

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
)

var errUnorderedElements = errors.New("the elements are not strings or integers")

// SortResult sorts the slice or iterator that call gives in map order.
//
//	slices.Collect(maps.Keys(m))    slices.Sorted(maps.Keys(m))
//
//	names := set.UnsortedList()     names := set.UnsortedList()
//	                                slices.Sort(names)
func SortResult(pass *analysis.Pass, call *ast.CallExpr) (*analysis.SuggestedFix, error) {
	e, err := newEditor(pass, call)
	if err != nil {
		return nil, err
	}
	if e.callTo(call, "slices", "AppendSeq", "Collect") != nil {
		if inner, ok := ast.Unparen(call.Args[len(call.Args)-1]).(*ast.CallExpr); ok {
			call = inner
		}
	}
	if !e.listsElements(call) {
		return nil, errors.New("the result is not known to be just the elements of a map")
	}
	switch rng, ranged := e.parent[call].(*ast.RangeStmt); {
	case isSlice(e.info.TypeOf(call)):
		e.sortList(call)
	case ranged:
		l := e.loopAt(rng)
		return SortKeys(pass, rng, l == nil || l.callsUnknownCode())
	default:
		e.sortIterator(call)
	}
	return e.fix("Sort the result")
}

// listsElements reports whether call gives the keys or values of one map or set, in
// a new slice or an iterator. Anything else may be shared, or ordered in part:
// sorting the arguments "-a 1 -b 2" would ruin them.
func (e *editor) listsElements(call *ast.CallExpr) bool {
	if e.callTo(call, "reflect", "MapKeys") != nil {
		return true
	}
	operands := call.Args
	if recv := e.receiver(call); recv != nil {
		operands = append([]ast.Expr{recv}, operands...)
	}
	elem := elementOf(e.info.TypeOf(call))
	if _, name := e.callee(call); elem == nil || len(operands) != 1 || !known.IsListingName(name) {
		return false
	}
	t := e.info.TypeOf(operands[0])
	if pointer, ok := underlying[*types.Pointer](t); ok {
		t = pointer.Elem()
	}
	if m, ok := underlying[*types.Map](t); ok {
		return types.Identical(elem, m.Key()) || types.Identical(elem, m.Elem())
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return false
	}
	name := named.Obj().Name()
	return name == "Set" || name == "set" || strings.HasSuffix(name, "Set") && !strings.Contains(name, "Ordered") && !strings.Contains(name, "Sorted")
}

// elementOf returns E for []E and iter.Seq[E], and otherwise nil.
func elementOf(t types.Type) types.Type {
	if slice, ok := underlying[*types.Slice](t); ok {
		return slice.Elem()
	}
	if seq, ok := underlying[*types.Signature](t); ok && seq.Params().Len() == 1 {
		if yield, ok := underlying[*types.Signature](seq.Params().At(0).Type()); ok && yield.Params().Len() == 1 {
			return yield.Params().At(0).Type()
		}
	}
	return nil
}

// sortIterator sorts an iterator that is drained on the spot.
func (e *editor) sortIterator(call *ast.CallExpr) {
	consumer, _ := e.parent[call].(ast.Expr)
	switch {
	case !isOrdered(elementOf(e.info.TypeOf(call))):
		e.decline(errUnorderedElements.Error())
	case e.callTo(consumer, "slices", "Collect") != nil:
		e.renameCallee(e.callTo(consumer, "slices", "Collect"), "Sorted")
	case e.callTo(consumer, "slices", "AppendSeq") != nil:
		e.insert(e.offset(call.Pos()), e.use("slices", "Values", call.Pos())+"("+e.use("slices", "Sorted", call.Pos())+"(")
		e.insert(e.end(call), "))")
	default:
		e.decline("the iterator is used later, when the map may have changed")
	}
}

// sortList sorts a slice in place, which keeps its type and tells nil from empty as before.
func (e *editor) sortList(call *ast.CallExpr) {
	t := e.info.TypeOf(call)
	sort := func(slice string, pos token.Pos) string { return e.sortStatement(slice, t, pos) }
	if e.callTo(call, "reflect", "MapKeys") != nil {
		getter := e.reflectedKeyGetter(call)
		sort = func(slice string, pos token.Pos) string { return e.sortSlice(slice, getter, pos) }
	} else if !isOrdered(elementOf(t)) {
		e.decline(errUnorderedElements.Error())
	}
	if stmt, target := e.assignmentOf(call); stmt != nil {
		e.insertLine(e.end(stmt), sort(e.text(target), stmt.End()))
		return
	}
	stmt := e.statementStartedBy(call)
	if stmt == nil || e.jumpedOver(stmt) {
		e.decline("the call cannot be moved to a statement of its own")
		return
	}
	skip := 0
	for other := range all[*ast.CallExpr](e.decl) {
		if assigned, _ := e.assignmentOf(other); other.Pos() < call.Pos() && assigned == nil && e.listsElements(other) {
			skip++
		}
	}
	name := e.fresh(sortedName, skip)
	e.insertBefore(stmt, name+" := "+e.text(call)+"\n"+sort(name, stmt.Pos()))
	e.replace(call, name)
}

// reflectedKeyGetter returns the method call that makes the keys of reflect.ValueOf(m).MapKeys() comparable.
func (e *editor) reflectedKeyGetter(call *ast.CallExpr) string {
	if valueOf := e.callTo(e.receiver(call), "reflect", "ValueOf"); valueOf != nil {
		m, ok := underlying[*types.Map](e.info.TypeOf(valueOf.Args[0]))
		switch {
		case !ok:
		case isBasic(m.Key(), types.IsString):
			return ".String()"
		case isBasic(m.Key(), types.IsUnsigned):
			return ".Uint()"
		case isBasic(m.Key().Underlying(), types.IsInteger):
			return ".Int()"
		}
	}
	e.decline("the keys are not known to be strings or integers")
	return ""
}

// assignmentOf matches "target := call" and the like, as a statement in a list.
func (e *editor) assignmentOf(call *ast.CallExpr) (stmt ast.Node, target ast.Expr) {
	switch p := e.parent[call].(type) {
	case *ast.AssignStmt:
		if len(p.Lhs) == 1 && p.Rhs[0] == call {
			stmt, target = p, p.Lhs[0]
		}
	case *ast.ValueSpec:
		if decl, ok := e.parent[p].(*ast.GenDecl); ok && len(p.Names) == 1 && len(decl.Specs) == 1 {
			stmt, target = e.parent[decl], p.Names[0]
		}
	}
	if _, _, ok := e.siblings(stmt); !ok || e.path(target) == nil || !types.Identical(e.info.TypeOf(target), e.info.TypeOf(call)) {
		return nil, nil
	}
	if contains(target, func(*ast.IndexExpr) bool { return true }) {
		return nil, nil
	}
	return stmt, target
}

// statementStartedBy returns the statement that always evaluates call,
// once, before it does anything that has an effect.
func (e *editor) statementStartedBy(call *ast.CallExpr) ast.Stmt {
	var stmt ast.Stmt
	for n := range e.ancestors(call) {
		if op, ok := n.(*ast.BinaryExpr); ok && (op.Op == token.LAND || op.Op == token.LOR) && within(call.Pos(), op.Y) {
			return nil
		}
		if s, ok := n.(ast.Stmt); ok {
			stmt = s
			break
		}
	}
	switch s := stmt.(type) {
	case *ast.AssignStmt, *ast.ExprStmt, *ast.RangeStmt, *ast.ReturnStmt:
	case *ast.IfStmt:
		if s.Init != nil {
			return nil
		}
	default:
		return nil
	}
	if header, ok := e.parent[stmt].(*ast.IfStmt); ok && header.Init == stmt {
		stmt = header
	}
	stmt = e.withLabels(stmt)
	earlierEffect := contains(stmt, func(x ast.Expr) bool {
		other, isCall := x.(*ast.CallExpr)
		return x.End() <= call.Pos() && (isReceive(x) || isCall && !e.isPureCall(other) && !e.listsElements(other))
	})
	if _, _, ok := e.siblings(stmt); !ok || earlierEffect {
		return nil
	}
	return stmt
}
