package output

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// maxAnnotations is how many errors of one step GitHub puts beside the code.
const maxAnnotations = 10

// GitHub writes workflow commands that GitHub Actions shows as annotations.
func (r Report) GitHub(w io.Writer) error {
	var out strings.Builder
	src := make(sources)
	findings := r.Findings
	if len(findings) > maxAnnotations {
		findings = slices.SortedStableFunc(slices.Values(findings), func(a, b unit.Finding) int { return cmp.Compare(a.Level, b.Level) })
		fmt.Fprintf(&out, "::warning title=%s::GitHub shows %d of the %d findings as annotations; the step's log has them all\n",
			githubProperty.Replace(r.Tool.Name), maxAnnotations, len(findings))
	}
	for i, f := range findings {
		lines := []string{display.Printable(f.Text())}
		if i >= maxAnnotations {
			lines[0] = r.textLine(f.Start, f.Text()) // the log shows nothing but the message
		}
		for _, related := range f.Related {
			lines = append(lines, r.textLine(related.Start, related.Message))
		}
		fmt.Fprintf(&out, "::error file=%s,line=%d,col=%d,title=%s::%s\n",
			githubProperty.Replace(filepath.ToSlash(r.Path(f.Start.File))),
			f.Start.Line,
			utf8.RuneCountInString(src.before(f.Start))+1,
			githubProperty.Replace(r.Tool.Name+" ("+f.Check+")"),
			githubData.Replace(strings.Join(lines, "\n")))
	}
	for _, f := range r.Failures {
		fmt.Fprintf(&out, "::error title=%s::%s\n", githubProperty.Replace(r.Tool.Name), githubData.Replace(r.Failure(f)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
