package fixes

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
)

// This file makes the edits that remove the exits of a sweep.

// removeExits replaces each exit by a record of the verdict, if one is needed,
// and a jump to the next entry.
func (s *sweep) removeExits() {
	continued := cmp.Or(s.inner, s)
	label, isNew := continued.labelToContinue()
	jumpLivesOn := false
	for _, group := range s.groups {
		var record string
		var moved bool
		if !s.endsAsLoopDoes(group[0]) {
			record, moved = s.decideAfterLoop(group)
		}
		if s.inner != nil {
			record = s.skipRestOfOuter(record)
		}
		for i, end := range group {
			continued.replaceEnding(end, record, label, moved && i == 0)
		}
		_, isBranch := group[0].exit.(*ast.BranchStmt)
		jumpLivesOn = jumpLivesOn || isBranch && moved && !s.landsAfterLoop(group[0])
	}
	if isNew { // after the declarations
		s.insert(s.offset(continued.node.Pos()), label+":\n")
	}
	if !jumpLivesOn {
		s.dropUnusedLabels(label)
	}
}

// replaceEnding puts record, and a jump to the next entry, in the place of end.
func (s *sweep) replaceEnding(end *ending, record, label string, commentsHaveMoved bool) {
	if end.errorTest != nil {
		s.splitOff(end.errorTest)
	}
	if stop := s.stopCondition(end.exit); stop != nil {
		s.recordIf(stop, record)
		return
	}
	start, stop := s.offset(end.first().Pos()), s.end(end.exit)
	before, _, _ := s.siblings(end.first())
	text := strings.TrimSpace(record + "\n" + s.jumpToNext(end.exit, label, len(before) == 0 && record == ""))
	if commentsHaveMoved {
		stop = max(stop, s.endOfMoved(end))
	} else {
		text = s.commentsIn(start, stop) + text
	}
	if text == "" {
		s.remove(start, stop)
	} else {
		s.splice(start, stop, text)
	}
}

// decideAfterLoop declares a variable for the verdict of group and acts on it after
// the loop. It returns the statement that records the verdict, and whether the code
// of the first ending has moved.
func (s *sweep) decideAfterLoop(group []*ending) (record string, moved bool) {
	end := group[0]
	s.needBuiltins(s.stmt.Pos(), "true", "false", "nil")
	for _, end := range group {
		s.needBuiltins(end.exit.Pos(), "true", "false", "append")
	}
	if answer := s.answer(); answer == loop.TellsTrue || answer == loop.TellsFalse {
		name, record := s.declareVerdict(end, answer == loop.TellsTrue)
		s.answerWith(name)
		return record, false
	}
	if result := s.oppositeResult(end); result != nil {
		name, record := s.declareVerdict(end, s.isBool(result, false))
		s.replace(result, name)
		return record, false
	}
	b := &blocker{values: maps.Clone(end.constants)}
	if len(end.saved) == 0 {
		b.found, b.record = s.declareVerdict(end, true)
	} else if key, keyType := s.orderedKey(group); key != "" {
		s.rememberLeast(b, group, key, keyType)
	} else {
		s.rememberFirst(b, group)
	}
	if text := s.movedText(end, b.values); s.passesError() {
		s.failAfterVisit(b.found, b.recall, text)
	} else {
		s.insertLine(s.end(s.stmt), "if "+b.found+" {\n"+b.recall+text+"\n}")
	}
	return b.record, true
}

// declareVerdict declares a variable that is to have the given value once an entry has blocked at end.
func (s *sweep) declareVerdict(end *ending, blocked bool) (name, record string) {
	if blocked {
		name = s.blockedName(end)
	} else {
		name = s.declareBefore(s.stmt, "allDone", "finished", "complete")
	}
	s.insertBefore(s.stmt, fmt.Sprintf("%s := %t", name, !blocked))
	return name, fmt.Sprintf("%s = %t", name, blocked)
}

func (s *sweep) blockedName(end *ending) string {
	names := []string{"blocked", "pending", "waiting", "unfinished"}
	if last := s.groups[len(s.groups)-1][0]; s.fails(end) && !s.fails(last) {
		names = slices.Insert(names, 0, "failed")
	}
	return s.declareBefore(s.stmt, names...)
}

// movedText returns the code that runs after the loop for a blocking entry, with
// values in place of the variables of its iteration.
func (s *sweep) movedText(end *ending, values map[*types.Var]string) string {
	var text strings.Builder
	var names, restored []string
	for _, v := range end.restored {
		names, restored = append(names, v.Name()), append(restored, values[v])
	}
	if len(names) > 0 {
		fmt.Fprintf(&text, "%s = %s\n", strings.Join(names, ", "), strings.Join(restored, ", "))
	}
	next, stop := s.offset(end.first().Pos()), s.endOfMoved(end)
	for _, stmt := range s.deferred(end) {
		for id := range all[*ast.Ident](stmt) {
			if v := s.variable(id); v != nil && values[v] != "" && !slices.Contains(end.restored, v) {
				text.Write(s.src[next:s.offset(id.Pos())])
				text.WriteString(values[v])
				next = s.end(id)
			}
		}
	}
	text.Write(s.src[next:stop])
	return strings.TrimSpace(text.String())
}

