package finding

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// comments holds what the files of a package say about their findings.
type comments struct {
	fset      *token.FileSet
	files     []*suppressions
	byFile    map[*token.File]*suppressions
	generated map[*token.File]bool
	ignored   map[token.Pos]bool // the positions that a directive applies to
}

// readComments also settles which directives are in use, which findings of any
// check and level count for.
func readComments(pass *analysis.Pass, all []Finding) *comments {
	c := &comments{fset: pass.Fset, byFile: map[*token.File]*suppressions{}, generated: map[*token.File]bool{}, ignored: map[token.Pos]bool{}}
	positions := map[*token.File][]token.Pos{}
	for _, f := range all {
		for _, pos := range f.positions() {
			positions[pass.Fset.File(pos)] = append(positions[pass.Fset.File(pos)], pos)
		}
	}
	for _, file := range pass.Files {
		if program.IsGenerated(file) {
			c.generated[pass.Fset.File(file.FileStart)] = true
			continue
		}
		s := readSuppressions(pass.Fset, file)
		c.files, c.byFile[s.file] = append(c.files, s), s
		var lines []int
		for _, pos := range positions[s.file] {
			lines = append(lines, s.line(pos))
		}
		for _, pos := range positions[s.file] {
			if d := s.directiveFor(pos, lines); d != nil {
				d.used, c.ignored[pos] = true, true
			}
		}
	}
	return c
}

func (c *comments) isGenerated(pos token.Pos) bool { return c.generated[c.fset.File(pos)] }

func (c *comments) hasNolint(pos token.Pos) bool {
	s := c.byFile[c.fset.File(pos)]
	return s != nil && s.hasNolint(pos)
}

// dismiss reports whether a comment at one of the places of f silences it.
func (c *comments) dismiss(f Finding) bool {
	return slices.ContainsFunc(f.positions(), func(pos token.Pos) bool { return c.ignored[pos] || c.hasNolint(pos) })
}

// DismissedLoops returns the positions of those findings that a comment silences.
func DismissedLoops(pass *analysis.Pass, findings []Finding) map[token.Pos]bool {
	dismissed := map[token.Pos]bool{}
	if len(findings) > 0 {
		c := readComments(pass, findings)
		for _, f := range findings {
			dismissed[f.Pos] = dismissed[f.Pos] || c.dismiss(f)
		}
	}
	return dismissed
}
