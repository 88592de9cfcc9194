package flow

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"golang.org/x/tools/go/ssa"
)

// This file follows a list from the function that leaves it in a field or a
// package-level variable to the others that read it there. It takes one field of
// all values of a type for one place, so it only adds destinations, and never clears.

// These limits bound the search from one trace.
const (
	maxHops    = 3  // through fields, and up from a reader to its callers
	maxReaders = 40 // declarations that are traced
)

// A kept list is one that is still in a variable when its function returns.
type kept struct {
	in   *types.Var
	path place.Path // from there to the list
	mark Mark
}

func (k kept) same(other kept) bool { return k.in == other.in && k.path == other.path }

func (f *Flow) keep(k kept) {
	if !slices.ContainsFunc(f.kept, k.same) {
		f.kept = append(f.kept, k)
	}
}

// keeps records the innermost variable that the list of s is in.
func (t *tracer) keeps(s seed) {
	if s.mark.State != List {
		return
	}
	k, holder := kept{path: s.at.Path, mark: s.mark}, s.at.Root.Type()
	if name, ok := strings.CutPrefix(t.prog.GlobalName(s.at.Root), t.prog.Pkg.Path()+"."); ok {
		k.in, _ = t.prog.Pkg.Scope().Lookup(name).(*types.Var)
		if k.in != nil {
			holder = k.in.Type()
		}
	}
	for step, rest := s.at.Path.First(); step != "" && holder != nil; step, rest = rest.First() {
		if field := program.FieldAt(holder, step); field != nil {
			k.in, k.path = field.Origin(), rest
		}
		holder = program.StepType(holder, step)
	}
	// A field such as Data any holds something else in each value.
	if k.in != nil && !types.IsInterface(k.in.Type()) {
		t.flow.keep(k)
	}
}

// A search follows the kept lists of one trace.
type search struct {
	*Analysis
	followed []kept
	readers  int
	sinks    []Sink
	sort     token.Pos // of code that sorts one of the lists
}

// followKept adds to t the destinations that its lists reach by way of variables.
func (a *Analysis) followKept(t *Trace) {
	if t.Source.Cause != Lists || t.Func.Decl.InTest || !t.Escapes() && len(t.Outputs) == 0 {
		return
	}
	s := search{Analysis: a}
	s.follow(t.kept, t.Func.Decl, 1)
	for _, sink := range s.sinks {
		// Nothing says which of the readers runs first.
		if s.sort.IsValid() && !sink.Mark.Trail.Has(SortedBy, AlsoSorted) {
			sink.Mark = sink.Mark.after(Step{Kind: AlsoSorted, Pos: s.sort})
		}
		t.record(sink)
	}
}

func (s *search) follow(lists []kept, writer *program.Decl, hops int) {
	for _, k := range lists {
		if slices.ContainsFunc(s.followed, k.same) {
			continue
		}
		s.followed = append(s.followed, k)
		for _, d := range s.prog.Decls {
			if d != writer && mentions(d, k.in) {
				s.trace(d, hops, func(t *tracer) { t.findsKept(k) })
			}
		}
	}
}

func (s *search) trace(d *program.Decl, hops int, plant func(*tracer)) {
	if hops > maxHops || s.readers == maxReaders || d.InTest || d.Generated || d.Func() == nil {
		return
	}
	s.readers++
	t := s.newTracer(d.Func(), d.Func().Top)
	plant(t)
	flow := t.run()
	s.sort = cmp.Or(s.sort, flow.sort)
	for _, sink := range flow.Sinks {
		if sink.IsNamed() && sink.Kind != known.Assertion {
			s.sinks = append(s.sinks, sink)
		}
	}
	s.follow(flow.kept, d, hops+1)
	// The field itself is in the receiver, where its readers have been found already.
	outputs := slices.DeleteFunc(flow.Outputs, func(o Output) bool {
		return o.At.Kind != place.Result && o.Mark.State == List || o.At.Kind == place.Global
	})
	if len(outputs) == 0 {
		return
	}
	for _, caller := range s.prog.Decls {
		if slices.ContainsFunc(caller.Outline().Callees, func(c program.Callee) bool { return c.Func == d.Object }) {
			s.trace(caller, hops+1, func(t *tracer) { t.calls(d.Object, outputs) })
		}
	}
}

// findsKept marks the list k wherever the traced function names its variable.
func (t *tracer) findsKept(k kept) {
	plant := func(at place.Place, pos token.Pos) {
		t.add(at.Join(k.path), k.mark.after(Step{Kind: Kept, Detail: k.in.Name(), Pos: pos}), nil)
	}
	if !k.in.IsField() {
		plant(t.prog.Global(t.prog.Pkg.Path()+"."+k.in.Name()), k.in.Pos())
		return
	}
	for instr := range t.f.Instructions() {
		var holder ssa.Value
		switch instr := instr.(type) {
		case *ssa.FieldAddr:
			if !isOnlyStoredTo(instr) {
				holder = instr.X
			}
		case *ssa.Field:
			holder = instr.X
		}
		if holder == nil {
			continue
		}
		at := t.f.Place(instr.(ssa.Value))
		// What the function has made itself did not come from the writer.
		if field := program.FieldAt(holder.Type(), at.Path.Last()); field != nil && field.Origin() == k.in && len(t.f.Parts(at.Root)) == 0 {
			plant(at, instr.Pos())
		}
	}
}

// calls marks the outputs of callee wherever the traced function calls it.
func (t *tracer) calls(callee *types.Func, outputs []Output) {
	for instr := range t.f.Instructions() {
		if call, ok := instr.(*ssa.Call); ok && t.f.Call(call).Callee == callee {
			t.receives(t.f.Call(call), outputs)
		}
	}
}

func mentions(d *program.Decl, v *types.Var) bool {
	if !v.IsField() {
		return d.Mentions(v)
	}
	return slices.ContainsFunc(d.Outline().Fields, func(field *types.Var) bool { return field.Origin() == v })
}
