package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A Summary tells other packages how order comes out of a function, and how it
// goes through.
type Summary struct {
	Origins []Origin `json:"origins,omitempty"`
	Passes  []Pass   `json:"passes,omitempty"`
}

// A Pass says what a function does with a mark on a parameter.
type Pass struct {
	At    place.Ref `json:"at"`
	State State     `json:"state,omitempty"`
	Flow  Flow      `json:"flow,omitzero"`
}

func (p Pass) hasSink() bool { return slices.ContainsFunc(p.Flow.Sinks, Sink.IsNamed) }

// inside stands for whatever path leads to the mark. It matches no field, so a
// mark there goes only where the whole value goes, as to an encoder.
const inside place.Path = "/?"

// The passes of a function are worked out ahead of any call, so only for
// helpers, whose size is limited here in syntax nodes.
const (
	maxPassNodes     = 150
	maxSinkPassNodes = 500 // of one that calls a sink itself
	maxPasses        = 6
)

// Summary returns the summary of d.
func (a *Analysis) Summary(d *program.Decl) Summary {
	if a.isSummarisedByRow(d.Object, known.Name(d.Object)) {
		return Summary{}
	}
	if d.HasHiddenReceiver() {
		return Summary{Origins: a.resultOf(d).origins}
	}
	return Summary{Origins: a.resultOf(d).origins, Passes: slices.Concat(a.passesOf(d), a.viewsOf(d))}
}

// viewsOf returns what the getter d shows of a field that another method of its
// package can leave in an unknown state.
func (a *Analysis) viewsOf(d *program.Decl) []Pass {
	sig, o := d.Object.Signature(), d.Outline()
	if sig.Recv() == nil || sig.Results().Len() == 0 || o.Nodes > maxPassNodes {
		return nil
	}
	var passes []Pass
	for _, path := range a.leftFields() {
		first, _ := path.First()
		if !o.HasField(path.Last().FieldName()) || program.StepType(sig.Recv().Type(), first) == nil {
			continue
		}
		f := d.Func()
		mark := Mark{State: Partial, View: doneMark(f.TypeAt(f.Place(f.Top.Params[0]).Join(path)), false).View}
		if flow := a.answer(f, query{f.Top, 0, path, mark}); len(flow.Outputs) > 0 {
			passes = append(passes, Pass{At: place.Ref{Kind: place.Param, Path: path}, State: Partial, Flow: Flow{Outputs: flow.Outputs}})
		}
	}
	return passes
}

// leftFields returns the paths, from their receivers, at which exported methods
// leave an unknown state.
func (a *Analysis) leftFields() []place.Path {
	if a.left != nil {
		return a.left
	}
	a.left = []place.Path{}
	for _, d := range a.prog.Decls {
		if d.Object == nil || !d.Object.Exported() || d.Object.Signature().Recv() == nil {
			continue
		}
		for _, origin := range a.resultOf(d).origins {
			for _, o := range origin.Outputs {
				if o.Mark.State == Partial && o.At.Kind == place.Param && o.At.Index == 0 && !slices.Contains(a.left, o.At.Path) {
					a.left = append(a.left, o.At.Path)
				}
			}
		}
	}
	return a.left
}

func (a *Analysis) passesOf(d *program.Decl) []Pass {
	passes, ok := a.passes[d]
	if ok {
		return passes
	}
	a.passes[d] = nil
	o := d.Outline()
	if d.Generated || o.Nodes > maxSinkPassNodes || known.IsCryptography(a.prog.Pkg) {
		return nil
	}
	toSink := a.leadsToSink(d)
	if !toSink && (o.Nodes > maxPassNodes || !a.mayPassOn(d)) {
		return nil
	}
	f := d.Func()
	for _, probe := range a.probes(f, toSink) {
		flow := *a.answer(f, query{f.Top, probe.At.Index, probe.At.Path, Mark{State: probe.State}})
		probe.Flow = Flow{Outputs: flow.Outputs}
		for _, s := range flow.Sinks {
			if s.Kind < known.Assertion {
				probe.Flow.record(Sink{Kind: s.Kind, Mark: s.Mark})
			} else {
				probe.Flow.record(Sink{Kind: known.Unseen})
			}
		}
		// That a list goes nowhere is worth knowing, since the default is that it escapes.
		harmless := probe.State == List && probe.At.Path == "" && !probe.Flow.Escapes()
		informs := probe.hasSink() || len(probe.Flow.Outputs) > 0 && probe.State != Text
		if (harmless || informs) && len(passes) < maxPasses {
			passes = append(passes, probe)
		}
	}
	a.passes[d] = passes
	return passes
}

// leadsToSink reports, without building d, whether it can hand something to a sink.
func (a *Analysis) leadsToSink(d *program.Decl) bool {
	return slices.ContainsFunc(d.Outline().Callees, func(callee program.Callee) bool {
		if _, ok := known.SinkOf(callee.Func, callee.Name); ok || strings.HasPrefix(callee.Func.Name(), "Sum") || showsData(d, callee) {
			return true
		}
		if d.Outline().Nodes > maxPassNodes {
			return false
		}
		passes := a.imports.Flows(callee.Func).Passes
		if local := a.prog.Decl(callee.Func); local != nil {
			passes = a.passesOf(local)
		}
		return slices.ContainsFunc(passes, Pass.hasSink)
	})
}

