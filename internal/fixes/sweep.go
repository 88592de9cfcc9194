package fixes

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// FinishSweep makes a loop visit every entry before it takes one of the given
// exits. The result is that of the order which has the blocking entries last.
//
//	                                  allDone := true
//	for k := range m {                for k := range m {
//		if !done(k) {                     if !done(k) {
//			return false                      allDone = false
//		                                      continue
//		}                                 }
//		delete(m, k)                      delete(m, k)
//	}                                 }
//	return true                       return allDone
//
// The loop is a range statement or a call of sync.Map.Range.
func FinishSweep(pass *analysis.Pass, loop ast.Node, exits []ast.Stmt) (*analysis.SuggestedFix, error) {
	s, err := newSweep(pass, loop, exits)
	if err != nil {
		return nil, err
	}
	if s.endsAsLoopDoes() {
		s.removeExits("", false)
	} else {
		s.removeExits(s.decideAfterLoop(), true)
	}
	return s.fix("Finish the loop, then decide")
}

// Continue makes a loop go on to the next entry where it takes the exits. It declines
// unless they lead to the same code as the end of the loop does.
//
// The loop is a range statement or a call of sync.Map.Range.
func Continue(pass *analysis.Pass, loop ast.Node, exits ...ast.Stmt) (*analysis.SuggestedFix, error) {
	s, err := newSweep(pass, loop, exits)
	if err != nil {
		return nil, err
	}
	if !s.endsAsLoopDoes() {
		return nil, errors.New("the exit and the end of the loop lead to different code")
	}
	s.removeExits("", false)
	return s.fix("Continue with the next entry")
}

// A sweep is a loop with exits that are to be removed.
type sweep struct {
	*loopSyntax
	endings []ending
	kept    []ast.Stmt // the other exits
}

// An ending is an exit together with what its block does before it.
type ending struct {
	exit  ast.Stmt
	flags []ast.Stmt // constant stores, which can stay where they are
	once  []ast.Stmt // the statements just before the exit that must not be repeated
}

// first returns the first statement that leaves the loop's body.
func (end ending) first() ast.Stmt {
	if len(end.once) > 0 {
		return end.once[0]
	}
	return end.exit
}

func newSweep(pass *analysis.Pass, node ast.Node, exits []ast.Stmt) (*sweep, error) {
	l, err := newLoop(pass, node)
	if err != nil {
		return nil, err
	}
	s := &sweep{loopSyntax: l}
	var chosen []ast.Stmt
	for _, exit := range l.exits() {
		if slices.Contains(exits, exit) {
			chosen = append(chosen, exit)
		} else {
			s.kept = append(s.kept, exit)
		}
	}
	if len(exits) == 0 || slices.ContainsFunc(exits, func(exit ast.Stmt) bool { return !slices.Contains(chosen, exit) }) {
		return nil, errors.New("the loop is not left by a statement of its own body")
	}
	if contains(l.body, func(jump *ast.BranchStmt) bool { return jump.Tok == token.GOTO && l.jumpOf(jump) == staysInside }) {
		return nil, errors.New("the body of the loop jumps about with goto")
	}
	l.deciding = chosen
	for _, exit := range chosen {
		s.endings = append(s.endings, s.endingAt(exit))
	}
	first := s.endings[0]
	for _, end := range s.endings[1:] {
		if !s.sameList(first.flags, end.flags) || !s.sameList(s.deferred(first), s.deferred(end)) ||
			s.jumpOf(first.exit) != s.jumpOf(end.exit) {
			s.decline("the exits disagree, and which of them should win is for the author to say")
		}
	}
	if (len(first.flags) > 0 || !s.endsAsLoopDoes()) && s.keeps(afterLoop) {
		s.decline("another exit leads to the code after the loop, where the two could not be told apart")
	}
	return s, s.err
}

// keeps reports whether an exit of the given kind stays in the loop.
func (s *sweep) keeps(kind jump) bool {
	return slices.ContainsFunc(s.kept, func(exit ast.Stmt) bool { return s.jumpOf(exit) == kind })
}

func (e *editor) sameList(a, b []ast.Stmt) bool {
	return slices.EqualFunc(a, b, func(x, y ast.Stmt) bool { return e.same(x, y) })
}

