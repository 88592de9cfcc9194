package testinput

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/assertion"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/literal"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
)

// This file reads whether a test's sweep is cut short. Only then is anything in doubt.

// A course is what one row of a test shows of its sweep.
type course struct {
	blocked  bool // some entry blocks it
	finishes bool // none does
	idle     bool // every entry does
}

// CutsSweepShort reports whether the test's sweep may have entries that are swept and one
// that blocks. An assertion on the map is taken to say so, unless the test shows otherwise.
// One on the work that was done is also made of sweeps that finish, so it needs a sign of a blocker.
func (a *Asserted) CutsSweepShort() bool {
	if a.expectsEmptyMap() && !a.expectsLeftover() {
		return false // no entry blocks
	}
	needsBlocker := a.Sink.Mark.Done && !a.expectsLeftover()
	isInDoubt := func(s scope, expected ast.Expr) bool {
		c := a.courseIn(s, expected)
		hasOneOutcome := s.entries() == AtMostOne || c.finishes || c.idle
		if a.Pins() == Limit && !a.limitsBelowEntries(s, expected) {
			return false // a test that allows for any order sets such a limit too
		}
		return !hasOneOutcome && (c.blocked || !needsBlocker)
	}
	rows, pin := a.expected(a.Sink.Path), a.Pins()
	if len(rows) == 0 {
		return isInDoubt(a.whole, nil)
	}
	return slices.ContainsFunc(rows, func(v literal.Value) bool {
		expectsEmpty := pin != Absence && pin != Presence && a.isZero(v.Expr)
		return !expectsEmpty && isInDoubt(a.inRow(v), v.Expr)
	})
}

// expectsLeftover reports whether the test anywhere expects an entry to stay.
func (a *Asserted) expectsLeftover() bool {
	return slices.ContainsFunc(a.onMap(), func(other *Asserted) bool { return slices.Contains([]Pin{Contents, Size, Presence}, other.Pins()) })
}

// expectsEmptyMap reports whether the test anywhere expects that no entry stays.
func (a *Asserted) expectsEmptyMap() bool {
	return slices.ContainsFunc(a.onMap(), func(other *Asserted) bool {
		isZero, _ := other.demandsZero()
		return isZero && (other.Sink.Mark.View == flow.Whole || other.Sink.Mark.View == flow.Length)
	})
}

// onMap returns the assertions of the same trace that are about the map itself, and hold for each row of a table.
func (a *Asserted) onMap() []*Asserted {
	var found []*Asserted
	for _, s := range a.Trace.Sinks {
		if s.Assertion == nil || s.Mark.Done || s.Mark.View == flow.Figure {
			continue
		}
		other := NewAsserted(a.whole.literals, a.whole.summaries, a.Trace, s)
		if !slices.ContainsFunc(other.expected(s.Path), func(v literal.Value) bool { return v.Table != nil }) {
			found = append(found, other)
		}
	}
	return found
}

func (a *Asserted) courseIn(s scope, expected ast.Expr) course {
	var c course
	if blocked, ok := a.verdictIn(s); ok {
		c.blocked, c.finishes = blocked, !blocked
	}
	fixture, entries, isCounted := s.fixture()
	if fixture != nil && len(a.Trace.Source.Takers) > 0 {
		blocks := func(entry ast.Expr) bool { return s.taker(entry) >= 0 }
		c.blocked = c.blocked || slices.ContainsFunc(fixture.Elts, blocks)
		c.finishes = c.finishes || all(fixture.Elts, s.takesNoExit)
		c.idle = all(fixture.Elts, blocks)
	}
	// A stored value is often changed by a later call, so only a constant says that no entry blocks.
	if stored := s.storedEntries(); isCounted && len(stored) > 0 && len(a.Trace.Source.Takers) > 0 {
		c.finishes = c.finishes || all(stored, func(entry ast.Expr) bool {
			_, value := literal.Split(entry)
			return s.literals.Constant(value) != nil && s.takesNoExit(entry)
		})
	}
	c.idle = c.idle || a.Pins() == Size && !a.Sink.Mark.Done && s.storesAsManyAs(expected)
	if size, ok := a.size(expected); ok && isCounted {
		c.blocked = c.blocked || size < entries && a.Sink.Mark.Done
		c.idle = c.idle || size == entries && !a.Sink.Mark.Done
	}
	return c
}

