package flow

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// These limits keep summaries small, and stop one loop from drawing in every
// function that can reach it. Order that passes one counts as escaped.
const (
	maxCalls      = 5  // between a source and the function that uses it
	maxStateCalls = 2  // likewise, for an unknown choice, or order that is left in an argument
	maxOrigins    = 6  // of one function
	maxOutputs    = 4  // of one origin
	maxQueries    = 16 // different marks that one function is asked about
)

const overBudget = "followed no further, because a size budget is reached"

// Rules say what an analysis traces.
type Rules interface {
	// MayStart reports, without building d, whether it can have a start.
	MayStart(d *program.Decl) bool
	// Starts returns the places in f at which marks come in.
	Starts(f *program.Func) []Start
	// Spread follows the seeds of t to their uses, which may add more.
	Spread(t *Tracer)
}

// A Start is a trace that has yet to be made.
type Start struct {
	Trace *Trace
	At    ssa.Instruction // the loop or the call
	Plant func(*Tracer)   // adds the first seeds
}

// An Analysis makes the traces of one package by one set of rules, on demand.
type Analysis struct {
	Model
	// Imported returns the summary of a function of another package.
	Imported func(*types.Func) Summary

	rules   Rules
	results map[*program.Decl]*result
	active  []*program.Decl // those being traced, callers first
	answers map[query]*Flow // nil while one is being traced
	asked   map[*ssa.Function]int
	uses    map[*program.Func]int // how many have been looked at
}

type result struct {
	traces  []*Trace
	origins []Origin
	done    bool
	// early holds the functions that were traced while this one, which they
	// call, was unfinished. They are traced again, once.
	early []*program.Decl
	stale bool
	final bool
}

// NewAnalysis returns an analysis of a model.
func NewAnalysis(model Model, rules Rules, imported func(*types.Func) Summary) *Analysis {
	return &Analysis{
		Model:    model,
		Imported: imported,
		rules:    rules,
		results:  map[*program.Decl]*result{},
		answers:  map[query]*Flow{},
		asked:    map[*ssa.Function]int{},
		uses:     map[*program.Func]int{},
	}
}

// Traces returns the traces of every declaration in the package.
func (a *Analysis) Traces() []*Trace {
	// A later declaration can make the result of an earlier one stale.
	for _, d := range a.Prog.Decls {
		a.resultOf(d)
	}
	var traces []*Trace
	for _, d := range a.Prog.Decls {
		traces = append(traces, a.resultOf(d).traces...)
	}
	return traces
}

// Origins returns the marks that come out of fn.
func (a *Analysis) Origins(fn *types.Func) []Origin {
	if d := a.Prog.Decl(fn); d != nil {
		return a.resultOf(d).origins
	}
	return a.Imported(fn).Origins
}

func (a *Analysis) resultOf(d *program.Decl) *result {
	r := a.results[d]
	if r != nil && !r.stale {
		if !r.done && len(r.early) < len(a.Prog.Decls) {
			r.early = append(r.early, a.active[slices.Index(a.active, d)+1:]...)
		}
		return r
	}
	r = &result{final: r != nil}
	a.results[d], a.active = r, append(a.active, d)
	if a.rules.MayStart(d) && d.Func() != nil {
		for _, start := range a.rules.Starts(d.Func()) {
			r.traces = append(r.traces, a.trace(d.Func(), start))
		}
		r.origins = originsOf(r.traces)
	}
	r.done, a.active = true, a.active[:len(a.active)-1]
	for _, caller := range r.early {
		if early := a.results[caller]; len(r.origins) > 0 && !early.final {
			early.stale = true
		}
	}
	r.early = nil
	return r
}

// trace makes the trace that has the given start in f.
func (a *Analysis) trace(f *program.Func, start Start) *Trace {
	t := a.newTracer(f, f.Top)
	t.Start = start.At
	start.Plant(t)
	start.Trace.Func, start.Trace.Flow = f, *t.run()
	return start.Trace
}

