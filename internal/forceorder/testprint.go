package forceorder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/blame"
)

// printPackage prints the line that says that a package is done.
func (t *tester) printPackage(r *packageResult) {
	if t.json || t.rechecking {
		return
	}
	var line string
	switch r.Status {
	case statusNoTests:
		line = fmt.Sprintf("?    \t%s\t[no test files]\n", r.Package)
	case statusError:
		line = fmt.Sprintf("ERROR\t%s\n%s", r.Package, indent(r.Error, 1))
	default:
		counts := display.Count(r.Tests, "test", "tests")
		if r.Tests == 0 && r.Status == statusPass {
			counts = "no tests to run"
		} else if !t.replay {
			counts += fmt.Sprintf(", %s, %s", r.loops.coverage(), display.Count(r.Orders, "order", "orders"))
		}
		label := map[status]string{statusPass: "ok", statusOrder: "ORDER", statusFail: "FAIL"}[r.Status]
		took := fmt.Sprintf("%.3fs", r.Seconds)
		if r.Cached {
			took = "(cached)"
		}
		if line = fmt.Sprintf("%-5s\t%s\t%s\t[%s]\n", label, r.Package, took, counts); r.Kept != nil {
			line += fmt.Sprintf("    kept:\n        %v\n", r.Kept)
		}
	}
	t.console.print(display.PrintableLines(line))
}

// A section is the failures of one kind.
type section struct {
	verdict                blame.Verdict
	metNoLoop              bool
	label, summary, advice string
}

// sections are in the order in which they are printed.
var sections = []section{
	{verdict: verdictReplayed, label: "FAIL"},
	{verdict: blame.Failing, label: "FAILING", summary: "It fails under every order, so map order is not the cause."},
	{
		verdict: blame.Unexplained, metNoLoop: true, label: "FLAKY",
		summary: "It met no map loop with two or more entries, so it is flaky for another reason.",
	},
	{
		verdict: blame.Unexplained, label: "UNEXPLAINED",
		summary: "Its result varies under a fixed order, so the loops under control do not explain it.",
		advice: "It may check for a deletion before that has spread, wait on something that is being\n" +
			"replaced, or depend on a loop that is not under control.",
	},
	{
		verdict: blame.Disturbed, label: "NOT JUDGED",
		summary: "It fails under every order tried, but can pass with no loop under control.",
		advice:  "It may count allocations or time, or need an order that a higher -runs would find.",
	},
	{
		verdict: blame.OrderDependent, label: "MAP ORDER",
		summary: fmt.Sprintf("It passed %[1]d times in %[1]d under one order, and failed %[1]d times in %[1]d under another.", blame.Confirmations),
	},
}

func (f *failure) section() section {
	return sections[slices.IndexFunc(sections, func(s section) bool { return s.verdict == f.Verdict && s.metNoLoop == f.MetNoLoop })]
}

// printDetails prints the failures, with those that map order decides last, where
// they stay in view.
func (t *tester) printDetails(r *testResult) {
	var (
		out          strings.Builder
		unrepeatable []Position
	)
	for _, p := range r.Packages {
		unrepeatable = append(unrepeatable, p.Unrepeatable...)
	}
	writeUnrepeatable(&out, unrepeatable)
	writeUntried(&out, r.Coverage)
	for _, section := range sections {
		for _, p := range r.Packages {
			for _, f := range p.Failures {
				if f.section() != section {
					continue
				}
				fmt.Fprintf(&out, "\n--- %s: %s (%s)\n%s", section.label, cmp.Or(f.Test, "outside any test"), p.Package, indent(section.summary, 1)+indent(section.advice, 1))
				writeLoops(&out, f.Loops, "passes:", "fails: ")
				if f.Output != "" {
					fmt.Fprintf(&out, "    output:\n%s", indent(f.Output, 2))
				}
				writeRemedies(&out, f.Loops, f.Replay)
			}
		}
	}
	t.console.print(display.PrintableLines(out.String()))
}
