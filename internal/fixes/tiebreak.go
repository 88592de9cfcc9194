package fixes

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

var (
	errComparesKeys = errors.New("the keys are compared already; make sure that every tie gets to that comparison")
	errNoFlag       = errors.New("nothing tells for sure whether an entry has won yet; add a flag for that, and compare the keys on a tie")
)

// TieBreak makes the key decide between entries that tie for a maximum or minimum.
//
//	if n > most {            if n > most || (n == most && k < best) {
//		best, most = k, n        best, most = k, n
//	}                        }
//
// An entry that only equals the initial bound wins or loses as it did before.
func TieBreak(code Code, loop *ast.RangeStmt, guard *ast.IfStmt) (*analysis.SuggestedFix, error) {
	l, err := newLoop(code, loop)
	if err != nil {
		return nil, err
	}
	if guard == nil || !within(guard.Pos(), l.body) || l.function(guard) != l.function(l.body) {
		return nil, errors.New("the comparison is not in the body of the loop; compare the keys on a tie where it is")
	}
	if len(l.exits()) > 0 {
		return nil, errors.New("the loop can end before it has seen every entry; go through sorted keys")
	}
	updates, err := l.updatesOf(guard)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(updates, func(u update) bool {
		return l.is(u.value, l.key) && types.Identical(l.info.TypeOf(u.target), l.key.Type())
	})
	if i < 0 || l.assigns(l.body, l.key) {
		return nil, errors.New("the key of the best entry is not kept; keep it, and compare the keys on a tie")
	}
	if !isOrdered(l.key.Type()) {
		return nil, errUnorderedKey
	}
	tests := l.comparisonsWithBest(guard.Cond, updates)
	if len(tests) != 1 || !l.decidesAlone(tests[0].expr, guard, updates) {
		return nil, errors.New("the condition is not one plain comparison with the best value so far; add the key as its last comparison")
	}
	if l.is(tests[0].a, l.key) || l.is(tests[0].b, l.key) {
		return nil, errComparesKeys
	}
	test, key, best := tests[0], l.key.Name(), l.text(updates[i].target)

	// Until an entry has won, there is no key to compare with.
	var tie string
	switch bound, entry := l.initialBound(test, guard); {
	case l.admitsFirst(test.expr, guard, updates):
		tie = key + " < " + best
	case contains(guard.Cond, func(or *ast.BinaryExpr) bool { return or.Op == token.LOR }):
		return nil, errNoFlag
	case l.startsAtLeast(updates[i].target, guard) && test.strict:
		tie = key + " < " + best
	case l.startsAtLeast(updates[i].target, guard):
		tie = key + " >= " + best
	case bound != "" && test.strict && loop.X == l.mapExpr:
		tie = fmt.Sprintf("%s != %s && %s < %s", entry, bound, key, best)
	default:
		return nil, errNoFlag
	}
	text := fmt.Sprintf("%s || (%s && %s)", test.ordered, test.equal, tie)
	if outer, ok := l.parent[test.expr].(*ast.BinaryExpr); ok && outer.Op == token.LAND {
		text = "(" + text + ")"
	}
	l.replace(test.expr, text)
	return l.fix("Break ties by key")
}

// An update is one "target = value" made for a new best entry.
type update struct{ target, value ast.Expr }

// updatesOf returns the assignments of guard, which must be all that it does.
func (l *loopSyntax) updatesOf(guard *ast.IfStmt) ([]update, error) {
	errOther := errors.New("more is done for a new best entry than to record it; do that after the loop")
	if guard.Else != nil {
		return nil, errOther
	}
	var updates []update
	for _, stmt := range guard.Body.List {
		assign, ok := stmt.(*ast.AssignStmt)
		if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != len(assign.Rhs) || slices.ContainsFunc(assign.Rhs, func(x ast.Expr) bool { return !l.isPure(x) }) {
			return nil, errOther
		}
		for i, lhs := range assign.Lhs {
			updates = append(updates, update{lhs, assign.Rhs[i]})
		}
	}
	for _, u := range updates {
		p := l.path(u.target)
		if p == nil || l.owns(p[0]) || contains(u.target, func(*ast.IndexExpr) bool { return true }) {
			return nil, errOther
		}
		for x := range all[ast.Expr](l.body) {
			isTarget := slices.ContainsFunc(updates, func(u update) bool { return u.target == x })
			if !isTarget && !within(x.Pos(), guard.Cond) && l.same(x, u.target) {
				return nil, errors.New("the loop uses the best entry so far for something else; find the best in a loop of its own")
			}
		}
	}
	return updates, nil
}

// A comparison is a < b, a >= b, a.After(b) or the like.
type comparison struct {
	expr           ast.Expr
	a, b           ast.Expr
	strict         bool   // false for equal operands
	ordered        string // the strict form of expr
	equal, unequal string
}

func (e *editor) comparison(x ast.Expr) (comparison, bool) {
	if call := e.callTo(x, "time", "After", "Before"); call != nil && e.receiver(call) != nil && len(call.Args) == 1 {
		a, b := e.receiver(call), call.Args[0]
		equal := e.text(a) + ".Equal(" + e.text(b) + ")"
		// A type that embeds time.Time may have an Equal of its own.
		plain := types.Identical(e.info.TypeOf(a), e.info.TypeOf(b))
		return comparison{x, a, b, true, e.text(x), equal, "!" + equal}, plain && e.isPure(x)
	}
	op, ok := x.(*ast.BinaryExpr)
	if !ok || !slices.Contains([]token.Token{token.LSS, token.LEQ, token.GTR, token.GEQ}, op.Op) {
		return comparison{}, false
	}
	with := func(operator string) string { return e.text(op.X) + " " + operator + " " + e.text(op.Y) }
	strict := strings.TrimSuffix(op.Op.String(), "=")
	// The operands will be evaluated twice.
	return comparison{x, op.X, op.Y, strict == op.Op.String(), with(strict), with("=="), with("!=")}, e.isPure(x)
}