// endOfMoved returns the offset at which the code that moves ends. An exit that moves
// takes along the comment on its line.
func (s *sweep) endOfMoved(end *ending) int {
	stop := s.end(end.exit)
	switch {
	case s.landsAfterLoop(end) && s.comesLast(end): // or else the next group's code would run too
		return s.offset(end.exit.Pos())
	case s.callback == nil && s.onlyCommentFollows(stop):
		return s.lineEnd(stop)
	}
	return stop
}

// comesLast reports whether end is in the group that has its way only if no other does.
func (s *sweep) comesLast(end *ending) bool { return slices.Contains(s.groups[len(s.groups)-1], end) }

// oppositeResult returns the constant in the return just after the loop that
// the verdict can replace: the only result in which it differs from the exit.
func (s *sweep) oppositeResult(end *ending) ast.Expr {
	exit, ok := end.exit.(*ast.ReturnStmt)
	_, after, _ := s.siblings(s.stmt)
	isPlain := len(end.once)+len(end.saved)+len(end.restored) == 0
	if !ok || !isPlain || s.callback != nil || len(after) == 0 || !s.comesLast(end) {
		return nil
	}
	next, ok := after[0].(*ast.ReturnStmt)
	if !ok || len(next.Results) != len(exit.Results) {
		return nil
	}
	var result ast.Expr
	for i, x := range next.Results {
		early, isConstant := end.constants[s.variable(exit.Results[i])]
		if !isConstant {
			early = s.text(exit.Results[i])
		}
		if isConstant && early == s.text(x) || !isConstant && s.same(x, exit.Results[i]) {
			continue
		}
		// Only the literals: a named constant says more, and may be an import's last use.
		pair := s.text(x) + " " + early
		if result != nil || pair != "true false" && pair != "false true" || !types.Identical(s.info.TypeOf(x), types.Typ[types.Bool]) {
			return nil
		}
		result = x
	}
	return result
}

// splitOff gives errorTest a copy of the branch that it shares with other tests.
func (s *sweep) splitOff(errorTest ast.Expr) {
	branch, others := s.besides(errorTest)
	var body, tests []string
	for _, stmt := range branch.Body.List {
		body = append(body, s.text(stmt))
	}
	for _, test := range others {
		tests = append(tests, s.text(test))
	}
	separator := " else "
	if _, _, inList := s.siblings(branch); inList && branch.Init == nil && branch.Else == nil {
		separator = "\n"
	}
	s.replace(branch.Cond, fmt.Sprintf("%s {\n%s\n}%sif %s", s.text(errorTest), strings.Join(body, "\n"), separator, strings.Join(tests, " || ")))
}

// skipRestOfOuter keeps the outer loop from going on with an entry that has a
// blocking one within it. It returns what the inner loop has to record for that.
func (s *sweep) skipRestOfOuter(record string) string {
	if rest, _ := s.following(s.inner.stmt); len(rest) == 0 {
		return record
	}
	name := s.declareBefore(s.inner.stmt, "blocked", "pending", "waiting")
	s.insertBefore(s.inner.stmt, name+" := false")
	s.insertLine(s.end(s.inner.stmt), "if "+name+" {\n"+strings.TrimSpace(record+"\ncontinue")+"\n}")
	return name + " = true"
}

// jumpToNext returns the statement that goes from exit to the next entry.
// It returns "" if the end of the body is next, unless that would empty the block.
func (s *sweep) jumpToNext(exit ast.Stmt, label string, alone bool) string {
	if s.callback != nil {
		s.needBuiltins(exit.Pos(), "true", "false")
		return s.goOn()
	}
	switch rest, _ := s.following(exit); {
	case s.isInInnerLoop(exit):
		return "continue " + label
	case len(rest) > 0 || alone:
		return "continue"
	}
	return ""
}

// labelToContinue returns a label for the loop, or "" if plain continue statements will do.
func (s *sweep) labelToContinue() (label string, isNew bool) {
	if s.callback != nil || !slices.ContainsFunc(s.removed, s.isInInnerLoop) {
		return "", false
	}
	if labeled, ok := s.parent(s.node).(*ast.LabeledStmt); ok {
		return labeled.Label.Name, false
	}
	return s.declareIn(s.decl, "nextEntry", "nextItem"), true
}

// dropUnusedLabels removes the labels that only the exits use, other than kept.
func (s *sweep) dropUnusedLabels(kept string) {
	for labeled := range all[*ast.LabeledStmt](s.decl) {
		inUse := contains(s.decl, func(jump *ast.BranchStmt) bool {
			return jump.Label != nil && s.info.Uses[jump.Label] == s.info.Defs[labeled.Label] && !slices.Contains(s.removed, ast.Stmt(jump))
		})
		if inUse || labeled.Label.Name == kept || labeled.Label.Name == "_" {
			continue
		}
		if start, stop := s.offset(labeled.Pos()), s.offset(labeled.Stmt.Pos()); s.commentsIn(start, stop) == "" {
			s.splice(start, stop, "")
		} else {
			s.splice(start, s.offset(labeled.Colon)+1, "")
		}
	}
}
