package fixes

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/lazyregexp"
	"github.com/mapmutcheck/mapmutcheck/internal/known"
)

// This file reasons about the expression that derives a new key from the loop's key.

// keyOperand splits "a op b" into the operand that varies and the one that does not.
func (l *loopSyntax) keyOperand(x *ast.BinaryExpr) (varying, fixed ast.Expr, ok bool) {
	if l.invariant(x.X) {
		return x.Y, x.X, true
	}
	return x.X, x.Y, l.invariant(x.Y)
}

// plainFormat matches a format whose verbs print strings and integers in full.
var plainFormat = lazyregexp.New(`^([^%]|%[sdv])*$`)

// isOneToOne reports whether x is sure to differ for different keys.
func (l *loopSyntax) isOneToOne(x ast.Expr) bool {
	switch x := l.definition(x).(type) {
	case *ast.Ident:
		return l.is(x, l.key) && isOrdered(l.key.Type())
	case *ast.BinaryExpr:
		varying, fixed, ok := l.keyOperand(x)
		if x.Op == token.MUL {
			// A narrow type wraps around too readily.
			ok = ok && l.isNonZero(fixed) && isWide(l.info.TypeOf(x))
		}
		return ok && (x.Op == token.ADD || x.Op == token.SUB || x.Op == token.MUL) && l.isOneToOne(varying)
	case *ast.CallExpr:
		if l.callTo(x, "fmt", "Sprintf") == nil || l.info.Types[x.Args[0]].Value == nil {
			return false
		}
		varying := slices.DeleteFunc(slices.Clone(x.Args), l.invariant)
		if len(varying) != 1 || !plainFormat().MatchString(constant.StringVal(l.info.Types[x.Args[0]].Value)) {
			return false
		}
		_, noMethods := l.info.TypeOf(varying[0]).(*types.Basic)
		return noMethods && l.isOneToOne(varying[0])
	}
	return false
}

func isWide(t types.Type) bool {
	basic, ok := underlying[*types.Basic](t)
	return ok && slices.Contains([]types.BasicKind{types.Int, types.Int64, types.Uint, types.Uint64}, basic.Kind())
}

// isNonZero reports whether x is sure to be neither 0 nor "".
func (l *loopSyntax) isNonZero(x ast.Expr) bool {
	switch v := l.info.Types[x].Value; {
	case v == nil:
		sum, ok := l.definition(x).(*ast.BinaryExpr)
		return ok && sum.Op == token.ADD && isBasic(l.info.TypeOf(sum), types.IsString) && (l.isNonZero(sum.X) || l.isNonZero(sum.Y))
	case v.Kind() == constant.String:
		return constant.StringVal(v) != ""
	default:
		return v.Kind() == constant.Int && constant.Sign(v) != 0
	}
}

// differsFromKey reports whether store is sure not to be to the current entry.
func (l *loopSyntax) differsFromKey(store *ast.IndexExpr) bool {
	newKey := l.definition(store.Index)
	return l.extendsKey(newKey) || slices.ContainsFunc(l.conditionsAt(store), func(c condition) bool {
		if call := l.callTo(c.test, "strings", "HasPrefix", "HasSuffix"); call != nil && c.holds {
			_, name := l.callee(call)
			trim := l.callTo(newKey, "strings", "Trim"+name[len("Has"):])
			return trim != nil && len(trim.Args) == 2 && len(call.Args) == 2 && l.is(trim.Args[0], l.key) && l.is(call.Args[0], l.key) &&
				l.same(trim.Args[1], call.Args[1]) && l.isNonZero(trim.Args[1])
		}
		test, ok := c.test.(*ast.BinaryExpr)
		if !ok || (test.Op != token.NEQ || !c.holds) && (test.Op != token.EQL || c.holds) {
			return false
		}
		isNew := func(x ast.Expr) bool { return l.same(l.definition(x), newKey) }
		return l.is(test.X, l.key) && isNew(test.Y) || l.is(test.Y, l.key) && isNew(test.X)
	})
}

// extendsKey reports whether x is the key with something added to it or cut from its start.
func (l *loopSyntax) extendsKey(x ast.Expr) bool {
	switch x := l.definition(x).(type) {
	case *ast.BinaryExpr:
		isText := isBasic(l.info.TypeOf(x), types.IsString)
		adds := func(base, extra ast.Expr) bool {
			if isText {
				// What is cut from the start may be put back: "x" + k[1:].
				return l.holdsKey(base) && (l.isNonZero(extra) || l.extendsKey(base))
			}
			return l.is(base, l.key) && l.isNonZero(extra)
		}
		return (x.Op == token.ADD || x.Op == token.SUB) && adds(x.X, x.Y) || x.Op == token.ADD && adds(x.Y, x.X)
	case *ast.SliceExpr:
		return l.is(x.X, l.key) && x.Low != nil && l.isNonZero(x.Low)
	case *ast.CallExpr:
		if l.callTo(x, "fmt", "Sprintf") == nil || !l.isOneToOne(x) {
			return false
		}
		// The format has some text besides its verbs.
		return len(constant.StringVal(l.info.Types[x.Args[0]].Value)) > len("%s")*len(x.Args[1:])
	}
	return false
}

