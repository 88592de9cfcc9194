package orderflow

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/assertion"
	"github.com/mapmutcheck/mapmutcheck/internal/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/place"
	"github.com/mapmutcheck/mapmutcheck/internal/program"
)

// call handles a marked argument, or a marked iterator that is being run.
func (t *tracer) call(call *program.Call, c carrier) {
	if !slices.Contains(call.Args, c.Operand) && c.mark.State == List && c.path == "" {
		if l := t.loops.OverIterator(t.f, call); l != nil {
			t.loopInOrder(l, c.mark)
		} else if len(call.Args) != 1 || t.f.Closure(call.Args[0]) == nil {
			t.escapes(c.mark, call.Instr.Pos())
		}
	}
	for i, arg := range call.Args {
		switch {
		case arg != c.Operand:
		case call.Builtin != "":
			t.builtin(call, i, c)
		case call.Callee != nil && t.knownCall(call, i, c):
		case call.Closure != nil:
			param := call.Closure.Params[i]
			t.add(t.f.Place(param).Join(c.path), c.mark, call.Closure.Blocks[0].Instrs[0])
			t.firstUse(param, c)
		case call.Literal != nil || t.prog.Decl(call.Callee) != nil:
			t.localCall(call, i, c)
		default:
			t.importedCall(call, i, c)
		}
	}
}

// firstUse visits a closure's first instruction, which a seed there starts after.
func (t *tracer) firstUse(param *ssa.Parameter, c carrier) {
	for _, use := range t.f.Uses(param) {
		if use.Instr == param.Parent().Blocks[0].Instrs[0] && use.Instr != c.Instr {
			t.visit(use, t.f.Place(param).Join(c.path), c.mark)
		}
	}
}

func (t *tracer) builtin(call *program.Call, arg int, c carrier) {
	switch call.Builtin {
	case "append":
		if c.path.IsIndex() {
			_, rest := c.path.First()
			c.path = place.AnyElement + rest
		}
		c.mark.Mixed = c.mark.Mixed || c.mark.State == List && c.path == "" && !t.isEmptyList(call.Args[1-arg])
		t.mark(call.Result(0), c.path, c.mark)
	case "copy":
		if arg == 1 {
			t.add(t.f.Place(call.Args[0]).Join(c.path), c.mark, call.Instr)
		}
	case "len":
		if c.mark.State == Partial && c.mark.View == Whole && c.path == "" {
			c.mark.View = Length
			t.mark(call.Result(0), "", c.mark)
		}
	case "delete":
		if arg == 1 {
			t.sink(known.CacheKey, call.Instr, c.path, c.mark)
		}
	}
}

// spelled returns the mark of a text in which fn spells out a marked value.
func spelled(fn *types.Func, mark Mark) Mark {
	if mark.State.IsOrder() {
		return Mark{State: Text, Doubtful: mark.Doubtful, Tied: mark.Tied, Encoded: mark.Encoded || known.Encodes(fn)}
	}
	return mark
}

// knownCall handles the functions that package known describes, and reports
// whether call is of one.
func (t *tracer) knownCall(call *program.Call, arg int, c carrier) bool {
	f, fn, name := t.f, call.Callee, call.Name
	if row, ok := known.SinkOf(fn, name); ok {
		if row.Sink == known.Replacer && (c.path != "" || c.mark.State != List) {
			t.escapes(c.mark, call.Instr.Pos()) // only the order of the pairs sets priorities
		} else if row.From <= arg && arg <= row.To {
			c.mark.Doubtful = c.mark.Doubtful || assertion.IsLenient(f, call) || row.Sink == known.File && t.isTemporary(call.Args[0], 0)
			t.sink(row.Sink, call.Instr, c.path, c.mark)
		} else if known.MapStores[name] {
			t.escapes(c.mark, call.Instr.Pos())
		}
		return true
	}
	if row, ok := known.Sorts[name]; ok {
		mark, left := c.mark, true
		if row.Copy && mark.State == List && c.path == "" {
			mark, left = t.sorted(mark, effect.ComparisonOf(f, call, row), call.Instr)
		}
		if row.Copy && left && arg == 0 {
			t.mark(call.Result(0), c.path, mark)
		}
		return true
	}
	if writer, ok := known.WritesTo(fn, name); ok {
		if arg != writer {
			mark := spelled(fn, c.mark)
			// A template may leave the list out, or go through it only to pick from it.
			mark.Doubtful = mark.Doubtful || known.Templates[name]
			t.add(f.Place(call.Args[writer]), mark, call.Instr)
		}
		return true
	}
	_, lists := known.Listings[name]
	switch {
	case known.Prints[name]:
		mark := spelled(fn, c.mark)
		mark.Lines = c.mark.Lines
		t.add(t.prog.Global(known.Stdout), mark, call.Instr)
	case known.Renders(name):
		t.mark(call.Result(0), "", spelled(fn, c.mark))
	case known.IsCopy(fn, name), lists && (c.mark.State == Partial || c.path.IsIndex()):
		t.mark(call.Result(0), c.path, c.mark)
	case known.Splits[name]:
		if c.mark.State == Text {
			t.mark(call.Result(0), "", Mark{State: List, Doubtful: true})
		}
	case known.OrderBlind[name]:
		if c.mark.State == Partial && program.IsBool(call.Instr.Value().Type()) {
			c.mark.View = Presence
			t.mark(call.Result(0), "", c.mark)
		}
	default:
		return known.IsLog(fn) || known.InAssertionLibrary(fn) || known.NeverReturns(fn) || known.Resets[name] ||
			known.IsSynchronisation(fn, name)
	}
	return true
}

