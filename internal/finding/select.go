package finding

import (
	"cmp"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// The names of the checks.
const (
	MapMutate   = "mapmutate"
	EarlyReturn = "earlyreturn"
	OrderLeak   = "orderleak"
	FlakyAssert = "flakyassert"

	// DirectiveCheck stands in for a check in findings about ignore directives.
	DirectiveCheck = "directive"
)

// Checks lists the checks. Where two find fault with one loop, the first speaks.
var Checks = []string{MapMutate, EarlyReturn, OrderLeak, FlakyAssert}

// A Policy says which findings a user wants.
type Policy struct {
	Strict bool
	Checks []string // nil for all
	// HostNolint leaves //nolint comments to the driver.
	HostNolint bool
	// Complete says that the findings are those of all checks, so that a
	// directive which matches none of them is stale.
	Complete bool
}

// Select returns the findings to report, out of all that were found at either level.
func (p Policy) Select(pass *analysis.Pass, all []Finding) *Result {
	sorted := p.applyComments(pass, all)
	result := new(Result)
	fixer := newFixer(pass, sorted.generated)
	for _, f := range onePerCause(sorted.open, slices.Concat(sorted.ignored, sorted.nolint)) {
		if p.shows(f) {
			f.Fix, f.Declined = fixer.fix(f)
			result.Findings = append(result.Findings, f)
		} else {
			result.StrictOnly++
		}
	}
	dropClashingFixes(result.Findings)
	if p.HostNolint {
		// The host will drop these, but has to see that its comments are in use.
		hidden := func(f Finding) bool { return !p.shows(f) }
		result.Findings = append(result.Findings, slices.DeleteFunc(sorted.nolint, hidden)...)
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int {
		x, y := pass.Fset.PositionFor(a.Pos, false), pass.Fset.PositionFor(b.Pos, false)
		return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Offset, y.Offset))
	})
	return result
}

func (p Policy) shows(f Finding) bool { return p.Strict || f.Level == Default }

// A triage holds the findings of the wanted checks by what silences them.
type triage struct {
	open, ignored, nolint []Finding
	generated             map[*token.File]bool // whose findings are in none of them
}

func (p Policy) applyComments(pass *analysis.Pass, all []Finding) triage {
	t := triage{generated: map[*token.File]bool{}}
	byFile := map[*token.File][]Finding{}
	for _, f := range all {
		file := pass.Fset.File(f.Pos)
		byFile[file] = append(byFile[file], f)
	}
	for _, file := range pass.Files {
		if program.IsGenerated(file) {
			t.generated[pass.Fset.File(file.FileStart)] = true
			continue
		}
		s := readSuppressions(pass.Fset, file)
		var lines []int
		for _, f := range byFile[s.file] {
			lines = append(lines, s.line(f.Pos))
		}
		keep := func(f Finding) {
			if s.hasNolint(f.Pos) {
				t.nolint = append(t.nolint, f)
			} else {
				t.open = append(t.open, f)
			}
		}
		for _, f := range byFile[s.file] {
			d := s.directiveFor(f.Pos, lines)
			if d != nil {
				d.used = true
			}
			switch {
			case p.Checks != nil && !slices.Contains(p.Checks, f.Check):
			case d != nil:
				t.ignored = append(t.ignored, f)
			default:
				keep(f)
			}
		}
		if p.Complete {
			for _, fault := range s.faults() {
				keep(fault)
			}
		}
	}
	return t
}

// onePerCause keeps the weightiest finding about each loop, and one at each
// position. Every flaky assertion is a cause of its own. Once a user has
// dismissed a finding, the strict level does not bring its loop up again.
func onePerCause(findings, silenced []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(slices.Index(Checks, a.Check), slices.Index(Checks, b.Check)))
	})
	dismissed, spoken, taken := map[token.Pos]bool{}, map[token.Pos]bool{}, map[token.Pos]bool{}
	for _, f := range silenced {
		dismissed[f.Cause] = dismissed[f.Cause] || f.Check != FlakyAssert
	}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		if taken[f.Pos] || f.Check != FlakyAssert && (spoken[f.Cause] || f.Level == Strict && dismissed[f.Cause]) {
			return true
		}
		taken[f.Pos] = true
		spoken[f.Cause] = spoken[f.Cause] || f.Check != FlakyAssert
		return false
	})
}