// comparisonsWithBest returns the comparisons in cond whose two sides are equal once the updates are made.
func (l *loopSyntax) comparisonsWithBest(cond ast.Expr, updates []update) []comparison {
	cond = ast.Unparen(cond)
	if op, ok := cond.(*ast.BinaryExpr); ok && (op.Op == token.LAND || op.Op == token.LOR) {
		return append(l.comparisonsWithBest(op.X, updates), l.comparisonsWithBest(op.Y, updates)...)
	}
	c, ok := l.comparison(cond)
	if ok && (l.afterUpdates(c.a, updates) == l.afterUpdates(c.b, nil) || l.afterUpdates(c.b, updates) == l.afterUpdates(c.a, nil)) {
		return []comparison{c}
	}
	return nil
}

// decidesAlone reports whether test is the only part of the guard that ranks entries.
// The rest may filter them ("ok(k) &&") or let the first one in ("!found ||").
func (l *loopSyntax) decidesAlone(test ast.Node, guard *ast.IfStmt, updates []update) bool {
	for n := test; n != guard.Cond; n = l.parent[n] {
		op, ok := l.parent[n].(*ast.BinaryExpr)
		if !ok {
			continue
		}
		other := op.X
		if other == n {
			other = op.Y
		}
		usesEntry := contains(other, func(id *ast.Ident) bool { return l.owns(l.info.Uses[id]) })
		usesBest := l.afterUpdates(other, updates) != l.afterUpdates(other, nil)
		if usesEntry && (usesBest || op.Op == token.LOR) || other == op.Y && !l.isPure(other) {
			return false
		}
	}
	return true
}

// afterUpdates returns the text of x, without spaces, with each target replaced by its value.
func (l *loopSyntax) afterUpdates(x ast.Expr, updates []update) string {
	var text strings.Builder
	next := l.offset(x.Pos())
	for part := range all[ast.Expr](x) {
		i := slices.IndexFunc(updates, func(u update) bool { return l.same(part, u.target) })
		if start := l.offset(part.Pos()); i >= 0 && start >= next {
			text.Write(l.src[next:start])
			text.WriteString(l.text(updates[i].value))
			next = l.end(part)
		}
	}
	text.Write(l.src[next:l.end(x)])
	return strings.Join(strings.Fields(text.String()), "")
}

// startOf returns what the variable x, which only guard changes, holds each time
// the loop starts: nil for the zero value.
func (l *loopSyntax) startOf(x ast.Expr, guard *ast.IfStmt) (value ast.Expr, known bool) {
	v := l.variable(x)
	if !l.isLocal(v) || !l.setOnlyBy(v, guard.Body) {
		return nil, false
	}
	return l.initialValue(v)
}

// startsAtLeast reports whether best starts with the least value of its type, "" or an unsigned 0.
func (l *loopSyntax) startsAtLeast(best ast.Expr, guard *ast.IfStmt) bool {
	x, known := l.startOf(best, guard)
	return known && isBasic(l.info.TypeOf(best), types.IsString|types.IsUnsigned) && (x == nil || l.isZero(x))
}

// initialBound returns the number that the best score starts as, or "", and the entry's score.
func (l *loopSyntax) initialBound(test comparison, guard *ast.IfStmt) (bound, score string) {
	for _, pair := range [][2]ast.Expr{{test.a, test.b}, {test.b, test.a}} {
		x, known := l.startOf(pair[0], guard)
		switch {
		case !known || !isBasic(l.info.TypeOf(pair[0]), types.IsNumeric):
		case x == nil:
			return "0", l.text(pair[1])
		case l.info.Types[x].Value != nil && !contains(x, func(id *ast.Ident) bool { return l.isHiddenAt(id, guard.Pos()) }):
			return l.text(x), l.text(pair[1])
		}
	}
	return "", ""
}

// isHiddenAt reports whether the name id means something else at pos.
func (e *editor) isHiddenAt(id *ast.Ident, pos token.Pos) bool {
	sel, isSelector := e.parent[id].(*ast.SelectorExpr)
	return (!isSelector || sel.Sel != id) && e.lookup(id.Name, pos) != e.info.Uses[id]
}

// admitsFirst matches the test in "if !found || n > most", where the branch sets found.
func (l *loopSyntax) admitsFirst(test ast.Expr, guard *ast.IfStmt, updates []update) bool {
	or, ok := l.parent[test].(*ast.BinaryExpr)
	if !ok || or.Op != token.LOR || or.Y != test {
		return false
	}
	not, ok := ast.Unparen(or.X).(*ast.UnaryExpr)
	if !ok || !slices.ContainsFunc(updates, func(u update) bool { return l.same(u.target, not.X) && l.isBool(u.value, true) }) {
		return false
	}
	x, known := l.startOf(not.X, guard)
	return known && (x == nil || l.isBool(x, false))
}

func (e *editor) isZero(x ast.Expr) bool {
	value := e.info.Types[x].Value
	return value != nil && (value.String() == `""` || value.String() == "0")
}
