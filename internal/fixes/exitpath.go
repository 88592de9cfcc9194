package fixes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// An exitPath is the code that an entry may run on its way to an exit. Once the
// exit is gone, every entry that blocks runs it, where only the first one did.
type exitPath struct {
	*loopSyntax
	steps  []ast.Node          // simple statements and expressions
	guards []ast.Node          // those steps that choose between the exit and the next entry
	tested map[*types.Var]bool // the body's variables that the guards depend on
	locked []ast.Expr          // the mutexes that are held at this point
}

const reasonRepeated = "what is done for an entry before the exit would be repeated for other entries"

// pathTo returns the path from the start of the body to the block that holds exit.
func (l *loopSyntax) pathTo(exit ast.Stmt) *exitPath {
	p := &exitPath{loopSyntax: l, tested: map[*types.Var]bool{}}
	var chain []ast.Node
	for n := range l.ancestors(exit) {
		if chain = append(chain, n); n == l.body {
			break
		}
	}
	slices.Reverse(chain)
	for _, n := range chain[1:] {
		before, _, _ := l.siblings(n)
		for _, stmt := range before {
			if !p.lockOrUnlock(stmt) {
				p.pass(stmt)
			}
		}
		switch n := n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			p.pass(n) // earlier iterations come first
		case *ast.CommClause:
			p.add(false, n.Comm)
		default:
			p.header(n, true)
		}
	}
	before, _, _ := l.siblings(exit)
	for _, stmt := range before {
		if l.canDivert(stmt) {
			// Only to learn the guards: the caller checks these statements.
			inner := &exitPath{loopSyntax: l}
			inner.pass(stmt)
			p.guards = append(p.guards, inner.guards...)
		}
	}
	p.findTested(before)
	return p
}

func (p *exitPath) add(guard bool, nodes ...ast.Node) {
	for _, n := range nodes {
		if n != nil {
			p.steps = append(p.steps, n)
			if guard {
				p.guards = append(p.guards, n)
			}
		}
	}
}

// header adds what a compound statement evaluates to choose a branch.
func (p *exitPath) header(n ast.Node, guard bool) {
	switch n := n.(type) {
	case *ast.IfStmt:
		p.add(false, n.Init)
		p.add(guard, n.Cond)
	case *ast.ForStmt:
		p.add(false, n.Init, n.Post)
		p.add(guard, n.Cond)
	case *ast.RangeStmt:
		p.add(guard, n.X)
		if _, isChan := underlying[*types.Chan](p.info.TypeOf(n.X)); isChan || n.Tok == token.ASSIGN {
			p.add(false, n)
		}
	case *ast.TypeSwitchStmt:
		p.add(false, n.Init)
		for assertion := range all[*ast.TypeAssertExpr](n.Assign) {
			p.add(guard, assertion.X)
		}
	case *ast.SwitchStmt:
		p.add(false, n.Init)
		p.add(guard, n.Tag)
		for clause := range all[*ast.CaseClause](n.Body) {
			if p.parent[clause] != n.Body {
				continue
			}
			for _, x := range clause.List {
				p.add(guard, x)
			}
			if len(clause.Body) > 0 {
				if last, ok := clause.Body[len(clause.Body)-1].(*ast.BranchStmt); ok && last.Tok == token.FALLTHROUGH {
					p.decline("a switch on the way to the exit falls through")
				}
			}
		}
	case *ast.SelectStmt:
		// Every operand is evaluated, whichever case is chosen.
		for clause := range all[*ast.CommClause](n.Body) {
			switch comm := clause.Comm.(type) {
			case nil:
			case *ast.SendStmt:
				p.add(guard, comm.Chan, comm.Value)
			default:
				for op := range all[*ast.UnaryExpr](comm) {
					p.add(guard, op.X)
				}
			}
		}
	}
}

