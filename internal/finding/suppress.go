package finding

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/model/directive"
)

const toolName = "mapmutcheck"

// An ignore is a //mapmutcheck:ignore comment.
type ignore struct {
	comment *ast.Comment
	line    int
	reason  string
	used    bool
}

// parseIgnore returns the reason that an ignore directive gives.
func parseIgnore(comment string) (reason string, ok bool) {
	rest, ok := directive.Cut(comment, directive.Ignore)
	// The reason may follow a second //, as it does in a //nolint comment.
	return strings.TrimSpace(strings.TrimPrefix(rest, "//")), ok
}

// isNolint reports whether golangci-lint would apply comment to this tool.
func isNolint(comment string) bool {
	text, _, _ := strings.Cut(strings.TrimLeft(comment, "/ "), "//")
	rest, ok := strings.CutPrefix(text, "nolint")
	if !ok {
		return false
	}
	list, named := strings.CutPrefix(rest, ":")
	if !named {
		return rest == "" || rest[0] == ' '
	}
	return slices.ContainsFunc(strings.Split(list, ","), func(item string) bool {
		name := strings.ToLower(strings.TrimSpace(item))
		return name == toolName || name == "all"
	})
}

// suppressions holds the comments of one file that silence findings.
type suppressions struct {
	file       *token.File
	directives []*ignore
	nolint     []lineRange
}

type lineRange struct{ first, last int }

func readSuppressions(fset *token.FileSet, file *ast.File) *suppressions {
	s := &suppressions{file: fset.File(file.FileStart)}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if reason, ok := parseIgnore(comment.Text); ok {
				s.directives = append(s.directives, &ignore{comment: comment, line: s.line(comment.Pos()), reason: reason})
			} else if isNolint(comment.Text) {
				s.nolint = append(s.nolint, s.nolintRange(file, group))
			}
		}
	}
	return s
}

// line ignores //line directives, which move a comment and its code alike.
func (s *suppressions) line(pos token.Pos) int { return s.file.PositionFor(pos, false).Line }

// nolintRange returns the lines that a //nolint comment covers. As in
// golangci-lint, one that stands above a declaration or statement covers all of it.
func (s *suppressions) nolintRange(file *ast.File, group *ast.CommentGroup) lineRange {
	lines := lineRange{s.line(group.Pos()), s.line(group.End())}
	below, column := lines.last+1, s.file.PositionFor(group.Pos(), false).Column
	for n := range ast.Preorder(file) {
		if start := s.file.PositionFor(n.Pos(), false); start.Line == below && start.Column == column {
			lines.last = max(lines.last, s.line(n.End()))
		}
	}
	return lines
}

// directiveFor returns the directive on the line of pos or the line above, or nil.
// One that has a finding on its own line does not reach the next.
func (s *suppressions) directiveFor(pos token.Pos, findingLines []int) *ignore {
	line := s.line(pos)
	var above *ignore
	for _, d := range s.directives {
		if d.line == line {
			return d
		}
		if d.line == line-1 && !slices.Contains(findingLines, d.line) {
			above = d
		}
	}
	return above
}

func (s *suppressions) hasNolint(pos token.Pos) bool {
	line := s.line(pos)
	return slices.ContainsFunc(s.nolint, func(r lineRange) bool { return r.first <= line && line <= r.last })
}
