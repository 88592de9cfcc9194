package fixes

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
)

// This file makes a fixed sweep remember an entry that blocks, for the code that moves after it.

// A blocker is how a fixed loop remembers an entry that blocks.
type blocker struct {
	record string // the statements that take the place of the exit
	found  string // the condition that some entry has blocked
	recall string // the statements that precede the code that has moved
	// values holds what replaces a variable in that code.
	values map[*types.Var]string
}

// rememberLeast keeps the keys that block at group, so that the code that moves can
// have the least of them, and the result is always the same.
//
//	blocked = append(blocked, id)
//	blockedStatus[id] = status
func (s *sweep) rememberLeast(b *blocker, group []*ending, key string, keyType types.Type) {
	end, pos := group[0], s.stmt.Pos()
	if s.actsOnBlocker(end) {
		s.decline("the loop acts on the entry that blocks, and always choosing the same could starve the others; " +
			"act on each that blocks and continue, and leave after the loop")
	}
	keys, keyText := s.blockedName(end), s.typeText(keyType, pos)
	s.needBuiltins(pos, "append", "len")
	s.insertBefore(s.stmt, "var "+keys+" []"+keyText)
	b.record, b.found = fmt.Sprintf("%s = append(%[1]s, %s)", keys, key), "len("+keys+") > 0"

	least := keys + "[0]"
	if s.goAtLeast("go1.21") && s.canUse("slices", "Min", pos) {
		least = s.use("slices", "Min", pos) + "(" + keys + ")"
	} else {
		b.recall = s.sortStatement(keys, types.NewSlice(keyType), pos) + "\n"
	}
	others := slices.DeleteFunc(slices.Clone(end.saved), func(v *types.Var) bool { return v == s.key })
	if s.usesAfterLoop(end, s.key)+len(others) > 1 {
		s.declareAgain(b, end, key, least)
		least = key
	}
	b.values[s.key] = least
	for _, v := range others {
		if v == s.value && s.canLookUpValue(end) {
			s.lookUpValue(b, end, least)
			continue
		}
		byKey := s.declareCopy(group, keys, v)
		s.insertBefore(s.stmt, fmt.Sprintf("%s := map[%s]%s{}", byKey, keyText, s.typeText(v.Type(), pos)))
		b.record += fmt.Sprintf("\n%s[%s] = %s", byKey, key, v.Name())
		s.recall(b, end, v, byKey+"["+least+"]")
	}
}

// rememberFirst copies the variables of the first entry that blocks at group.
func (s *sweep) rememberFirst(b *blocker, group []*ending) {
	s.warn("the keys have no order here, so which entry is named may still vary")
	end := group[0]
	b.found, _ = s.declareVerdict(end, true)
	looksUp := slices.Contains(end.saved, s.key) && s.canLookUpValue(end) && !s.assigns(s.body, s.key) && !mayHoldNaN(s.key.Type())
	targets, sources := []string{b.found}, []string{"true"}
	for _, v := range end.saved {
		if v != s.value || !looksUp {
			b.values[v] = s.declareCopy(group, b.found, v)
			s.insertBefore(s.stmt, "var "+b.values[v]+" "+s.typeText(v.Type(), s.stmt.Pos()))
			targets, sources = append(targets, b.values[v]), append(sources, v.Name())
		}
	}
	b.record = fmt.Sprintf("if !%s {\n%s = %s\n}", b.found, strings.Join(targets, ", "), strings.Join(sources, ", "))
	if looksUp {
		s.lookUpValue(b, end, b.values[s.key])
	}
}

// declareCopy returns the name for a variable that keeps what v has at the endings of group.
func (s *sweep) declareCopy(group []*ending, prefix string, v *types.Var) string {
	if s.isHiddenAt(group, v) {
		s.decline(v.Name() + " is declared again in the loop; rename one of the two, and run again")
	}
	role := v.Name()
	if len(role) == 1 {
		role = cmp.Or(map[*types.Var]string{s.key: "key", s.value: "value"}[v], role)
	}
	return s.declareBefore(s.stmt, joinNames(prefix, role))
}

// lookUpValue has the code that moves find the entry's value in the map, at key.
func (s *sweep) lookUpValue(b *blocker, end *ending, key string) {
	if !s.stillUses(s.value) {
		s.splice(s.end(s.keyName), s.end(s.node.(*ast.RangeStmt).Value), "")
	}
	s.recall(b, end, s.value, s.operand(s.mapExpr)+"["+key+"]")
}

