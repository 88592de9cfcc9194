// Package analyzers provides mapmutcheck's checks as one analyzer.
//
// Each check also works alone, from its own package. Together they give one
// finding for each cause, and can tell when an ignore directive is stale.
package analyzers

import (
	"fmt"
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
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
)

// Analyzer runs all the checks. Its flags, -strict and -checks, set the
// [Options] of the same names.
var Analyzer = newAnalyzer(&finding.Policy{})

// Options configures an analyzer.
type Options struct {
	// Strict reports every loop whose order can reach a result or an effect.
	Strict bool
	// Checks names the checks to report. If it is empty, all are reported.
	Checks []string
	// HostNolint leaves //nolint comments to a driver that applies them itself.
	HostNolint bool
}

// New returns an analyzer like [Analyzer], with the given options as the
// defaults of its flags.
func New(options Options) (*analysis.Analyzer, error) {
	policy := &finding.Policy{Strict: options.Strict, HostNolint: options.HostNolint}
	if err := (*checkList)(&policy.Checks).Set(strings.Join(options.Checks, ",")); err != nil {
		return nil, err
	}
	return newAnalyzer(policy), nil
}

func newAnalyzer(policy *finding.Policy) *analysis.Analyzer {
	policy.Complete = true
	checks := []*analysis.Analyzer{mapmutate.Analyzer, earlyreturn.Analyzer, orderleak.Analyzer, flakyassert.Analyzer}
	a := &analysis.Analyzer{
		Name:       "mapmutcheck",
		Doc:        "report bugs caused by map iteration order",
		URL:        "https://pkg.go.dev/github.com/mapmutcheck/mapmutcheck/analyzers",
		Requires:   append(slices.Clone(checks), summary.Analyzer),
		ResultType: reflect.TypeFor[*finding.Result](),
		Run: func(pass *analysis.Pass) (any, error) {
			// Every check runs, wanted or not, so that no directive seems stale.
			var all []finding.Finding
			for _, c := range checks {
				all = append(all, pass.ResultOf[c].(check.Findings)...)
			}
			result := policy.Select(pass, all)
			model := pass.ResultOf[summary.Analyzer].(*summary.Package)
			result.Notices = notices(model)
			result.Explain = func(file string, line int) []finding.Note { return check.Explain(model, result.All, file, line) }
			for _, f := range result.Findings {
				pass.Report(f.Diagnostic())
			}
			return result, nil
		},
	}
	a.Flags.BoolVar(&policy.Strict, "strict", policy.Strict, check.StrictUsage)
	a.Flags.Var((*checkList)(&policy.Checks), "checks", "comma-separated `list` of the checks to report (default all)")
	return a
}

func notices(model *summary.Package) []finding.Notice {
	var notices []finding.Notice
	for _, d := range model.Skipped {
		message := fmt.Sprintf("%s was not analysed: it has %d syntax nodes and %d map loops, and the limits are %d and %d",
			d.Name(), d.Outline().Nodes, d.Outline().MapRanges, program.MaxNodes, program.MaxLoops)
		notices = append(notices, finding.Notice{Pos: d.Syntax.Pos(), Message: message})
	}
	return notices
}

// A checkList is the value of the -checks flag.
type checkList []string

func (l *checkList) String() string { return strings.Join(*l, ",") }

func (l *checkList) Set(text string) error {
	var names []string
	for name := range strings.SplitSeq(text, ",") {
		switch name = strings.TrimSpace(name); {
		case slices.Contains(finding.Checks, name):
			names = append(names, name)
		case name != "":
			return fmt.Errorf("unknown check %q; the checks are %s", name, strings.Join(finding.Checks, ", "))
		}
	}
	*l = names
	return nil
}