// endingAt sorts the code that leads to exit into what may be repeated
// and what must happen once. It declines if some of it can do neither.
func (s *sweep) endingAt(exit ast.Stmt) ending {
	end := ending{exit: exit}
	before, after, ok := s.siblings(exit)
	if !ok || len(after) > 0 {
		s.decline("the exit is not the last statement of a block")
		return end
	}
	if ret, ok := exit.(*ast.ReturnStmt); ok && s.callback != nil && (len(ret.Results) != 1 || !s.isBool(ret.Results[0], false)) {
		s.decline("the callback's result is not a constant")
	}
	path := s.pathTo(exit)
	if slices.ContainsFunc(path.steps, func(step ast.Node) bool { return !path.repeatable(step) }) {
		s.decline(reasonRepeated)
	}
	if slices.ContainsFunc(path.steps, func(step ast.Node) bool { return contains(step, s.isYield) }) ||
		slices.ContainsFunc(before, func(stmt ast.Stmt) bool { return contains(stmt, s.isYield) }) {
		s.decline("the caller has asked the loop to stop")
	}
	// The answer can also come by way of a helper, a closure or a variable.
	if slices.ContainsFunc(slices.Collect(s.ancestors(exit)), s.isIterator) {
		s.decline("the function is an iterator, whose caller may have asked it to stop")
	}
	for i, stmt := range before {
		if s.isFlagStore(stmt) && !slices.ContainsFunc(before[i:], s.canDivert) {
			end.flags = append(end.flags, stmt)
			continue
		}
		if path.lockOrUnlock(stmt) {
			continue
		}
		known := len(path.steps)
		path.pass(stmt)
		if slices.ContainsFunc(path.steps[known:], func(step ast.Node) bool { return !path.repeatable(step) }) {
			path.steps, end.once = path.steps[:known], before[i:]
			break
		}
	}
	if len(path.locked) > 0 {
		s.decline("a lock taken for the entry is still held at the exit")
	}
	for _, stmt := range end.once {
		if s.dependsOnEntry(stmt, end) || contains(stmt, s.isBoundToBody) {
			s.decline(reasonRepeated)
		}
	}
	if s.dependsOnEntry(exit, end) {
		s.decline("the result depends on which entry ends the loop")
	}
	if slices.ContainsFunc(path.steps, func(step ast.Node) bool { return !s.isLogging(step) && s.readsProgress(step) }) {
		s.decline("the exit's condition depends on what the loop has done so far")
	}
	return end
}

// isBoundToBody reports whether stmt would mean something else after the loop.
func (s *sweep) isBoundToBody(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.BranchStmt, *ast.LabeledStmt:
		return true
	case *ast.DeferStmt:
		return s.callback != nil
	}
	return s.jumpOf(stmt) != staysInside
}

// dependsOnEntry reports whether stmt, a part of end, uses something that the iteration has set up.
func (s *sweep) dependsOnEntry(stmt ast.Stmt, end ending) bool {
	return contains(stmt, func(id *ast.Ident) bool {
		obj := s.info.Uses[id]
		if _, isLabel := obj.(*types.Label); isLabel {
			return false
		}
		return s.owns(obj) && obj.Pos() < end.first().Pos() || s.isScratch(s.variable(id))
	})
}

// isFlagStore reports whether stmt stores a constant in a local variable
// that nothing looks at until the loop has run to its end.
func (s *sweep) isFlagStore(stmt ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || s.info.Types[assign.Rhs[0]].Value == nil {
		return false
	}
	v := s.variable(assign.Lhs[0])
	if !s.isLocal(v) || s.owns(v) || s.escapes(v) {
		return false
	}
	for _, exit := range s.kept {
		ret, ok := exit.(*ast.ReturnStmt)
		if !ok || isBareReturn(ret) && v.Kind() == types.ResultVar || !within(v.Pos(), s.function(s.node)) {
			return false
		}
	}
	return !slices.ContainsFunc(s.uses(s.body, v), func(id *ast.Ident) bool { return !s.same(s.parent[id], assign) })
}

// deferred returns the statements of end that have to run after the loop.
func (s *sweep) deferred(end ending) []ast.Stmt {
	if s.jumpOf(end.exit) == afterLoop {
		return end.once
	}
	return append(slices.Clip(end.once), end.exit)
}

// endsAsLoopDoes reports whether the exits do just what follows the loop anyway,
// so that there is nothing to record.
func (s *sweep) endsAsLoopDoes() bool {
	end := s.endings[0]
	if s.jumpOf(end.exit) == afterLoop {
		return len(end.once) == 0
	}
	rest, outer := s.following(s.stmt)
	if deferred := s.deferred(end); len(rest) >= len(deferred) {
		// A jump's label would be left with one use less, which another fix could take too.
		_, returns := end.exit.(*ast.ReturnStmt)
		return returns && s.sameList(deferred, rest[:len(deferred)])
	}
	ret, ok := end.exit.(*ast.ReturnStmt)
	return ok && isBareReturn(ret) && !isLoop(outer) && s.sameList(end.once, rest)
}
