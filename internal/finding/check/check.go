// Package check turns a list of rules into an analyzer.
package check

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/held"
	"github.com/mapmutcheck/mapmutcheck/internal/model/buildmodel"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
)

// Findings is the result of a check: all that it found, at any level and
// before any suppression.
type Findings []finding.Finding

// A Rule words the hazards of one kind, and has that kind's name.
type Rule struct {
	Kind hazard.Kind
	Word func(*Draft)
}

// New returns the check that has the given rules. Its help is the package comment
// in the text of its doc.go.
func New(name, docFile string, rules []Rule) *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name:       name,
		Doc:        Doc(docFile),
		URL:        "https://pkg.go.dev/github.com/mapmutcheck/mapmutcheck/analyzers/" + name,
		Requires:   []*analysis.Analyzer{buildmodel.Analyzer, held.Analyzer},
		ResultType: reflect.TypeFor[Findings](),
	}
	var levels finding.LevelFlags
	levels.Register(&a.Flags)
	a.Run = func(pass *analysis.Pass) (any, error) {
		model := pass.ResultOf[buildmodel.Analyzer].(*buildmodel.Model)
		var findings Findings
		if err := model.Use(func() { findings = apply(model, pass.ResultOf[held.Analyzer].(*held.Code), name, rules) }); err != nil {
			return nil, err
		}
		if pass.Report == nil {
			return findings, nil // see Silent
		}
		for _, f := range (finding.Policy{Level: levels.Level()}).Select(pass, findings).Findings {
			pass.Report(f.Diagnostic())
		}
		return findings, nil
	}
	return a
}

// Silent returns a check that only returns its findings, for an analyzer that reports
// them itself. To report them as well would make each fix twice.
func Silent(check *analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: check.Name, Doc: check.Doc, URL: check.URL, Requires: check.Requires, ResultType: check.ResultType,
		Run: func(pass *analysis.Pass) (any, error) {
			silent := *pass
			silent.Report = nil
			return check.Run(&silent)
		},
	}
}

// apply returns a finding for each hazard that one of the rules words. The exits
// of one loop that have the same rule, level and rank share theirs.
func apply(model *buildmodel.Model, code *held.Code, check string, rules []Rule) Findings {
	var findings Findings
	hazards := slices.Concat(model.Hazards, code.Calls)
	for _, rule := range rules {
		var drafts []*Draft
		for _, h := range hazards {
			if h.Kind != rule.Kind {
				continue
			}
			d := newDraft(model, check, h, code.Has(h))
			if h.Asserted != nil && len(d.finding.Verdict.Evidence) == 0 {
				continue // most such tests never fail, and the loop is reported in any case
			}
			if first := findSharer(drafts, d); first == nil {
				drafts = append(drafts, d)
			} else if !slices.Contains(first.Exits, h.Exit) {
				first.Exits = append(first.Exits, h.Exit)
			}
		}
		for _, d := range drafts {
			rule.Word(d)
			findings = append(findings, d.finding)
		}
	}
	return findings
}

// findSharer relies on the hazards of one loop being side by side.
func findSharer(drafts []*Draft, d *Draft) *Draft {
	for _, earlier := range slices.Backward(drafts) {
		if d.Exit == nil || earlier.Loop != d.Loop {
			break
		}
		if earlier.finding.Level == d.finding.Level && earlier.finding.Rank == d.finding.Rank {
			return earlier
		}
	}
	return nil
}
