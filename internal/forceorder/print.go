package forceorder

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
)

func printJSON[R *testResult | *runResult](s *session, result R) error {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(result)
	s.console.print(out.String())
	return err
}

func writeUnrepeatable(out *strings.Builder, loops []Position) {
	for i, loop := range loops {
		if !slices.Contains(loops[:i], loop) {
			fmt.Fprintf(out, "note: %v: the keys hold pointers or channels, which have no repeatable order\n", loop)
		}
	}
}

// writeLoops shows each loop with its two orders, under the given labels.
func writeLoops(out *strings.Builder, loops []*blamedLoop, passing, failing string) {
	for _, loop := range loops {
		fmt.Fprintf(out, "    loop: %v\n", loop.Position)
		if loop.Module != "" {
			fmt.Fprintf(out, "        in the dependency %s\n", loop.Module)
		}
		for _, caller := range loop.Callers {
			fmt.Fprintf(out, "        reached from %v\n", caller)
		}
		fmt.Fprintf(out, "        %s %v\n        %s %v\n", passing, loop.Passing, failing, loop.Failing)
	}
}

func writeRemedies(out *strings.Builder, loops []*blamedLoop, replay []string) {
	for _, loop := range loops {
		for _, finding := range loop.Findings {
			fmt.Fprintf(out, "    finding: %v: %s\n", finding.Position, finding.Message)
			if finding.Fix != "" {
				fmt.Fprintf(out, "    fix: %s\n", finding.Fix)
			}
		}
		if loop.Advice != "" {
			fmt.Fprintf(out, "    decide: %s\n", loop.Advice)
		}
	}
	if replay != nil {
		fmt.Fprintf(out, "    replay:\n        %s\n", shellLine(replay))
	}
}

// printFixes ends a report with what -fix did, or else with a patch of the static
// analysis's fixes. Nothing else in a report looks like a patch to git apply.
func (s *session) printFixes(symptoms []symptom, analysis *Analysis, tried []triedFix) {
	if s.fix {
		var out strings.Builder
		for _, fix := range tried {
			switch {
			case fix.Kept:
				fmt.Fprintf(&out, "fixed: %v: %s\n", fix.Position, fix.Fix)
			case fix.Fix == "":
				fmt.Fprintf(&out, "not fixed: %v: %s\n", fix.Position, fix.Reason)
			default:
				fmt.Fprintf(&out, "not fixed: %v: %s was taken back: %s\n", fix.Position, strconv.Quote(fix.Fix), fix.Reason)
			}
		}
		if len(tried) == 0 && len(symptoms) > 0 {
			out.WriteString("not fixed: no loop is to blame\n")
		}
		if out.Len() > 0 {
			s.console.print("\n" + display.PrintableLines(out.String()))
		}
		return
	}

	offered := slices.DeleteFunc(chooseFixes(symptoms, firstRank), func(r remedy) bool { return r.rank == rankSortThatFails })
	if len(offered) == 0 {
		if slices.ContainsFunc(symptoms, func(s symptom) bool { return len(s.loops) > 0 }) {
			s.console.print("\nNo fix is known to be safe. With -fix, more edits are tried, and kept only if they work.\n")
		}
		return
	}
	if patch := analysis.Patch(indexes(offered)); patch != nil {
		dir, where := s.holder(patch), ""
		if dir != s.dir {
			where = " in " + dir
		}
		s.console.print(display.PrintableLines(fmt.Sprintf("\nThe fixes, for git apply%s. With -fix they are applied and checked.\n\n", where)) + patch.Diff(dir))
	}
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

var plainWord = regexp.MustCompile(`^[\w./:=,+@-]+$`)

// shellLine quotes a command for a POSIX shell.
func shellLine(args []string) string {
	words := slices.Clone(args)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func secondsSince(start time.Time) float64 { return float64(time.Since(start).Milliseconds()) / 1000 }
