package unit

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"sort"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// An anchorer describes positions in ways that last when the lines around them move.
type anchorer struct {
	pass    *analysis.Pass
	sources map[*token.File][]byte
	done    map[token.Pos]Anchor
	shapes  map[token.Pos]string
	err     error // the first file that could not be read
}

// resolve leaves out repeats.
func (a *anchorer) resolve(anchors []finding.Anchor) []Anchor {
	var resolved []Anchor
	seen := map[finding.Anchor]bool{}
	for _, anchor := range anchors {
		if !seen[anchor] {
			seen[anchor] = true
			next := a.at(anchor.Pos)
			next.Check = anchor.Check
			resolved = append(resolved, next)
		}
	}
	return resolved
}

func (a *anchorer) hazard(f finding.Finding) Hazard {
	if _, ok := a.shapes[f.Pos]; !ok {
		a.shapes[f.Pos] = shapeAt(enclosingFile(a.pass, f.Pos), f.Pos)
	}
	h := Hazard{Anchor: a.at(f.Pos), Rule: f.Rule, Level: f.ShownFrom(), Shape: a.shapes[f.Pos]}
	h.Check = f.Check
	if f.Sink.IsValid() {
		h.Sink = a.at(f.Sink)
		h.Sink.Check = f.Check
	}
	return h
}

// shapeAt sums up the innermost statement at pos: its syntax, operators and literals, but not its names.
func shapeAt(file *ast.File, pos token.Pos) string {
	decl := enclosingDecl(file, pos)
	if decl == nil {
		return ""
	}
	var stmt ast.Stmt
	ast.Inspect(decl, func(n ast.Node) bool {
		holds := n != nil && n.Pos() <= pos && pos < n.End()
		if s, ok := n.(ast.Stmt); ok && holds {
			stmt = s
		}
		return holds
	})
	if stmt == nil {
		return ""
	}
	var shape []byte
	for n := range ast.Preorder(stmt) {
		switch n := n.(type) {
		case *ast.Comment, *ast.CommentGroup:
		case *ast.BasicLit:
			shape = append(shape, n.Value...)
		case *ast.BinaryExpr:
			shape = append(shape, n.Op.String()...)
		default:
			shape = append(shape, reflect.TypeOf(n).String()...)
		}
	}
	return Digest(shape)[:16]
}

func (a *anchorer) at(pos token.Pos) Anchor {
	anchor, ok := a.done[pos]
	if ok {
		return anchor
	}
	anchor = Anchor{Position: position(a.pass.Fset, pos), Package: a.pass.Pkg.Path()}
	if file := enclosingFile(a.pass, pos); file != nil {
		lines := a.pass.Fset.File(pos)
		if a.sources[lines] == nil {
			src, err := a.pass.ReadFile(lines.Name())
			a.sources[lines], a.err = src, cmp.Or(a.err, err)
		}
		anchor.File, anchor.Function, anchor.Source = lines.Name(), enclosingFunction(file, pos), sourceLine(file, lines, a.sources[lines], pos)
	}
	a.done[pos] = anchor
	return anchor
}

func enclosingFile(pass *analysis.Pass, pos token.Pos) *ast.File {
	for _, file := range pass.Files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return file
		}
	}
	return nil
}

func enclosingDecl(file *ast.File, pos token.Pos) ast.Decl {
	if file == nil {
		return nil
	}
	i := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > pos })
	if i == len(file.Decls) || pos < file.Decls[i].Pos() {
		return nil
	}
	return file.Decls[i]
}

// enclosingFunction leaves the pointer and type parameters out of a receiver,
// so that changing them does not make a known finding look new.
func enclosingFunction(file *ast.File, pos token.Pos) string {
	fn, ok := enclosingDecl(file, pos).(*ast.FuncDecl)
	if !ok {
		return ""
	}
	if fn.Recv == nil {
		return fn.Name.Name
	}
	receiver, _, _ := strings.Cut(types.ExprString(fn.Recv.List[0].Type), "[")
	return strings.Trim(receiver, "(*)") + "." + fn.Name.Name
}

func sourceLine(file *ast.File, lines *token.File, src []byte, pos token.Pos) string {
	if len(src) != lines.Size() {
		return "" // edited meanwhile; the driver notices and starts again
	}
	offset := lines.Offset(pos)
	start := bytes.LastIndexByte(src[:offset], '\n') + 1
	line, _, _ := bytes.Cut(src[start:], []byte("\n"))
	line = bytes.Clone(line)
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() == pos {
				continue // the finding is about this comment
			}
			from, to := lines.Offset(c.Pos())-start, lines.Offset(c.End())-start
			for i := max(from, 0); i < min(to, len(line)); i++ {
				line[i] = ' '
			}
		}
	}
	return strings.Join(strings.Fields(string(line)), " ")
}
