package flow

import (
	"cmp"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/proof"
)

// This file carries marks into calls, and out of them.

// Enter follows c, which is the given argument of call, into the callee. It
// reports whether the code or the summary of that could be read.
func (t *Tracer) Enter(call *program.Call, arg int, c Carrier) bool {
	if call.Closure != nil {
		t.Plant(Seed{At: t.Func.Place(call.Closure.Params[arg]).Join(c.At), Mark: c.Mark, Within: call.Closure})
		return true
	}
	at := place.Ref{Kind: place.Param, Index: arg, Path: c.At}
	var flow *Flow
	switch f, body := t.Func.Body(call); {
	case t.query == query{body, at, c.Mark.bare()} && !returnsMore(call):
		return true // this trace is of the same call, and has all that it can add
	case body != nil && arg < len(body.Params):
		flow = t.Answer(f, body, at, c.Mark)
	case body == nil && call.Callee != nil:
		flow = t.FlowThrough(call.Callee, at, c.Mark)
	}
	if flow != nil {
		t.Apply(call, flow, c)
	}
	return flow != nil
}

// returnsMore reports whether a result of call can hold the order of a slice or a string.
func returnsMore(call *program.Call) bool {
	for result := range call.Instr.Common().Signature().Results().Variables() {
		if !program.IsBasic(result.Type(), types.IsBoolean|types.IsNumeric) {
			return true
		}
	}
	return false
}

// PassOn records that call takes a marked value out of sight.
func (t *Tracer) PassOn(call *program.Call, mark Mark) {
	detail := "passed to a function value"
	switch {
	case call.Callee == nil:
	case call.Instr.Common().IsInvoke():
		detail = "passed to the interface method " + program.FuncName(call.Callee)
	default:
		detail = "passed to " + program.FuncName(call.Callee)
	}
	t.Sink(call.Instr, Sink{Kind: known.Unseen, Mark: mark, Detail: detail, Handed: true})
	// A function that is given nothing but a slice, and returns nothing, may be there to sort it.
	if mark.State == Slice && len(call.Args) == 1 && call.Result(0) == nil {
		t.MaySortAt(t.PosOf(call.Instr))
	}
}

// Apply brings what a callee does with the mark of c back to the call. The operand
// of c is nil if the mark is on a package-level variable.
func (t *Tracer) Apply(call *program.Call, flow *Flow, c Carrier) {
	pos, entered := t.PosOf(call.Instr), c.Mark
	if call.Callee != nil {
		entered = entered.After(Step{Kind: Passed, Detail: program.FuncName(call.Callee), Pos: pos})
	}
	extend := func(inner Mark) Mark {
		inner.Trail = entered.Trail.then(inner.Trail.Steps()...)
		return inner
	}
	for _, o := range flow.Outputs {
		t.MarkOutput(call, Output{o.At, extend(o.Mark)})
	}
	if flow.Sort.IsValid() {
		t.MaySortAt(pos)
	}
	for _, p := range flow.Proofs {
		t.Clear(p.Proof, p.Pos)
	}
	if len(flow.Outputs)+len(flow.Sinks)+len(flow.Proofs) == 0 && c.Mark.State.IsOrder() {
		t.Clear(proof.OrderBlind, pos) // the callee has no use for the marked part
	}
	for _, s := range flow.Sinks {
		if s.Kind == known.Unseen && !s.Pos.IsValid() {
			t.PassOn(call, c.Mark) // a summary has no details
			continue
		}
		s.Mark = extend(s.Mark)
		t.Record(t.atCall(call, c, s))
	}
}

// atCall restates a sink of the callee as one of call.
func (t *Tracer) atCall(call *program.Call, c Carrier, s Sink) Sink {
	inTest := t.Func.Decl.InTest
	if s.Assertion == nil || inTest && t.liftAssertion(call, &s) {
		s.Inner = cmp.Or(s.Inner, s.Pos)
		s.Pos, s.End = t.extent(call.Instr)
	}
	if s.Kind == known.Comparison && inTest && c.Operand != nil {
		t.asHelperAssertion(call, c, &s)
	}
	s.Page = s.Page && c.At == "" && !t.Repeats(call.Instr)
	return s
}

// Repeats reports whether instr can run more than once in one call of the traced body.
func (t *Tracer) Repeats(instr ssa.Instruction) bool {
	return instr.Parent() != t.Body || t.Func.Repeats(instr)
}

// Receive marks what call leaves behind, given the outputs of its callee.
func (t *Tracer) Receive(call *program.Call, outputs []Output) {
	for _, o := range outputs {
		step := Step{Kind: Returned, Detail: program.FuncName(call.Callee), Pos: t.PosOf(call.Instr)}
		if o.At.Global == known.Stdout {
			step.Kind = Reprinted
		}
		t.MarkOutput(call, Output{o.At, o.Mark.After(step)})
	}
}

// MarkOutput marks the place that the callee of call knows as that of o.
func (t *Tracer) MarkOutput(call *program.Call, o Output) {
	if o.At.Kind == place.Result {
		t.Mark(call.Result(o.At.Index), o.At.Path, o.Mark)
	} else if at := t.Func.Actual(call, o.At); at.Root != nil {
		t.Add(at, o.Mark, call.Instr)
	}
}
