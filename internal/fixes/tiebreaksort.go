package fixes

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
)

var errComparator = errors.New("the comparator is not a plain chain of comparisons written in place")

// TieBreakSort adds the map's key as the last comparison of sortCall,
// which sorts the slice that loop fills.
//
//	return s[i].n > s[j].n    if s[i].n != s[j].n {
//	                              return s[i].n > s[j].n
//	                          }
//	                          return s[i].key < s[j].key
func TieBreakSort(code Code, loop *ast.RangeStmt, sortCall *ast.CallExpr) (*analysis.SuggestedFix, error) {
	l, err := newLoop(code, loop)
	if err != nil {
		return nil, err
	}
	if sortCall == nil || l.function(sortCall) != l.function(loop) || sortCall.Pos() < loop.End() {
		return nil, errors.New("the sort does not follow the loop in the same function")
	}
	byIndex := l.callTo(sortCall, "sort", "Slice", "SliceStable") != nil
	if !byIndex && l.callTo(sortCall, "slices", "SortFunc", "SortStableFunc") == nil || len(sortCall.Args) != 2 {
		return nil, errComparator
	}
	slice := l.variable(sortCall.Args[0])
	field, err := l.keyField(slice, sortCall)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(l.uses(l.decl, slice), func(id *ast.Ident) bool { return l.showsOrder(id, sortCall) }) {
		return nil, errors.New("the list is ordered or used before this sort; break the ties in the first sort")
	}
	if l.runsMoreOftenThanLoop(sortCall) {
		return nil, errors.New("the list is sorted again and again, and a tie-break would undo the sort before; sort it by key first")
	}
	if !byIndex {
		slice = nil
	}
	if err := l.breakTies(sortCall.Args[1], slice, field); err != nil {
		return nil, err
	}
	return l.fix("Break ties by key")
}

// runsMoreOftenThanLoop reports whether n is in a loop that does not hold l.
func (l *loopSyntax) runsMoreOftenThanLoop(n ast.Node) bool {
	for outer := range l.ancestors(n) {
		if isLoop(outer) && !within(l.node.Pos(), outer) {
			return true
		}
	}
	return false
}

// breakTies adds a last comparison to comparator, of each element followed by field.
// With indexed, the comparator is given two positions in that slice. If it fails, it
// has changed nothing.
func (e *editor) breakTies(comparator ast.Expr, indexed *types.Var, field string) error {
	last, params := e.lastComparison(comparator)
	if last == nil {
		return errComparator
	}
	var keys []string
	for _, param := range params {
		if e.lookup(param.Name(), last.Pos()) != param || indexed != nil && e.lookup(indexed.Name(), last.Pos()) != indexed {
			return errors.New("the comparator has no names for both elements")
		}
		if indexed != nil {
			keys = append(keys, indexed.Name()+"["+param.Name()+"]"+field)
		} else {
			keys = append(keys, param.Name()+field)
		}
	}
	switch {
	case contains(last, func(x ast.Expr) bool { return e.compares(x, keys) }):
		return errComparesKeys
	case indexed != nil:
		return e.extendLess(last, keys[0]+" < "+keys[1])
	}
	return e.extendCompare(last, keys)
}

// showsOrder reports whether id, a use of the list, can see or change its order before sortCall does.
func (l *loopSyntax) showsOrder(id *ast.Ident, sortCall *ast.CallExpr) bool {
	if id.Pos() >= sortCall.Pos() {
		return false
	}
	switch use := l.parent[id].(type) {
	case *ast.AssignStmt:
		return !slices.Contains(use.Lhs, ast.Expr(id))
	case *ast.CallExpr:
		appends := within(use.Pos(), l.body) && l.callTo(use, "", "append") != nil && use.Args[0] == id
		return !appends && l.callTo(use, "", "cap", "len") == nil
	}
	return true
}

// compares reports whether x compares the two operands with each other.
func (e *editor) compares(x ast.Expr, operands []string) bool {
	var pair []ast.Expr
	if op, ok := x.(*ast.BinaryExpr); ok {
		pair = []ast.Expr{op.X, op.Y}
	} else if call := cmp.Or(e.callTo(x, "cmp", "Compare", "Less"), e.callTo(x, "strings", "Compare")); call != nil {
		pair = call.Args
	}
	return len(pair) == 2 && slices.Contains(operands, e.text(pair[0])) && slices.Contains(operands, e.text(pair[1]))
}

// keyField returns the selector that gives the map's key for an element of slice:
// ".name" after slice = append(slice, T{name: k}), and "" after append(slice, k).
func (l *loopSyntax) keyField(slice *types.Var, sortCall *ast.CallExpr) (string, error) {
	elem := l.appendedElement(slice, sortCall)
	if elem == nil {
		return "", errors.New("the slice does not hold just one new element for each entry")
	}
	errNoKey := errors.New("the elements do not hold the map's key")
	if l.key == nil || l.assigns(l.body, l.key) {
		return "", errNoKey
	}
	if !isOrdered(l.key.Type()) {
		return "", errUnorderedKey
	}
	if !types.Identical(l.info.TypeOf(elem), elementOf(slice.Type())) {
		return "", errNoKey
	}
	if l.is(elem, l.key) {
		return "", nil
	}
	x := l.definition(elem)
	if op, ok := x.(*ast.UnaryExpr); ok && op.Op == token.AND {
		x = op.X
	}
	lit, isLiteral := x.(*ast.CompositeLit)
	fields, isStruct := underlying[*types.Struct](l.info.TypeOf(x))
	if !isLiteral || !isStruct {
		return "", errNoKey
	}
	for i, value := range lit.Elts {
		field := fields.Field(i)
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			field, value = l.variable(pair.Key), pair.Value
		}
		if l.is(value, l.key) && isOrdered(field.Type()) && !l.assigns(l.decl, field.Origin()) {
			return "." + field.Name(), nil
		}
	}
	return "", errNoKey
}

