package leftover

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file plants the marks of a partial sweep. All that a sweep does for an
// entry is in the same doubt as its map: a counter, a slice, a call.

// blocks reports whether x is taken for an entry that cannot be swept. It leaves out a
// search that tidies up on its way:
//
//	if c.closed { delete(conns, c) }
//	if c.hasRoom() { return c }
func blocks(x *loop.Exit) bool {
	undone := x.UndoneDelete()
	return x.Decides() && undone != nil && (x.IsInsteadOf(undone) || !x.Gives().OnEntry())
}

// sweepStart returns the start, if l is a partial sweep, for the states that it can leave.
func sweepStart(l *loop.Loop) []flow.Start {
	cause, effects := leftovers(l)
	if len(effects) == 0 {
		return nil
	}
	s := flow.LoopSource(l, cause)
	if cause == flow.Sweeps {
		s.Sweep, s.Takers = &flow.Sweep{Verdict: verdictOf(l), Acts: actsOf(l, effects)}, blockers(l)
	}
	return []flow.Start{{Trace: &flow.Trace{Source: s}, At: l.Start(), Plant: func(t *flow.Tracer) {
		for _, e := range effects {
			at, mark := place.Place{Root: e.Target.Root, Path: e.Target.Path.General()}, flow.Mark{State: flow.Partial}
			switch {
			case e.HandsBack:
				at = l.Func.Place(e.Instr.(*ssa.Call).Call.Value)
			case e.Op != effect.Delete:
				mark = doneMark(l.Func.TypeAt(at), e.PerEntry && e.Op == effect.Assign)
			}
			if at.Root != nil {
				t.PlantEffect(l, e, at, mark)
			}
		}
	}}}
}

// leftovers returns the effects whose targets l leaves in doubt when an entry blocks
// it, or else the deletes that it leaves undone when it fails.
func leftovers(l *loop.Loop) (flow.Cause, []*loop.Effect) {
	var blocked, failed []*loop.Effect
	for _, x := range l.Exits {
		switch undone := x.UndoneDelete(); {
		case blocks(x):
			blocked = slices.Concat(blocked, []*loop.Effect{undone}, x.Unfinished())
		case x.Kind == loop.ErrorExit && undone != nil && undone.IsForAll():
			failed = append(failed, undone)
		}
	}
	if len(blocked) > 0 {
		return flow.Sweeps, blocked
	}
	return flow.Fails, failed
}

// doneMark returns the mark of a variable that a sweep changes for each entry.
func doneMark(t types.Type, ofOneEntry bool) flow.Mark {
	mark := flow.Mark{State: flow.Partial, Done: true}
	if t != nil {
		t = program.Pointee(t) // a variable that a function literal changes is known by its address
	}
	switch {
	case ofOneEntry || t != nil && program.IsBool(t):
		mark.View = flow.Presence
	case t != nil && program.IsBasic(t, types.IsNumeric):
		mark.View = flow.Length
	}
	return mark
}

// blockers returns the conditions by which an entry blocks the sweep l, if all can be tried on a fixture.
func blockers(l *loop.Loop) []flow.Taker {
	var takers []flow.Taker
	for _, x := range l.Exits {
		tests, simple := x.EntryTests()
		if !simple || len(tests) != len(x.Conditions) {
			return nil
		}
		takers = append(takers, flow.Taker{Tests: tests})
	}
	return takers
}

// verdictOf matches the result in return false, return errBusy and done = false; break.
func verdictOf(l *loop.Loop) *flow.Verdict {
	f := l.Func
	if l.Start().Parent() != f.Top {
		return nil // what a function literal returns need not be what its declaration does
	}
	x := l.Exits[slices.IndexFunc(l.Exits, blocks)]
	after := f.After(l.Start())
	for _, ret := range program.Returns(f.Top) {
		if l.Contains(ret) || !after.Has(ret) {
			continue
		}
		for i, finished := range f.Results(ret) {
			var blocked ssa.Value
			if j := slices.IndexFunc(x.Outputs, func(o loop.Output) bool { return o.Phi == finished }); j >= 0 {
				blocked = x.Outputs[j].Value
			} else if i < len(x.Results) && !program.SameValue(x.Results[i], finished) {
				blocked = x.Results[i]
			}
			if truth, ok := truthOf(f, blocked, x.Block); ok {
				return &flow.Verdict{Result: i, Blocked: truth}
			}
		}
	}
	return nil
}

// truthOf reads a constant boolean, or an error that block is sure to return, which counts as true.
func truthOf(f *program.Func, v ssa.Value, block *ssa.BasicBlock) (truth, ok bool) {
	switch {
	case v == nil:
		return false, false
	case program.IsError(v.Type()):
		return true, loop.IsCertainError(f, v, block)
	}
	return program.Bool(v)
}
