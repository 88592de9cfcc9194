package forceorder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/blame"
)

func (c *command) printJSON(r result) error {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(r)
	c.console.print(out.String())
	return err
}

// printPackage prints the line that says that a package is done.
func (c *command) printPackage(r *packageResult) {
	if c.opts.json {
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
		} else if c.opts.replay == nil {
			counts += fmt.Sprintf(", %s, %d orders", display.Count(r.Loops, "loop", "loops"), c.opts.runs)
		}
		label := map[status]string{statusPass: "ok", statusOrder: "ORDER", statusFail: "FAIL"}[r.Status]
		line = fmt.Sprintf("%-5s\t%s\t%.3fs\t[%s]\n", label, r.Package, r.Seconds, counts)
	}
	c.console.print(printable(line))
}

// sections lists the verdicts in the order in which they are printed.
var sections = []struct {
	verdict       blame.Verdict
	label, reason string
}{
	{verdictReplayed, "FAIL", ""},
	{blame.Failing, "FAILING", "It fails under every order, so map order is not the cause."},
	{blame.Unexplained, "UNEXPLAINED", "Its result varies under a fixed order, so the loops under control do not explain it.\n" +
		"It may check for a deletion before that has spread, wait on something that is being\n" +
		"replaced, or depend on a loop in a dependency."},
	{blame.Disturbed, "NOT JUDGED", "It fails under every order tried, but can pass with no loop under control.\n" +
		"It may count allocations or time, or need an order that a higher -runs would find."},
	{blame.OrderDependent, "MAP ORDER", fmt.Sprintf("It passed %[1]d times in %[1]d under one order, and failed %[1]d times in %[1]d under another.", blame.Confirmations)},
}

// printDetails prints the failures, with those that map order decides last, where
// they stay in view.
func (c *command) printDetails(r result) {
	var out strings.Builder
	noted := make(map[Position]bool)
	for _, p := range r.Packages {
		for _, loop := range p.Unrepeatable {
			if !noted[loop] {
				noted[loop] = true
				fmt.Fprintf(&out, "note: %v: the keys hold pointers or channels, which have no repeatable order\n", loop)
			}
		}
	}
	shown := make(map[string]bool)
	for _, section := range sections {
		for _, p := range r.Packages {
			for _, f := range p.Failures {
				if f.Verdict == section.verdict {
					fmt.Fprintf(&out, "\n--- %s: %s (%s)\n%s", section.label, cmp.Or(f.Test, "outside any test"), p.Package, indent(section.reason, 1))
					writeFailure(&out, f, shown)
				}
			}
		}
	}
	c.console.print(printable(out.String()))
}

// writeFailure leaves out a fix whose diff has been shown.
func writeFailure(out *strings.Builder, f *failure, shown map[string]bool) {
	for _, loop := range f.Loops {
		fmt.Fprintf(out, "    loop: %v\n        passes: %v\n        fails:  %v\n", loop.Position, loop.Passing, loop.Failing)
	}
	if f.Output != "" {
		fmt.Fprintf(out, "    output:\n%s", indent(f.Output, 2))
	}
	for _, loop := range f.Loops {
		for _, finding := range loop.Findings {
			fmt.Fprintf(out, "    finding: %v: %s\n", finding.Position, finding.Message)
			if finding.Diff != "" && !shown[finding.Diff] {
				shown[finding.Diff] = true
				fmt.Fprintf(out, "    fix: %s\n%s", finding.Fix, indent(finding.Diff, 2))
			}
		}
	}
	if f.Replay != nil {
		fmt.Fprintf(out, "    replay:\n        %s\n", shellLine(f.Replay))
	}
}

func (k keyOrder) String() string {
	if k.Len == 0 {
		return fmt.Sprintf("(%v)", k.Order)
	}
	text := strings.Join(k.Keys, ", ")
	if k.Len > len(k.Keys) {
		text += fmt.Sprintf(" and %d more", k.Len-len(k.Keys))
	}
	if k.Added != nil {
		text += ", then entries added during the loop: " + strings.Join(k.Added, ", ")
	}
	if k.Later != nil {
		text += "; the next time: " + strings.Join(k.Later, ", ")
	}
	return fmt.Sprintf("%s (%v)", text, k.Order)
}

func indent(text string, levels int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\n"); line != "" {
			out.WriteString(strings.Repeat("    ", levels) + line)
		}
		out.WriteString("\n")
	}
	return out.String()
}
