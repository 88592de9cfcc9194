package fixes

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// Rekey keeps a loop from storing new keys into the map that it ranges over.
// The new entries wait in a second map until all the old keys are deleted.
//
//	                         rekeyed := make(map[K]V, len(m))
//	for k, v := range m {    for k, v := range m {
//		delete(m, k)             delete(m, k)
//		m["x"+k] = v             rekeyed["x"+k] = v
//	}                        }
//	                         maps.Copy(m, rekeyed)
//
// The result is that of an order which visits each entry before any that moves
// onto it. Where two keys may give the same new one, the loop also runs in sorted
// order. The caller must know that the body's other effects commute.
func Rekey(pass *analysis.Pass, loop *ast.RangeStmt) (*analysis.SuggestedFix, error) {
	l, err := newLoop(pass, loop)
	if err != nil {
		return nil, err
	}
	switch {
	case l.mapExpr == nil:
		return nil, errNotMap
	case len(l.exits()) > 0:
		return nil, errors.New("the loop can end early, with only some of the keys changed")
	case l.key != nil && l.assigns(l.body, l.key):
		return nil, errors.New("the body changes the key variable")
	case !l.invariant(l.mapExpr):
		return nil, errors.New("the map's expression may not give the same map after the loop")
	}
	stores, deletes := l.mapChanges()
	if l.err != nil {
		return nil, l.err
	}
	if len(stores) == 0 {
		return nil, errors.New("the new keys are not stored by the body itself")
	}
	if len(stores) > 1 {
		return nil, errors.New("an entry gets several new keys, and which of them may overwrite another is for the author to say")
	}
	store := stores[0]
	distinct := l.isOneToOne(store.Index)
	if !distinct && !isOrdered(l.mapType.Key()) {
		return nil, errors.New("two keys may give the same new key, and the keys cannot be sorted")
	}
	deletedLater := slices.ContainsFunc(deletes, func(call *ast.CallExpr) bool { return call.Pos() > store.Pos() })
	if deletedLater && !l.differsFromKey(store) {
		return nil, errors.New("an entry whose new key equals the old one is deleted, which may not be meant")
	}

	if l.normalizes(store) {
		// A new key is in its final form, so all that it can overwrite is an entry
		// that it collides with in any order. A second map would gain nothing.
		l.sortKeys(loop, false)
		return l.fix("Change the keys in sorted order")
	}
	if !l.leadsAway(store, distinct) {
		return nil, errors.New("keys may swap places, or one that stays may collide with one that moves")
	}
	l.storeAfterLoop(store)
	if !distinct {
		l.sortKeys(loop, false)
	}
	return l.fix("Store the new keys after the loop")
}

// mapChanges returns the m[x] of each "m[x] = y" in the body, and each delete(m, k).
// It declines if the body could tell in any other way that the stores come later.
func (l *loopSyntax) mapChanges() (stores []*ast.IndexExpr, deletes []*ast.CallExpr) {
	for x := range all[ast.Expr](l.body) {
		if x != ast.Unparen(x) || !l.isMap(x) {
			if l.mayReachMap(x) {
				l.decline("the body may reach the map in a way that cannot be followed")
			}
			continue
		}
		use := l.parent[x]
		if _, ok := use.(*ast.ParenExpr); ok {
			use = l.parent[use]
		}
		index, _ := use.(*ast.IndexExpr)
		call, _ := use.(*ast.CallExpr)
		switch {
		case l.function(x) != l.function(l.body):
			l.decline("a closure in the body uses the map")
		case call != nil && l.callTo(call, "", "delete") != nil && l.is(call.Args[1], l.key) && callIn(l.parent[call]) != nil:
			deletes = append(deletes, call)
		case index != nil && l.isStore(index) && !l.is(index.Index, l.key):
			stores = append(stores, index)
		case index != nil && l.is(index.Index, l.key) && !slices.Contains(l.writtenBy(l.parent[index]), ast.Expr(index)):
			// Reads the current entry.
		default:
			l.decline("the body uses other entries of the map while it changes them")
		}
	}
	return stores, deletes
}

