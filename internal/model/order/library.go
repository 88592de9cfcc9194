package order

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/assertion"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/proof"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
)

// A libraryCall is a call, perhaps of a function that package known describes, with one marked argument.
type libraryCall struct {
	*flow.Tracer
	call *program.Call
	arg  int
	c    flow.Carrier
}

// follow reports whether a row says what the call does with the mark, and if so does that.
func (t libraryCall) follow() bool {
	fn, name := t.call.Callee, t.call.Name
	// Within a toolkit, a call of its own functions shows nothing yet.
	if row, ok := known.SinkOf(fn, name); ok && (row.Sink != known.Displayed || !t.Func.Prog.InModule(fn.Pkg())) {
		t.sink(row)
		return true
	}
	if row, ok := known.Sorts[name]; ok {
		t.sort(row)
		return true
	}
	switch {
	case t.spellsOut(), t.rearranges(), t.searches(), t.heap():
	case known.IsLog(fn), known.NeverReturns(fn), assertion.IsMessage(t.call, t.arg):
		t.Clear(proof.OnlyLogged, t.pos())
	case known.Empties(fn, name) && known.HasRow(fn), known.Flushes[name], known.IgnoresContents(fn, name):
		// These read nothing of what their receiver holds.
	case name == known.Truncate:
		if !program.IsInt(t.call.Args[1], 0) {
			t.Add(t.Func.Place(t.c.Operand), t.c.Mark.Alter(), t.call.Instr)
		}
	case assertion.TakesInAnyOrder(t.call) && t.isWhole(flow.Slice):
		blind(t.Tracer, t.c.Mark, t.pos())
	case known.InAssertionLibrary(fn):
		t.PassOn(t.call, t.c.Mark) // its claim is not known
	default:
		return false
	}
	return true
}

func onlyComputes(fn *types.Func) bool {
	conduct, _ := known.ConductOf(fn, known.Name(fn))
	return conduct == known.Computes
}

// keepsNothing reports whether fn is known to have no more use for its arguments once it has returned.
func keepsNothing(fn *types.Func) bool {
	conduct, _ := known.ConductOf(fn, known.Name(fn))
	return conduct != known.Unknown && conduct != known.Changes
}

func (t libraryCall) pos() token.Pos { return t.PosOf(t.call.Instr) }

// isWhole reports whether the argument itself is in the given state, and not only something in it.
func (t libraryCall) isWhole(state flow.State) bool { return t.c.Mark.State == state && t.c.At == "" }

func (t libraryCall) sink(row known.SinkRow) {
	call, c := t.call, t.c
	switch {
	case t.arg < row.From || row.To < t.arg:
		t.PassOn(call, c.Mark)
	case row.Sink == known.Replacer && !t.isWhole(flow.Slice):
		t.PassOn(call, c.Mark) // only the order of the pairs sets priorities
	case row.Sink == known.Displayed && !isShownAsItIs(t.Func.Source(c.Operand).Type()):
		t.PassOn(call, c.Mark) // an object of the program's own, which draws itself
	case row.Sink == known.CacheKey:
		key(t.Tracer, call.Args[0], c)
	case row.Sink == known.Comparison:
		if assertion.IsLenient(t.Func, call) {
			c.Mark = c.Mark.After(flow.Step{Kind: flow.Assumed, Detail: "the comparison's options", Pos: t.pos()})
		}
		if c, isSeen := t.AsRead(c, known.ReadingOf(call.Callee)); isSeen {
			compare(t.Tracer, c, call.Args[row.From+row.To-t.arg])
		}
	default:
		t.Sink(call.Instr, flow.Sink{Kind: byFileName(t.Func, row.Sink, call.Args[0]), Mark: c.Mark, Path: c.At})
	}
}

func isShownAsItIs(t types.Type) bool {
	return program.IsList(t) || program.IsText(t) || known.IsWidget(t)
}

// sort handles a sort that returns a copy. One in place is part of the seed's lifetime.
func (t libraryCall) sort(row known.Sort) {
	holdsStrings := t.c.Mark.State == flow.String && t.c.At != ""
	if isNatural := !row.Interface && row.Comparator == 0; holdsStrings && isNatural {
		t.Escape(t.c.Mark, t.pos(), "ranked against another string")
	}
	if t.isWhole(flow.Slice) && slices.ContainsFunc(t.callbacks(), func(s summary.Summary) bool { return s.Effect() != "" }) {
		t.Escape(t.c.Mark, t.pos(), "sorted by a comparator that changes something")
	}
	if !row.Copy || t.arg != 0 {
		return
	}
	mark, isLeft := t.c.Mark, true
	if t.isWhole(flow.Slice) {
		mark, isLeft = sorted(t.Tracer, mark, effect.ComparisonOf(t.Func, t.call, row), t.call.Instr)
	}
	if isLeft {
		t.Mark(t.call.Result(0), t.c.At, mark)
	}
}

