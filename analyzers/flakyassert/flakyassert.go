package flakyassert

import (
	_ "embed"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/testinput"
)

//go:embed doc.go
var doc string

// Analyzer is the flakyassert check.
var Analyzer = check.New(finding.FlakyAssert, doc, func(pass *check.Pass) check.Findings {
	var asserted []*testinput.Asserted
	for _, t := range pass.Traces {
		for _, s := range t.Sinks {
			if s.Kind == known.Assertion && !s.Mark.Doubtful && !s.Assertion.Lenient {
				asserted = append(asserted, testinput.NewAsserted(pass.Literals, pass.Effects, t, s))
			}
		}
	}
	return slices.Concat(check.Apply(pass, asserted, rules), check.Apply(pass, pass.Traces, exampleRules))
})

var rules = []check.Rule[*testinput.Asserted]{
	{Name: "map-state", Match: mapState},
	{Name: "ordered", Match: ordered},
	{Name: "indexed", Match: indexed},
	{Name: "exact-pick", Match: exactPick},
}

func atAssertion(pass *check.Pass, a *testinput.Asserted, format string, args ...any) *finding.Finding {
	site, _ := a.Trace.Site()
	f := &finding.Finding{Pos: a.Sink.Pos, End: a.Sink.End, Cause: site, Message: "flaky assertion: " + fmt.Sprintf(format, args...)}
	check.RelateSource(pass, f, a.Trace)
	return f
}

// mapState matches
//
//	ledger.Settled()
//	require.Equal(t, want, ledger.waiting)
func mapState(pass *check.Pass, a *testinput.Asserted) *finding.Finding {
	source := a.Trace.Source
	if a.Sink.Mark.State != flow.Partial || !pinsState(a) {
		return nil
	}
	switch entries := a.Entries(); source.Cause {
	case flow.Sweeps, flow.Rekeys:
		if entries == testinput.AtMostOne {
			return nil
		}
	case flow.Fails:
		if entries != testinput.Several || !a.ExpectsError() {
			return nil
		}
	default:
		if entries != testinput.Several {
			return nil
		}
	}
	if source.Cause == flow.Fails || source.Cause == flow.Interrupted {
		return atAssertion(pass, a, "%s stops half way through %s, so map order decides how much it has done; assert only what holds in any order",
			source.Func, source.Map)
	}
	return atAssertion(pass, a, "%s leaves %s in a state that depends on map order", source.Func, source.Map)
}

// pinsState reports whether the assertion holds for only some of the states
// that its loop can leave.
func pinsState(a *testinput.Asserted) bool {
	cause := a.Trace.Source.Cause
	switch a.Pins() {
	case testinput.Contents:
		return true
	case testinput.Size:
		return cause != flow.Evicts // how many go is certain, if not which
	case testinput.Absence:
		return true
	case testinput.Presence:
		return cause != flow.Sweeps // an entry that blocks a sweep stays in any order
	}
	return false // in particular, whether anything at all is left does not depend on order
}

// ordered matches
//
//	assert.Equal(t, []string{"a", "b"}, keys(m))
func ordered(pass *check.Pass, a *testinput.Asserted) *finding.Finding {
	mark := a.Sink.Mark
	if !mark.State.IsOrder() || !a.ExpectsOneOrder() {
		return nil
	}
	f := atAssertion(pass, a, "%s is expected in one order; compare without regard to order, or sort it", check.Subject(a.Trace, mark))
	check.Offer(pass, f, func(m fixes.Mender) (*analysis.SuggestedFix, error) { return m.Assertion(a) })
	return f
}

// indexed matches
//
//	assert.Equal(t, "b", keys(m)[1])
func indexed(pass *check.Pass, a *testinput.Asserted) *finding.Finding {
	if a.Sink.Mark.State != flow.Element || !a.ExpectsOnePosition() {
		return nil
	}
	return atAssertion(pass, a, "%s is checked by position; look the element up, or sort first", check.Subject(a.Trace, a.Sink.Mark))
}

// exactPick matches
//
//	err := validate(map[string]int{"a": -1, "b": -1})
//	assert.EqualError(t, err, "a is negative")
func exactPick(pass *check.Pass, a *testinput.Asserted) *finding.Finding {
	if a.Sink.Mark.State != flow.Pick {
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