// StartAt returns the start that call is in f, since it runs callee, which has the origin o.
func (a *Analysis) StartAt(f *program.Func, call *program.Call, callee *types.Func, o Origin) Start {
	t := &Trace{Source: o.Source, From: call, Entry: o.Entry, Calls: o.Calls + 1}
	d := a.Prog.Decl(callee)
	isImported := !o.Source.Pos.IsValid() && o.Entry == nil
	if leavesGenerated := d != nil && d.Generated && !f.Decl.Generated; isImported || leavesGenerated {
		t.Entry = f.Syntax(call)
	}
	return Start{Trace: t, At: call.Instr, Plant: func(t *Tracer) { t.Receive(call, o.Outputs) }}
}

// originsOf turns what leaves a function into its origins, the weightiest first.
func originsOf(traces []*Trace) []Origin {
	var origins []Origin
	byCause := func(a, b *Trace) int { return cmp.Compare(a.Source.Cause, b.Source.Cause) }
	for _, t := range slices.SortedStableFunc(slices.Values(traces), byCause) {
		outputs := slices.DeleteFunc(slices.Clone(t.Outputs), func(o Output) bool { return !t.isWithinBudget(o) })
		outputs = outputs[:min(len(outputs), maxOutputs)]
		isKnown := slices.ContainsFunc(origins, func(o Origin) bool {
			return o.Source == t.Source && slices.EqualFunc(o.Outputs, outputs, Output.same)
		})
		if !isKnown && len(origins) == maxOrigins {
			outputs = nil
		}
		if !isKnown && len(outputs) > 0 {
			origins = append(origins, Origin{Source: t.Source, Outputs: outputs, Calls: t.Calls, Entry: t.Entry})
		}
		dropped := slices.DeleteFunc(slices.Clone(t.Outputs), func(o Output) bool { return slices.Contains(outputs, o) })
		t.Leave(dropped, known.Unseen, overBudget)
	}
	return origins
}

// isWithinBudget reports whether callers may trace on from o.
func (t *Trace) isWithinBudget(o Output) bool {
	if o.At.Kind == place.Result && t.Source.Cause == Lists || t.Source.Cause == Sweeps {
		return t.Calls < maxCalls
	}
	return t.Calls < maxStateCalls
}

// A query asks what a body does with a mark on a parameter or a package-level variable.
type query struct {
	body *ssa.Function
	at   place.Ref
	mark Mark
}

// Answer returns what body, which is in f, does with a mark that is at the given
// place when it is called. It returns nil if that is being traced already.
func (a *Analysis) Answer(f *program.Func, body *ssa.Function, at place.Ref, mark Mark) *Flow {
	q := query{body, at, mark.bare()}
	if flow, ok := a.answers[q]; ok {
		return flow
	}
	if a.asked[body]++; a.asked[body] > maxQueries {
		return &Flow{Sinks: []Sink{{Kind: known.Unseen, Mark: q.mark, Detail: overBudget}}}
	}
	a.answers[q] = nil
	t := a.newTracer(f, body)
	if t.query = q; at.Kind == place.Global {
		t.Given = a.Prog.Global(at.Global).Join(at.Path)
	} else {
		t.Given = f.Place(body.Params[at.Index]).Join(at.Path)
	}
	t.Plant(Seed{At: t.Given, Mark: q.mark, Within: body})
	flow := t.run()
	if len(flow.Outputs) > maxOutputs {
		t.Escape(flow.Outputs[maxOutputs].Mark, body.Pos(), overBudget)
		flow.Outputs = flow.Outputs[:maxOutputs]
	}
	a.answers[q] = flow
	return flow
}

// FlowThrough returns what fn, of any package, does with a mark at the given place, or nil if that is not known.
func (a *Analysis) FlowThrough(fn *types.Func, at place.Ref, mark Mark) *Flow {
	d := a.Prog.Decl(fn)
	switch {
	case d == nil:
		return a.Imported(fn).flowOf(at, mark)
	case d.Func() == nil, at.Kind == place.Param && at.Index >= len(d.Func().Top.Params):
		return nil
	}
	return a.Answer(d.Func(), d.Func().Top, at, mark)
}
