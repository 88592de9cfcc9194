package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
)

// Subject names, for a message, the data that t follows.
func Subject(t *flow.Trace, mark flow.Mark) string {
	subject := "data in the map order of " + t.Source.Map
	if t.From != nil {
		subject = fmt.Sprintf("data that %s takes from %s in map order", t.Source.Func, t.Source.Map)
	}
	if mark.Tied {
		subject += ", which a sort with ties does not remove,"
	}
	return subject
}

// RelateSource points f to where the order of t comes from.
func RelateSource(pass *Pass, f *finding.Finding, t *flow.Trace) {
	Relate(f, pass.SourcePos(t.Source), OrderFrom)
	if t.TiedSort != nil {
		Relate(f, t.TiedSort.Pos(), "this sort can tie")
	}
}

// OfferSort offers the fixes that give the data of t one order. They edit only
// this package: order from another is sorted where it comes in.
func OfferSort(pass *Pass, f *finding.Finding, t *flow.Trace) {
	l := t.Source.Loop
	if l == nil {
		if call := cmp.Or(t.Source.Call, t.Entry); call != nil && (t.Source.Call != nil || listsOnlyEntries(t)) {
			f.Offer(func() (*analysis.SuggestedFix, error) { return fixes.SortResult(pass.Pass, call) })
		}
		return
	}
	if stmt, ok := l.Syntax.(*ast.RangeStmt); ok && t.TiedSort != nil {
		f.Offer(func() (*analysis.SuggestedFix, error) { return fixes.TieBreakSort(pass.Pass, stmt, t.TiedSort) })
	}
	OfferSortedKeys(pass, f, l)
}

// listsOnlyEntries reports whether each element of the list that t follows is known
// to stand for an entry of its own. A sort would part a key from the value after
// it, or move a heading. A trace that only escapes keeps no mark to tell by.
func listsOnlyEntries(t *flow.Trace) bool {
	return !t.Source.Spreads && len(t.Sinks)+len(t.Outputs) > 0 &&
		!slices.ContainsFunc(t.Sinks, func(s flow.Sink) bool { return s.Mark.Mixed }) &&
		!slices.ContainsFunc(t.Outputs, func(o flow.Output) bool { return o.Mark.Mixed })
}

// OfferSortedKeys offers the fix that makes l go through sorted keys.
func OfferSortedKeys(pass *Pass, f *finding.Finding, l *loop.Loop) {
	if listing, ok := l.Snapshot.(*ast.CallExpr); ok {
		f.Offer(func() (*analysis.SuggestedFix, error) { return fixes.SortResult(pass.Pass, listing) })
		return
	}
	// What a call does to a map that it can reach may not be known in full.
	mayChangeMap := slices.ContainsFunc(l.Effects, func(e *loop.Effect) bool {
		return e.ChangesMap() || e.Op == effect.Opaque || e.Op == effect.Delete
	})
	if stmt, ok := l.Syntax.(*ast.RangeStmt); ok {
		f.Offer(func() (*analysis.SuggestedFix, error) { return fixes.SortKeys(pass.Pass, stmt, mayChangeMap) })
	}
}
