// Package leftover follows what a map loop leaves behind when it is cut short, to
// the assertions that tests make about it: the entries that a sweep did not get to,
// what it did for the others, and the entry that a search happened to meet first.
//
// Nothing clears such a mark, and nothing is proved here. The loop is a hazard by
// itself, so a trace that loses its way costs only the finding at the assertion.
package leftover

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// Outside tests, a mark is followed only through wrappers and getters of up to this many syntax nodes.
const maxWrapperNodes = 400

// An Analysis traces what the loops of one package leave, on demand.
type Analysis struct {
	*flow.Analysis
	left []place.Ref // the result of leftPlaces
}

// NewAnalysis returns an analysis of a model.
func NewAnalysis(model flow.Model, imported func(*types.Func) flow.Summary) *Analysis {
	a := new(Analysis)
	a.Analysis = flow.NewAnalysis(model, a, imported)
	return a
}

func isFollowedInto(d *program.Decl) bool { return d.InTest || d.Outline().Nodes <= maxWrapperNodes }

// MayStart implements [flow.Rules].
func (a *Analysis) MayStart(d *program.Decl) bool {
	return a.Loops.MayLoop(d) || isFollowedInto(d) && slices.ContainsFunc(d.Outline().Callees, func(callee program.Callee) bool {
		return len(a.Origins(callee.Func)) > 0
	})
}

// Starts implements [flow.Rules].
func (a *Analysis) Starts(f *program.Func) []flow.Start {
	var starts []flow.Start
	for _, l := range a.Loops.Loops(f.Decl) {
		if !l.Single {
			starts = slices.Concat(starts, pickStart(l), sweepStart(l))
		}
	}
	if !isFollowedInto(f.Decl) {
		return starts
	}
	for instr := range f.Instructions() {
		instr, ok := instr.(ssa.CallInstruction)
		if !ok || f.Call(instr).Callee == nil {
			continue
		}
		_, isDeferred := instr.(*ssa.Defer)
		_, isSpawned := instr.(*ssa.Go)
		for _, o := range a.Origins(f.Call(instr).Callee) {
			if !isDeferred && (!isSpawned || o.Source.Cause == flow.Sweeps) {
				starts = append(starts, a.callStart(f, f.Call(instr), o))
			}
		}
	}
	return starts
}

func (a *Analysis) callStart(f *program.Func, call *program.Call, o flow.Origin) flow.Start {
	start := a.StartAt(f, call, call.Callee, o)
	start.Plant = func(t *flow.Tracer) {
		for _, out := range o.Outputs {
			if out.Mark.State == flow.Partial && isRepeated(f, call) {
				out.Mark = out.Mark.After(flow.Step{Kind: flow.Repeated, Pos: t.PosOf(call.Instr)})
			}
			t.Receive(call, []flow.Output{out})
		}
		if o.Source.Sweep != nil && f.Decl.InTest {
			plantActs(t, call, o.Source.Sweep.Acts)
		}
	}
	return start
}

// isRepeated matches for range ticker.C { s.sweep() }.
func isRepeated(f *program.Func, call *program.Call) bool {
	usesClock := slices.ContainsFunc(f.Decl.Outline().Callees, func(callee program.Callee) bool { return known.Timers[callee.Name] })
	return usesClock && f.After(call.Instr).Has(call.Instr)
}

// Traces returns the traces of every declaration in the package.
func (a *Analysis) Traces() []*flow.Trace {
	traces := a.Analysis.Traces()
	for _, t := range traces {
		t.Sinks = slices.DeleteFunc(t.Sinks, func(s flow.Sink) bool { return !isAboutActs(s.Assertion, t.Source.Sweep) })
	}
	return traces
}

