package effect

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// Summaries are for helpers and accessors. These limits keep the analysis from
// building, and the facts from describing, everything that a program does.
const (
	maxLocalNodes   = 1200 // of a function that changes a map, summarised for its own package
	maxHelperNodes  = 250  // of any other
	maxSharedNodes  = 300  // of one summarised for other packages
	maxWrapperNodes = 100  // of one that only calls such functions, or sets fields
	maxChanges      = 12
	maxPathSteps    = 4
)

// A Summary holds the effects of a function that its callers can see.
type Summary struct {
	Changes []Change `json:"changes,omitempty"`
	Opaque  bool     `json:"-"` // it does more than Changes says
}

// A Change is an Effect in terms of a function's parameters.
type Change struct {
	Action
	Target place.Ref `json:"on"`
	Key    place.Ref `json:"key,omitzero"` // a parameter, the elements of a variadic one, or a field of one
	Signal Signal    `json:"signal,omitempty"`
}

// A Signal says which boolean result a function gives whenever it has made a change.
type Signal int

// The signals.
const (
	NoSignal Signal = iota
	ReturnsTrue
	ReturnsFalse
)

// Summary returns the effects of fn.
func (a *Analysis) Summary(fn *types.Func) Summary {
	d := a.prog.Decl(fn)
	if d == nil {
		return a.imports.Effects(fn)
	}
	summary, ok := a.summaries[d]
	if !ok {
		a.summaries[d] = Summary{} // for recursive calls
		summary = a.summarise(d)
		a.summaries[d] = summary
	}
	return summary
}

// Shared returns the part of d's summary that other packages get: what it does
// to maps, lists and writers.
func (a *Analysis) Shared(d *program.Decl) Summary {
	var shared Summary
	if a.worthSharing(d) {
		for _, change := range a.Summary(d.Object).Changes {
			if isShared(d, change) {
				shared.Changes = append(shared.Changes, change)
			}
		}
	}
	return shared
}

func isShared(d *program.Decl, change Change) bool {
	if change.Target.Kind == place.Global {
		// What a package keeps in its own variables is its own business.
		return change.Op == Delete || change.Target.Global == known.Stdout
	}
	if known.IsAmbient(program.Params(d.Object)[change.Target.Index].Type()) {
		return false
	}
	return change.Op != Send && (change.Op != Assign || change.Fold == Append || change.Fold == Concat)
}

// worthSharing reports, without building d, whether it is likely to have a shared change.
func (a *Analysis) worthSharing(d *program.Decl) bool {
	worth, ok := a.shared[d]
	if ok {
		return worth
	}
	a.shared[d] = false
	o := d.Outline()
	if o.Nodes > maxSharedNodes || d.Generated && !o.ChangesMap {
		return false
	}
	worth = o.ChangesMap || o.Appends || o.Swaps || slices.ContainsFunc(o.Callees, func(callee program.Callee) bool {
		if _, writes := known.WritesTo(callee.Func, callee.Name); writes {
			return hasWriter(d)
		}
		if changesArgument(callee) || o.Nodes > maxWrapperNodes {
			return changesArgument(callee)
		}
		if local := a.prog.Decl(callee.Func); local != nil {
			return len(a.Shared(local).Changes) > 0
		}
		return len(a.imports.Effects(callee.Func).Changes) > 0
	})
	a.shared[d] = worth
	return worth
}

// hasWriter reports whether d can reach a writer that is not its own.
func hasWriter(d *program.Decl) bool {
	return slices.ContainsFunc(slices.Concat(program.Params(d.Object), d.Outline().Fields), func(v *types.Var) bool {
		return known.IsWriter(v.Type())
	})
}

func changesArgument(callee program.Callee) bool {
	_, sorts := known.Sorts[callee.Name]
	_, writes := known.WritesTo(callee.Func, callee.Name)
	return sorts || writes || known.MapDeletes[callee.Name] || known.MapStores[callee.Name] ||
		known.IsReset(callee.Func, callee.Name) || callee.Name == known.Truncate
}

