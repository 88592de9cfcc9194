package fixes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file finds the steps of a sweep that decide whether an entry blocks. Only
// there is a call that cannot be read taken for a query, which changes nothing.

// findQueries sets s.steps and s.queries. It works back from the conditions that
// lead to the exits, to the statements that compute them:
//
//	gone, err := check(key)
//	err := client.Get(key, &pod)
func (s *sweep) findQueries() {
	whole := &exitPath{sweep: s, isWhole: true}
	whole.pass(s.body)
	s.steps = whole.steps

	var guards []ast.Node
	for _, exit := range s.removed {
		guards = append(guards, s.pathTo(exit, nil).guards...)
	}
	if len(s.removed) > 1 {
		// Beside a real condition, a call that can only fail is part of the work.
		guards = slices.DeleteFunc(guards, s.isNilTest)
	}
	tested := map[*types.Var]bool{}
	for _, step := range slices.Backward(s.steps) {
		isGuard := slices.ContainsFunc(guards, func(guard ast.Node) bool { return guard.Pos() == step.Pos() })
		feedsGuard := slices.ContainsFunc(guards, func(guard ast.Node) bool { return guard.Pos() >= step.End() }) &&
			contains(step, func(id *ast.Ident) bool { return tested[s.variable(id)] && s.isSet(id, guards) })
		if !isGuard && !feedsGuard {
			continue
		}
		if !s.commands(step, map[*types.Func]bool{}) {
			s.queries = append(s.queries, step)
		}
		for id := range all[*ast.Ident](step) {
			if v := s.variable(id); v != nil && v != s.key && v != s.value && (s.owns(v) || s.isReset(v)) {
				tested[v] = true
			}
		}
	}
}

func (s *sweep) isQuery(step ast.Node) bool {
	return slices.ContainsFunc(s.queries, func(query ast.Node) bool { return query.Pos() == step.Pos() })
}

func (e *editor) isNilTest(n ast.Node) bool {
	test, ok := n.(*ast.BinaryExpr)
	return ok && isError(e.info.TypeOf(test.X)) && e.info.Types[test.Y].IsNil()
}

// isSet reports whether the variable id gets a value here that the guards may see.
func (s *sweep) isSet(id *ast.Ident, guards []ast.Node) bool {
	switch parent := s.parent(id).(type) {
	case *ast.AssignStmt:
		// An error is often reused, so it does not tie a statement to the guard.
		v := s.variable(id)
		return slices.Contains(parent.Lhs, ast.Expr(id)) && (!isError(v.Type()) || s.reachesGuard(parent, v, guards))
	case *ast.ValueSpec:
		return slices.Contains(parent.Names, id)
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.CallExpr:
		return s.isNewPointer(s.definition(s.body, id)) // pod := &Pod{}; client.Get(key, pod)
	}
	return false
}

// isNewPointer matches &T{} and new(T).
func (e *editor) isNewPointer(x ast.Expr) bool {
	_, isLiteral := withoutAddress(x).(*ast.CompositeLit)
	return isLiteral && isPointer(e.info.TypeOf(x)) || e.callTo(x, "", "new") != nil
}

// commands reports whether code, or a function of the package that it calls, makes a call
// that cannot be read and has no answer to give, other than that it failed. Such a call
// is most likely the work itself:
//
//	if err := gate.Apply(key); err != nil { return false }
func (e *editor) commands(code ast.Node, seen map[*types.Func]bool) bool {
	return contains(code, func(call *ast.CallExpr) bool {
		takesAnswer := func(arg ast.Expr) bool {
			return withoutAddress(arg) != ast.Unparen(arg) || e.isNewPointer(e.definition(e.function(call), arg))
		}
		if slices.ContainsFunc(call.Args, takesAnswer) || e.summary(call).Unread == "" {
			return false
		}
		fn := typeutil.StaticCallee(e.info, call)
		if decl := e.model.Program.Decl(fn); decl != nil {
			isNew := !seen[fn]
			seen[fn] = true
			return isNew && e.commands(decl.Syntax, seen)
		}
		return isError(e.info.TypeOf(call)) && e.callTo(call, "fmt", "Errorf") == nil
	})
}

// reachesGuard reports whether some guard reads the value that assign gives to v.
func (s *sweep) reachesGuard(assign *ast.AssignStmt, v *types.Var, guards []ast.Node) bool {
	for _, id := range s.uses(s.body, v) {
		if id.Pos() < assign.End() {
			continue
		}
		next, ok := s.parent(id).(*ast.AssignStmt)
		if ok && slices.Contains(next.Lhs, ast.Expr(id)) {
			return false
		}
		if ok || slices.ContainsFunc(guards, func(guard ast.Node) bool { return within(id.Pos(), guard) }) {
			return true
		}
	}
	return false
}

// callsBack reports whether step uses a parameter that is a function, or an interface
// with one method. The caller may be answering "stop" rather than "not ready".
func (s *sweep) callsBack(step ast.Node) bool {
	return contains(step, func(id *ast.Ident) bool {
		v := s.variable(s.definition(s.decl, id))
		if literal, ok := s.definition(s.decl, id).(*ast.FuncLit); ok && !within(step.Pos(), literal) {
			return s.callsBack(literal)
		}
		if v == nil || v.Kind() != types.ParamVar || s.owns(v) {
			return false
		}
		iface, isInterface := core[*types.Interface](v.Type())
		return program.IsFunc(v.Type()) || isInterface && iface.NumMethods() == 1
	})
}
