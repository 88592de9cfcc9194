package forceorder

import (
	"fmt"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/blame"
)

// maxDiffs keeps a loop that changes a hundred files from filling the screen.
const maxDiffs = 3

// printJudged puts what map order decides last, where it stays in view.
func (r *runner) printJudged(result *runResult) {
	var out strings.Builder
	label := map[status]string{statusPass: "ok", statusOrder: "ORDER", statusError: "ERROR"}[result.Status]
	fmt.Fprintf(&out, "%-5s\t%s\t%.3fs\t[%s, %s]\n", label, shellLine(result.Command), result.Seconds,
		result.Coverage, display.Count(result.Runs, "run", "runs"))
	writeUnrepeatable(&out, result.Unrepeatable)
	writeUntried(&out, result.Coverage)
	if len(result.Noise) > 0 {
		out.WriteString("\n--- SET ASIDE\n    This differs between runs under one order.\n")
		writeDifferences(&out, result.Noise)
	}
	if result.Error != "" {
		fmt.Fprintf(&out, "\n--- NOT JUDGED: %s\n", result.Error)
		if result.Stderr != "" {
			fmt.Fprintf(&out, "    standard error:\n%s", indent(result.Stderr, 2))
		}
		out.WriteString(indent(refusalAdvice(result), 1))
	}
	if len(result.Unexplained) > 0 {
		out.WriteString("\n--- UNEXPLAINED\n    This differed between orders, but no loop made it differ every time.\n")
		writeDifferences(&out, result.Unexplained)
	}
	for _, c := range result.Causes {
		fmt.Fprintf(&out, "\n--- MAP ORDER: %s", c.Differences[0].name())
		if len(c.Differences) > 1 {
			fmt.Fprintf(&out, " and %d more", len(c.Differences)-1)
		}
		fmt.Fprintf(&out, "\n    It was the same %[1]d times in %[1]d under one order, and different %[1]d times in %[1]d under another.\n", blame.Confirmations)
		writeLoops(&out, c.Loops, "-", "+")
		writeDifferences(&out, c.Differences)
		writeRemedies(&out, c.Loops, c.Replay)
	}
	r.console.print(display.PrintableLines(out.String()))
}

func writeDifferences(out *strings.Builder, differences []difference) {
	for i, d := range differences {
		if i < maxDiffs {
			fmt.Fprintf(out, "    %s:\n%s", d.name(), indent(d.Diff, 2))
		} else {
			fmt.Fprintf(out, "    %s differs too\n", d.name())
		}
	}
}

// printReplayed prints what the command did as it is, so that two replays can be compared.
func (r *runner) printReplayed(result *runResult) {
	r.console.passOn(result.Stderr)
	r.console.print(result.Stdout)
	for _, d := range result.Written {
		r.console.print(display.PrintableLines(fmt.Sprintf("\n--- WRITTEN: %s\n%s", d.File, indent(d.Diff, 1))))
	}
	if result.Error != "" {
		r.console.warn(result.Error)
	} else if result.Status == statusFail {
		r.console.warn("the command failed: " + result.Exit)
	}
	if advice := refusalAdvice(result); advice != "" {
		r.console.warn(advice)
	}
}

func refusalAdvice(result *runResult) string {
	if result.Refused == "" {
		return ""
	}
	return "It may have tried to write outside the copy of your files, which is refused:\n    " + result.Refused +
		"\nName the file or folder with -watch, and give the command its path in an argument or a variable.\n" +
		"With -unconfined it may write to the real one."
}