// spellsOut handles the functions that write, print or return a string made of their arguments.
func (t libraryCall) spellsOut() bool {
	call, mark := t.call, t.c.Mark
	writer, writes := known.WritesTo(call.Callee, call.Name)
	if !writes && !known.Prints[call.Name] && !known.Renders(call.Name) {
		return false
	}
	if writes && t.arg == writer && mark.State == flow.Slice {
		return false // the slice is a field of the writer, whose method may read it
	}
	if known.Templates[call.Name] && mark.State == flow.Slice && !flow.IsUnexported(t.c.At) {
		t.Sink(call.Instr, flow.Sink{Kind: known.Template, Mark: mark})
	}
	if mark.State.IsOrder() {
		mark = mark.As(flow.String)
	}
	if known.Rewrites[call.Name] || t.hasPrecision() {
		mark = mark.Alter()
	}
	if detail := t.hiddenSpelling(); detail != "" {
		mark = mark.Alter().After(flow.Step{Kind: flow.Assumed, Detail: detail, Pos: t.pos()})
	}
	switch result := call.Result(0); {
	case writes && t.arg == writer: // more is added to it
	case writes:
		t.Add(t.Func.Place(call.Args[writer]), mark, call.Instr)
	case known.Prints[call.Name]:
		mark.Lines = t.c.Mark.Lines
		t.Add(t.Prog.Global(known.Stdout), mark, call.Instr)
	case result != nil && program.IsError(result.Type()):
		t.Mark(result, "", once(mark, flow.InError, t.pos()))
	case known.Joins[call.Name] && t.isWhole(flow.Slice):
		mark.Separator, _ = program.String(t.Func.Place(call.Args[1]).Root)
		if hasLineBreak(t.Func, call.Args[1]) {
			mark = mark.After(flow.Step{Kind: flow.Lines, Pos: t.pos()})
		}
		t.Mark(result, "", mark)
	default:
		t.Mark(result, "", mark)
	}
	return true
}

// hasPrecision matches a format such as "%.3s", which cuts its operand.
func (t libraryCall) hasPrecision() bool {
	return known.IsFormatting(t.call.Callee) && slices.ContainsFunc(t.call.Args, func(arg ssa.Value) bool {
		format, _ := program.String(arg)
		return strings.Contains(format, "%.")
	})
}

// hiddenSpelling names the code that decides whether the call shows the marked part, if any does.
func (t libraryCall) hiddenSpelling() string {
	switch {
	case known.Templates[t.call.Name]:
		return "a template"
	case known.Encodes(t.call.Callee) && flow.IsUnexported(t.c.At):
		return "an encoder, which sees an unexported field only through a marshal method"
	case known.IsFormatting(t.call.Callee) && t.c.Mark.State == flow.Slice:
		for i, operand := range t.Func.Spread(t.c.Operand) {
			if _, holds := t.c.At.CutPrefix(place.ConstantIndex(strconv.Itoa(i))); holds && known.IsStringer(t.Func.Source(operand).Type()) {
				return "a String method"
			}
		}
	}
	return ""
}

// rearranges handles the functions that return the elements of their argument, or some of them.
func (t libraryCall) rearranges() bool {
	call, c, name := t.call, t.c, t.call.Name
	switch listing, lists := known.Listings[name]; {
	case name == known.Concat:
		if _, c.At = c.At.First(); c.At == "" {
			c.Mark = mixed(c.Mark)
		}
	case lists && c.At.IsIndex():
		if !listing.Values {
			return true // the keys hold nothing of it
		}
	case known.Splits[name] && t.isWhole(flow.String):
		c.Mark = t.split()
	case !known.IsCopy(call.Callee, name) && !known.Reverses[name]:
		return false
	case c.At != "": // the elements stay whole
	case known.Compacts[name] && (len(call.Args) > 1 || !hasDistinctKeys(c.Mark)):
		t.Escape(c.Mark, t.pos(), "compacted, which drops only the repeats that happen to be neighbours")
	case known.Cuts[name]:
		t.Sink(call.Instr, flow.Sink{Kind: known.Window, Mark: c.Mark})
	case known.Numbers[name]:
		c.Mark = c.Mark.Alter()
	case known.Merges[name]:
		c.Mark = mixed(c.Mark)
	case !t.hasPureCallbacks():
		t.Escape(c.Mark, t.pos(), "given, element by element, to a function that may keep state")
	}
	t.Mark(call.Result(0), c.At, c.Mark)
	return true
}

