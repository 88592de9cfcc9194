package instrument

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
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
	// mayBeNamed says that the file may be built by name, as in go run main.go. It is
	// then in no module, and has the newest language version.
	mayBeNamed bool
	isUsers    bool

	privateIters map[*ast.SelectorExpr]bool // set on first use
	edits        []edit
	appendix     bytes.Buffer // declarations to add after the last line
	needsIter    bool
	loops        []Loop
	// keepsVersion says that a build line would fix a language version which depends
	// on how the file is built, and which decides what it means.
	keepsVersion bool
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

func (r *rewriter) fileName() string { return path.Join(r.pkg.Path(), filepath.Base(r.file.Name())) }

// addLoop records a loop and returns its name as a Go string literal.
func (r *rewriter) addLoop(pos token.Pos) string {
	at := r.file.PositionFor(pos, false)
	name := fmt.Sprintf("%s:%d:%d", r.fileName(), at.Line, at.Column)
	r.loops = append(r.loops, Loop{Name: name, File: at.Filename, Line: at.Line, Column: at.Column})
	return strconv.Quote(name)
}

// rewrite returns the file with its map loops under control, or nil if it has none.
// The file that holds func main imports package ordered in any case, so that every
// program shows that it is under control.
func (r *rewriter) rewrite(orderedPath string) []byte {
	r.keepsVersion = r.mayBeNamed && r.needsNewerLanguage() && r.keepsLoopVariable()
	r.visit(r.syntax)
	if r.isUsers && len(r.loops) > 0 {
		fmt.Fprintf(&r.appendix, "var _ = %s.Built(%q)\n", orderedName, r.fileName())
	}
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

	var header []byte
	if name != "_" && r.needsNewerLanguage() && !r.keepsVersion {
		header = fmt.Appendf(nil, "//go:build %v\n\n//line :1:1\n", r.newerConstraint())
	}
	slices.SortStableFunc(r.edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	var out bytes.Buffer
	done := r.syntax.FileStart
	for _, e := range r.edits {
		out.Write(r.text(done, e.start))
		out.WriteString(e.text)
		done = e.end
	}
	out.Write(r.text(done, r.syntax.FileEnd))
	out.WriteString("\n")
	out.Write(r.appendix.Bytes())
	return append(header, bytes.TrimPrefix(out.Bytes(), []byte("\uFEFF"))...) // a byte order mark must not follow the header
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

// DeclaresMain reports whether a file holds the function that starts a program.
func DeclaresMain(file *ast.File) bool {
	return file.Name.Name == "main" && slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Recv == nil && fn.Name.Name == "main"
	})
}