// pass adds the parts of n that an entry can run and then go on to the next statement.
func (p *exitPath) pass(n ast.Node) {
	switch n := n.(type) {
	case nil, *ast.BranchStmt, *ast.EmptyStmt:
	case *ast.LabeledStmt:
		p.pass(n.Stmt)
	case *ast.BlockStmt:
		p.passBranch(nil, n.List)
	case *ast.CaseClause:
		p.passBranch(nil, n.Body)
	case *ast.CommClause:
		p.passBranch(n.Comm, n.Body)
	case *ast.IfStmt:
		p.passCompound(n, n.Body)
		p.pass(n.Else)
	case *ast.ForStmt:
		p.passCompound(n, n.Body)
	case *ast.RangeStmt:
		p.passCompound(n, n.Body)
	case *ast.SwitchStmt:
		p.passCompound(n, n.Body)
	case *ast.TypeSwitchStmt:
		p.passCompound(n, n.Body)
	case *ast.SelectStmt:
		p.passCompound(n, n.Body)
	default:
		p.add(false, n)
	}
}

func (p *exitPath) passCompound(stmt ast.Stmt, body *ast.BlockStmt) {
	p.header(stmt, p.canDivert(stmt))
	p.pass(body)
}

func (p *exitPath) passBranch(comm ast.Stmt, list []ast.Stmt) {
	if p.leavesIteration(list) {
		return
	}
	p.add(false, comm)
	for _, stmt := range list {
		p.pass(stmt)
	}
}

// canDivert reports whether stmt can send an entry on to the next one, or to a deciding exit.
func (l *loopSyntax) canDivert(stmt ast.Stmt) bool {
	return contains(stmt, func(s ast.Stmt) bool {
		return l.jumpOf(s) == nextEntry || l.jumpOf(s) != staysInside && slices.ContainsFunc(l.deciding, func(exit ast.Stmt) bool { return l.same(s, exit) })
	})
}

// leavesIteration reports whether nothing else in the body runs after list.
func (l *loopSyntax) leavesIteration(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	if last := list[len(list)-1]; l.jumpOf(last) == staysInside && !l.neverReturns(last) {
		return false
	}
	return !slices.ContainsFunc(list, func(stmt ast.Stmt) bool {
		return contains(stmt, func(jump *ast.BranchStmt) bool {
			return l.jumpOf(jump) == staysInside && !within(l.target(jump).Pos(), stmt)
		})
	})
}

// lockOrUnlock reports whether stmt takes a mutex, or releases one that the path has taken.
func (p *exitPath) lockOrUnlock(stmt ast.Stmt) bool {
	call := callIn(stmt)
	if call == nil || p.receiver(call) == nil || !p.isPure(p.receiver(call)) {
		return false
	}
	mutex := p.receiver(call)
	if p.callTo(call, "sync", "Lock", "RLock") != nil {
		p.locked = append(p.locked, mutex)
		return true
	}
	i := slices.IndexFunc(p.locked, func(held ast.Expr) bool { return p.same(held, mutex) })
	if i < 0 || p.callTo(call, "sync", "Unlock", "RUnlock") == nil {
		return false
	}
	p.locked = slices.Delete(p.locked, i, i+1)
	return true
}

// findTested works back from the guards to the variables that they depend on.
func (p *exitPath) findTested(more []ast.Stmt) {
	note := func(n ast.Node) {
		for id := range all[*ast.Ident](n) {
			if v := p.variable(id); v != nil && v != p.key && v != p.value && (p.owns(v) || p.isScratch(v)) {
				p.tested[v] = true
			}
		}
	}
	for _, guard := range p.guards {
		note(guard)
	}
	candidates := &exitPath{loopSyntax: p.loopSyntax, steps: slices.Clone(p.steps)}
	for _, stmt := range more {
		candidates.pass(stmt)
	}
	for _, step := range slices.Backward(candidates.steps) {
		if p.computesGuard(step) {
			note(step)
		}
	}
}

