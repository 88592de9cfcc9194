package earlyreturn

import (
	_ "embed"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
)

//go:embed doc.go
var doc string

// Analyzer is the earlyreturn check.
var Analyzer = check.New(finding.EarlyReturn, doc, func(pass *check.Pass) check.Findings {
	return check.Apply(pass, pass.Loops, rules)
})

var rules = []check.Rule[*loop.Loop]{
	{Name: "overlapping-table", Match: overlappingTable},
	{Name: "conflicting-verdicts", Match: conflictingVerdicts},
	{Name: "abandoned-work", Match: abandonedWork},
	{Name: "first-difference", Match: firstDifference},
	{Name: "any-exit", Level: finding.Strict, Match: anyExit},
}

// overlappingTable matches
//
//	for suffix, kind := range map[string]Kind{".gz": Gzip, ".tar.gz": Tar} {
//		if strings.HasSuffix(name, suffix) { return kind }
//	}
func overlappingTable(pass *check.Pass, l *loop.Loop) *finding.Finding {
	for _, x := range l.DecidingExits() {
		kind, ok := x.KeyPattern()
		if !ok || !x.Picks() {
			continue
		}
		table := pass.Literals.Table(l.MapExpr)
		if table == nil {
			return nil
		}
		clash, ok := pass.Literals.Overlap(table, kind, x.Takes()&loop.OnKey == 0)
		if !ok {
			continue
		}
		first, _ := pass.Literals.Pattern(clash.First.Key)
		second, _ := pass.Literals.Pattern(clash.Second.Key)
		f := check.AtLoop(l, "the first %s in %s that matches wins, but %q and %q can both match, so map order decides; "+
			"keep the rows in a slice, by priority", kind, l.MapName, first, second)
		check.Relate(f, clash.First.Pos(), "this key matches")
		check.Relate(f, clash.Second.Pos(), "and so does this one")
		return check.Relate(f, x.Pos(), check.LoopLeft)
	}
	return nil
}

// conflictingVerdicts matches
//
//	for k := range m {
//		if denied(k) { return false }
//		if allowed(k) { return true }
//	}
func conflictingVerdicts(_ *check.Pass, l *loop.Loop) *finding.Finding {
	yes, no := l.Verdicts()
	if yes == nil {
		return nil
	}
	f := check.AtLoop(l, "loop over %s can give opposite answers for different entries and returns the first, so map order decides; "+
		"look at every entry, and settle which answer wins", l.MapName)
	return check.Relate(check.Relate(f, yes.Pos(), check.LoopLeft), no.Pos(), check.LoopLeft)
}

// abandonedWork matches
//
//	for _, v := range m {
//		if v.muted { return }
//		v.notify()
//	}
func abandonedWork(pass *check.Pass, l *loop.Loop) *finding.Finding {
	var work *loop.Effect
	exits := slices.DeleteFunc(l.DecidingExits(), func(x *loop.Exit) bool {
		skipped := x.SkippedWork()
		if skipped != nil {
			work = skipped
		}
		return skipped == nil
	})
	if len(exits) == 0 {
		return nil
	}
	f := check.AtLoop(l, "loop over %s stops at an entry that it skips, so map order decides which of the others get their turn; "+
		"use continue", l.MapName)
	for _, x := range exits {
		check.Relate(f, x.Pos(), check.LoopLeft)
	}
	check.Relate(f, work.Pos(), "the remaining entries miss this")
	check.Offer(pass, f, func(m fixes.Mender) (*analysis.SuggestedFix, error) { return m.Continue(l, exits) })
	return f
}

// firstDifference matches
//
//	for k, v := range want {
//		if have[k] != v { have[k] = v; return true }
//	}
func firstDifference(_ *check.Pass, l *loop.Loop) *finding.Finding {
	for _, x := range l.DecidingExits() {
		i := slices.IndexFunc(x.Effects, func(e *loop.Effect) bool {
			return e.Op == effect.Insert && l.IsKey(e.Key) && e.Survives(x) &&
				slices.ContainsFunc(x.Conditions, l.Differs)
		})
		if i < 0 || x.IsLookup() || x.HandsOver() {
			continue
		}
		f := check.AtLoop(l, "loop over %s mends the first difference and stops, so map order decides which differences remain; "+
			"mend them all, then report the change", l.MapName)
		return check.Relate(check.Relate(f, x.Effects[i].Pos(), "entry stored here"), x.Pos(), check.LoopLeft)
	}
	return nil
}

// anyExit matches every exit that is not provably harmless.
func anyExit(_ *check.Pass, l *loop.Loop) *finding.Finding {
	for _, x := range l.Exits {
		var harm string
		switch {
		case x.Kind == loop.Cancellation:
			continue // when it comes is a matter of timing anyway
		case len(x.Unfinished()) > 0:
			harm = "which entries it has dealt with by then"
		case x.Picks():
			harm = "which entry supplies the outcome"
		case x.Rival() != nil:
			harm = "which way out it takes"
		case x.Erratic():
			harm = "whether it does"
		default:
			continue
		}
		f := check.AtLoop(l, "loop over %s can stop early, and map order decides %s; go through sorted keys, or look at every entry",
			l.MapName, harm)
		return check.Relate(f, x.Pos(), check.LoopLeft)
	}
	return nil
}
