package analyzers_test

import (
	"flag"
	"fmt"
	"go/doc/comment"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mapmutcheck/mapmutcheck/internal/evidence"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
)

var update = flag.Bool("update", false, "write docs/checks.md and the golden files anew")

const (
	checksPageIntro = `<!-- Made from each check's doc.go and internal/evidence by: go test ./analyzers -run ChecksPage -update -->

# The checks

There are four checks, and each is a group of rules. A finding names its rule in brackets. The [assumptions](#assumptions) and the
[evidence](#evidence) decide at which [level](levels.md) it is reported. ` + "`mapmutcheck explain RULE`" + ` also shows the corrected example.
`
	assumptionsIntro = `
## Assumptions

An assumption is a guess that order is harmless. Only -strict reports what one covers.

| Assumption | Meaning |
| --- | --- |
`
	evidenceIntro = `
## Evidence

Evidence is a reason to expect harm. Without any, a finding needs -review or -strict.

| Rule | Evidence | Meaning |
| --- | --- | --- |
`
)

// The page about the checks is their help, so the two cannot drift apart.
func TestChecksPage(t *testing.T) {
	const page = "../docs/checks.md"
	var want strings.Builder
	want.WriteString(checksPageIntro)
	markdown := func(doc string) []byte { return new(comment.Printer).Markdown(new(comment.Parser).Parse(doc)) }
	for _, a := range checks {
		intro, rules := check.Help(a)
		fmt.Fprintf(&want, "\n## %s\n\n%s", a.Name, markdown(strings.ToUpper(intro[:1])+strings.Replace(intro[1:], "\n", ".\n", 1)))
		for _, rule := range rules {
			// The corrected example and the rule's evidence are left to explain.
			text, _, _ := strings.Cut(strings.Replace(rule.Text, "\nBad:\n", "", 1), "\nGood:\n")
			fmt.Fprintf(&want, "\n### %s\n\n%s", rule.Name, markdown(text))
		}
	}
	want.WriteString(assumptionsIntro)
	for _, row := range evidence.Assumptions {
		fmt.Fprintf(&want, "| %s | %s |\n", row.Name, row.Sentence)
	}
	want.WriteString(evidenceIntro)
	for _, row := range evidence.Evidence {
		var rules []string
		for _, rule := range row.Rules {
			rules = append(rules, string(rule))
		}
		fmt.Fprintf(&want, "| %s | %s | %s |\n", strings.Join(rules, ", "), row.Name, row.Sentence)
	}
	if *update {
		if err := os.WriteFile(page, []byte(want.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.String(), strings.ReplaceAll(string(got), "\r\n", "\n")); diff != "" {
		t.Errorf("%s is out of date; run this test with -update (-want +got):\n%s", page, diff)
	}
}
