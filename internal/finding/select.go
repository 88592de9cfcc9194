package finding

import (
	"cmp"
	"go/token"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// The names of the checks.
const (
	MapMutate   = "mapmutate"
	EarlyReturn = "earlyreturn"
	OrderLeak   = "orderleak"
	FlakyAssert = "flakyassert"

	// DirectiveCheck stands in for a check in findings about directives.
	DirectiveCheck = "directive"
)

// Checks lists the checks.
var Checks = []string{MapMutate, EarlyReturn, OrderLeak, FlakyAssert}

// A Policy says which findings a user wants.
type Policy struct {
	Level  Level
	Checks []string // nil for all
	// Enable names the rules and checks whose findings are wanted at any level, and
	// Disable those of which none is. A rule's name wins over a check's, and
	// otherwise Disable has the last word.
	Enable, Disable []string
	// HostNolint leaves //nolint comments to the driver.
	HostNolint bool
	// Rules, unless nil, names every rule, and says that the findings are those of
	// all checks. Only then can the directives be checked.
	Rules []string
}

// Select returns the findings to report, out of all that were found at any level.
func (p Policy) Select(pass *analysis.Pass, found []Finding) *Result {
	comments := readComments(pass, found)
	all := slices.Clone(found)
	if p.Rules != nil {
		all = append(all, comments.faults(pass, p.Rules)...)
	}
	result, fixer := new(Result), newFixer(pass, comments.generated)
	hidden := map[token.Pos]Level{}
	for _, fault := range p.faults(all, comments) {
		head := &fault[0]
		if head.Fate == Reported && !p.shows(*head) {
			head.Fate = AboveLevel
			if level, ok := hidden[head.Cause]; !ok || head.Level < level {
				hidden[head.Cause] = head.Level
			}
		}
		if head.Fate == Reported {
			fixer.fixAll(fault)
			result.Findings = append(result.Findings, merged(fault))
		}
		result.All = append(result.All, fault...)
	}
	fixer.dropClashingFixes(result.Findings)
	for _, f := range result.Findings {
		delete(hidden, f.Cause)
	}
	for _, pos := range slices.SortedFunc(maps.Keys(hidden), func(a, b token.Pos) int { return comparePos(pass.Fset, a, b) }) {
		result.Withheld = append(result.Withheld, Withheld{pos, hidden[pos]})
	}
	if p.HostNolint {
		result.Findings = append(result.Findings, p.forHost(result.All, comments)...)
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int { return comparePos(pass.Fset, a.Pos, b.Pos) })
	return result
}

// comparePos does not depend on the order in which the files were parsed.
func comparePos(fset *token.FileSet, a, b token.Pos) int {
	x, y := fset.PositionFor(a, false), fset.PositionFor(b, false)
	return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Offset, y.Offset))
}

// forHost returns a finding at each place that a //nolint comment silences. The
// host will drop these, but has to see that its comments are in use.
func (p Policy) forHost(all []Finding, comments *comments) []Finding {
	var findings []Finding
	seen := map[token.Pos]bool{}
	for _, f := range all {
		for _, pos := range f.positions() {
			if f.Fate == Dismissed && p.shows(f) && comments.hasNolint(pos) && !seen[pos] {
				f.Pos, f.End, seen[pos] = pos, token.NoPos, true
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func (p Policy) shows(f Finding) bool { return f.ShownFrom() <= p.Level }

func (p Policy) disables(f Finding) bool {
	inChecks := p.Checks == nil || f.Check == DirectiveCheck || slices.Contains(p.Checks, f.Check)
	isCheckOff := slices.Contains(p.Disable, f.Check) && !slices.Contains(p.Enable, f.Rule)
	return !inChecks || isCheckOff || slices.Contains(p.Disable, f.Rule)
}

// isAmong reports whether names has the rule or the check of f.
func (f Finding) isAmong(names []string) bool {
	return slices.Contains(names, f.Rule) || slices.Contains(names, f.Check)
}
