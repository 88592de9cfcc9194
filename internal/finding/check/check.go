// Package check turns a list of rules into an analyzer.
package check

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
)

// StrictUsage describes the -strict flag.
const StrictUsage = "report every loop whose order can reach a result or an effect"

// Findings is the result of a check: all that it found, at either level and
// before any suppression.
type Findings []finding.Finding

// A Pass is one run of a check.
type Pass struct {
	*analysis.Pass
	*summary.Package
}

// New returns the check that find implements. Its help is the package comment
// in the text of its doc.go.
func New(name, docFile string, find func(*Pass) Findings) *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name:       name,
		Doc:        Doc(docFile),
		URL:        "https://pkg.go.dev/github.com/mapmutcheck/mapmutcheck/analyzers/" + name,
		Requires:   []*analysis.Analyzer{summary.Analyzer},
		ResultType: reflect.TypeFor[Findings](),
	}
	strict := a.Flags.Bool("strict", false, StrictUsage)
	a.Run = func(pass *analysis.Pass) (any, error) {
		pkg := pass.ResultOf[summary.Analyzer].(*summary.Package)
		var findings Findings
		if err := pkg.Use(func() { findings = find(&Pass{pass, pkg}) }); err != nil {
			return nil, err
		}
		for i := range findings {
			findings[i].Check = name
		}
		for _, f := range (finding.Policy{Strict: *strict}).Select(pass, findings).Findings {
			pass.Report(f.Diagnostic())
		}
		return findings, nil
	}
	return a
}

// Doc returns the help in a doc.go: what follows "# Analyzer name" and "name: "
// in its package comment.
func Doc(docFile string) string {
	comment, _, _ := strings.Cut(strings.ReplaceAll(docFile, "\r\n", "\n"), "\npackage ")
	var lines []string
	for line := range strings.SplitSeq(comment, "\n") {
		lines = append(lines, strings.TrimPrefix(strings.TrimPrefix(line, "//"), " "))
	}
	_, doc, _ := strings.Cut(strings.Join(lines, "\n"), "\n# Analyzer ")
	_, doc, _ = strings.Cut(doc, ": ")
	return doc
}

// A Rule finds one kind of fault in a subject, such as a loop.
type Rule[Subject any] struct {
	Name  string
	Level finding.Level
	Match func(*Pass, Subject) *finding.Finding
}

// Apply returns, for each subject, the finding of the first rule that matches.
func Apply[Subject any](pass *Pass, subjects []Subject, rules []Rule[Subject]) Findings {
	var findings Findings
	for _, subject := range subjects {
		for _, rule := range rules {
			if f := rule.Match(pass, subject); f != nil {
				f.Rule, f.Level = rule.Name, rule.Level
				findings = append(findings, *f)
				break
			}
		}
	}
	return findings
}

// AtLoop returns a finding at the header of l.
func AtLoop(l *loop.Loop, format string, args ...any) *finding.Finding {
	return &finding.Finding{Pos: l.Pos(), End: l.HeaderEnd(), Cause: l.Pos(), Message: fmt.Sprintf(format, args...)}
}

// Related messages that several checks use.
const (
	LoopLeft  = "loop left here"
	OrderFrom = "map order comes from here"
)

// Relate adds a related position to f, once, and returns f.
func Relate(f *finding.Finding, pos token.Pos, message string) *finding.Finding {
	related := analysis.RelatedInformation{Pos: pos, Message: message}
	if pos.IsValid() && pos != f.Pos && !slices.Contains(f.Related, related) {
		f.Related = append(f.Related, related)
	}
	return f
}