// holdsKey reports whether the string x is the key, in either case, or a concatenation with the key in it.
func (l *loopSyntax) holdsKey(x ast.Expr) bool {
	if call := l.callTo(l.definition(x), "strings", "ToLower", "ToUpper"); call != nil {
		return l.holdsKey(call.Args[0])
	}
	if sum, ok := l.definition(x).(*ast.BinaryExpr); ok {
		return l.holdsKey(sum.X) || l.holdsKey(sum.Y)
	}
	return l.is(l.definition(x), l.key)
}

// A condition is a test whose outcome is known at some point of the body.
type condition struct {
	test  ast.Expr
	holds bool
}

// conditionsAt returns what the if statements around and before n have established.
func (l *loopSyntax) conditionsAt(n ast.Node) []condition {
	var list []condition
	for ; n != l.body; n = l.parent[n] {
		if outer, ok := l.parent[n].(*ast.IfStmt); ok && (n == outer.Body || n == outer.Else) {
			list = append(list, split(outer.Cond, n == outer.Body)...)
		}
		before, _, _ := l.siblings(n)
		for _, stmt := range before {
			if skip, ok := stmt.(*ast.IfStmt); ok && l.leavesIteration(skip.Body.List) {
				list = append(list, split(skip.Cond, false)...)
			}
		}
	}
	return list
}

// split returns the simple conditions that follow from the outcome of test.
func split(test ast.Expr, holds bool) []condition {
	switch x := ast.Unparen(test).(type) {
	case *ast.UnaryExpr:
		if x.Op == token.NOT {
			return split(x.X, !holds)
		}
	case *ast.BinaryExpr:
		if x.Op == token.LAND && holds || x.Op == token.LOR && !holds {
			return append(split(x.X, holds), split(x.Y, holds)...)
		}
	}
	return []condition{{ast.Unparen(test), holds}}
}

// leadsAway reports whether no chain of new keys can lead back to where it began.
// Only then can a loop visit each entry before those that move onto it. A key may
// stay as it is if no other can collide with it.
func (l *loopSyntax) leadsAway(store *ast.IndexExpr, distinct bool) bool {
	x := l.definition(store.Index)
	switch {
	case !isBasic(l.info.TypeOf(x), types.IsString):
		return distinct && l.keepsOrder(x)
	case distinct, l.extendsKey(x):
		return true
	}
	trim := l.callTo(x, "strings", "TrimPrefix", "TrimSuffix")
	return (l.isNormalizedKey(x) || trim != nil && l.is(trim.Args[0], l.key)) && l.differsFromKey(store)
}

// keepsOrder reports whether the one-to-one arithmetic x is larger for a larger
// key, unlike n - k. A small type may wrap around.
func (l *loopSyntax) keepsOrder(x ast.Expr) bool {
	op, ok := l.definition(x).(*ast.BinaryExpr)
	if !ok {
		return true
	}
	varying, fixed, _ := l.keyOperand(op)
	reverses := op.Op == token.SUB && varying == op.Y || op.Op == token.MUL && constant.Sign(l.info.Types[fixed].Value) < 0
	basic, ok := underlying[*types.Basic](l.info.TypeOf(op))
	return ok && !reverses && !slices.Contains([]types.BasicKind{types.Int8, types.Uint8, types.Int16, types.Uint16}, basic.Kind()) &&
		l.keepsOrder(varying)
}

// normalizes reports whether store is m[f(k)] = v, where f is made of normalizers.
func (l *loopSyntax) normalizes(store *ast.IndexExpr) bool {
	assign, ok := l.parent[store].(*ast.AssignStmt)
	return ok && len(assign.Lhs) == 1 && l.isNormalizedKey(store.Index) && l.is(assign.Rhs[0], l.value) && !l.assigns(l.body, l.value)
}

func (l *loopSyntax) isNormalizedKey(x ast.Expr) bool {
	call, ok := l.definition(x).(*ast.CallExpr)
	if !ok || len(call.Args) == 0 {
		return l.is(l.definition(x), l.key)
	}
	var options []string
	for _, arg := range call.Args[1:] {
		value := l.info.Types[arg].Value
		if value == nil || value.Kind() != constant.String {
			return false
		}
		options = append(options, constant.StringVal(value))
	}
	pkgPath, name := l.callee(call)
	removesByte := pkgPath == "strings" && name == "ReplaceAll" && len(options) == 2 && len(options[0]) == 1 && !strings.Contains(options[1], options[0])
	return (removesByte || known.SurelyNormalises(pkgPath, name)) && l.isNormalizedKey(call.Args[0])
}
