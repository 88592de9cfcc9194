// Package finding decides which findings a user sees. It is the one place that
// knows about levels, suppression comments and generated files, so that every
// driver agrees.
package finding

import (
	"go/token"
	"sync"

	"golang.org/x/tools/go/analysis"
)

// A Level says how much evidence of harm stands behind a finding.
type Level int

const (
	// Default findings are those that a maintainer would fix.
	Default Level = iota
	// Strict findings show only that map order can reach a result or an effect.
	Strict
)

// A Finding is one problem that a rule has found.
type Finding struct {
	Check    string // name of the analyzer, such as "mapmutate"
	Rule     string // name of the rule within it, such as "partial-sweep"
	Level    Level
	Pos, End token.Pos
	Message  string    // one line that stands alone, without the check's name
	Cause    token.Pos // the map loop or call that the order comes from
	Related  []analysis.RelatedInformation
	Fix      *analysis.SuggestedFix // nil where the choice is the author's
	Declined string                 // why Remedies gave no fix, as advice to the author

	// Remedies are the ways to make Fix, best first. They are tried only for a
	// finding that is reported, which most of those at the strict level are not.
	Remedies []Remedy
}

// A Remedy returns a fix, or the reason why it has none.
type Remedy func() (*analysis.SuggestedFix, error)

// Offer adds a remedy to f.
func (f *Finding) Offer(remedy Remedy) { f.Remedies = append(f.Remedies, sync.OnceValues(remedy)) }

// Diagnostic returns f as drivers print it. The check's name is part of the
// message because the stock drivers never print a diagnostic's category.
func (f Finding) Diagnostic() analysis.Diagnostic {
	d := analysis.Diagnostic{
		Pos:      f.Pos,
		End:      f.End,
		Category: f.Check,
		Message:  f.Message + " (" + f.Check + ")",
		Related:  f.Related,
	}
	if f.Fix != nil {
		d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
	}
	return d
}

// A Notice tells the user about code that was not analysed. It is not a finding.
type Notice struct {
	Pos     token.Pos
	Message string
}

// A Result is what the combined analyzer concluded about one package.
type Result struct {
	Findings   []Finding // those reported as diagnostics, in source order
	StrictOnly int       // how many more loops the strict level would report
	Notices    []Notice
}
