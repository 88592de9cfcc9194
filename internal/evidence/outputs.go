package evidence

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file holds the predicates about what people and clients get to see.

func isHelp(h *hazard.Hazard) bool {
	return h.Sink.Kind == known.Help || h.Sink.Kind == known.Warned && slices.ContainsFunc(functionsOnTheWay(h), known.IsForHelp)
}

func isForDebugging(h *hazard.Hazard) bool {
	if h.Trace == nil {
		return known.IsForDebugging(h.Loop.Func.Prog.Pkg.Name())
	}
	if slices.ContainsFunc(append(functionsOnTheWay(h), h.Trace.Func.Prog.Pkg.Name()), known.IsForDebugging) {
		return true
	}
	l := h.Trace.Source.Loop
	return l != nil && slices.ContainsFunc(l.Func.Guards(l.Start().Block()), func(c program.Cond) bool {
		return c.True && known.IsForDebugging(cmp.Or(l.NameOf(c.Value), lastName(l.Func.Prog.GlobalName(l.Func.Place(c.Value).Root))))
	})
}

// functionsOnTheWay returns the bare names of the functions that the order goes through.
func functionsOnTheWay(h *hazard.Hazard) []string {
	names := []string{lastName(h.Trace.Source.Func), lastName(h.Decl.Name())}
	for _, step := range h.Trail().Steps() {
		if step.Kind == flow.Returned || step.Kind == flow.Passed && h.Sink.IsNamed() {
			names = append(names, lastName(step.Detail))
		}
	}
	return names
}

func lastName(qualified string) string { return qualified[strings.LastIndex(qualified, ".")+1:] }

func definesSchema(h *hazard.Hazard) bool {
	funcs := []*program.Func{h.Trace.Func}
	if l := h.Trace.Source.Loop; l != nil {
		funcs = append(funcs, l.Func)
	}
	return slices.ContainsFunc(funcs, func(f *program.Func) bool {
		for n := range ast.Preorder(f.Decl.Syntax) {
			if text, ok := n.(*ast.BasicLit); ok && known.DefinesSchema(text.Value) {
				return true
			}
		}
		return false
	})
}

// isOutOfReach leaves out a helper such as Keys, whose loop is a call or two away.
func isOutOfReach(h *hazard.Hazard) bool {
	const maxHelperCalls = 2
	source := h.Trace.Source
	isBuried := source.Spells || h.Trail().Has(flow.Dispatched) || h.Trace.Calls > maxHelperCalls
	return source.Module != h.Trace.Func.Prog.Module && (isBuried || h.Kind == hazard.Key)
}

func isListInReply(h *hazard.Hazard) bool {
	return h.Sink.Kind == known.Replied && h.Sink.Path == "" && !h.Trail().Has(flow.Lines, flow.Member)
}

func isAboutErrors(h *hazard.Hazard) bool {
	return h.Trail().Has(flow.InError) || h.Kind != hazard.TiedRanking && slices.ContainsFunc(functionsOnTheWay(h), known.IsAboutErrors)
}

func isDeveloperTool(h *hazard.Hazard) bool {
	prog := h.Trace.Func.Prog
	return slices.ContainsFunc(strings.Split(strings.TrimPrefix(prog.Pkg.Path(), prog.Module), "/"), known.HoldsScripts)
}

// isWrittenToOutput wants lines, since a generator or an encoder has such a field too.
func isWrittenToOutput(h *hazard.Hazard) bool {
	return h.Trail().Has(flow.Lines) && slices.ContainsFunc(h.Trail().Steps(), func(s flow.Step) bool {
		return s.Kind == flow.Written && known.IsNormalOutput(lastName(s.Detail))
	})
}
