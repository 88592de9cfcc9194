package fixes

import (
	"errors"
	"go/ast"
	"go/token"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
)

// A sweep is a loop with exits that are to be removed. An entry that takes one of them
// blocks. The fixed loop skips such entries and leaves afterwards, which gives the result
// of an order that has them last, provided that
//
//   - an entry that blocks leaves no trace (exitpath.go),
//   - whether it blocks does not depend on the work for other entries (work.go), and
//   - what the exit does happens once, after the loop (ending.go).
type sweep struct {
	*loopSyntax
	removed []ast.Stmt
	kept    []ast.Stmt // the other exits
	inner   *sweep     // a map loop within this one, if the exits leave both

	steps   []ast.Node // the simple statements and expressions of the body
	queries []ast.Node // those that decide whether an entry blocks
	// groups holds the endings of the removed exits, those that do the same together.
	// If entries block at several, the first group has its way.
	groups [][]*ending

	newKeyName string // that the fix has given to a blank key
}

// FinishByHand tells how to finish a sweep. A bare continue would repeat what the exit
// does and lose its verdict, and sorted keys would only hide the fault.
const FinishByHand = "set a flag and continue where the loop now leaves, and after the loop do once what it did there"

// FinishSweep makes l visit every entry before it takes one of the given exits, or
// another that depends on the entry.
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
func (x Fixer) FinishSweep(l *loop.Loop, exits []*loop.Exit) (*Fix, error) {
	blockers := slices.DeleteFunc(slices.Clone(l.Exits), func(exit *loop.Exit) bool {
		return !slices.Contains(exits, exit) && exit.Kind != loop.Deciding
	})
	s, err := x.newSweep(l, blockers)
	if err != nil {
		return nil, err
	}
	s.removeExits()
	return s.fix(FinishesLoop, "Finish the loop, then decide")
}

// Continue makes l go on to the next entry where it takes the given exits. It declines
// unless they lead to the same code as the end of the loop does.
func (x Fixer) Continue(l *loop.Loop, exits []*loop.Exit) (*Fix, error) {
	s, err := x.newSweep(l, exits)
	if err != nil {
		return nil, err
	}
	if len(s.groups) > 1 || !s.endsAsLoopDoes(s.groups[0][0]) {
		return nil, errors.New("the exit does not lead to the code after the loop; decide whether that code should run for a skipped entry")
	}
	s.removeExits()
	return s.fix(FinishesLoop, "Continue with the next entry")
}

var errExitsUnclear = errors.New("the exits cannot be told apart; give each its own statement, and run again")

// newSweep checks that l can go past exits, together with any other map loop whose
// work they leave half done. It returns the outermost.
func (x Fixer) newSweep(l *loop.Loop, exits []*loop.Exit) (*sweep, error) {
	e, err := x.edit(l.Syntax)
	if err != nil {
		return nil, err
	}
	removed, ok := l.Statements(exits)
	if !ok {
		return nil, errExitsUnclear
	}
	var s *sweep
	for _, other := range slices.Backward(x.Model.LoopsBeside(l)) { // inner ones first
		shared := slices.DeleteFunc(slices.Clone(other.Exits), func(exit *loop.Exit) bool { return !slices.Contains(removed, exit.Stmt) })
		leavesWork := slices.ContainsFunc(shared, func(exit *loop.Exit) bool { return len(exit.Unfinished()) > 0 })
		isSearch := other != l && s == nil && !leavesWork && within(other.Pos(), l.Syntax)
		if len(shared) == 0 || isSearch {
			continue
		}
		if own, ok := other.Statements(shared); !ok || !slices.Equal(own, removed) {
			return nil, errors.New(twoLoops)
		}
		syntax, err := e.syntaxOf(other.Syntax, other)
		if err != nil {
			return nil, err
		}
		s = &sweep{loopSyntax: syntax, removed: removed, inner: s}
		if s.check(); s.declined {
			return nil, errors.New(s.objection)
		}
	}
	if s == nil {
		return nil, errExitsUnclear
	}
	return s, nil
}

const twoLoops = "the exit leaves map loops that cannot be finished together; move the inner one to a function that returns a verdict, and run again"

