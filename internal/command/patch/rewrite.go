package patch

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

var (
	bom  = []byte("\uFEFF")
	crlf = []byte("\r\n")
	lf   = []byte("\n")
)

// A style is what gofmt would strip from a file, and the user wants kept.
type style struct{ bom, crlf bool }

func styleOf(src []byte) style {
	return style{bom: bytes.HasPrefix(src, bom), crlf: 2*bytes.Count(src, crlf) > bytes.Count(src, lf)}
}

func (s style) lineEnds(text []byte) []byte {
	text = bytes.ReplaceAll(text, crlf, lf)
	if s.crlf {
		return bytes.ReplaceAll(text, lf, crlf)
	}
	return text
}

func (s style) format(src []byte) ([]byte, error) {
	formatted, err := format.Source(bytes.ReplaceAll(bytes.TrimPrefix(src, bom), crlf, lf))
	if err != nil {
		return nil, err
	}
	formatted = s.lineEnds(formatted)
	if s.bom {
		return slices.Concat(bom, formatted), nil
	}
	return formatted, nil
}

// A span is a range of bytes.
type span struct{ start, end int }

// rewrite applies sorted edits that do not overlap. A file that was formatted
// stays so. In any other, only the declarations that were edited are formatted,
// so that the fix is not lost in unrelated changes.
func rewrite(src []byte, edits []unit.Edit) ([]byte, error) {
	s := styleOf(src)
	var (
		edited  []byte
		touched []span // in edited
		last    int
	)
	for _, edit := range edits {
		edited = append(edited, src[last:edit.Start]...)
		start := len(edited)
		edited = append(edited, s.lineEnds([]byte(edit.New))...)
		touched = append(touched, span{start, len(edited)})
		last = edit.End
	}
	edited = append(edited, src[last:]...)

	if formatted, err := s.format(src); err == nil && bytes.Equal(formatted, src) {
		return s.format(edited)
	}
	return formatDecls(edited, touched, s)
}

func formatDecls(src []byte, touched []span, s style) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", src, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var (
		out  []byte
		last int
	)
	for _, decl := range file.Decls {
		at := declSpan(fset, decl)
		for len(touched) > 0 && touched[0].end <= at.start {
			touched = touched[1:]
		}
		if len(touched) == 0 || touched[0].start >= at.end {
			continue
		}
		// Only in a whole file does gofmt sort imports.
		header := []byte("package p\n\n")
		formatted, err := format.Source(slices.Concat(header, src[at.start:at.end]))
		if err != nil {
			continue // a raw string that ends the declaration has an inexact end in a CRLF file
		}
		out = append(out, src[last:at.start]...)
		out = append(out, s.lineEnds(bytes.TrimSpace(bytes.TrimPrefix(formatted, header)))...)
		last = at.end
	}
	return append(out, src[last:]...), nil
}

func declSpan(fset *token.FileSet, decl ast.Decl) span {
	file := fset.File(decl.Pos())
	return span{file.Offset(decl.Pos()), file.Offset(decl.End())}
}
