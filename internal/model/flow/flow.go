// Package flow follows map order from the loop that lets it out to the
// places that are sensitive to it.
//
// Order is a property of values. A [Mark] on a place says that it holds the
// same elements in unknown order, which sorting clears, or an unknown choice,
// which nothing does. Each source is traced by itself through one declaration.
// What reaches the declaration's callers is an [Origin], from which they trace
// on; what a callee does with a marked argument is found by tracing that.
package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/assertion"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A State says in what way a value depends on map order.
type State int

// The states. The first two are the same elements in unknown order, and the
// others an unknown choice.
const (
	List    State = iota // a list in map order
	Text                 // a text, or an error, whose parts are in map order
	Element              // the element at some position of a List, in a test
	Pick                 // whichever entry came first
	Partial              // what an unfinished loop left
)

// IsOrder reports whether s is one of the states that sorting would have prevented.
func (s State) IsOrder() bool { return s == List || s == Text }

// A View says how much of a Partial value another value shows.
type View int

// The views.
const (
	Whole View = iota
	Length
	Presence // of one key, or the value there
)

// Caveats are what a mark has met on its way. They stay with it, whatever is
// made of the value.
type Caveats struct {
	// Doubtful says that something may well have cleared the order, though that
	// cannot be shown. Only the strict level acts on such a mark.
	Doubtful bool `json:"doubtful,omitempty"`
	Tied     bool `json:"tied,omitempty"`     // the List was sorted, by a comparator that can tie
	Mixed    bool `json:"mixed,omitempty"`    // two elements of the List need not be from two entries
	Bypassed bool `json:"bypassed,omitempty"` // a function on its way can give something else instead
}

func (c Caveats) union(d Caveats) Caveats {
	return Caveats{c.Doubtful || d.Doubtful, c.Tied || d.Tied, c.Mixed || d.Mixed, c.Bypassed || d.Bypassed}
}

// A Mark says how a value depends on map order.
type Mark struct {
	State State `json:"state,omitempty"`
	View  View  `json:"view,omitempty"`
	Lines bool  `json:"lines,omitempty"` // each part of the Text is a whole line
	Caveats

	// Key is where an element of a List holds its map key, if HasKey.
	Key    place.Path `json:"key,omitempty"`
	HasKey bool       `json:"hasKey,omitempty"`

	// Part is the path to an Element from its list.
	Part place.Path `json:"-"`
}

// A Cause says how a loop lets its order out.
type Cause int

// The causes, weightiest first.
const (
	Sweeps      Cause = iota // it stops before it has deleted all that it would
	Lists                    // it fills a list or text
	Picks                    // it stops at the first entry that qualifies
	Rekeys                   // it may visit the entries that it adds
	Evicts                   // it deletes an arbitrary entry, or a number of them
	Interrupted              // it stops before it has done all that it would
	Fails                    // likewise, but only on an error
)

// A Source is a map loop, or a call that lists a map.
type Source struct {
	Cause   Cause  `json:"cause,omitempty"`
	Func    string `json:"func"`
	Map     string `json:"map"`               // as the source spells it
	MapType string `json:"type,omitempty"`    // the underlying type, unless it is generic or unknown
	Field   string `json:"field,omitempty"`   // the struct field that holds the map
	Filters bool   `json:"filters,omitempty"` // not every entry is listed
	Spreads bool   `json:"spreads,omitempty"` // an entry can give any number of elements
	Groups  bool   `json:"groups,omitempty"`  // the function has made the map itself, to group its input
	Method  string `json:"method,omitempty"`  // the interface method that lists the map, if one does
	Usually bool   `json:"usually,omitempty"` // as in known.Listing

	// Takers holds, for a loop that Picks, the exits whose tests can be tried on a fixture.
	Takers   []Taker `json:"takers,omitempty"`
	KeyBlind bool    `json:"keyBlind,omitempty"` // its exits do not look at the key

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
	Varies bool             `json:"varies,omitempty"` // what the exit gives depends on the entry
}

// ListsEachOnce reports whether the list has as many elements as the map has entries.
func (s *Source) ListsEachOnce() bool { return !s.Filters && !s.Spreads }

// An Output is a mark that a function leaves where its callers can see it.
type Output struct {
	At   place.Ref `json:"at"`
	Mark Mark      `json:"mark,omitzero"`
}

// An Origin holds the outputs of a function that go back to one source.
type Origin struct {
	Source  *Source  `json:"source"`
	Outputs []Output `json:"outputs"`
	Calls   int      `json:"calls,omitempty"` // how many calls away the source is

	// Entry is the call by which a source in another package came into this one.
	Entry *ast.CallExpr `json:"-"`
	// TiedSort is the last sort in this package that failed to clear the order.
	TiedSort *ast.CallExpr `json:"-"`
}

// A Sink is a use of a marked value that is sensitive to the mark.
type Sink struct {
	Kind known.Sink `json:"kind"`
	Mark Mark       `json:"mark,omitzero"`
	Path place.Path `json:"-"` // of the mark within the value that is used

	Pos, End  token.Pos            `json:"-"`
	Inner     token.Pos            `json:"-"` // the use itself, if Pos is a call that leads to it
	Assertion *assertion.Assertion `json:"-"`

	via   *types.Func // the function that is called at Pos, if it leads to the use
	depth int         // how many calls lie between Pos and Inner
}

// A Flow is where a mark goes within one function and its callees.
type Flow struct {
	Outputs []Output `json:"outputs,omitempty"`
	Sinks   []Sink   `json:"sinks,omitempty"`
	// Escapes says that it also goes somewhere that the analysis cannot follow.
	Escapes bool `json:"escapes,omitempty"`

	escape   token.Pos
	tiedSort *ast.CallExpr
}

// A Trace is the flow from one source through one declaration.
type Trace struct {
	Flow
	Func     *program.Func
	Source   *Source
	From     *program.Call // the call that brought the marks, unless the source is in Func
	Entry    *ast.CallExpr // as in Origin
	TiedSort *ast.CallExpr // as in Origin
	Escape   token.Pos     // where order leaves the analysis's sight, if it does
	calls    int
}

// Site returns the code in this package that the order comes from.
func (t *Trace) Site() (pos, end token.Pos) {
	switch {
	case t.Source.Loop != nil:
		return t.Source.Loop.Pos(), t.Source.Loop.HeaderEnd()
	case t.Source.Call != nil:
		return t.Source.Call.Pos(), t.Source.Call.End()
	case t.Entry != nil:
		return t.Entry.Pos(), t.Entry.End()
	}
	return t.Func.Decl.Syntax.Pos(), token.NoPos
}
