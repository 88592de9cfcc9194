package flakyassert

import (
	_ "embed"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
)

//go:embed doc.go
var doc string

// Analyzer is the flakyassert check.
var Analyzer = check.New(finding.FlakyAssert, doc, []check.Rule{
	{Kind: hazard.MapState, Word: mapState},
	{Kind: hazard.Ordered, Word: ordered},
	{Kind: hazard.Indexed, Word: indexed},
	{Kind: hazard.ExactPick, Word: exactPick},
	{Kind: hazard.Example, Word: example},
})

func say(d *check.Draft, what, format string, args ...any) {
	d.Say("flaky "+what+": "+format, args...)
	d.RelateTrail()
}

func mapState(d *check.Draft) {
	source := d.Trace.Source
	if source.Cause == flow.Fails || d.Sink.Mark.Done {
		say(d, "assertion", "%s stops half way through %s, so map order decides how much it has done; assert only what holds in any order",
			source.Func, source.Map)
	} else {
		say(d, "assertion", "%s leaves %s in a state that depends on map order", source.Func, source.Map)
	}
}

func ordered(d *check.Draft) {
	say(d, "assertion", "%s is expected in one order; compare without regard to order, or sort it", d.Subject())
	d.Offer(func(m fixes.Fixer) (*fixes.Fix, error) { return m.Assertion(d.Asserted) })
}

func indexed(d *check.Draft) {
	say(d, "assertion", "%s is checked by position; look the element up, or sort first", d.Subject())
}

func exactPick(d *check.Draft) {
	source := d.Trace.Source
	say(d, "assertion", "%s stops at whichever entry of %s qualifies first, and the fixture has two; accept either, or give it one",
		source.Func, source.Map)
	if first, second, ok := d.Asserted.Candidates(); ok {
		d.Relate(first.Pos(), "this entry qualifies")
		d.Relate(second.Pos(), "and so does this one")
	}
}

func example(d *check.Draft) {
	remedy := "sort it"
	if d.Sink.Mark.Lines {
		remedy += `, or declare "Unordered output:"`
		d.Offer(func(m fixes.Fixer) (*fixes.Fix, error) { return m.Example(d.Asserted) })
	}
	say(d, "example", "%s is expected in one order; %s", d.Subject(), remedy)
}