func isOutput(callee program.Callee) bool {
	return changesArgument(callee) || known.Prints[callee.Name]
}

func (a *Analysis) summarise(d *program.Decl) Summary {
	o := d.Outline()
	opaque, targeted := o.CallsOut, o.ChangesMap || o.Assigns || o.FillsMap && o.Nodes <= maxWrapperNodes
	if o.OverBudget() || o.Nodes > maxLocalNodes || o.Nodes > maxHelperNodes && !o.ChangesMap && !slices.ContainsFunc(o.Callees, changesArgument) {
		return Summary{Opaque: opaque || targeted}
	}
	for _, callee := range o.Callees {
		if targeted {
			break
		}
		inner := a.Summary(callee.Func)
		opaque = opaque || inner.Opaque
		targeted = len(inner.Changes) > 0 || isOutput(callee)
	}
	if !targeted {
		return Summary{Opaque: opaque}
	}
	if o.Nodes > maxWrapperNodes && !o.Appends && !o.Swaps && !o.ChangesMap && !slices.ContainsFunc(o.Callees, isOutput) {
		return Summary{Opaque: true}
	}

	f := d.Func()
	var summary Summary
	for _, out := range a.outward(f, f.Top) {
		if out.Op == Log {
			continue
		}
		target, ok := f.Formal(f.Top, out.Target)
		if !ok || target.Path.Len() > maxPathSteps || len(summary.Changes) == maxChanges {
			summary.Opaque = true
			continue
		}
		change := Change{Action: out.Action, Target: target, Signal: out.signal}
		if out.Key != nil {
			key, ok := f.Formal(f.Top, f.Place(out.Key))
			variadic := d.Object.Signature().Variadic() && key.Index == len(f.Top.Params)-1
			if ok && key.Kind == place.Param && (key.Path == "" || variadic && key.Path == place.AnyElement) {
				change.Key = key
				change.Maybe = change.Maybe && key.Path == "" // the loop over the keys is no condition
			} else if ok && key.Kind == place.Param && out.Op == Delete && key.Path.Last().FieldName() != "" && !f.Narrows(out.Key) {
				change.Key = key
			}
		}
		if !slices.Contains(summary.Changes, change) {
			summary.Changes = append(summary.Changes, change)
		}
	}
	return summary
}

// An outward effect is one that outlives a call of the body that it is in.
type outward struct {
	Effect
	signal Signal
}

func (a *Analysis) outward(f *program.Func, body *ssa.Function) []outward {
	var all []outward
	returns := program.Returns(body)
	for instr := range program.Instructions(body) {
		for _, e := range a.Of(f, instr) {
			if isPrivate(e, body) {
				continue
			}
			if swapsElements(f, e) {
				list := f.Place(instr.(*ssa.Store).Addr.(*ssa.IndexAddr).X)
				e = Effect{Action: Action{Op: Sort, Comparison: &Comparison{Unknown: true}}, Target: list, Block: e.Block}
			}
			out := outward{Effect: e}
			if slices.ContainsFunc(returns, func(ret *ssa.Return) bool { return !e.Block.Dominates(ret.Block()) }) {
				out.Maybe = true
				if e.Op == Delete || e.Op == Insert {
					out.signal = signalAfter(f, e.Block, returns)
				}
			}
			all = append(all, out)
		}
	}
	return all
}

// isPrivate reports whether e changes memory that belongs to one call of body.
func isPrivate(e Effect, body *ssa.Function) bool {
	root := e.Target.Root
	if root == nil || !program.Within(root.Parent(), body) {
		return false
	}
	switch root := root.(type) {
	case *ssa.Parameter:
		return root.Parent() != body
	case *ssa.Call, *ssa.Extract, *ssa.Phi:
		// It may have come from anywhere, but lists and texts being built usually have not.
		return e.Fold == Append || e.Fold == Concat || e.Op == Sort
	}
	return true
}

