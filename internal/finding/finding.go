// Package finding decides which findings a user sees. It is the one place that
// knows about levels, suppression comments and generated files, so that every
// driver agrees.
package finding

import (
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/evidence"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
)

// A Finding is one hazard, as a rule has worded it.
type Finding struct {
	Check    string // name of the analyzer, such as "mapmutate"
	Rule     string // name of the rule within it, such as "partial-sweep"
	Level    Level
	Verdict  evidence.Verdict // what Level rests on
	Chosen   bool             // it is above the default level, and wanted by its rule's name or by a directive
	Pos, End token.Pos
	Message  string    // one line that stands alone, without the names of the rule and the check
	Cause    token.Pos // the map loop or call that the order comes from
	Related  []analysis.RelatedInformation
	Fix      *fixes.Fix // nil where the choice is the author's
	Trial    *fixes.Fix // in place of Fix, for a command that checks an edit by running the code
	Declined string     // why Remedies gave no fix, as advice to the author

	// Sink is where the order ends, if that is a named place. A comment there
	// counts for the finding, like one at Pos.
	Sink token.Pos
	// Anchors holds, for a finding that is reported, every place by which a
	// baseline may know its fault.
	Anchors []Anchor
	// Rank orders the findings about one loop at one level. The lowest is reported.
	Rank int
	// Origin is the loop, if Cause is a call that brings its order from elsewhere.
	Origin token.Pos
	// Fate says what a Policy has made of the finding.
	Fate Fate

	// Remedies are the ways to make Fix, best first. They are tried only for a
	// finding that is reported, which most of those at the strict level are not.
	Remedies []Remedy
}

// ShownFrom returns the first level that reports f.
func (f Finding) ShownFrom() Level {
	if f.Chosen {
		return Default
	}
	return f.Level
}

// An Anchor is a position that some check has a hazard at.
type Anchor struct {
	Check string
	Pos   token.Pos
}

// OwnAnchors returns those of the hazard that f words.
func (f Finding) OwnAnchors() []Anchor {
	var anchors []Anchor
	for _, pos := range f.positions() {
		anchors = append(anchors, Anchor{f.Check, pos})
	}
	return anchors
}

// A Fate says whether a finding is reported, and if not, why.
type Fate int

// The fates.
const (
	Reported   Fate = iota
	AboveLevel      // its level is not asked for
	Folded          // another finding speaks for its loop
	AtOrigin        // its loop is reported in its own package, and reaches nothing more here
	Dismissed       // by a comment
	Disabled        // its check or its rule is turned off
	InGenerated
)

// A Remedy returns a fix, or the reason why it has none. It is given the package of the
// pass that is running, since the one that found the fault may be over.
type Remedy func(*fixes.Package) (*fixes.Fix, error)

// Offer adds a remedy to f.
func (f *Finding) Offer(remedy Remedy) { f.Remedies = append(f.Remedies, remedy) }

// Tag returns what follows a message: the names of its rule and its check.
func Tag(rule, check string) string { return "[" + rule + "] (" + check + ")" }

// Diagnostic returns f as drivers print it. The tag is part of the
// message because the stock drivers never print a diagnostic's category.
func (f Finding) Diagnostic() analysis.Diagnostic {
	d := analysis.Diagnostic{
		Pos:      f.Pos,
		End:      f.End,
		Category: f.Check,
		Message:  f.Message + " " + Tag(f.Rule, f.Check),
		Related:  f.Related,
	}
	if f.Fix != nil {
		d.SuggestedFixes = []analysis.SuggestedFix{f.Fix.SuggestedFix}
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
	Findings []Finding // those reported as diagnostics, in source order
	Withheld []Withheld
	Notices  []Notice

	// All holds every finding with its fate, those about one loop together and worst first.
	All []Finding
	// Explain tells what became of the map loops and findings on a line.
	Explain func(file string, line int) []Note
}

// A Withheld loop is one that a higher level would report.
type Withheld struct {
	Pos   token.Pos
	Level Level // the lowest that would
}
