package flakyassert

import (
	_ "embed"
	"fmt"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/check"
	"github.com/mapmutcheck/mapmutcheck/internal/fixture"
	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/orderflow"
	"github.com/mapmutcheck/mapmutcheck/internal/report"
	"github.com/mapmutcheck/mapmutcheck/internal/rewrite"
)

//go:embed doc.go
var doc string

// Analyzer is the flakyassert check.
var Analyzer = check.New(report.FlakyAssert, doc, func(pass *check.Pass) check.Findings {
	var asserted []*fixture.Asserted
	for _, t := range pass.Traces {
		for _, s := range t.Sinks {
			if s.Kind == known.Assertion && !s.Mark.Doubtful && !s.Assertion.Lenient {
				asserted = append(asserted, fixture.NewAsserted(pass.Literals, pass.Effects, t, s))
			}
		}
	}
	return slices.Concat(check.Apply(pass, asserted, rules), check.Apply(pass, pass.Traces, exampleRules))
})

var rules = []check.Rule[*fixture.Asserted]{
	{Name: "map-state", Match: mapState},
	{Name: "ordered", Match: ordered},
	{Name: "indexed", Match: indexed},
	{Name: "exact-pick", Match: exactPick},
}

func atAssertion(pass *check.Pass, a *fixture.Asserted, format string, args ...any) *report.Finding {
	site, _ := a.Trace.Site()
	f := &report.Finding{Pos: a.Sink.Pos, End: a.Sink.End, Cause: site, Message: "flaky assertion: " + fmt.Sprintf(format, args...)}
	check.RelateSource(pass, f, a.Trace)
	return f
}

// mapState matches
//
//	ledger.Settled()
//	require.Equal(t, want, ledger.waiting)
func mapState(pass *check.Pass, a *fixture.Asserted) *report.Finding {
	source := a.Trace.Source
	if a.Sink.Mark.State != orderflow.Partial || !pinsState(a) {
		return nil
	}
	switch entries := a.Entries(); source.Cause {
	case orderflow.Sweeps, orderflow.Rekeys:
		if entries == fixture.AtMostOne {
			return nil
		}
	case orderflow.Fails:
		if entries != fixture.Several || !a.ExpectsError() {
			return nil
		}
	default:
		if entries != fixture.Several {
			return nil
		}
	}
	if source.Cause == orderflow.Fails || source.Cause == orderflow.Interrupted {
		return atAssertion(pass, a, "%s stops half way through %s, so map order decides how much it has done; assert only what holds in any order",
			source.Func, source.Map)
	}
	return atAssertion(pass, a, "%s leaves %s in a state that depends on map order", source.Func, source.Map)
}

// pinsState reports whether the assertion holds for only some of the states
// that its loop can leave.
func pinsState(a *fixture.Asserted) bool {
	cause := a.Trace.Source.Cause
	switch a.Pins() {
	case fixture.Contents:
		return true
	case fixture.Size:
		return cause != orderflow.Evicts // how many go is certain, if not which
	case fixture.Absence:
		return true
	case fixture.Presence:
		return cause != orderflow.Sweeps // an entry that blocks a sweep stays in any order
	}
	return false // in particular, whether anything at all is left does not depend on order
}

// ordered matches
//
//	assert.Equal(t, []string{"a", "b"}, keys(m))
func ordered(pass *check.Pass, a *fixture.Asserted) *report.Finding {
	mark := a.Sink.Mark
	if !mark.State.IsOrder() || !a.ExpectsOneOrder() {
		return nil
	}
	f := atAssertion(pass, a, "%s is expected in one order; compare without regard to order, or sort it", check.Subject(a.Trace, mark))
	if call, ok := a.Sink.Assertion.Syntax.(*ast.CallExpr); ok && mark.State == orderflow.List && a.Sink.Path == "" {
		f.Offer(func() (*analysis.SuggestedFix, error) { return rewrite.OrderFreeAssertion(pass.Pass, call) })
	}
	// A test usually expects the order of its fixture, so only then will sorting satisfy it.
	if a.HasSortedFixture() {
		check.OfferSort(pass, f, a.Trace)
	}
	return f
}

// indexed matches
//
//	assert.Equal(t, "b", keys(m)[1])
func indexed(pass *check.Pass, a *fixture.Asserted) *report.Finding {
	if a.Sink.Mark.State != orderflow.Element || !a.ExpectsOnePosition() {
		return nil
	}
	return atAssertion(pass, a, "%s is checked by position; look the element up, or sort first", check.Subject(a.Trace, a.Sink.Mark))
}

// exactPick matches
//
//	err := validate(map[string]int{"a": -1, "b": -1})
//	assert.EqualError(t, err, "a is negative")
func exactPick(pass *check.Pass, a *fixture.Asserted) *report.Finding {
	if a.Sink.Mark.State != orderflow.Pick {
		return nil
	}
	first, second, ok := a.Candidates()
	if !ok {
		return nil
	}
	f := atAssertion(pass, a, "%s stops at whichever entry of %s qualifies first, and the fixture has two; accept either, or give it one",
		a.Trace.Source.Func, a.Trace.Source.Map)
	return check.Relate(check.Relate(f, first.Pos(), "this entry qualifies"), second.Pos(), "and so does this one")
}
