package fixes

import (
	"cmp"
	"errors"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
	"github.com/mapmutcheck/mapmutcheck/internal/model/testinput"
)

// A Mender makes the fixes of one package. Each method returns a fix, or the
// reason why it has none. The caller must have sole access to the model.
type Mender struct {
	Pass  *analysis.Pass
	Model *summary.Package
}

var (
	errCannotFinish = errors.New("going on past the exit would change what else the loop does")
	errNoRange      = errors.New("the loop is not a range statement")
)

// FinishSweep makes l go on past the exits that block its sweep, and leave afterwards.
func (m Mender) FinishSweep(l *loop.Loop, blockers []*loop.Exit) (*analysis.SuggestedFix, error) {
	exits, ok := l.Statements(blockers)
	if !ok || !l.CanFinish(blockers) {
		return nil, errCannotFinish
	}
	return FinishSweep(m.Pass, l.Syntax, exits)
}

// Continue makes l skip the entries at which it now takes the given exits.
func (m Mender) Continue(l *loop.Loop, exits []*loop.Exit) (*analysis.SuggestedFix, error) {
	statements, ok := l.Statements(exits)
	if !ok || !l.CanFinish(exits) {
		return nil, errCannotFinish
	}
	return Continue(m.Pass, l.Syntax, statements...)
}

// Rekey postpones store, which adds to l's own map, until after the loop.
func (m Mender) Rekey(l *loop.Loop, store *loop.Effect) (*analysis.SuggestedFix, error) {
	stmt, ok := l.Syntax.(*ast.RangeStmt)
	if !ok {
		return nil, errNoRange
	}
	if !l.CanPostpone(store) {
		return nil, errors.New("the loop depends on its stores taking effect at once")
	}
	return Rekey(m.Pass, stmt)
}

// TieBreak lets the key decide between the entries that compete at winner.
func (m Mender) TieBreak(l *loop.Loop, winner *loop.Effect) (*analysis.SuggestedFix, error) {
	stmt, ok := l.Syntax.(*ast.RangeStmt)
	if !ok {
		return nil, errNoRange
	}
	guard := l.EnclosingIf(winner.Pos())
	if guard == nil || !l.OrderlessBut(func(e *loop.Effect) bool { return e.Block == winner.Block }) {
		return nil, errors.New("order matters to the loop in other ways too")
	}
	return TieBreak(m.Pass, stmt, guard)
}

// SortKeys makes l go through sorted keys.
func (m Mender) SortKeys(l *loop.Loop) (*analysis.SuggestedFix, error) {
	if listing, ok := l.Snapshot.(*ast.CallExpr); ok {
		return SortResult(m.Pass, listing)
	}
	stmt, ok := l.Syntax.(*ast.RangeStmt)
	if !ok {
		return nil, errNoRange
	}
	// What a call does to a map that it can reach may not be known in full.
	return SortKeys(m.Pass, stmt, slices.ContainsFunc(l.Effects, func(e *loop.Effect) bool {
		return e.ChangesMap() || e.Op == effect.Opaque || e.Op == effect.Delete
	}))
}

// Sort gives the data of t one order. It edits only this package: order from
// another is sorted where it comes in.
func (m Mender) Sort(t *flow.Trace) (*analysis.SuggestedFix, error) {
	l := t.Source.Loop
	if l == nil {
		if call := cmp.Or(t.Source.Call, t.Entry); call != nil && (t.Source.Call != nil || listsOnlyEntries(t)) {
			return SortResult(m.Pass, call)
		}
		return nil, errors.New("the list may hold more than one element for each entry")
	}
	if stmt, ok := l.Syntax.(*ast.RangeStmt); ok && t.TiedSort != nil {
		if fix, err := TieBreakSort(m.Pass, stmt, t.TiedSort); err == nil {
			return fix, nil
		}
	}
	return m.SortKeys(l)
}

// listsOnlyEntries reports whether each element of the list that t follows is known
// to stand for an entry of its own. A sort would part a key from the value after
// it, or move a heading. A trace that only escapes keeps no mark to tell by.
func listsOnlyEntries(t *flow.Trace) bool {
	return !t.Source.Spreads && len(t.Sinks)+len(t.Outputs) > 0 &&
		!slices.ContainsFunc(t.Sinks, func(s flow.Sink) bool { return s.Mark.Mixed }) &&
		!slices.ContainsFunc(t.Outputs, func(o flow.Output) bool { return o.Mark.Mixed })
}

// Assertion mends a test that expects a list from a map in one order.
func (m Mender) Assertion(a *testinput.Asserted) (*analysis.SuggestedFix, error) {
	err := errors.New("the assertion has no form that ignores order")
	if call, ok := a.Sink.Assertion.Syntax.(*ast.CallExpr); ok && a.Sink.Mark.State == flow.List && a.Sink.Path == "" {
		var fix *analysis.SuggestedFix
		if fix, err = OrderFreeAssertion(m.Pass, call); err == nil {
			return fix, nil
		}
	}
	// A test usually expects the order of its fixture, so only then will sorting satisfy it.
	if a.HasSortedFixture() {
		return m.Sort(a.Trace)
	}
	return nil, err
}

// Example declares the output of the example that t runs through to be unordered.
func (m Mender) Example(t *flow.Trace) (*analysis.SuggestedFix, error) {
	return UnorderedOutput(m.Pass, t.Func.Decl.Syntax.(*ast.FuncDecl))
}
