package unit

import (
	"cmp"
	"go/token"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
)

// A Record is a [finding.Result] in a form that outlives the process that
// computed it. File names in it are absolute.
type Record struct {
	Findings []Finding
	Notices  []Notice
	Withheld []Withheld
	Hazards  []Hazard
	Notes    []Note // the explanation, if one was asked for
}

// A Withheld is a [finding.Withheld].
type Withheld struct {
	Position
	Level finding.Level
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
	Rule       string
	Level      finding.Level // the first that reports it
	Start, End Position
	Message    string // without the names of the rule and the check
	Related    []Related
	Fix        *Fix
	Trial      *Fix   // in place of Fix, for a command that checks an edit by running the code
	Declined   string // why there is no Fix, if one was tried

	// These identify the finding when the lines around it move.
	Package  string   // import path, which ends in _test for an external test
	File     string   // the file that holds it, whatever //line directives say
	Function string   // such as "F" or "T.Method"; empty outside any function
	Source   string   // the line at Start, without comments or runs of spaces
	Anchors  []Anchor // the places of its fault, by which a baseline may know it too
}

// An Anchor is a [finding.Anchor], described like the position of a Finding.
type Anchor struct {
	Check                           string
	Position                        Position
	Package, File, Function, Source string
}

// Anchor returns the anchor at which f is reported.
func (f Finding) Anchor() Anchor {
	return Anchor{f.Check, f.Start, f.Package, f.File, f.Function, f.Source}
}

// A Hazard is a finding that no comment silences, whether or not it is reported.
type Hazard struct {
	Anchor
	Sink  Anchor `json:",omitzero"` // where its order ends, if that is a named place
	Rule  string
	Level finding.Level // the first that reports it
	Shape string        // of the statement at its anchor; it outlasts a change of names or layout
}

// A Note is a [finding.Note] with its position resolved.
type Note struct {
	Depth    int
	Position Position
	Text     string
	Answer   finding.Answer
	IsBrief  bool
}

// Answer returns the answer that holds, of those in an explanation.
func Answer(notes []Note) finding.Answer {
	answer := finding.Harmless
	for _, n := range notes {
		if n.Depth == 0 {
			answer = min(answer, n.Answer)
		}
	}
	return answer
}

// Text returns the message as go vet prints it.
func (f Finding) Text() string {
	return f.Message + " " + finding.Tag(f.Rule, f.Check)
}

// Related is a position that helps to explain a finding.
type Related struct {
	Start, End Position
	Message    string
}

// A Fix is a set of edits to apply all together or not at all.
type Fix struct {
	Kind    fixes.Kind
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

// newRecord includes the explanation of a line, unless that is the zero Position.
func newRecord(pass *analysis.Pass, result *finding.Result, explain Position) (Record, error) {
	var record Record
	for _, loop := range result.Withheld {
		record.Withheld = append(record.Withheld, Withheld{position(pass.Fset, loop.Pos), loop.Level})
	}
	for _, n := range result.Notices {
		record.Notices = append(record.Notices, Notice{position(pass.Fset, n.Pos), n.Message})
	}
	anchors := anchorer{pass: pass, sources: map[*token.File][]byte{}, done: map[token.Pos]Anchor{}, shapes: map[token.Pos]string{}}
	for _, f := range result.Findings {
		resolved, own := resolve(pass.Fset, f), anchors.at(f.Pos)
		resolved.Package, resolved.File, resolved.Function, resolved.Source = own.Package, own.File, own.Function, own.Source
		resolved.Anchors = anchors.resolve(f.Anchors)
		record.Findings = append(record.Findings, resolved)
	}
	for _, f := range result.All {
		if f.Fate != finding.Dismissed && f.Fate != finding.InGenerated {
			record.Hazards = append(record.Hazards, anchors.hazard(f))
		}
	}
	if explain != (Position{}) {
		for _, n := range result.Explain(explain.File, explain.Line) {
			record.Notes = append(record.Notes, Note{n.Depth, position(pass.Fset, n.Pos), n.Text, n.Answer, n.IsBrief})
		}
	}
	return record, anchors.err
}

func resolve(fset *token.FileSet, f finding.Finding) Finding {
	finding := Finding{
		Check:    f.Check,
		Rule:     f.Rule,
		Level:    f.ShownFrom(),
		Start:    position(fset, f.Pos),
		End:      position(fset, cmp.Or(f.End, f.Pos)),
		Message:  f.Message,
		Declined: f.Declined,
	}
	for _, r := range f.Related {
		finding.Related = append(finding.Related, Related{position(fset, r.Pos), position(fset, cmp.Or(r.End, r.Pos)), r.Message})
	}
	finding.Fix, finding.Trial = resolveFix(fset, f.Fix), resolveFix(fset, f.Trial)
	return finding
}

func resolveFix(fset *token.FileSet, fix *fixes.Fix) *Fix {
	if fix == nil {
		return nil
	}
	resolved := &Fix{Kind: fix.Kind, Message: fix.Message}
	for _, e := range fix.TextEdits {
		file := fset.File(e.Pos)
		resolved.Edits = append(resolved.Edits, Edit{
			File:  file.Name(),
			Start: file.Offset(e.Pos),
			End:   file.Offset(cmp.Or(e.End, e.Pos)),
			New:   string(e.NewText),
		})
	}
	return resolved
}

func position(fset *token.FileSet, pos token.Pos) Position {
	p := fset.Position(pos)
	return Position{p.Filename, p.Line, p.Column}
}
