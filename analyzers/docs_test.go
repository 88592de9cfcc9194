package analyzers_test

import (
	"flag"
	"fmt"
	"go/doc/comment"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mapmutcheck/mapmutcheck/analyzers"
)

var update = flag.Bool("update", false, "write docs/checks.md anew")

// The page about the checks is their help, so the two cannot drift apart.
func TestChecksPage(t *testing.T) {
	const page = "../docs/checks.md"
	var want strings.Builder
	want.WriteString("<!-- Made from each check's doc.go by: go test ./analyzers -run ChecksPage -update -->\n\n# The checks\n\n")
	want.WriteString("`mapmutcheck explain CHECK` prints the same text.\n")
	for _, check := range analyzers.Analyzer.Requires {
		if len(check.FactTypes) == 0 {
			doc := strings.ToUpper(check.Doc[:1]) + strings.Replace(check.Doc[1:], "\n", ".\n", 1)
			fmt.Fprintf(&want, "\n## %s\n\n%s", check.Name, new(comment.Printer).Markdown(new(comment.Parser).Parse(doc)))
		}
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
