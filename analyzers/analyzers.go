// Package analyzers provides mapmutcheck's checks as one analyzer.
//
// Each check also works alone, from its own package. Together they give one
// finding for each cause, and can tell when an ignore directive is stale.
package analyzers

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/analyzers/earlyreturn"
	"github.com/mapmutcheck/mapmutcheck/analyzers/flakyassert"
	"github.com/mapmutcheck/mapmutcheck/analyzers/mapmutate"
	"github.com/mapmutcheck/mapmutcheck/analyzers/orderleak"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
	"github.com/mapmutcheck/mapmutcheck/internal/model/buildmodel"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
)

// Analyzer runs all the checks. Its flags, -review, -strict, -checks, -enable and
// -disable, set the [Options] of the same names.
var Analyzer = newAnalyzer(finding.LevelFlags{}, finding.Policy{})

// Options configures an analyzer.
type Options struct {
	// Review also reports the loops that a careful reviewer would ask about.
	Review bool
	// Strict reports every loop that is not proved harmless. It includes Review.
	Strict bool
	// Checks names the checks to report. If it is empty, all are reported.
	Checks []string
	// Enable names the rules or checks whose review and strict findings are reported too.
	Enable []string
	// Disable names the rules or checks that are never reported, even if Enable has
	// the same name. A loop is then reported for its next harm, if it has one.
	Disable []string
	// HostNolint leaves //nolint comments to a driver that applies them itself.
	HostNolint bool
}

// New returns an analyzer like [Analyzer], with the given options as the
// defaults of its flags. The flags -enable and -disable add to theirs.
func New(options Options) (*analysis.Analyzer, error) {
	a := newAnalyzer(finding.LevelFlags{Review: options.Review, Strict: options.Strict}, finding.Policy{HostNolint: options.HostNolint})
	set := func(flag string, names []string) error { return a.Flags.Set(flag, strings.Join(names, ",")) }
	if err := errors.Join(set("checks", options.Checks), set("enable", options.Enable), set("disable", options.Disable)); err != nil {
		return nil, err
	}
	return a, nil
}

var checks = []*analysis.Analyzer{
	check.Silent(mapmutate.Analyzer), check.Silent(earlyreturn.Analyzer), check.Silent(orderleak.Analyzer), check.Silent(flakyassert.Analyzer),
}

func newAnalyzer(levels finding.LevelFlags, policy finding.Policy) *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name:       "mapmutcheck",
		Doc:        "report bugs caused by map iteration order",
		URL:        "https://pkg.go.dev/github.com/mapmutcheck/mapmutcheck/analyzers",
		Requires:   append(slices.Clone(checks), buildmodel.Analyzer),
		ResultType: reflect.TypeFor[*finding.Result](),
		Run: func(pass *analysis.Pass) (any, error) {
			// Every check runs, wanted or not, so that no directive seems stale.
			var all []finding.Finding
			for _, c := range checks {
				all = append(all, pass.ResultOf[c].(check.Findings)...)
			}
			policy := policy // passes run side by side
			policy.Level, policy.Rules = levels.Level(), ruleNames()
			result := policy.Select(pass, all)
			model := pass.ResultOf[buildmodel.Analyzer].(*buildmodel.Model)
			result.Notices = notices(model)
			result.Explain = func(file string, line int) []finding.Note { return check.Explain(model, result.All, file, line) }
			for _, f := range result.Findings {
				pass.Report(f.Diagnostic())
			}
			return result, nil
		},
	}
	levels.Register(&a.Flags)
	a.Flags.Var(nameList{&policy.Checks, validateCheck, false}, "checks", "comma-separated `list` of the checks to report (default all)")
	a.Flags.Var(nameList{&policy.Enable, validateRuleOrCheck, true}, "enable", "comma-separated `list` of rules or checks whose findings to report at any level")
	a.Flags.Var(nameList{&policy.Disable, validateRuleOrCheck, true}, "disable", "comma-separated `list` of rules or checks never to report")
	return a
}

func notices(model *buildmodel.Model) []finding.Notice {
	var notices []finding.Notice
	for _, h := range model.Hazards {
		d := h.Decl
		if h.Kind != hazard.NotAnalysed || !d.Outline().OverBudget() {
			continue
		}
		notices = append(notices, finding.Notice{Pos: d.Syntax.Pos(), Message: d.Name() + " was not analysed: " + d.Outline().Excess()})
	}
	return notices
}
