package fixes

import (
	"cmp"
	"errors"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
	"github.com/mapmutcheck/mapmutcheck/internal/model/testinput"
)

// A Mender makes the fixes of one package. Each method returns a fix, or the
// reason why it has none. The caller must have sole access to the model.
type Mender struct {
	Pass  *analysis.Pass
	Model *summary.Package
}

func (m Mender) code() Code { return Code{Pass: m.Pass, Footprints: m.Model.Footprints} }

var errNoRange = errors.New("the loop is not a range statement; change it by hand")

// FinishSweep makes l go on past the exits that block its sweep, and leave afterwards.
func (m Mender) FinishSweep(l *loop.Loop, blockers []*loop.Exit) (*analysis.SuggestedFix, error) {
	return m.getPast(FinishSweep, l, blockers)
}

// Continue makes l skip the entries at which it now takes the given exits.
func (m Mender) Continue(l *loop.Loop, exits []*loop.Exit) (*analysis.SuggestedFix, error) {
	return m.getPast(Continue, l, exits)
}

// getPast applies mend to l, together with any other map loop whose work the exits leave half done.
func (m Mender) getPast(mend func(Code, Sweep) (*analysis.SuggestedFix, error), l *loop.Loop, exits []*loop.Exit) (*analysis.SuggestedFix, error) {
	errUnclear := errors.New("the exits cannot be told apart; give each its own statement")
	statements, ok := l.Statements(exits)
	if !ok {
		return nil, errUnclear
	}
	var sweep *Sweep
	finishable := true
	for _, other := range slices.Backward(m.Model.Loops) { // inner ones first
		shared := slices.DeleteFunc(slices.Clone(other.Exits), func(x *loop.Exit) bool { return !slices.Contains(statements, x.Stmt) })
		searches := !slices.ContainsFunc(shared, func(x *loop.Exit) bool { return len(x.Unfinished()) > 0 })
		if len(shared) == 0 || other != l && sweep == nil && searches && program.Encloses(l.Syntax, other.Pos()) {
			continue
		}
		if own, ok := other.Statements(shared); !ok || !slices.Equal(own, statements) {
			return nil, errUnclear
		}
		if sweep != nil && sweep.Inner != nil {
			return nil, errors.New("the exit leaves three map loops; move the inner ones to functions that give a verdict")
		}
		sweep = &Sweep{Loop: other.Syntax, Key: other.KeyNumber(), StopsOn: other.StopsOn() == loop.OnTrue, Exits: statements, Inner: sweep}
		finishable = finishable && other.CanFinish(shared)
	}
	if sweep == nil {
		return nil, errUnclear
	}
	// The reasons that mend gives are the more exact.
	fix, err := mend(m.code(), *sweep)
	if err == nil && !finishable {
		return nil, errors.New("order would still decide what the loop does without this exit; go through sorted keys")
	}
	return fix, err
}

// Rekey postpones store, which adds to l's own map, until after the loop.
func (m Mender) Rekey(l *loop.Loop, store *loop.Effect) (*analysis.SuggestedFix, error) {
	stmt, ok := l.Syntax.(*ast.RangeStmt)
	if !ok {
		return nil, errNoRange
	}
	if !l.CanPostpone(store) {
		return nil, cannotRekey("order matters to the loop in other ways too")
	}
	return Rekey(m.code(), stmt)
}

// TieBreak lets the key decide between the entries that compete at winner.
func (m Mender) TieBreak(l *loop.Loop, winner *loop.Effect) (*analysis.SuggestedFix, error) {
	stmt, ok := l.Syntax.(*ast.RangeStmt)
	if !ok {
		return nil, errNoRange
	}
	guard := l.EnclosingIf(winner.Pos())
	if guard == nil || !l.OrderlessBut(func(e *loop.Effect) bool { return e.Block == winner.Block }) {
		return nil, errors.New("order matters to the loop in other ways too; go through sorted keys")
	}
	return TieBreak(m.code(), stmt, guard)
}

// SortKeys makes l go through sorted keys.
func (m Mender) SortKeys(l *loop.Loop) (*analysis.SuggestedFix, error) {
	if err := cmp.Or(sortWouldChoose(l), sortWouldCost(l)); err != nil {
		return nil, err
	}
	if listing, ok := l.Snapshot.(*ast.CallExpr); ok {
		return SortResult(m.code(), listing)
	}
	stmt, ok := l.Syntax.(*ast.RangeStmt)
	if !ok {
		return nil, errNotMap
	}
	return SortKeys(m.code(), stmt)
}