// swapsElements matches half of x[i], x[j] = x[j], x[i].
func swapsElements(f *program.Func, e Effect) bool {
	store, ok := e.Instr.(*ssa.Store)
	if !ok || !f.Decl.Outline().Swaps {
		return false
	}
	element, ok := store.Addr.(*ssa.IndexAddr)
	return ok && f.Place(element.X).Holds(f.Place(store.Val))
}

func signalAfter(f *program.Func, block *ssa.BasicBlock, returns []*ssa.Return) Signal {
	signal, after := NoSignal, f.From(block)
	for _, ret := range returns {
		results := f.Results(ret)
		if !after.Has(ret) {
			continue
		}
		if len(results) != 1 {
			return NoSignal
		}
		value, ok := program.Bool(results[0])
		next := ReturnsFalse
		if value {
			next = ReturnsTrue
		}
		if !ok || signal != NoSignal && signal != next {
			return NoSignal
		}
		signal = next
	}
	return signal
}

// signalled returns the block that runs when call gives signal, or nil.
func signalled(f *program.Func, call *program.Call, signal Signal) *ssa.BasicBlock {
	block := call.Instr.Block()
	for _, succ := range block.Succs {
		c, ok := f.Edge(block, succ)
		if ok && signal != NoSignal && c.Value == call.Result(0) && c.True == (signal == ReturnsTrue) && len(succ.Preds) == 1 {
			return succ
		}
	}
	return nil
}

// apply returns the effects of a call of the function that s summarises.
func (s Summary) apply(f *program.Func, call *program.Call) []Effect {
	var effects []Effect
	for _, change := range s.Changes {
		e := Effect{Action: change.Action, Target: f.Actual(call, change.Target), Block: signalled(f, call, change.Signal), Signal: change.Signal}
		if e.Target.Root == nil {
			continue
		}
		for i, arg := range call.Args {
			if change.Target.Kind != place.Param || i != change.Target.Index {
				e.Inputs = append(e.Inputs, arg)
			}
		}
		if change.Key.Path.Last().FieldName() != "" {
			e.KeyAt = f.Actual(call, change.Key)
		} else if change.Key.Kind == place.Param {
			keys := []ssa.Value{call.Args[change.Key.Index]}
			if change.Key.Path != "" {
				keys = f.Spread(keys[0])
			}
			if len(keys) == 1 && (change.Key.Path == "" || keys[0] != call.Args[change.Key.Index]) {
				e.Key = keys[0]
			}
		}
		effects = append(effects, e)
	}
	return effects
}

// ofClosure returns the effects of running a function literal of f. If call has
// no arguments for it, something else runs it, any number of times.
func (a *Analysis) ofClosure(f *program.Func, call *program.Call, closure *ssa.Function) []Effect {
	all, ok := a.closures[closure]
	if !ok {
		a.closures[closure] = nil
		all = a.outward(f, closure)
		a.closures[closure] = all
	}
	direct := call.Closure == closure
	argument := func(v ssa.Value) ssa.Value {
		param, _ := v.(*ssa.Parameter)
		if i := slices.Index(closure.Params, param); i >= 0 && direct {
			return call.Args[i]
		}
		return nil
	}
	var effects []Effect
	for _, out := range all {
		e := out.Effect
		e.Block, e.Signal, e.Maybe = nil, NoSignal, e.Maybe || !direct
		e.Inputs = slices.Concat(e.Inputs, call.Args)
		if direct {
			e.Block, e.Signal = signalled(f, call, out.signal), out.signal
		}
		if arg := argument(e.Target.Root); arg != nil {
			e.Target = f.Place(arg).Join(e.Target.Path)
		}
		if e.Key != nil && argument(f.Source(e.Key)) != nil {
			e.Key = argument(f.Source(e.Key))
		}
		effects = append(effects, e)
	}
	return effects
}