// check objects unless the loop can go past the exits that are to be removed.
func (s *sweep) check() {
	for _, exit := range s.loop.Exits {
		if !s.isExit(exit.Stmt) {
			s.kept = append(s.kept, exit.Stmt)
		}
	}
	switch {
	case slices.ContainsFunc(s.ancestors(s.node), s.isIterator):
		s.decline("the function is an iterator, which must stop when its caller says so; finish the sweep in a loop of its own")
		return
	case contains(s.body, func(jump *ast.BranchStmt) bool { return jump.Tok == token.GOTO && !s.isExit(jump) }):
		s.decline("the body jumps about with goto; use if and continue in its place, and run again")
		return
	}
	s.findQueries()
	for _, exit := range s.removed {
		s.add(s.endingAt(exit))
	}
	if s.declined {
		return
	}
	s.checkWork()
	s.checkOtherExits()
	s.checkVisitor()
	s.checkGroups()
	s.checkInner()
}

// add puts end in the group of those that do the same.
func (s *sweep) add(end *ending) {
	if s.declined {
		return
	}
	if i := slices.IndexFunc(s.groups, func(group []*ending) bool { return s.sameEnding(group[0], end) }); i >= 0 {
		s.groups[i] = append(s.groups[i], end)
		return
	}
	// A failure must not hide behind an entry that is only not ready.
	at := len(s.groups)
	for s.fails(end) && at > 0 && !s.fails(s.groups[at-1][0]) {
		at--
	}
	s.groups = slices.Insert(s.groups, at, []*ending{end})
}

// checkGroups declines if it is the author's choice which of two exits should have its way.
// It is not if one of them fails, or if they differ only in what they tell.
func (s *sweep) checkGroups() {
	for i, group := range s.groups[1:] {
		previous, end := s.groups[i][0], group[0]
		setsVariables := len(previous.flags)+len(previous.restored)+len(end.flags)+len(end.restored) > 0
		if s.callback != nil || s.inner != nil || setsVariables || !s.fails(previous) && !s.sameVerdict(previous, end) {
			s.decline("the exits have different results; give each a flag, continue in place of leaving, and decide after the loop which wins")
		}
	}
	isRecorded := func(group []*ending) bool {
		return len(group[0].flags) > 0 || !s.endsAsLoopDoes(group[0]) && !s.passesError()
	}
	if slices.ContainsFunc(s.groups, isRecorded) && slices.ContainsFunc(s.kept, s.breaks) {
		s.decline("another exit leads to the code after the loop, where the two could not be told apart; make that one return, and run again")
	}
}

// checkOtherExits declines if the order would still decide how far the loop gets.
func (s *sweep) checkOtherExits() {
	for _, exit := range s.loop.Exits {
		isFailure := exit.Kind == loop.ErrorExit || exit.Kind == loop.Cancellation
		if slices.Contains(s.kept, exit.Stmt) && !isFailure && exit.OrderMatters() {
			s.decline("the loop has another exit that map order decides; settle which entries it must deal with before it stops")
		}
	}
}

// checkInner declines unless the inner loop can be finished along with s.
func (s *sweep) checkInner() {
	if s.inner == nil {
		return
	}
	_, around := s.following(s.inner.stmt)
	leavesOnlyInner := func(exit ast.Stmt) bool { return !s.isExit(exit) }
	switch {
	case around != s.node, s.inner.inner != nil, s.callback != nil, s.inner.callback != nil, slices.ContainsFunc(s.inner.kept, leavesOnlyInner):
		s.decline(twoLoops)
	case len(s.inner.groups[0][0].once) != len(s.groups[0][0].once):
		// An Unlock, say, happens once for each outer entry, but would for each inner one that blocks.
		s.decline(twoLoops)
	case len(s.groups[0][0].saved) > 0:
		s.decline("the exit names an entry of nested maps; collect the entries that block and continue, and choose one after the loops")
	}
}

// isExit reports whether stmt can end the loop early.
func (s *sweep) isExit(stmt ast.Stmt) bool {
	return slices.Contains(s.removed, stmt) || slices.Contains(s.kept, stmt)
}

// breaks reports whether exit leads to the statement after the loop.
func (s *sweep) breaks(exit ast.Stmt) bool {
	_, isBranch := exit.(*ast.BranchStmt)
	return s.callback != nil || isBranch && s.loop.IsOwnBreak(exit)
}

// continues reports whether stmt goes straight on to the next entry.
func (s *sweep) continues(stmt ast.Stmt) bool {
	switch stmt := stmt.(type) {
	case *ast.BranchStmt:
		return stmt.Tok == token.CONTINUE && s.target(stmt) == s.node
	case *ast.ReturnStmt:
		return s.callback != nil && s.function(stmt) == s.callback && !s.isExit(stmt)
	}
	return false
}

// isInInnerLoop reports whether a plain continue at stmt would belong to another loop.
func (s *sweep) isInInnerLoop(stmt ast.Stmt) bool {
	_, inner := s.following(stmt)
	return isLoop(inner) && inner != s.node
}
