package flakyassert

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/testinput"
)

var exampleRules = []check.Rule[*flow.Trace]{{Name: "example", Match: example}}

// example matches
//
//	func Example() {
//		for k := range m { fmt.Println(k) }
//		// Output:
//	}
func example(pass *check.Pass, t *flow.Trace) *finding.Finding {
	i := slices.IndexFunc(t.Outputs, func(o flow.Output) bool {
		return o.At.Global == known.Stdout && o.Mark.State == flow.Text && !o.Mark.Doubtful && !o.Mark.Tied && !o.Mark.Bypassed
	})
	if i < 0 {
		return nil
	}
	mark := t.Outputs[i].Mark
	output := testinput.OrderedOutput(pass.Literals, pass.Effects, t, mark)
	if output == nil {
		return nil
	}
	site, _ := t.Site()
	f := &finding.Finding{Pos: output.Pos(), End: output.List[0].End(), Cause: site}
	f.Message = "flaky example: " + check.Subject(t, mark) + " is expected in one order; sort it"
	if mark.Lines {
		f.Message += `, or declare "Unordered output:"`
		check.Offer(pass, f, func(m fixes.Mender) (*analysis.SuggestedFix, error) { return m.Example(t) })
	}
	check.RelateSource(pass, f, t)
	return f
}
