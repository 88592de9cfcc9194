package output

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
)

var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub writes workflow commands that GitHub Actions shows as annotations.
func (r Report) GitHub(w io.Writer) error {
	var out strings.Builder
	src := make(sources)
	for _, f := range r.Findings {
		lines := []string{display.Printable(f.Text())}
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
