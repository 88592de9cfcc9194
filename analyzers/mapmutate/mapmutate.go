package mapmutate

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
)

//go:embed doc.go
var doc string

// Analyzer is the mapmutate check.
var Analyzer = check.New(finding.MapMutate, doc, func(pass *check.Pass) check.Findings {
	return check.Apply(pass, pass.Loops, rules)
})

var rules = []check.Rule[*loop.Loop]{
	{Name: "partial-sweep", Match: partialSweep},
	{Name: "one-of-many", Match: oneOfMany},
	{Name: "rekeying", Match: rekeying},
	{Name: "change-and-exit", Level: finding.Strict, Match: changeAndExit},
	{Name: "other-entry", Level: finding.Strict, Match: otherEntry},
}

// partialSweep matches
//
//	for k, v := range m {
//		if !done(v) { return false }
//		delete(m, k)
//	}
func partialSweep(pass *check.Pass, l *loop.Loop) *finding.Finding {
	sweep, blockers := l.Sweep()
	if sweep == nil {
		return nil
	}
	f := check.AtLoop(l, "loop deletes from %s but can %s early, so map order decides which entries remain; finish the loop, then decide",
		l.MapName, verb(blockers[0]))
	relateChange(f, sweep)
	for _, x := range blockers {
		check.Relate(f, x.Pos(), check.LoopLeft)
	}
	check.Offer(pass, f, func(m fixes.Mender) (*analysis.SuggestedFix, error) { return m.FinishSweep(l, blockers) })
	return f
}

// oneOfMany matches
//
//	for k, v := range m {
//		if expired(v) { delete(m, k); return }
//	}
func oneOfMany(_ *check.Pass, l *loop.Loop) *finding.Finding {
	deletion, x := l.OneOfMany()
	// A test that spoils its fixture does not mind which entry goes.
	if deletion == nil || l.Func.Decl.ServesTests() {
		return nil
	}
	f := check.AtLoop(l, "loop deletes one entry of %s and stops although several can qualify, so map order decides which goes; "+
		"delete them all, or choose one", l.MapName)
	return check.Relate(relateChange(f, deletion), x.Pos(), check.LoopLeft)
}

// rekeying matches
//
//	for k, v := range m { m[prefix+k] = v }
func rekeying(pass *check.Pass, l *loop.Loop) *finding.Finding {
	store := l.Rekeying()
	if store == nil {
		return nil
	}
	f := check.AtLoop(l, "loop stores new keys in %s while ranging over it, so map order decides which of them it visits again; "+
		"store them after the loop", l.MapName)
	check.Offer(pass, f, func(m fixes.Mender) (*analysis.SuggestedFix, error) { return m.Rekey(l, store) })
	return relateChange(f, store)
}

// changeAndExit matches any change to the map that an exit leaves half done, or
// that is made for whichever entry takes the exit.
func changeAndExit(_ *check.Pass, l *loop.Loop) *finding.Finding {
	for _, x := range l.Exits {
		changes := x.Unfinished()
		if !x.Pinned && !x.OnlyEntry() {
			changes = append(changes, x.Effects...)
		}
		for _, e := range changes {
			if e.ChangesMap() && (e.Repeats || e.Uses() != 0 && e.Survives(x)) {
				f := check.AtLoop(l, "loop changes %s and can %s early, so map order decides what it holds afterwards; "+
					"finish the loop, or go through sorted keys", l.MapName, verb(x))
				return check.Relate(relateChange(f, e), x.Pos(), check.LoopLeft)
			}
		}
	}
	return nil
}

// otherEntry matches a change to an entry that the loop may or may not have visited.
func otherEntry(_ *check.Pass, l *loop.Loop) *finding.Finding {
	e := l.OtherEntryChange()
	if e == nil {
		return nil
	}
	return relateChange(check.AtLoop(l, "loop changes entries of %s other than the current one, so map order decides which it visits; "+
		"make the changes after the loop", l.MapName), e)
}

func verb(x *loop.Exit) string {
	if x.Returns {
		return "return"
	}
	return "stop"
}

func relateChange(f *finding.Finding, change *loop.Effect) *finding.Finding {
	if change.Op == effect.Insert {
		return check.Relate(f, change.Pos(), "entry stored here")
	}
	return check.Relate(f, change.Pos(), "entry deleted here")
}
