package unit

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// A Record is a [finding.Result] in a form that outlives the process that
// computed it. File names in it are absolute.
type Record struct {
	Findings   []Finding
	Notices    []Notice
	StrictOnly int
}

// A Position is a place in the source as the compiler would name it, that is,
// after //line directives. Column counts bytes from 1, and is 0 if unknown.
type Position struct {
	File         string
	Line, Column int
}

// String returns file:line:column, less the parts that are unknown.
func (p Position) String() string {
	s := cmp.Or(p.File, "-")
	if p.Line > 0 {
		s += ":" + strconv.Itoa(p.Line)
		if p.Column > 0 {
			s += ":" + strconv.Itoa(p.Column)
		}
	}
	return s
}

// Compare orders positions by file, line and column.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// A Finding is a [finding.Finding] with its positions resolved.
type Finding struct {
	Check      string
	Level      finding.Level
	Start, End Position
	Message    string // without the name of the check
	Related    []Related
	Fix        *Fix
	Declined   string // why there is no Fix, if one was tried

	// These identify the finding when the lines around it move.
	Package  string // import path, which ends in _test for an external test
	File     string // the file that holds it, whatever //line directives say
	Function string // such as "F" or "T.Method"; empty outside any function
	Source   string // the line at Start, without comments or runs of spaces
}

// Text returns the message as go vet prints it.
func (f Finding) Text() string {
	return finding.Finding{Check: f.Check, Message: f.Message}.Diagnostic().Message
}

// Related is a position that helps to explain a finding.
type Related struct {
	Start, End Position
	Message    string
}

// A Fix is a set of edits to apply all together or not at all.
type Fix struct {
	Message string
	Edits   []Edit
}

// An Edit replaces the bytes [Start, End) of a file.
type Edit struct {
	File       string
	Digest     string // the [Digest] of the content that was analysed
	Start, End int
	New        string
}

// A Notice tells of code that was not analysed.
type Notice struct {
	Position Position
	Message  string
}

func newRecord(pass *analysis.Pass, result *finding.Result) (Record, error) {
	record := Record{StrictOnly: result.StrictOnly}
	for _, n := range result.Notices {
		record.Notices = append(record.Notices, Notice{position(pass.Fset, n.Pos), n.Message})
	}
	sources := make(map[*token.File][]byte)
	for _, f := range result.Findings {
		finding := resolve(pass.Fset, f)
		finding.Package = pass.Pkg.Path()
		if file := enclosingFile(pass, f.Pos); file != nil {
			lines := pass.Fset.File(f.Pos)
			if sources[lines] == nil {
				src, err := pass.ReadFile(lines.Name())
				if err != nil {
					return Record{}, err
				}
				sources[lines] = src
			}
			finding.File = lines.Name()
			finding.Function = enclosingFunction(file, f.Pos)
			finding.Source = sourceLine(file, lines, sources[lines], f.Pos)
		}
		record.Findings = append(record.Findings, finding)
	}
	return record, nil
}

func resolve(fset *token.FileSet, f finding.Finding) Finding {
	finding := Finding{
		Check:    f.Check,
		Level:    f.Level,
		Start:    position(fset, f.Pos),
		End:      position(fset, cmp.Or(f.End, f.Pos)),
		Message:  f.Message,
		Declined: f.Declined,
	}
	for _, r := range f.Related {
		finding.Related = append(finding.Related, Related{position(fset, r.Pos), position(fset, cmp.Or(r.End, r.Pos)), r.Message})
	}
	if f.Fix != nil {
		finding.Fix = &Fix{Message: f.Fix.Message}
		for _, e := range f.Fix.TextEdits {
			file := fset.File(e.Pos)
			finding.Fix.Edits = append(finding.Fix.Edits, Edit{
				File:  file.Name(),
				Start: file.Offset(e.Pos),
				End:   file.Offset(cmp.Or(e.End, e.Pos)),
				New:   string(e.NewText),
			})
		}
	}
	return finding
}

func position(fset *token.FileSet, pos token.Pos) Position {
	p := fset.Position(pos)
	return Position{p.Filename, p.Line, p.Column}
}

func enclosingFile(pass *analysis.Pass, pos token.Pos) *ast.File {
	for _, file := range pass.Files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return file
		}
	}
	return nil
}

// enclosingFunction leaves the pointer and type parameters out of a receiver,
// so that changing them does not make a known finding look new.
func enclosingFunction(file *ast.File, pos token.Pos) string {
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || pos < fn.Pos() || pos >= fn.End() {
			continue
		}
		if fn.Recv == nil {
			return fn.Name.Name
		}
		receiver, _, _ := strings.Cut(types.ExprString(fn.Recv.List[0].Type), "[")
		return strings.Trim(receiver, "(*)") + "." + fn.Name.Name
	}
	return ""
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
