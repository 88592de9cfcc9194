package orderleak

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
)

//go:embed doc.go
var doc string

// Analyzer is the orderleak check.
var Analyzer = check.New(finding.OrderLeak, doc, func(pass *check.Pass) check.Findings {
	return slices.Concat(leaks(pass), check.Apply(pass, pass.Loops, writerRules), invertedByCalls(pass))
})

// A sinkRule says what order does at one kind of sink.
type sinkRule struct {
	name string
	harm string
	// certain reports whether the harm is evident enough for the default level.
	certain func(*check.Pass, *flow.Trace, flow.Sink) bool
	// chooses says that the sink selects entries, so that an arbitrary sort would
	// only make the selection arbitrary for good.
	chooses bool
}

func always(*check.Pass, *flow.Trace, flow.Sink) bool { return true }
func never(*check.Pass, *flow.Trace, flow.Sink) bool  { return false }

// Priorities matter only if one pattern is the start of another, and whoever
// fills a table that cannot be read has usually seen to it that none is.
func overlaps(pass *check.Pass, t *flow.Trace, _ flow.Sink) bool {
	l := t.Source.Loop
	if l == nil || l.ListsDelimitedKeys() || pass.Literals.Table(l.MapExpr) == nil {
		return false
	}
	_, ok := pass.Literals.Overlap(pass.Literals.Table(l.MapExpr), known.Prefix, false)
	return ok
}

var sinkRules = map[known.Sink]sinkRule{
	known.Hash:       {name: "hash", harm: "is hashed, so equal contents give different sums", certain: always},
	known.Checksum:   {name: "hash", harm: "is hashed, so equal contents give different sums", certain: always},
	known.Comparison: {name: "comparison", harm: "is compared in order, so equal contents can differ", certain: always},
	known.CacheKey:   {name: "key", harm: "becomes a map key, so equal contents give different keys", certain: always},
	known.Replacer:   {name: "replacer", harm: "sets the priorities of a Replacer, so overlapping patterns win at random", certain: overlaps, chooses: true},
	known.File:       {name: "output", harm: "is written to a file, which changes from run to run", certain: never},
	known.Generated:  {name: "output", harm: "goes into generated source, which changes from run to run", certain: always},
	known.Marshalled: {name: "output", harm: "is marshalled, so equal values encode differently", certain: always},
	known.Index:      {name: "position", harm: "is indexed, which gives an arbitrary entry", certain: never, chooses: true},
	known.Window:     {name: "position", harm: "is cut by position, which keeps arbitrary entries", certain: always},
	known.Pairing:    {name: "position", harm: "is paired by position with a list in another order", certain: always},
	known.Printed:    {name: "escape", harm: "is printed, in a new order each time", certain: never},
}

// leaks returns a finding for each sink that order reaches, and at the strict
// level for each source whose order is lost from sight.
func leaks(pass *check.Pass) check.Findings {
	var findings check.Findings
	for _, t := range pass.Traces {
		if t.Source.Cause != flow.Lists {
			continue
		}
		site, siteEnd := t.Site()
		for _, s := range t.Sinks {
			rule, ok := sinkRules[s.Kind]
			if !ok {
				continue
			}
			f := &finding.Finding{Rule: rule.name, Level: finding.Strict, Pos: s.Pos, End: s.End, Cause: site}
			// What a test does with order is for flakyassert to judge.
			if !s.Mark.Doubtful && !t.Func.Decl.ServesTests() && rule.certain(pass, t, s) {
				f.Level = finding.Default
			}
			f.Message = fmt.Sprintf("%s %s; %s", check.Subject(t, s.Mark), rule.harm, remedy(rule, s.Mark))
			check.RelateSource(pass, f, t)
			check.Relate(f, s.Inner, "it is used here")
			if !rule.chooses || s.Mark.Tied {
				check.OfferSort(pass, f, t)
			}
			findings = append(findings, *f)
		}
		if t.Escape.IsValid() {
			f := &finding.Finding{Rule: "escape", Level: finding.Strict, Pos: site, End: siteEnd, Cause: site}
			check.OfferSort(pass, f, t)
			f.Message = fmt.Sprintf("%s is not provably sorted before it is handed on; sort it first", check.Subject(t, flow.Mark{}))
			check.RelateSource(pass, f, t)
			findings = append(findings, *check.Relate(f, t.Escape, "it is handed on here"))
		}
	}
	return findings
}

func remedy(rule sinkRule, mark flow.Mark) string {
	switch {
	case mark.Tied:
		return "break the sort's ties by the key"
	case rule.chooses:
		return "choose an order that means something, since any fixed one would only hide the choice"
	}
	return "sort it first"
}