func (e *editor) isStore(index *ast.IndexExpr) bool {
	assign, ok := e.parent[index].(*ast.AssignStmt)
	return ok && assign.Tok == token.ASSIGN && slices.Contains(assign.Lhs, ast.Expr(index))
}

// mayReachMap reports whether x may be an alias of the map, or a call that can see it.
func (l *loopSyntax) mayReachMap(x ast.Expr) bool {
	root := l.path(l.mapExpr)
	if root == nil {
		return true
	}
	if call, ok := x.(*ast.CallExpr); ok {
		pkgPath, name := l.callee(call)
		if pkgPath == "" && name != "" || pkgPath != l.pass.Pkg.Path() && l.isPureCall(call) || l.isLogCall(call) {
			return false
		}
		if !l.isLocal(root[0]) || l.escapes(root[0]) {
			return !l.isPureCall(call) || l.mentions(call, root[0])
		}
		// Uses of the map itself among the operands are judged on their own.
		return slices.ContainsFunc(append([]ast.Expr{l.receiver(call)}, call.Args...), func(operand ast.Expr) bool {
			if op, ok := operand.(*ast.UnaryExpr); ok {
				operand = op.X
			}
			p := l.path(operand)
			return p != nil && len(p) < len(root) && slices.Equal(p, root[:len(p)])
		})
	}
	m, ok := underlying[*types.Map](l.info.TypeOf(x))
	p := l.path(x)
	if !ok || p == nil || !types.Identical(m, l.mapType) || p[len(p)-1] == root[len(root)-1] && l.isPartOfMapExpr(x) {
		return false
	}
	// Another map of the same type is an alias if one was assigned to the other.
	return contains(l.decl, func(assign *ast.AssignStmt) bool {
		operands := slices.Concat(assign.Lhs, assign.Rhs)
		names := func(m ast.Expr) bool {
			return slices.ContainsFunc(operands, func(y ast.Expr) bool { return l.same(withoutPointer(m), withoutPointer(y)) })
		}
		return names(l.mapExpr) && names(x)
	})
}

// withoutPointer returns the x in *x or &x, or else its argument.
func withoutPointer(x ast.Expr) ast.Expr {
	switch x := ast.Unparen(x).(type) {
	case *ast.StarExpr:
		return ast.Unparen(x.X)
	case *ast.UnaryExpr:
		return ast.Unparen(x.X)
	}
	return ast.Unparen(x)
}

// isPartOfMapExpr reports whether x is the m in a use of the map s.m or (m).
func (l *loopSyntax) isPartOfMapExpr(x ast.Expr) bool {
	outer, ok := l.parent[x].(ast.Expr)
	return l.isMap(x) || ok && l.isMap(outer)
}

// storeAfterLoop sends the store to a new map, and copies that after the loop.
func (l *loopSyntax) storeAfterLoop(store *ast.IndexExpr) {
	pos := l.stmt.Pos()
	name, m := l.declare(rekeyedName), l.text(l.mapExpr)
	l.needBuiltins(pos, "len", "make")
	t := l.info.TypeOf(l.mapExpr)
	if named, ok := types.Unalias(t).(*types.Named); !ok || named.Obj().Pkg() != l.pass.Pkg {
		t = l.mapType
	}
	l.insertBefore(l.stmt, fmt.Sprintf("%s := make(%s, len(%s))", name, l.typeText(t, pos), m))
	l.replace(store.X, name)
	if l.goAtLeast("go1.21") && l.canUse("maps", "Copy", pos) {
		l.insertLine(l.end(l.stmt), fmt.Sprintf("%s(%s, %s)", l.use("maps", "Copy", pos), m, name))
		return
	}
	k, v := "k", "v"
	if l.hidesMap(k) || l.hidesMap(v) {
		k, v = l.fresh("key", 0), l.fresh("value", 0)
	}
	l.insertLine(l.end(l.stmt), fmt.Sprintf("for %s, %s := range %s {\n%s[%[1]s] = %[2]s\n}", k, v, name, l.operand(l.mapExpr)))
}
