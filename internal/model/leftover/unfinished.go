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

// This file plants the marks of an unfinished loop. All that a sweep does for an
// entry is in the same doubt as its map: a counter, a slice, a call.

func blocks(x *loop.Exit) bool { return x.Decides() && x.UndoneDelete() != nil }

// unfinishedStart returns the start, if any, for the states that l can leave.
func unfinishedStart(l *loop.Loop) []flow.Start {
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
			case (cause == flow.Sweeps || cause == flow.Fails) && e.Op != effect.Delete:
				mark = doneMark(l.Func.TypeAt(at), e.PerEntry && e.Op == effect.Assign)
			}
			if at.Root != nil {
				t.PlantEffect(l, e, at, mark)
			}
		}
	}}}
}

// leftovers returns the effects whose targets l can leave in more than one
// state, for the weightiest cause that it has.
func leftovers(l *loop.Loop) (flow.Cause, []*loop.Effect) {
	byCause := map[flow.Cause][]*loop.Effect{flow.Rekeys: slices.DeleteFunc(l.NewKeys(), func(e *loop.Effect) bool { return !e.Rekeys() })}
	for _, x := range l.Exits {
		if x.OnlyEntry() || x.Kind == loop.Cancellation || x.Kind == loop.Invariant {
			continue // no entry decides where the loop stops
		}
		if blocks(x) {
			byCause[flow.Sweeps] = slices.Concat(byCause[flow.Sweeps], []*loop.Effect{x.UndoneDelete()}, x.Unfinished())
		}
		cause := flow.Interrupted
		if x.Kind == loop.ErrorExit || x.GivesError() {
			cause = flow.Fails
		}
		for _, e := range slices.Concat(x.Unfinished(), x.Effects) {
			isFollowed := cause == flow.Fails && e.IsForAll() || l.Func.Decl.InTest
			if cause != flow.Fails && evicts(x, e) {
				byCause[flow.Evicts] = append(byCause[flow.Evicts], e)
			} else if isFollowed && x.Kind != loop.Quota && accumulates(e) {
				byCause[cause] = append(byCause[cause], e)
			}
		}
	}
	for _, cause := range []flow.Cause{flow.Sweeps, flow.Rekeys, flow.Evicts, flow.Fails} {
		if len(byCause[cause]) > 0 {
			return cause, byCause[cause]
		}
	}
	return flow.Interrupted, byCause[flow.Interrupted]
}

// evicts matches a delete of whichever entries come before the exit x:
//
//	for k := range m { delete(m, k); break }
func evicts(x *loop.Exit, e *loop.Effect) bool {
	isSearch := x.Asks(loop.Equals, loop.Matches)
	isFiltered := e.Repeats && e.Tests().OnEntry()
	return e.DeletesEntry() && !isSearch && !isFiltered
}

// accumulates reports whether each iteration adds to one variable that a test can look at afterwards.
func accumulates(e *loop.Effect) bool {
	if !e.Repeats || e.Target.Root == nil {
		return false
	}
	isOutput := e.Op == effect.Send || e.Fold == effect.Concat
	isEntrysOwn := e.Op == effect.Assign && e.PerEntry
	return !isOutput && !isEntrysOwn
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
