package testinput

import (
	"go/ast"
	"go/constant"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/assertion"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/literal"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
)

// An Asserted is an assertion on a value that depends on map order.
type Asserted struct {
	Trace *flow.Trace
	Sink  flow.Sink

	whole  scope
	output string // that an example expects
}

// NewAsserted returns the assertion that is the sink s of t.
func NewAsserted(literals *literal.Reader, summaries *summary.Analysis, t *flow.Trace, s flow.Sink) *Asserted {
	a := &Asserted{Trace: t, Sink: s, whole: scope{literals: literals, summaries: summaries, test: s.Assertion.Func, trace: t}}
	for _, v := range a.expected("") {
		a.whole.skip = append(a.whole.skip, v.Expr)
	}
	return a
}

// expected returns what the assertion can expect at path, row by row.
func (a *Asserted) expected(path place.Path) []literal.Value {
	if a.output != "" {
		return nil
	}
	if elements := a.Sink.Assertion.Elements; len(elements) > 0 && path == "" {
		return []literal.Value{{Expr: &ast.CompositeLit{Elts: elements}}}
	}
	values := a.whole.literals.Values(a.whole.literals.Latest(a.Sink.Assertion.Expected), path)
	return slices.DeleteFunc(values, func(v literal.Value) bool { return a.inRow(v).avoids(a.Sink.Assertion.Syntax) })
}

// inRow returns the scope of the table row that v comes from.
func (a *Asserted) inRow(v literal.Value) scope {
	s := a.whole
	s.row = v
	return s
}

// Entries returns how many entries the test gives the source's map.
func (a *Asserted) Entries() Count { return a.whole.entries() }

// ExpectsError reports whether the test insists that the call fails.
func (a *Asserted) ExpectsError() bool {
	return a.Trace.From != nil && assertion.ExpectsError(a.Trace.Func, a.Trace.From)
}

// IsOrderFree reports whether the assertion holds in every order or in none.
func (a *Asserted) IsOrderFree() bool {
	mark, claim := a.Sink.Mark, a.Sink.Assertion.Claim
	switch {
	case mark.State == flow.Partial:
		return !a.pinsState()
	case mark.State == flow.Pick:
		return claim != known.Equals && claim != known.ErrorIs && claim != known.ErrorMention
	case mark.State == flow.Element:
		return claim != known.Equals && claim != known.ErrorIs // the position is a hazard by itself
	case claim == known.IsIdentical, claim == known.Fails, claim == known.Succeeds:
		return true
	case claim == known.HasLength, claim == known.IsEmpty, claim == known.IsPresent:
		return !mark.Altered || a.Sink.Path != ""
	case mark.Altered:
		return false
	}
	values := a.expected(a.Sink.Path)
	isEach := func(holds func(ast.Expr) bool) bool {
		return len(values) > 0 && !slices.ContainsFunc(values, func(v literal.Value) bool { return !holds(v.Expr) })
	}
	searches := claim == known.Includes || claim == known.Excludes || claim == known.ErrorMention
	switch {
	case mark.State == flow.String:
		return searches && a.Sink.Path == "" && isEach(func(e ast.Expr) bool {
			needle, isConstant := a.whole.literals.String(e)
			return isConstant && !mark.CanSpanParts(needle)
		})
	case claim == known.Equals:
		return isEach(func(e ast.Expr) bool {
			_, isLiteral := e.(*ast.CompositeLit)
			return isLiteral && !a.listsTwo(e) || a.isZero(e)
		})
	}
	// An element that is compared as a whole shows the order of the slices in it.
	return (searches || claim == known.SameElements) && a.Sink.Path == ""
}

// pinsState reports whether the assertion holds for only some of the states
// that its sweep can leave.
func (a *Asserted) pinsState() bool {
	switch done := a.Sink.Mark.Done; a.Pins() {
	case Contents, Size:
		return true
	case Limit, Absence:
		return !done // nothing is done for an entry that blocks a sweep, in any order
	case Presence:
		return done // and it stays
	}
	return false // in particular, whether anything at all is left does not depend on order
}

// A Pin is what an assertion fixes about a collection.
type Pin int

// The pins.
const (
	Nothing  Pin = iota // or only that it is empty
	Contents            // all that it holds
	Size
	Limit    // to its size
	Presence // of one key
	Absence
)

// Pins returns what the assertion fixes about the value that a loop has left.
func (a *Asserted) Pins() Pin {
	claim, view := a.Sink.Assertion.Claim, a.Sink.Mark.View
	switch {
	case claim == known.HasLength && a.Sink.Path != "":
		return Nothing // what is in doubt is inside the elements
	case claim == known.Includes:
		return Presence
	case claim == known.Excludes:
		return Absence
	case a.output != "":
		return Contents
	case view == flow.Length && (claim == known.IsBelow || claim == known.IsAtMost):
		return Limit
	}
	isZero, ok := a.demandsZero()
	isExact := claim == known.Equals || claim == known.SameElements || claim == known.HasLength
	switch {
	case !ok:
		return Nothing
	case view == flow.Presence, view == flow.Missing:
		if isZero == (view == flow.Presence) {
			return Absence
		}
		return Presence
	case view == flow.Member:
		if isZero {
			return Nothing // an entry that is there may have it too
		}
		return Presence
	case view == flow.Figure && !isExact && claim != known.IsPresent:
		return Contents
	case isZero || !isExact:
		return Nothing
	case view == flow.Length || claim == known.HasLength:
		return Size
	}
	return Contents
}

// demandsZero reports whether the assertion demands that its value is zero, empty
// or false, or that it is not. It may demand neither.
func (a *Asserted) demandsZero() (isZero, ok bool) {
	switch a.Sink.Assertion.Claim {
	case known.IsFalse, known.IsEmpty, known.Succeeds:
		return true, true
	case known.IsTrue, known.IsPresent, known.Fails, known.ErrorIs, known.ErrorMention:
		return false, true
	case known.Equals, known.SameElements, known.HasLength:
		values := a.expected(a.Sink.Path)
		return len(values) > 0 && !slices.ContainsFunc(values, func(v literal.Value) bool { return !a.isZero(v.Expr) }), true
	}
	return false, false
}

func (a *Asserted) isZero(e ast.Expr) bool {
	if e == nil || a.whole.test.Prog.Info.Types[e].IsNil() {
		return true
	}
	if c := a.whole.literals.Constant(e); c != nil {
		return slices.Contains([]string{"0", "false", `""`}, c.String())
	}
	switch e := e.(type) {
	case *ast.CompositeLit:
		return len(e.Elts) == 0
	case *ast.CallExpr:
		name, ok := e.Fun.(*ast.Ident)
		return ok && name.Name == "make"
	}
	return false
}

func (a *Asserted) integer(e ast.Expr) (int64, bool) {
	if c := a.whole.literals.Constant(e); c != nil && c.Kind() == constant.Int {
		return constant.Int64Val(c)
	}
	return 0, false
}