func all(entries []ast.Expr, holds func(ast.Expr) bool) bool {
	return !slices.ContainsFunc(entries, func(entry ast.Expr) bool { return !holds(entry) })
}

// verdictIn returns whether the test demands that the sweep says that it was blocked.
func (a *Asserted) verdictIn(s scope) (blocked, ok bool) {
	t := a.Trace
	verdict := t.Source.Sweep.Verdict
	if verdict == nil || t.Calls != 1 {
		return false, false
	}
	for _, demand := range assertion.Demands(t.Func, t.From, verdict.Result) {
		switch demand.Claim {
		case known.IsTrue, known.Fails, known.ErrorIs, known.ErrorMention:
			return verdict.Blocked, true
		case known.IsFalse, known.Succeeds, known.IsEmpty:
			return !verdict.Blocked, true
		case known.Equals:
			values := slices.DeleteFunc(s.literals.Values(demand.Expected, ""), func(v literal.Value) bool { return v.Row != nil && v.Row != s.row.Row })
			if len(values) == 1 && (a.isZero(values[0].Expr) || s.literals.Constant(values[0].Expr) != nil) {
				return a.isZero(values[0].Expr) != verdict.Blocked, true
			}
		}
	}
	// An example prints it.
	if lines := strings.Fields(a.output); slices.Contains(lines, "true") != slices.Contains(lines, "false") {
		return slices.Contains(lines, "true") == verdict.Blocked, true
	}
	return false, false
}

// fixture returns how many entries the test gives the map, if that is known, and
// the literal, if nothing is added to that.
func (s scope) fixture() (lit *ast.CompositeLit, entries int, ok bool) {
	stores, repeats := s.stores()
	maps := slices.DeleteFunc(s.inputs(), func(lit *ast.CompositeLit) bool { return len(lit.Elts) == 0 })
	if held := slices.DeleteFunc(slices.Clone(maps), func(lit *ast.CompositeLit) bool { return !s.isInHolder(lit) }); len(held) > 0 {
		maps = held
	}
	switch {
	case repeats || len(maps) > 1 || s.mayBeFilledElsewhere():
		return nil, 0, false
	case len(maps) == 1 && stores == 0:
		return maps[0], len(maps[0].Elts), true
	case len(maps) == 1:
		return nil, 0, false // a store may be to an entry that is there
	}
	return nil, stores, stores > 0
}

// isInHolder matches T{field: lit}, for the field that holds the source's map.
func (s scope) isInHolder(lit *ast.CompositeLit) bool {
	for n := range ast.Preorder(s.test.Decl.Syntax) {
		if pair, ok := n.(*ast.KeyValueExpr); ok && pair.Value == lit {
			return types.ExprString(pair.Key) == s.trace.Source.Holder
		}
	}
	return false
}

func (s scope) takesNoExit(entry ast.Expr) bool {
	return !slices.ContainsFunc(s.trace.Source.Takers, func(taker flow.Taker) bool {
		return !slices.ContainsFunc(taker.Tests, func(test loop.EntryTest) bool { return s.passes(entry, test.Opposite()) })
	})
}

// size returns how many entries the assertion expects to be left, or dealt with.
func (a *Asserted) size(expected ast.Expr) (int, bool) {
	if list, ok := expected.(*ast.CompositeLit); ok && a.Sink.Mark.View == flow.Whole {
		return len(list.Elts), true
	}
	n, ok := a.integer(expected)
	return int(n), ok && a.Pins() == Size
}

// limitsBelowEntries reports whether the assertion allows fewer entries to be left than the test is known to start with.
func (a *Asserted) limitsBelowEntries(s scope, expected ast.Expr) bool {
	_, entries, isCounted := s.fixture()
	limit, isConstant := a.integer(expected)
	if a.Sink.Assertion.Claim == known.IsBelow {
		limit--
	}
	return isCounted && isConstant && 0 < limit && limit < int64(entries)
}
