package loop

import (
	"go/token"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"golang.org/x/tools/go/ssa"
)

// This file is about the loops that try each entry as a pattern on one text.

// A Match is a test of something fixed against a pattern that comes from the entry.
type Match struct {
	Kind    known.PatternKind
	Pattern ssa.Value
	// ByKey says that the pattern is the key, and that nothing else is asked of the entry.
	ByKey bool
}

// Match returns the match that leads to the point, unless the entry has to pass
// other tests than for its pattern as well.
func (g Guard) Match() (Match, bool) {
	l := g.loop
	var found Match
	tests := 0
	for _, c := range g.Conditions {
		succeeds := failedError(l.Func, program.Cond{Value: c.Value, True: !c.True}) != nil
		if !l.Dependence(c.Value).OnEntry() || succeeds {
			continue
		}
		tests++
		if m, ok := l.match(c); ok {
			found = m
		} else if !l.pins(c) { // as in path == dir || strings.HasPrefix(path, dir+"/")
			return Match{}, false
		}
	}
	found.ByKey = tests == 1 && l.IsKey(found.Pattern)
	return found, found.Kind != 0
}

// match returns the match that c says has succeeded, if it is one.
func (l *Loop) match(c program.Cond) (Match, bool) {
	f, tested := l.Func, c.Value
	if r, ok := c.Relation(); ok {
		// re.FindStringSubmatch(s) != nil, strings.Index(s, k) >= 0
		if tested = r.X; r.Op == token.EQL || r.Op == token.LSS || r.Op == token.LEQ || program.IsError(r.X.Type()) {
			return Match{}, false
		}
	} else if !c.True {
		return Match{}, false
	}
	call := f.CallOf(tested)
	if call == nil {
		return Match{}, false
	}
	row, ok := known.Patterns[call.Name]
	if !ok || l.Dependence(call.Args[1-row.Arg]) != 0 {
		return Match{}, false
	}
	pattern := call.Args[row.Arg]
	if parsed := f.CallOf(pattern); parsed != nil && known.PatternParsers[parsed.Name] {
		pattern = parsed.Args[0]
	}
	return Match{Kind: row.Kind, Pattern: pattern}, l.Dependence(pattern).OnEntry()
}

// needsAffix reports whether the point is reached only if a text that is accepts is a
// prefix of something fixed, or only if it is a suffix. Two such texts of one length are equal.
func (g Guard) needsAffix(is func(ssa.Value) bool) bool {
	return slices.ContainsFunc(g.Conditions, func(c program.Cond) bool {
		m, ok := g.loop.match(c)
		return ok && m.Kind.IsAffix() && is(m.Pattern) && g.Always(func(other program.Cond) bool { return other == c })
	})
}

// ActsOnlyOnAffixes reports whether l does nothing for an element unless its given
// part is a prefix of one text, or unless it is a suffix.
func (l *Loop) ActsOnlyOnAffixes(part place.Path) bool {
	var guards []Guard
	for _, x := range l.Exits {
		guards = append(guards, x.Guard)
	}
	for _, e := range slices.Concat(l.Effects, l.Calls()) {
		guards = append(guards, e.Guard)
	}
	isPart := func(v ssa.Value) bool { return l.Func.Place(v) == l.value.Join(part) && !l.Func.Narrows(v) }
	return len(guards) > 0 && slices.ContainsFunc(guards[0].Conditions, func(c program.Cond) bool {
		m, ok := l.match(c)
		escapes := func(g Guard) bool { return !g.Always(func(other program.Cond) bool { return other == c }) }
		return ok && m.Kind.IsAffix() && isPart(m.Pattern) && !slices.ContainsFunc(guards, escapes)
	})
}

// matchesOneKey matches strings.HasPrefix(text, k), for a constant table in which no key is a prefix of another.
func (l *Loop) matchesOneKey(c program.Cond) bool {
	m, ok := l.match(c)
	return ok && m.Kind.IsAffix() && l.IsKey(m.Pattern) && l.fixedTable() != nil && l.analysis.literals.Disjoint(l.fixedTable(), m.Kind)
}
