package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A Cause says how a loop lets its order out.
type Cause int

// The causes, weightiest first.
const (
	Sweeps Cause = iota // it stops before it has deleted all that it would
	Lists               // it fills a slice or a string
	Picks               // it stops at the first entry that qualifies
	Fails               // as Sweeps, but it stops only for an error
)

// A Source is a map loop, or a call that lists a map.
type Source struct {
	Cause        Cause  `json:"cause,omitempty"`
	Func         string `json:"func"`
	Map          string `json:"map"`                // as the source spells it
	MapType      string `json:"type,omitempty"`     // the underlying type, unless it is generic or unknown
	Holder       string `json:"holder,omitempty"`   // the field or package-level variable that holds the map
	Filters      bool   `json:"filters,omitempty"`  // not every entry is listed
	Spreads      bool   `json:"spreads,omitempty"`  // an entry can add any number of elements
	Spells       bool   `json:"spells,omitempty"`   // the loop makes a string, which a caller cannot sort
	Groups       bool   `json:"groups,omitempty"`   // the function has made the map itself, to group its input
	Abstract     bool   `json:"abstract,omitempty"` // an interface method lists the map
	MayAskServer bool   `json:"server,omitempty"`   // as in known.Listing

	// Remedy says how to make the encoder sort, if the source is a call of one.
	Remedy string `json:"remedy,omitempty"`
	// Sweep is set for a loop that Sweeps.
	Sweep *Sweep `json:"sweep,omitempty"`
	// Takers holds the exits whose conditions can be tried on a fixture. Of a sweep it holds all or none.
	Takers   []Taker `json:"takers,omitempty"`
	KeyBlind bool    `json:"keyBlind,omitempty"` // its exits do not look at the key

	Module string `json:"module,omitempty"` // the path of the module that it is in, if known
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`

	// These are set within the source's own package.
	Pos  token.Pos     `json:"-"`
	Loop *loop.Loop    `json:"-"`
	Call *ast.CallExpr `json:"-"`
}

// A Taker describes the entries that take one exit of a loop.
type Taker struct {
	Tests  []loop.EntryTest `json:"tests,omitempty"`
	Varies bool             `json:"varies,omitempty"` // what the exit returns depends on the entry
}

// ListsEachOnce reports whether the slice has as many elements as the map has entries.
func (s *Source) ListsEachOnce() bool { return !s.Filters && !s.Spreads }

// A Sweep holds what a test can notice of a partial sweep, besides the places that it changes.
type Sweep struct {
	Verdict *Verdict `json:"verdict,omitempty"`
	Acts    []Act    `json:"acts,omitempty"`
}

// A Verdict is a result of the sweep's function that tells whether an entry has blocked it.
type Verdict struct {
	Result  int  `json:"result,omitempty"`
	Blocked bool `json:"blocked,omitempty"` // what it is then; an error counts as true
}

// An Act is something that a sweep does, for each entry, to an object that a test
// has given it. One of the three names is set.
type Act struct {
	Method   string `json:"method,omitempty"`   // it calls this method of an interface
	Callback string `json:"callback,omitempty"` // it calls a function value of this type
	Field    string `json:"field,omitempty"`    // it assigns to this field
	OnEntry  bool   `json:"onEntry,omitempty"`  // the object is the entry's own
}

// NewSource returns the source at pos in f. Its map is at the given place, and is spelled name.
func NewSource(f *program.Func, cause Cause, pos token.Pos, name string, at place.Place, mapType types.Type) *Source {
	position := f.Prog.Fset.Position(pos)
	return &Source{
		Cause:   cause,
		Func:    f.Decl.Name(),
		Map:     name,
		MapType: MapTypeName(mapType),
		Holder:  HolderName(f, at),
		Module:  f.Prog.Module,
		File:    position.Filename,
		Line:    position.Line,
		Column:  position.Column,
		Pos:     pos,
	}
}

// LoopSource returns the source that l is.
func LoopSource(l *loop.Loop, cause Cause) *Source {
	s := NewSource(l.Func, cause, l.Pos(), l.MapName, l.Map, l.MapType)
	s.Loop = l
	return s
}

// HolderName returns the name of the field or package-level variable at a place, or "".
func HolderName(f *program.Func, at place.Place) string {
	if at.Path == "" {
		return f.Prog.GlobalName(at.Root)
	}
	return at.Path.Last().FieldName()
}

// MapTypeName returns the string by which Source.MapType knows t.
func MapTypeName(t types.Type) string {
	m, ok := program.Core(t).(*types.Map)
	if !ok {
		return ""
	}
	for _, part := range []types.Type{m.Key(), m.Elem()} {
		if _, generic := part.(*types.TypeParam); generic {
			return ""
		}
	}
	name := types.TypeString(m, (*types.Package).Name)
	return strings.ReplaceAll(name, "interface{}", "any")
}