func hasDistinctKeys(mark flow.Mark) bool { return mark.HasKey && !mark.KeyRepeats }

// split returns the mark of the pieces of a string. They are the same in any order
// only if the string is cut wherever it was joined.
func (t libraryCall) split() flow.Mark {
	mark := t.c.Mark.As(flow.Slice).After(flow.Step{Kind: flow.Assumed, Detail: "a split of the string", Pos: t.pos()})
	if known.SplitsAtAll[t.call.Name] && t.arg == 0 {
		if separator, _ := program.String(t.Func.Place(t.call.Args[1]).Root); separator != "" && separator == t.c.Mark.Separator {
			return mark
		}
	}
	return mark.Alter()
}

// searches handles the functions whose result is the same in any order, on a condition.
func (t libraryCall) searches() bool {
	call, mark := t.call, t.c.Mark
	isSubject := t.arg == 0 && t.c.At == ""
	switch name := call.Name; {
	case known.Decodes[name] && mark.Members, known.Identities[name]:
		t.Clear(proof.OrderBlind, t.pos())
	case known.TextSearches[name] && isSubject:
		if needle, isConstant := program.String(t.Func.Place(call.Args[1]).Root); !isConstant || mark.CanSpanParts(needle) {
			t.Escape(mark, t.pos(), "searched for a string that can span two of its parts")
		} else {
			t.Clear(proof.OrderBlind, t.pos())
		}
	case known.Gathers[name] && t.isWhole(flow.Slice) && t.arg == len(call.Args)-1:
		if !hasDistinctKeys(mark) || mark.Key != "" {
			t.Escape(mark, t.pos(), "collected in a map, where the last of two equal keys wins")
		} else {
			blind(t.Tracer, mark, t.pos())
		}
	case known.OrderBlind[name] && isSubject && t.hasPureCallbacks():
		blind(t.Tracer, mark, t.pos())
	case known.OrderBlind[name], known.TextSearches[name], known.Gathers[name]:
		t.PassOn(call, mark)
	default:
		return false
	}
	return true
}

// callbacks returns the summaries of the functions that the call is given after its first argument.
func (t libraryCall) callbacks() []summary.Summary {
	var summaries []summary.Summary
	if syntax := t.Func.Syntax(t.call); syntax != nil {
		for i, arg := range syntax.Args {
			if i > 0 && program.IsFunc(t.Prog.Info.TypeOf(arg)) {
				summaries = append(summaries, t.Summaries.OfValue(arg))
			}
		}
	}
	return summaries
}

func (t libraryCall) hasPureCallbacks() bool {
	return !slices.ContainsFunc(t.callbacks(), func(s summary.Summary) bool { return !s.IsPure() })
}

// heap handles a slice that the function makes a heap of. That does not sort it,
// but heap.Pop returns the elements as a sort would have them.
func (t libraryCall) heap() bool {
	op, at := known.Heaps[t.call.Name], t.Func.Place(t.c.Operand)
	if op == known.NoHeapOp || t.arg != 0 || !t.isWhole(flow.Slice) {
		return false
	}
	var initialises, pushes, appends bool
	for _, use := range t.Func.Uses(at.Root) {
		if call, ok := use.Instr.(*ssa.Call); ok && use.Path == at.Path {
			call := t.Func.Call(call)
			initialises = initialises || known.Heaps[call.Name] == known.HeapInit
			pushes = pushes || known.Heaps[call.Name] == known.HeapPush
			appends = appends || call.Builtin == "append"
		}
	}
	isHeap := initialises || pushes && !appends
	if isHeap && op == known.HeapPop {
		by := effect.ComparisonOf(t.Func, t.call, known.Sort{Interface: true})
		if mark, isLeft := sorted(t.Tracer, t.c.Mark, by, t.call.Instr); isLeft {
			t.Escape(mark, t.pos(), "popped from a heap")
		}
	}
	return isHeap
}