// isTemporary reports whether a file's name is made from that of a temporary
// folder. Such a file is the input of a tool, and nobody compares it.
func (t *tracer) isTemporary(name ssa.Value, depth int) bool {
	const maxDepth = 3
	at := t.f.Place(name)
	call := t.f.CallOf(at.Root)
	if call == nil || depth > maxDepth {
		return known.NamesTemporaryFolder(t.prog.GlobalName(at.Root) + string(at.Path))
	}
	return known.NamesTemporaryFolder(call.Name) || slices.ContainsFunc(call.Args, func(arg ssa.Value) bool {
		return slices.ContainsFunc(t.f.Spread(arg), func(part ssa.Value) bool { return t.isTemporary(part, depth+1) })
	})
}

func (t *tracer) localCall(call *program.Call, arg int, c carrier) {
	if d := t.prog.Decl(call.Callee); d != nil && !t.isWorthEntering(d, c) {
		t.escapes(c.mark, call.Instr.Pos())
		return
	}
	callee, body := t.f.Body(call)
	if body == nil || arg >= len(body.Params) {
		t.escapes(c.mark, call.Instr.Pos())
		return
	}
	if call.Callee != nil && known.SoundsLikeSort(call.Callee) {
		c.mark.Doubtful = true
	}
	t.applyFlow(call, t.answer(callee, query{body, arg, c.path, c.mark}), c)
}

// isWorthEntering reports whether d, which c is passed to, is likely to show
// something for the cost of building it.
func (t *tracer) isWorthEntering(d *program.Decl, c carrier) bool {
	const (
		maxConstructorNodes = 80
		maxHeight           = 2
	)
	nodes := d.Outline().Nodes
	if !c.mark.State.IsOrder() && !d.InTest && (!t.f.Decl.InTest && t.given.Root == nil || nodes > maxWrapperNodes) {
		return false
	}
	field := ""
	for step := range c.path.Steps() {
		field = cmp.Or(step.FieldName(), field)
	}
	switch {
	case field == "" || place.Field(field) == inside:
		return true
	case c.mark.Doubtful:
		return false
	}
	return nodes <= maxConstructorNodes || t.mayRead(d, field, maxHeight)
}

func (t *tracer) importedCall(call *program.Call, arg int, c carrier) {
	if call.Callee == nil {
		if !slices.ContainsFunc(t.effects.Of(t.f, call.Instr), func(e effect.Effect) bool { return e.Op == effect.Log }) {
			t.escapes(c.mark, call.Instr.Pos())
		}
		return
	}
	sorts := slices.ContainsFunc(t.effects.Of(t.f, call.Instr), func(e effect.Effect) bool { return e.Op == effect.Sort })
	c.mark.Doubtful = c.mark.Doubtful || sorts || known.SoundsLikeSort(call.Callee)
	if flow, ok := t.imports.Flows(call.Callee).flowOf(arg, c.path, c.mark); ok {
		t.applyFlow(call, flow, c)
		return
	}
	results := call.Instr.Common().Signature().Results()
	givesText := results.Len() == 1 && program.IsText(results.At(0).Type())
	switch {
	case c.path != "":
		t.escapes(c.mark, call.Instr.Pos())
	case c.mark.State == Text && givesText && !program.IsError(c.Operand.Type()):
		// Trimming, quoting and encoding all keep the parts in their order.
		c.mark.Lines = false
		t.mark(call.Result(0), "", c.mark)
	case c.mark.State == Element && len(call.Args) == 1 && c.mark.Part.Len() < maxPathSteps:
		c.mark.Part += place.Field(call.Callee.Name())
		t.mark(call.Result(0), "", c.mark)
	case c.mark.State == Pick && len(call.Args) == 1:
		t.mark(call.Result(0), "", c.mark)
	case c.mark.State == Partial && arg == 0:
		t.viewOfSet(call, c.mark)
	default:
		t.escapes(c.mark, call.Instr.Pos())
	}
}