// showsData reports whether d, by calling callee, may print something or put it on a page or in a reply.
func showsData(d *program.Decl, callee program.Callee) bool {
	if known.Prints[callee.Name] || known.Templates[callee.Name] {
		return true
	}
	_, writes := known.WritesTo(callee.Func, callee.Name)
	return writes && (known.FillsWidget(callee.Func) || d.Outline().HasVariable(known.Stdout) ||
		slices.ContainsFunc(program.Params(d.Object), func(p *types.Var) bool { return known.WriterSink(p.Type()) == known.Replied }))
}

// mayPassOn reports, without building d, whether it looks like a helper that
// keeps, converts or spells out a list.
func (a *Analysis) mayPassOn(d *program.Decl) bool {
	params := program.Params(d.Object)
	if slices.ContainsFunc(params, func(p *types.Var) bool { return isSequence(p.Type()) && !isOptions(d.Object, p) }) {
		return true
	}
	results := d.Object.Signature().Results()
	if len(params) == 0 || results.Len() == 0 || !program.IsText(results.At(0).Type()) {
		return false
	}
	return d.Outline().RangesList || slices.ContainsFunc(d.Outline().Callees, isEncoder)
}

// isEncoder reports whether callee spells out its arguments for a program to
// read, unlike the functions that make messages.
func isEncoder(callee program.Callee) bool {
	_, writes := known.WritesTo(callee.Func, callee.Name)
	return (writes || known.Renders(callee.Name)) && known.Encodes(callee.Func) || callee.Name == "strings.Join"
}

func isSequence(t types.Type) bool { return program.IsList(t) || program.IsIterator(t) }

// isOptions matches the variadic options, or the operands of a format, at the
// end of a signature.
func isOptions(fn *types.Func, param *types.Var) bool {
	sig := fn.Signature()
	if !sig.Variadic() || param != sig.Params().At(sig.Params().Len()-1) {
		return false
	}
	list, ok := param.Type().(*types.Slice)
	if !ok {
		return true
	}
	_, generic := list.Elem().(*types.TypeParam)
	return program.IsFunc(list.Elem()) || types.IsInterface(list.Elem()) && !generic && !program.IsError(list.Elem())
}

// probes returns the marks on f's parameters that are worth trying.
func (a *Analysis) probes(f *program.Func, toSink bool) []Pass {
	var probes []Pass
	add := func(param int, path place.Path, state State) {
		probe := Pass{At: place.Ref{Kind: place.Param, Index: param, Path: path}, State: state}
		if !slices.ContainsFunc(probes, func(p Pass) bool { return p.At == probe.At }) {
			probes = append(probes, probe)
		}
	}
	for i, param := range f.Top.Params {
		t := param.Type()
		switch {
		case known.IsAmbient(t):
		case isSequence(t):
			add(i, "", List)
			if toSink {
				add(i, place.AnyElement+inside, List)
			}
		case program.IsText(t):
			if toSink {
				add(i, "", Text)
			}
		case !program.IsBasic(t, types.IsBoolean|types.IsNumeric) && !program.IsFunc(t):
			add(i, inside, List)
			a.fieldProbes(f, param, toSink, func(path place.Path, state State) { add(i, path, state) })
		}
	}
	return probes
}

// fieldProbes finds the lists, and if they matter the texts, that f reads from param.
func (a *Analysis) fieldProbes(f *program.Func, param *ssa.Parameter, texts bool, add func(place.Path, State)) {
	for _, use := range f.Uses(param) {
		switch t := f.TypeAt(place.Place{Root: param, Path: use.Path}); {
		case use.Path == "" || t == nil:
		case program.IsList(t):
			add(use.Path.General(), List)
		case program.IsText(t):
			if texts {
				add(use.Path.General(), Text)
			}
		case texts && !program.IsBasic(t, types.IsBoolean|types.IsNumeric):
			add(use.Path.General()+inside, List)
		}
	}
}

// flowOf returns what the function does with a mark at path in its ith argument,
// if the summary tells.
func (s Summary) flowOf(arg int, path place.Path, mark Mark) (*Flow, bool) {
	var best *Pass
	var rest place.Path
	for i, pass := range s.Passes {
		prefix, whole := strings.CutSuffix(string(pass.At.Path), string(inside))
		after, ok := path.CutPrefix(place.Path(prefix))
		exact := !whole && after == "" && pass.State == mark.State
		if ok && pass.At.Index == arg && (exact || whole && best == nil && mark.State.IsOrder()) {
			best, rest = &s.Passes[i], after
		}
	}
	if best == nil {
		return nil, false
	}
	combine := func(out Mark) Mark {
		out.Tied, out.Mixed, out.Done = out.Tied || mark.Tied, out.Mixed || mark.Mixed, mark.Done
		return out
	}
	flow := new(Flow)
	for _, o := range best.Flow.Outputs {
		if prefix, whole := strings.CutSuffix(string(o.At.Path), string(inside)); whole {
			o.At.Path, o.Mark.State = place.Path(prefix)+rest, mark.State
		}
		flow.Outputs = append(flow.Outputs, Output{o.At, combine(o.Mark)})
	}
	for _, sink := range best.Flow.Sinks {
		flow.Sinks = append(flow.Sinks, Sink{Kind: sink.Kind, Mark: combine(sink.Mark)})
	}
	return flow, true
}
