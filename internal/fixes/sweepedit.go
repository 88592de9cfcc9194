package fixes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// This file makes the edits that remove the exits of a sweep.

// decideAfterLoop declares a variable for the verdict and acts on it after the
// loop. It returns the statement that records the verdict.
func (s *sweep) decideAfterLoop() string {
	end := s.endings[0]
	s.needBuiltins(s.stmt.Pos(), "true", "false")
	for _, end := range s.endings {
		s.needBuiltins(end.exit.Pos(), "true", "false")
	}
	result := s.oppositeResult()
	if result != nil && s.isBool(result, true) {
		name := s.declare(allDoneName)
		s.insertBefore(s.stmt, name+" := true")
		s.replace(result, name)
		return name + " = false"
	}
	name := s.declare(pendingName)
	s.insertBefore(s.stmt, name+" := false")
	if result != nil {
		s.replace(result, name)
	} else {
		start, stop := s.movedText(end)
		s.insertLine(s.end(s.stmt), "if "+name+" {\n"+string(s.src[start:stop])+"\n}")
	}
	return name + " = true"
}

// movedText returns the offsets of the deferred statements and the comments among them.
func (s *sweep) movedText(end ending) (start, stop int) {
	start = s.offset(end.first().Pos())
	if s.jumpOf(end.exit) != afterLoop {
		return start, s.end(end.exit)
	}
	stop = s.offset(end.exit.Pos())
	for stop > start && s.blank(stop-1, stop) {
		stop--
	}
	return start, stop
}

// oppositeResult returns the constant in the return just after the loop that
// the verdict can replace: the only result in which it differs from the exit.
func (s *sweep) oppositeResult() ast.Expr {
	exit, ok := s.endings[0].exit.(*ast.ReturnStmt)
	_, after, _ := s.siblings(s.stmt)
	if !ok || s.callback != nil || len(s.endings[0].once) > 0 || len(after) == 0 {
		return nil
	}
	next, ok := after[0].(*ast.ReturnStmt)
	if !ok || len(next.Results) != len(exit.Results) {
		return nil
	}
	var result ast.Expr
	for i, x := range next.Results {
		if s.same(x, exit.Results[i]) {
			continue
		}
		// Only the literals: a named constant says more, and may be an import's last use.
		pair := s.text(x) + " " + s.text(exit.Results[i])
		if result != nil || pair != "true false" && pair != "false true" || !types.Identical(s.info.TypeOf(x), types.Typ[types.Bool]) {
			return nil
		}
		result = x
	}
	return result
}

// removeExits replaces each exit by record, if any, and a jump to the next entry.
func (s *sweep) removeExits(record string, decided bool) {
	label := s.labelForContinue()
	for i, end := range s.endings {
		start, stop := s.offset(end.first().Pos()), s.end(end.exit)
		text := s.commentsIn(start, stop)
		if i == 0 && decided && s.oppositeResult() == nil {
			text = "" // they have moved
		}
		text += record
		before, _, _ := s.siblings(end.first())
		if jump := s.jumpToNext(end.exit, label, len(before) == 0 && record == ""); record != "" && jump != "" {
			text += "\n" + jump
		} else {
			text += jump
		}
		if text == "" {
			s.remove(start, stop)
		} else {
			s.splice(start, stop, text)
		}
	}
}

// jumpToNext returns the statement that goes from exit to the next entry.
// It returns "" if the end of the body is next, unless that would empty the block.
func (s *sweep) jumpToNext(exit ast.Stmt, label string, alone bool) string {
	if s.callback != nil {
		s.needBuiltins(exit.Pos(), "true")
		return "return true"
	}
	rest, inner := s.following(exit)
	jump, _ := exit.(*ast.BranchStmt)
	switch {
	case inner != s.node, label != "" && jump != nil && jump.Label != nil && jump.Label.Name == label:
		return "continue " + label
	case len(rest) > 0 || alone:
		return "continue"
	}
	return ""
}

// labelForContinue returns the label that the new continue statements should use,
// if any. It adds a label to the loop, or removes one that is left unused.
func (s *sweep) labelForContinue() string {
	if s.callback != nil {
		return ""
	}
	nested := slices.ContainsFunc(s.endings, func(end ending) bool {
		_, inner := s.following(end.exit)
		return inner != s.node
	})
	labeled, ok := s.parent[s.node].(*ast.LabeledStmt)
	if !ok {
		if !nested {
			return ""
		}
		label := s.newLabel()
		s.insert(s.offset(s.node.Pos()), label+":\n")
		return label
	}
	otherUse := func(tokens ...token.Token) bool {
		return contains(s.decl, func(jump *ast.BranchStmt) bool {
			return jump.Label != nil && s.target(jump) == s.node && slices.Contains(tokens, jump.Tok) &&
				!slices.ContainsFunc(s.endings, func(end ending) bool { return end.exit == jump && jump.Tok == token.BREAK })
		})
	}
	switch {
	case nested:
		return labeled.Label.Name
	case otherUse(token.CONTINUE, token.GOTO):
		return ""
	case otherUse(token.BREAK):
		// Another fix may remove that break, so keep the label in use.
		return labeled.Label.Name
	}
	if start, stop := s.offset(labeled.Pos()), s.offset(s.node.Pos()); s.commentsIn(start, stop) == "" {
		s.splice(start, stop, "")
	} else {
		s.splice(start, s.offset(labeled.Colon)+1, "")
	}
	return ""
}
