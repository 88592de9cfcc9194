package finding

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"unicode"
)

const (
	toolName      = "mapmutcheck"
	ignoreComment = "//" + toolName + ":ignore"
)

// A directive is a //mapmutcheck:ignore comment.
type directive struct {
	comment *ast.Comment
	line    int
	reason  string
	used    bool
}

// parseIgnore returns the reason that an ignore directive gives.
func parseIgnore(comment string) (reason string, ok bool) {
	rest, ok := strings.CutPrefix(comment, ignoreComment)
	if !ok || rest != "" && strings.TrimLeftFunc(rest, unicode.IsSpace) == rest {
		return "", false
	}
	// The reason may follow a second //, as it does in a //nolint comment.
	if rest = strings.TrimSpace(rest); strings.HasPrefix(rest, "//") {
		rest = strings.TrimSpace(rest[len("//"):])
	}
	return rest, true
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
	directives []*directive
	nolint     []lineRange
}

type lineRange struct{ first, last int }

func readSuppressions(fset *token.FileSet, file *ast.File) *suppressions {
	s := &suppressions{file: fset.File(file.FileStart)}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if reason, ok := parseIgnore(comment.Text); ok {
				s.directives = append(s.directives, &directive{comment: comment, line: s.line(comment.Pos()), reason: reason})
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
func (s *suppressions) directiveFor(pos token.Pos, findingLines []int) *directive {
	line := s.line(pos)
	var above *directive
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

// faults returns a finding for each directive that has no reason or no use.
func (s *suppressions) faults() []Finding {
	var findings []Finding
	for _, d := range s.directives {
		f := Finding{Check: DirectiveCheck, Pos: d.comment.Pos(), Cause: d.comment.Pos(), End: d.comment.End()}
		switch {
		case d.reason == "":
			f.Rule, f.Message = "missing-reason", "ignore directive gives no reason; say why map order is harmless here"
		case !d.used:
			f.Rule, f.Message = "unused", "ignore directive matches no finding on this line or the next; remove it"
		default:
			continue
		}
		findings = append(findings, f)
	}
	return findings
}