// recall gives v a value in the code that moves: in place, if that reads it once and at once.
func (s *sweep) recall(b *blocker, end *ending, v *types.Var, value string) {
	isAtOnce := len(end.once) == 0 && !contains(end.exit, func(*ast.FuncLit) bool { return true })
	if slices.Contains(end.restored, v) || isAtOnce && s.usesAfterLoop(end, v) == 1 && !s.assigns(end.exit, v) {
		b.values[v] = value
	} else {
		s.declareAgain(b, end, v.Name(), value)
	}
}

func (s *sweep) declareAgain(b *blocker, end *ending, name, value string) {
	isNamesake := func(id *ast.Ident) bool { return id.Name == name && s.info.Defs[id] != nil }
	if slices.ContainsFunc(end.once, func(stmt ast.Stmt) bool { return contains(stmt, isNamesake) }) {
		s.decline(name + " is declared again in the loop; rename one of the two, and run again")
	}
	b.recall += name + " := " + value + "\n"
}

// usesAfterLoop counts the uses of v in the code of end that moves.
func (s *sweep) usesAfterLoop(end *ending, v *types.Var) int {
	n := 0
	for _, stmt := range s.deferred(end) {
		n += len(s.uses(stmt, v))
	}
	return n
}

// canLookUpValue reports whether end needs the entry's value, and the map still has it after the loop.
func (s *sweep) canLookUpValue(end *ending) bool {
	if s.mapExpr == nil || s.value == nil || !slices.Contains(end.saved, s.value) {
		return false
	}
	changesCopy := !isPointer(s.value.Type()) && contains(s.body, func(x ast.Expr) bool { return s.isUpdated(x) && len(s.uses(x, s.value)) > 0 })
	if changesCopy || s.assigns(s.body, s.value) || len(s.groups) > 1 && !s.stillUses(s.value) {
		return false
	}
	return s.invariant(s.mapExpr) && (s.key == nil || !s.hidesMap(s.key.Name())) && s.keepsOtherEntries()
}

// stillUses reports whether the body has a use for v once the endings have left it.
func (s *sweep) stillUses(v *types.Var) bool {
	return slices.ContainsFunc(s.uses(s.body, v), func(id *ast.Ident) bool {
		return !slices.ContainsFunc(slices.Concat(s.groups...), func(end *ending) bool { return end.first().Pos() <= id.Pos() && id.Pos() < end.exit.End() })
	})
}

// keepsOtherEntries reports whether nothing that runs during the loop can remove or
// replace an entry that it has skipped.
func (s *sweep) keepsOtherEntries() bool {
	return !slices.ContainsFunc(s.steps, func(step ast.Node) bool {
		does := s.model.Summaries.Of(s.scope(), step)
		return !s.leadsOut(step) && (does.Yields || does.Unbounded || does.Unread != "" && !s.isQuery(step))
	})
}

// orderedKey returns the name and type of the key, or "" if it cannot choose one
// of the entries that block at group. It gives a blank key a name.
func (s *sweep) orderedKey(group []*ending) (string, types.Type) {
	inMapLoop := func(end *ending) bool {
		return slices.ContainsFunc(s.model.LoopsBeside(s.loop), func(l *loop.Loop) bool { return within(l.Pos(), s.body) && within(end.exit.Pos(), l.Syntax) })
	}
	if s.keyName == nil || !isOrdered(s.info.TypeOf(s.keyName)) || slices.ContainsFunc(group, inMapLoop) {
		return "", nil
	}
	t := s.info.TypeOf(s.keyName)
	switch {
	case s.key == nil && s.newKeyName == "":
		s.newKeyName = s.declareIn(s.node, "key", "k")
		s.replace(s.keyName, s.newKeyName)
		return s.newKeyName, t
	case s.key == nil:
		return s.newKeyName, t
	case s.assigns(s.body, s.key) || s.isHiddenAt(group, s.key):
		return "", nil
	}
	return s.key.Name(), t
}

func (s *sweep) isHiddenAt(group []*ending, v *types.Var) bool {
	return slices.ContainsFunc(group, func(end *ending) bool { return s.lookup(v.Name(), end.first().Pos()) != v })
}