// viewOfSet handles s.Len(), s.Has(k) and s.List() on a set of another package.
func (t *tracer) viewOfSet(call *program.Call, mark Mark) {
	result := call.Result(0)
	switch {
	case result == nil || mark.View != Whole:
		return
	case program.IsBool(result.Type()) && known.IsMembership(call.Callee, call.Name), known.MapLookups[call.Name]:
		mark.View = Presence
		result = cmp.Or(call.Result(1), result)
	case len(call.Args) > 1:
		return
	case program.IsInteger(result.Type()):
		mark.View = Length
	case !program.IsList(result.Type()) && !program.IsMap(result.Type()):
		return
	}
	t.mark(result, "", mark)
}

// applyFlow brings what a callee does with a marked argument back to the call.
func (t *tracer) applyFlow(call *program.Call, flow *Flow, c carrier) {
	t.applyOutputs(call, flow.Outputs, t.f.Place(c.Operand).Join(c.path))
	if flow.Escapes {
		t.escapes(c.mark, call.Instr.Pos())
	}
	t.flow.tiedSort = cmp.Or(flow.tiedSort, t.flow.tiedSort)
	for _, s := range flow.Sinks {
		if s.Assertion == nil || t.f.Decl.InTest && t.liftAssertion(call, &s) {
			s.Inner = cmp.Or(s.Inner, s.Pos)
			s.Pos, s.End = t.extent(call.Instr)
			if call.Callee != nil {
				s.Via = program.FuncName(call.Callee)
			}
		}
		// An object that indexes a list of its own usually keeps it as a set or a queue.
		if s.Kind.IsPositional() && c.path != "" {
			s.Mark.Doubtful = true
		}
		if s.Kind == known.Comparison && t.f.Decl.InTest {
			t.asHelperAssertion(call, c, &s)
		}
		t.record(s)
	}
}

// liftAssertion restates an assertion in a test's helper as one at the call of
// the helper, if the helper is told what to expect.
func (t *tracer) liftAssertion(call *program.Call, s *Sink) bool {
	syntax := t.f.Syntax(call)
	if call.Callee == nil || syntax == nil || s.Assertion.Expected == nil {
		return false
	}
	param := slices.Index(program.Params(call.Callee), t.prog.Var(s.Assertion.Expected))
	if param < 0 {
		return false
	}
	lifted := *s.Assertion
	lifted.Func, lifted.Instr, lifted.Syntax, lifted.Expected = t.f, call.Instr, syntax, t.prog.Argument(syntax, param)
	if call.Callee.Signature().Variadic() && param == len(call.Args)-1 && !syntax.Ellipsis.IsValid() {
		first := slices.Index(syntax.Args, lifted.Expected)
		if lifted.Expected = nil; first >= 0 {
			lifted.Elements = syntax.Args[first:]
		}
	}
	s.Assertion = &lifted
	return true
}

// asHelperAssertion turns a comparison into an assertion if a test calls for it
// and ignores the result: check.Equal(t, got, want).
func (t *tracer) asHelperAssertion(call *program.Call, c carrier, s *Sink) {
	if call.Callee == nil || !call.ForEffect() || !known.IsEquality(call.Callee) || t.f.Syntax(call) == nil {
		return
	}
	for i, arg := range call.Args {
		if arg != c.Operand && t.f.Source(arg).Type().String() == t.f.Source(c.Operand).Type().String() {
			syntax := t.f.Syntax(call)
			s.Kind, s.Path = known.Assertion, c.path
			s.Assertion = &assertion.Assertion{
				Claim: known.Equals, Syntax: syntax, Expected: t.prog.Argument(syntax, i), Func: t.f, Instr: call.Instr,
			}
			return
		}
	}
}

// applyOutputs marks what a callee leaves behind, except at the place that
// was marked already.
func (t *tracer) applyOutputs(call *program.Call, outputs []Output, already place.Place) {
	for _, o := range outputs {
		at := t.f.Actual(call, o.At)
		switch {
		case at.Root == nil || at == already:
		case o.At.Kind == place.Result:
			t.mark(call.Result(o.At.Index), o.At.Path, o.Mark)
		default:
			t.add(at, o.Mark, call.Instr)
		}
	}
}
