package orderleak

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
	"github.com/mapmutcheck/mapmutcheck/internal/model/literal"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

const (
	chainedReplacement = "chained-replacement"
	collidingInversion = "colliding-inversion"
)

var writerRules = []check.Rule[*loop.Loop]{
	{Name: chainedReplacement, Match: clashingReplacements},
	{Name: "numbering", Match: numbering},
	{Name: collidingInversion, Match: invertedInLoop},
	{Name: chainedReplacement, Level: finding.Strict, Match: unknownReplacements},
	{Name: "tied-maximum", Level: finding.Strict, Match: tiedMaximum},
	{Name: "conflict", Level: finding.Strict, Match: conflict},
}

// clashingReplacements matches
//
//	for from, to := range map[string]string{"<": "&lt;", "&": "&amp;"} {
//		text = strings.ReplaceAll(text, from, to)
//	}
func clashingReplacements(pass *check.Pass, l *loop.Loop) *finding.Finding {
	f := atReplacement(l)
	if f == nil || l.Func.Decl.ServesTests() {
		return nil
	}
	table := pass.Literals.Table(l.MapExpr)
	if table == nil {
		return nil
	}
	clash, ok := pass.Literals.Chain(table)
	if !ok {
		return nil
	}
	// With the clash in view, which should come first is the author's choice.
	check.Relate(f, clash.First.Pos(), "this replacement")
	return check.Relate(f, clash.Second.Pos(), "changes what this one finds")
}

// unknownReplacements matches the same loop over a table that cannot be read.
// Whoever fills one has usually avoided clashes.
func unknownReplacements(pass *check.Pass, l *loop.Loop) *finding.Finding {
	f := atReplacement(l)
	if f == nil || pass.Literals.Table(l.MapExpr) != nil {
		return nil
	}
	check.OfferSortedKeys(pass, f, l)
	return f
}

func atReplacement(l *loop.Loop) *finding.Finding {
	replace := l.ChainedReplacement()
	if replace == nil {
		return nil
	}
	f := check.AtLoop(l, "each replacement from %s rewrites the result of the one before, so map order decides the text; "+
		"apply them in a fixed order", l.MapName)
	return check.Relate(f, replace.Pos(), "text rewritten here")
}

// numbering matches
//
//	for k := range m { number[k] = next; next++ }
func numbering(pass *check.Pass, l *loop.Loop) *finding.Finding {
	store := l.Numbering()
	// Numbers that go with a list in the same order are indexes into it.
	if store == nil || len(l.Listings()) > 0 || l.Func.Decl.ServesTests() {
		return nil
	}
	f := check.AtLoop(l, "loop numbers the entries of %s in map order, so the numbers change from run to run; go through sorted keys", l.MapName)
	check.OfferSortedKeys(pass, f, l)
	return check.Relate(f, store.Pos(), "number given here")
}

// invertedInLoop matches
//
//	for k, v := range map[string]int{"warn": 2, "warning": 2} { names[v] = k }
func invertedInLoop(pass *check.Pass, l *loop.Loop) *finding.Finding {
	if l.Inversion() == nil || pass.Program.IsParam(l.MapExpr) {
		return nil
	}
	f := check.AtLoop(l, "")
	if !describeCollision(pass, f, l.MapExpr) {
		return nil
	}
	return f
}

// invertedByCalls matches invert(table), where invert has such a loop.
func invertedByCalls(pass *check.Pass) check.Findings {
	var findings check.Findings
	for _, d := range pass.Program.Decls {
		if !slices.ContainsFunc(d.Outline().Callees, func(callee program.Callee) bool {
			return pass.Inverted(callee.Func).Kind != place.Nowhere
		}) {
			continue
		}
		for n := range ast.Preorder(d.Syntax) {
			call, ok := n.(*ast.CallExpr)
			if !ok {
				continue
			}
			fn := typeutil.StaticCallee(pass.TypesInfo, call)
			if fn == nil || pass.Inverted(fn.Origin()).Kind == place.Nowhere {
				continue
			}
			f := &finding.Finding{Rule: collidingInversion, Pos: call.Pos(), End: call.End(), Cause: call.Pos()}
			if describeCollision(pass, f, pass.Program.Argument(call, pass.Inverted(fn.Origin()).Index)) {
				findings = append(findings, *f)
			}
		}
	}
	return findings
}

// describeCollision completes f, if two keys of table have the same value.
func describeCollision(pass *check.Pass, f *finding.Finding, table ast.Expr) bool {
	var clash literal.Clash
	lit := pass.Literals.Table(table)
	if lit != nil {
		clash, _ = pass.Literals.Collision(lit)
	}
	if clash.First == nil {
		return false
	}
	f.Message = fmt.Sprintf("%s is inverted although %s and %s have the same value, so map order decides which one is kept; "+
		"spell out the inverse, with the one that should win",
		loop.Name(table), types.ExprString(clash.First.Key), types.ExprString(clash.Second.Key))
	check.Relate(f, clash.First.Pos(), "this key has the value")
	check.Relate(f, clash.Second.Pos(), "and so does this one")
	return true
}

// tiedMaximum matches
//
//	for k, n := range counts {
//		if n > most { most, winner = n, k }
//	}
func tiedMaximum(pass *check.Pass, l *loop.Loop) *finding.Finding {
	winner := l.UntiedWinner()
	if winner == nil {
		return nil
	}
	f := check.AtLoop(l, "loop keeps the key of the best entry in %s, but map order decides between entries that tie; break ties by the key",
		l.MapName)
	check.Offer(pass, f, func(m fixes.Mender) (*analysis.SuggestedFix, error) { return m.TieBreak(l, winner) })
	return check.Relate(f, winner.Pos(), "entries compete here")
}

var conflicts = map[loop.Conflict]string{
	loop.LastWriter:   "stores to one place for several entries, so map order decides which value stays",
	loop.Rounding:     "sums floating-point numbers, so map order decides how they round",
	loop.SharedCall:   "acts on something that all entries share, in map order",
	loop.CarriedState: "depends on what it has done for earlier entries, and map order decides which those are",
}

// conflict matches every effect that is not known to commute.
func conflict(pass *check.Pass, l *loop.Loop) *finding.Finding {
	for _, e := range l.Effects {
		kind := e.Conflict()
		if kind == loop.Commutes {
			continue
		}
		f := check.AtLoop(l, "loop over %s %s; go through sorted keys", l.MapName, conflicts[kind])
		// Where one entry wins, sorting would only hide that nobody chose it.
		if kind == loop.Rounding || kind == loop.SharedCall {
			check.OfferSortedKeys(pass, f, l)
		}
		return check.Relate(f, e.Pos(), "order matters here")
	}
	return nil
}