// sortWouldChoose returns an error if sorted keys would settle for good something
// that is the author's to decide.
func sortWouldChoose(l *loop.Loop) error {
	switch {
	case slices.ContainsFunc(l.Effects, (*loop.Effect).Collides):
		return errors.New("two entries may land on one key; decide how they combine")
	case slices.ContainsFunc(l.Effects, (*loop.Effect).ReplacesKey):
		return errors.New("one replacement may change what another finds; decide which comes first, and keep them in a slice")
	}
	return nil
}

// sortWouldCost returns an error if sorting all the keys would be most of what l does.
func sortWouldCost(l *loop.Loop) error {
	drains := slices.ContainsFunc(l.Effects, (*loop.Effect).DeletesEntry)
	for _, x := range l.Exits {
		if drains || !x.Fails() {
			return errors.New("the loop may stop after a few entries, and sorting all the keys each time could be far slower; " +
				"if it matters which entries it takes, keep them in order")
		}
	}
	conflicts := map[loop.Conflict]bool{}
	for _, e := range l.Effects {
		conflicts[e.Conflict()] = true
	}
	if delete(conflicts, loop.Commutes); conflicts[loop.Rounding] && len(conflicts) == 1 && len(l.Listings()) == 0 {
		return errors.New("sorting the keys would make this sum many times slower; sort them if its last digits matter, or add up integers")
	}
	return nil
}

// Sort gives one order to the data of t, and to other data in map order that
// meets it in a sink. It edits only this package: order from another is sorted
// where it comes in.
func (m Mender) Sort(t *flow.Trace) (*analysis.SuggestedFix, error) {
	fix, err := m.sortSource(t)
	if err != nil {
		return nil, err
	}
	for _, other := range m.Model.Traces {
		if other.Func != t.Func || other.Source == t.Source || other.Source.Cause != flow.Lists || !shareSink(t, other) {
			continue
		}
		if more, err := m.sortSource(other); err == nil {
			fix = combine(fix, more)
		}
	}
	return fix, nil
}

func shareSink(a, b *flow.Trace) bool {
	return slices.ContainsFunc(a.Sinks, func(x flow.Sink) bool {
		return slices.ContainsFunc(b.Sinks, func(y flow.Sink) bool { return x.Pos == y.Pos && x.Kind == y.Kind })
	})
}

func (m Mender) sortSource(t *flow.Trace) (*analysis.SuggestedFix, error) {
	l := t.Source.Loop
	if l == nil {
		return m.sortCall(t)
	}
	// A tie-break orders that one list, and leaves all else to the map.
	stmt, isRange := l.Syntax.(*ast.RangeStmt)
	if listings := l.Listings(); isRange && t.TiedSort != nil && len(listings) == 1 {
		if l.OrderlessBut(func(e *loop.Effect) bool { return e == listings[0].Effect }) {
			if fix, err := TieBreakSort(m.code(), stmt, t.TiedSort); err == nil {
				return fix, nil
			}
		}
	}
	return m.SortKeys(l)
}

// sortCall sorts the result of the call that brings t into the package.
func (m Mender) sortCall(t *flow.Trace) (*analysis.SuggestedFix, error) {
	call := cmp.Or(t.Source.Call, t.Entry)
	switch {
	case call == nil:
		return nil, errors.New("the order comes from another package; sort it there")
	case slices.ContainsFunc(t.Sinks, func(s flow.Sink) bool { return s.Kind == known.Pairing }):
		return nil, errors.New("the list is matched by position with another; build both from the same sorted keys")
	}
	return SortResult(m.code(), call)
}

// Assertion mends a test that expects a list from a map in one order.
func (m Mender) Assertion(a *testinput.Asserted) (*analysis.SuggestedFix, error) {
	err := errNoOrderFreeForm
	if call, ok := a.Sink.Assertion.Syntax.(*ast.CallExpr); ok && a.Sink.Mark.State == flow.List && a.Sink.Path == "" {
		var fix *analysis.SuggestedFix
		if fix, err = OrderFreeAssertion(m.code(), call); err == nil {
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
	return UnorderedOutput(m.code(), t.Func.Decl.Syntax.(*ast.FuncDecl))
}
