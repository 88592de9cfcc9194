package report

import (
	"cmp"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/program"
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
	kept, silenced, faults := p.suppress(pass, all)
	wanted := func(findings []Finding) []Finding {
		return slices.DeleteFunc(findings, func(f Finding) bool { return p.Checks != nil && !slices.Contains(p.Checks, f.Check) })
	}
	result := &Result{Findings: faults}
	for _, f := range onePerCause(wanted(kept), wanted(silenced)) {
		if p.Strict || f.Level == Default {
			result.Findings = append(result.Findings, f)
		} else {
			result.StrictOnly++
		}
	}
	dropClashingFixes(result.Findings)
	slices.SortStableFunc(result.Findings, func(a, b Finding) int {
		x, y := pass.Fset.PositionFor(a.Pos, false), pass.Fset.PositionFor(b.Pos, false)
		return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Offset, y.Offset))
	})
	return result
}

// suppress sorts findings into those that comments silence and the rest, and
// drops what would touch a generated file.
func (p Policy) suppress(pass *analysis.Pass, all []Finding) (kept, silenced, faults []Finding) {
	generated := map[*token.File]bool{}
	for _, file := range pass.Files {
		generated[pass.Fset.File(file.FileStart)] = program.IsGenerated(file)
	}
	for _, file := range pass.Files {
		s := readSuppressions(pass.Fset, file)
		if generated[s.file] {
			continue
		}
		var findings []Finding
		var lines []int
		for _, f := range all {
			if pass.Fset.File(f.Pos) == s.file {
				findings, lines = append(findings, f), append(lines, s.line(f.Pos))
			}
		}
		for _, f := range findings {
			if f.Fix != nil && slices.ContainsFunc(f.Fix.TextEdits, func(edit analysis.TextEdit) bool { return generated[pass.Fset.File(edit.Pos)] }) {
				f.Fix = nil
			}
			d := s.directiveFor(f.Pos, lines)
			if d != nil {
				d.used = true
			}
			if d != nil || !p.HostNolint && s.hasNolint(f.Pos) {
				silenced = append(silenced, f)
			} else {
				kept = append(kept, f)
			}
		}
		if p.Complete {
			faults = append(faults, slices.DeleteFunc(s.faults(), func(f Finding) bool { return !p.HostNolint && s.hasNolint(f.Pos) })...)
		}
	}
	return kept, silenced, faults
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

// dropClashingFixes removes each fix that overlaps or repeats an earlier one,
// since drivers give up on a whole file when fixes overlap. A shared import is
// no clash.
func dropClashingFixes(findings []Finding) {
	var edits []analysis.TextEdit
	same := func(a, b analysis.TextEdit) bool {
		return a.Pos == b.Pos && a.End == b.End && string(a.NewText) == string(b.NewText)
	}
	for i, f := range findings {
		if f.Fix == nil {
			continue
		}
		novel, clashes := false, false
		for _, edit := range f.Fix.TextEdits {
			if slices.ContainsFunc(edits, func(earlier analysis.TextEdit) bool { return same(edit, earlier) }) {
				continue
			}
			novel = true
			clashes = clashes || slices.ContainsFunc(edits, func(earlier analysis.TextEdit) bool {
				return edit.Pos < earlier.End && earlier.Pos < edit.End
			})
		}
		if clashes || !novel {
			findings[i].Fix = nil
		} else {
			edits = append(edits, f.Fix.TextEdits...)
		}
	}
}