// Spread implements [flow.Rules].
func (a *Analysis) Spread(t *flow.Tracer) {
	for s := range t.Seeds {
		if s.Mark.State == flow.Partial && s.IsWrite() && t.Func.Decl.InTest {
			plantParts(t, s)
		}
		uses := append(t.Uses(s), callsThatMayRead(t, s)...)
		var ends []ssa.Instruction
		for _, use := range uses {
			if slices.ContainsFunc(t.Summaries.Effects(t.Func, use.Instr), func(e effect.Effect) bool { return settles(t.Func, e, s) }) {
				ends = append(ends, use.Instr)
			}
		}
		ends = slices.DeleteFunc(ends, func(end ssa.Instruction) bool { return s.Loop != nil && s.Loop.Repeats(end) })
		span := t.Span(s, ends...)
		for _, use := range uses {
			if span.Has(use) && (s.Mark.State != flow.Partial || !sweepsAgain(t, use.Instr)) {
				visitor{t}.visit(s, use)
			}
		}
		if s.From != nil && span.Returns(t.Body) {
			t.Output(s)
		}
	}
	t.Sinks = slices.DeleteFunc(t.Sinks, func(s flow.Sink) bool { return relatesTwo(t, s) })
}

// relatesTwo matches assert.Len(t, m, total-done). To hold two results of one
// sweep against each other is how a test allows for any order.
func relatesTwo(t *flow.Tracer, s flow.Sink) bool {
	if s.Assertion == nil || s.Assertion.Func != t.Func || s.Mark.State != flow.Partial {
		return false
	}
	marked := map[place.Place]bool{}
	for _, operand := range s.Assertion.Instr.Operands(nil) {
		if at := t.Func.Place(*operand); t.IsMarked(at) {
			marked[at] = true
		}
	}
	return len(marked) > 1
}

// plantParts marks the objects that a test has put together to make the one that is swept:
//
//	server := NewServer(queue)
//	server.Tick()
//
// A constructor is taken to keep an argument in the field that has its type.
func plantParts(t *flow.Tracer, s flow.Seed) {
	parts := t.Referents(s)
	if made := t.Func.CallOf(s.At.Root); made != nil {
		held := s.At.Root.Type()
		for step, rest := s.At.Path.First(); step != "" && held != nil; step, rest = rest.First() {
			if held = program.StepType(held, step); !program.IsReference(held) {
				continue
			}
			for _, arg := range made.Args {
				if types.Identical(arg.Type(), held) && !program.IsNil(arg) {
					parts = append(parts, t.Func.Place(arg).Join(rest))
				}
			}
		}
	}
	for _, s.At = range parts {
		t.Plant(s)
	}
}

// callsThatMayRead returns the calls, as uses without an operand, if s is on a
// package-level variable, which any callee can name.
func callsThatMayRead(t *flow.Tracer, s flow.Seed) []program.Use {
	if name := t.Prog.GlobalName(s.At.Root); name == "" || name == known.Stdout {
		return nil
	}
	var uses []program.Use
	for instr := range t.Func.Instructions() {
		if call, ok := instr.(*ssa.Call); ok && t.Func.Call(call).Callee != nil {
			uses = append(uses, program.Use{Instr: call})
		}
	}
	return uses
}

// settles reports whether e may put the place of s into a state that is known again.
func settles(f *program.Func, e effect.Effect, s flow.Seed) bool {
	switch slot := e.Slot(f); {
	case e.Op == effect.Sort || !e.Target.Holds(s.At):
		return false
	case s.Mark.State == flow.Partial && s.At.Holds(e.Target):
		return true
	case e.Op == effect.Clear:
		return !e.Maybe
	default:
		return e.Replaces() && slot.Holds(s.At) && slot.Path.IsDefinite()
	}
}

// sweepsAgain reports whether instr calls a sweep, which starts afresh from whatever it finds.
func sweepsAgain(t *flow.Tracer, instr ssa.Instruction) bool {
	call, ok := instr.(ssa.CallInstruction)
	if !ok || t.Func.Call(call).Callee == nil {
		return false
	}
	return slices.ContainsFunc(t.Origins(t.Func.Call(call).Callee), func(o flow.Origin) bool { return o.Source.Cause != flow.Picks })
}