// computesGuard reports whether step is a guard, or gives a value to a variable
// that one depends on:
//
//	gone, err := check(key)
//	err := client.Get(key, &pod)
func (p *exitPath) computesGuard(step ast.Node) bool {
	if slices.Contains(p.guards, step) {
		return true
	}
	guardFollows := slices.ContainsFunc(p.guards, func(guard ast.Node) bool { return guard.Pos() >= step.End() })
	return guardFollows && contains(step, func(id *ast.Ident) bool {
		v := p.variable(id)
		if !p.tested[v] {
			return false
		}
		switch parent := p.parent[id].(type) {
		case *ast.AssignStmt:
			// An error is often reused, so it does not tie a statement to the guard.
			return slices.Contains(parent.Lhs, ast.Expr(id)) && (!isError(v.Type()) || p.isLastAssignment(parent, v))
		case *ast.ValueSpec:
			return slices.Contains(parent.Names, id)
		case *ast.UnaryExpr:
			return parent.Op == token.AND
		case *ast.CallExpr:
			// pod := &Pod{}; client.Get(key, pod)
			op, ok := p.definition(id).(*ast.UnaryExpr)
			return ok && op.Op == token.AND && p.path(op.X) == nil || p.callTo(p.definition(id), "", "new") != nil
		}
		return false
	})
}

// isLastAssignment reports whether some guard reads the value that assign gives to v.
func (p *exitPath) isLastAssignment(assign *ast.AssignStmt, v *types.Var) bool {
	for _, id := range p.uses(p.body, v) {
		if id.Pos() < assign.End() {
			continue
		}
		next, ok := p.parent[id].(*ast.AssignStmt)
		if ok && slices.Contains(next.Lhs, ast.Expr(id)) {
			return false
		}
		if ok || slices.ContainsFunc(p.guards, func(guard ast.Node) bool { return within(id.Pos(), guard) }) {
			return true
		}
	}
	return false
}

// repeatable reports whether step does nothing but test the entry or log.
func (p *exitPath) repeatable(step ast.Node) bool {
	if p.isLogging(step) {
		return true
	}
	for x := range p.written(step) {
		if !p.isTemporary(x) {
			return false
		}
	}
	testing := p.computesGuard(step)
	return !contains(step, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt:
			return true
		case *ast.RangeStmt, *ast.ReturnStmt:
			return n == step
		case *ast.UnaryExpr:
			return isReceive(n)
		case *ast.CallExpr:
			if p.isPureCall(n) || p.isLogCall(n) {
				return false
			}
			pkgPath, _ := p.callee(n)
			return !testing || pkgPath == "sync" || pkgPath == "sync/atomic"
		}
		return false
	})
}

// readsProgress reports whether step looks at something that the loop changes.
// An entry that blocks early in the pass might then not block at its end.
func (l *loopSyntax) readsProgress(step ast.Node) bool {
	var changed []*types.Var
	for x := range l.written(l.body) {
		if p := l.path(x); p != nil && !l.owns(p[0]) && !l.isScratch(p[0]) {
			changed = append(changed, p[len(p)-1])
		}
	}
	countsEntries := contains(step, func(call *ast.CallExpr) bool { return l.callTo(call, "", "len") != nil && l.isMap(call.Args[0]) })
	return countsEntries || contains(step, func(id *ast.Ident) bool {
		v := l.variable(id)
		if v == nil || !slices.Contains(changed, v.Origin()) {
			return false
		}
		var x ast.Expr = id
		if sel, ok := l.parent[id].(*ast.SelectorExpr); ok && sel.Sel == id {
			x = sel
		}
		for {
			p, ok := l.parent[x].(ast.Expr)
			if _, isStar := p.(*ast.StarExpr); !ok || !isStar && ast.Unparen(p) == p {
				break
			}
			x = p
		}
		index, ok := l.parent[x].(*ast.IndexExpr)
		return !ok || !l.is(index.Index, l.key)
	})
}