// appendedElement returns the x of "slice = append(slice, x)", if that runs at most
// once for an entry and nothing else puts an element in slice before sortCall.
func (l *loopSyntax) appendedElement(slice *types.Var, sortCall *ast.CallExpr) ast.Expr {
	if !l.isLocal(slice) || l.runsAgainWithin(slice) {
		return nil
	}
	if x, known := l.initialValue(slice); !known || x != nil && !l.isEmptySlice(x) {
		return nil
	}
	var writes []ast.Expr
	for x := range l.written(l.decl) {
		if p := l.path(x); len(p) == 1 && p[0] == slice && l.parent[x] != nil && x.Pos() < sortCall.Pos() {
			writes = append(writes, x)
		}
	}
	if len(writes) != 1 {
		return nil
	}
	assign, ok := l.parent[writes[0]].(*ast.AssignStmt)
	if _, inner := l.following(l.parent[writes[0]]); !ok || inner != l.node || len(assign.Lhs) != 1 {
		return nil
	}
	call := l.callTo(assign.Rhs[0], "", "append")
	if call == nil || len(call.Args) != 2 || call.Ellipsis.IsValid() || !l.is(call.Args[0], slice) {
		return nil
	}
	return call.Args[1]
}

func (e *editor) isEmptySlice(x ast.Expr) bool {
	if call := e.callTo(x, "", "make"); call != nil {
		return len(call.Args) > 1 && e.isZero(call.Args[1])
	}
	lit, ok := x.(*ast.CompositeLit)
	return ok && len(lit.Elts) == 0
}

// lastComparison returns the final return of a comparator and its two parameters,
// if every tie is sure to get that far.
func (e *editor) lastComparison(comparator ast.Expr) (*ast.ReturnStmt, []*types.Var) {
	lit, isLiteral := ast.Unparen(comparator).(*ast.FuncLit)
	sig, isFunc := e.info.TypeOf(comparator).(*types.Signature)
	if !isLiteral || !isFunc || len(lit.Body.List) == 0 {
		return nil, nil
	}
	last, ok := lit.Body.List[len(lit.Body.List)-1].(*ast.ReturnStmt)
	if !ok || len(last.Results) != 1 {
		return nil, nil
	}
	for _, stmt := range lit.Body.List[:len(lit.Body.List)-1] {
		switch stmt := stmt.(type) {
		case *ast.AssignStmt:
			ok = ok && stmt.Tok == token.DEFINE
		case *ast.IfStmt:
			conditions := split(stmt.Cond, true)
			op, isOperator := conditions[0].test.(*ast.BinaryExpr)
			differ := isOperator && op.Op == token.NEQ && conditions[0].holds ||
				e.callTo(conditions[0].test, "time", "Equal") != nil && !conditions[0].holds
			ok = ok && differ && len(conditions) == 1 && stmt.Else == nil
		default:
			ok = false
		}
	}
	if !ok {
		return nil, nil
	}
	return last, slices.Collect(sig.Params().Variables())
}

// extendLess makes "return a < b" fall back on next.
func (e *editor) extendLess(last *ast.ReturnStmt, next string) error {
	c, ok := e.comparison(ast.Unparen(last.Results[0]))
	if !ok || !c.strict || e.info.Types[c.a].Value != nil || e.info.Types[c.b].Value != nil {
		return errComparator
	}
	e.insert(e.offset(last.Pos()), "if "+c.unequal+" {\n")
	e.insertLine(e.end(last), "}\nreturn "+next)
	return nil
}

// extendCompare makes "return compare(a, b)" fall back on a comparison of the two keys.
func (e *editor) extendCompare(last *ast.ReturnStmt, keys []string) error {
	result := last.Results[0]
	if e.info.Types[result].Value != nil || contains(result, func(*ast.CompositeLit) bool { return true }) {
		return errComparator
	}
	next := fmt.Sprintf("%s(%s, %s)", e.use("cmp", "Compare", last.Pos()), keys[0], keys[1])
	if or := e.callTo(result, "cmp", "Or"); or != nil && !or.Ellipsis.IsValid() && len(or.Args) > 0 {
		final := or.Args[len(or.Args)-1]
		if e.line(or.Rparen) > e.line(final.End()) {
			e.insertLine(e.end(final)+len(","), next+",")
		} else {
			e.insert(e.end(final), ", "+next)
		}
		return nil
	}
	e.splice(e.offset(last.Pos()), e.offset(result.Pos()), "if c := ")
	e.insert(e.end(last), "; c != 0 {")
	e.insertLine(e.end(last), "return c\n}\nreturn "+next)
	return nil
}
