package instrument

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"go/version"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

// The names that rewritten code declares.
const (
	orderedName  = "_mapmutcheck_ordered"
	iterName     = "_mapmutcheck_iter"
	iteratorName = "_mapmutcheck_it"
)

// A rewriter collects the edits to one file. They keep its line numbers.
type rewriter struct {
	pkg    *types.Package
	info   *types.Info
	syntax *ast.File
	file   *token.File
	source []byte

	edits     []edit
	appendix  bytes.Buffer // declarations to add after the last line
	needsIter bool
	loops     []Loop
}

type edit struct {
	start, end token.Pos
	text       string
}

func (r *rewriter) replace(start, end token.Pos, text string) {
	r.edits = append(r.edits, edit{start, end, text})
}

func (r *rewriter) insert(pos token.Pos, text string) { r.replace(pos, pos, text) }

func (r *rewriter) text(start, end token.Pos) []byte {
	return r.source[r.file.Offset(start):r.file.Offset(end)]
}

// lineBreaks counts the line breaks between two positions.
func (r *rewriter) lineBreaks(start, end token.Pos) int {
	return bytes.Count(r.text(start, end), []byte("\n"))
}

// lineDirective returns a comment that gives the text after it the position pos.
func (r *rewriter) lineDirective(pos token.Pos) string {
	at := r.file.Position(pos)
	return fmt.Sprintf("/*line :%d:%d*/", at.Line, max(at.Column, 1))
}

// addLoop records a loop and returns its name as a Go string literal.
func (r *rewriter) addLoop(pos token.Pos) string {
	at := r.file.PositionFor(pos, false)
	name := fmt.Sprintf("%s:%d:%d", path.Join(r.pkg.Path(), filepath.Base(at.Filename)), at.Line, at.Column)
	r.loops = append(r.loops, Loop{Name: name, File: at.Filename, Line: at.Line, Column: at.Column})
	return strconv.Quote(name)
}

// olderThan reports whether the file's language version is before v.
func (r *rewriter) olderThan(v string) bool {
	return version.Compare(r.info.FileVersions[r.syntax], v) < 0
}

// rewrite returns the file with its map loops under control, or nil if it has none.
// The file that holds func main imports package ordered in any case, so that every
// program shows that it is under control.
func (r *rewriter) rewrite(orderedPath string) []byte {
	r.visit(r.syntax)
	name := orderedName
	if len(r.edits) == 0 {
		if !DeclaresMain(r.syntax) {
			return nil
		}
		name = "_"
	}
	imports := fmt.Sprintf("; import %s %q", name, orderedPath)
	if r.needsIter {
		imports += fmt.Sprintf("; import %s %q", iterName, "iter")
	}
	r.insert(r.syntax.Name.End(), imports)

	var out bytes.Buffer
	// Calling generic functions takes Go 1.18, and 1.21 is the only version that a
	// file can ask for without changing what its loop variables mean.
	if name != "_" && r.olderThan("go1.21") {
		fmt.Fprintf(&out, "//go:build %v\n\n//line :1:1\n", r.takeConstraints(&constraint.TagExpr{Tag: "go1.21"}))
	}
	slices.SortStableFunc(r.edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	done := r.syntax.FileStart
	if byteOrderMark := "\uFEFF"; bytes.HasPrefix(r.source, []byte(byteOrderMark)) {
		done += token.Pos(len(byteOrderMark)) // legal only at the very start
	}
	for _, e := range r.edits {
		out.Write(r.text(done, e.start))
		out.WriteString(e.text)
		done = e.end
	}
	out.Write(r.text(done, r.syntax.FileEnd))
	out.WriteString("\n")
	out.Write(r.appendix.Bytes())
	return out.Bytes()
}

// visit makes the edits within root. Where two insert at one position, the outer
// node's comes first, which is the right order for opening text. Closing text does
// not collide: an operand never ends where an operand within it does.
func (r *rewriter) visit(root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.RangeStmt:
			if r.rangeOverMap(n) {
				r.visit(n.X)
				r.visit(n.Body)
				return false
			}
		case *ast.SelectorExpr:
			if r.function(n, n.Sel) {
				return false
			}
			r.method(n)
		case *ast.Ident: // from a dot import
			r.function(n, n)
		}
		return true
	})
}

// takeConstraints disarms the file's own build line, as there can be only one, and
// returns the file's constraints together with another.
func (r *rewriter) takeConstraints(also constraint.Expr) constraint.Expr {
	all := also
	for _, group := range r.syntax.Comments {
		for _, c := range group.List {
			expr, err := constraint.Parse(c.Text)
			switch {
			case err != nil || c.Pos() > r.syntax.Package:
			case constraint.IsGoBuild(c.Text): // which overrides any +build lines
				r.replace(c.Pos(), c.Pos()+token.Pos(len("//go:build")), "//")
				return &constraint.AndExpr{X: also, Y: expr}
			case group != r.syntax.Doc: // the older form counts only before a blank line
				all = &constraint.AndExpr{X: all, Y: expr}
			}
		}
	}
	return all
}

// DeclaresMain reports whether a file holds the function that starts a program.
func DeclaresMain(file *ast.File) bool {
	return file.Name.Name == "main" && slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Recv == nil && fn.Name.Name == "main"
	})
}
