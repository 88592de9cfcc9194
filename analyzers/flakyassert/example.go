package flakyassert

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/check"
	"github.com/mapmutcheck/mapmutcheck/internal/fixture"
	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/orderflow"
	"github.com/mapmutcheck/mapmutcheck/internal/report"
	"github.com/mapmutcheck/mapmutcheck/internal/rewrite"
)

var exampleRules = []check.Rule[*orderflow.Trace]{{Name: "example", Match: example}}

// example matches
//
//	func Example() {
//		for k := range m { fmt.Println(k) }
//		// Output:
//	}
func example(pass *check.Pass, t *orderflow.Trace) *report.Finding {
	i := slices.IndexFunc(t.Outputs, func(o orderflow.Output) bool {
		return o.At.Global == known.Stdout && o.Mark.State == orderflow.Text && !o.Mark.Doubtful && !o.Mark.Tied && !o.Mark.Bypassed
	})
	if i < 0 {
		return nil
	}
	mark := t.Outputs[i].Mark
	output := fixture.OrderedOutput(pass.Literals, pass.Effects, t, mark)
	if output == nil {
		return nil
	}
	site, _ := t.Site()
	f := &report.Finding{Pos: output.Pos(), End: output.List[0].End(), Cause: site}
	f.Message = "flaky example: " + check.Subject(t, mark) + " is expected in one order; sort it"
	if mark.Lines {
		f.Message += `, or declare "Unordered output:"`
		f.Offer(func() (*analysis.SuggestedFix, error) {
			return rewrite.UnorderedOutput(pass.Pass, t.Func.Decl.Syntax.(*ast.FuncDecl))
		})
	}
	check.RelateSource(pass, f, t)
	return f
}
