package evidence

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file holds the predicates of the assumptions about who could mind.

// isShown reports whether h is about order that people or other systems get to see,
// unlike one that changes what the program computes.
func isShown(h *hazard.Hazard) bool {
	return slices.Contains(on(hazard.Listing, hazard.TiedRanking, hazard.SQL, hazard.Stored, hazard.Escape), h.Kind)
}

func isDiagnostic(h *hazard.Hazard) bool {
	switch {
	case h.Kind == hazard.PatternTable:
		return namesDiagnostics(h.Loop.Func.Prog.Pkg.Name())
	case !isShown(h):
		return false
	case h.Sink.Kind == known.Warned:
		return true
	case h.Trail().Has(flow.AmidWork) && (h.Kind == hazard.Listing || h.Kind == hazard.Escape):
		return true
	}
	names := append(functionsOnTheWay(h), h.Trace.Func.Prog.Pkg.Name())
	return slices.ContainsFunc(names, namesDiagnostics) || isGivenToLogger(h) || runsIfDebugging(h.Trace.Source.Loop)
}

// isGivenToLogger matches log.Info("keys", keys), for a logger of the program's own.
func isGivenToLogger(h *hazard.Hazard) bool {
	callees := []string{h.Sink.Detail}
	for _, step := range h.Trail().Steps() {
		if step.Kind == flow.Passed {
			callees = append(callees, step.Detail)
		}
	}
	return slices.ContainsFunc(callees, func(callee string) bool {
		words := strings.FieldsFunc(callee, func(r rune) bool { return strings.ContainsRune(" (*).", r) })
		return len(words) > 0 && slices.ContainsFunc(words[max(len(words)-2, 0):], func(name string) bool {
			return namesDiagnostics(name) || namesErrors(name) || name == "Info"
		})
	})
}

// runsIfDebugging matches if debug { for ... }.
func runsIfDebugging(l *loop.Loop) bool {
	return l != nil && slices.ContainsFunc(l.Func.Guards(l.Start().Block()), func(c program.Cond) bool {
		return c.True && namesDiagnostics(cmp.Or(nameOf(l, c.Value), lastName(l.Func.Prog.GlobalName(l.Func.Place(c.Value).Root))))
	})
}

// isSideProject leaves out what is wrong wherever it stands: an assertion, a sweep, and
// source that a script generates for the product.
func isSideProject(h *hazard.Hazard) bool {
	if h.Asserted != nil || h.Kind == hazard.PartialSweep && h.Exit.Decides() {
		return false
	}
	if h.Decl.ServesTests() {
		return true
	}
	return h.Kind != hazard.Generated && slices.ContainsFunc(foldersOf(h.Decl.Program()), namesSideProject)
}

// foldersOf returns the folders between a package and its repository. An example
// is often a module of its own, such as github.com/owner/repository/example/search.
func foldersOf(prog *program.Program) []string {
	const hostOwnerRepository = 3
	root := min(strings.Count(prog.Module, "/")+1, hostOwnerRepository)
	if prog.Module == "" {
		root = 0
	}
	folders := strings.Split(prog.Pkg.Path(), "/")
	return folders[min(root, len(folders)):]
}

func isInDependency(h *hazard.Hazard) bool {
	const maxHelperCalls = 2 // to the loop of a helper such as Keys
	if h.Trace == nil || h.Asserted != nil {
		return false
	}
	source := h.Trace.Source
	if source.Abstract {
		// Outside a controller, a Kubernetes client asks the API server, which sorts.
		return !h.Sink.IsNamed() || source.MayAskServer && slices.Contains(on(hazard.Position, hazard.Key, hazard.Generated), h.Kind)
	}
	if h.Kind == hazard.Escape && source.Loop != nil && registersEntries(source.Loop) {
		return true
	}
	if source.Module == h.Trace.Func.Prog.Module || h.Kind == hazard.Hash || h.Kind == hazard.Generated {
		return false
	}
	isBuried := source.Spells || h.Trace.Calls > maxHelperCalls || h.IsInherited()
	return isBuried || h.Kind == hazard.Key || h.Kind == hazard.Escape
}

// registersEntries matches a loop whose only slices are private to another module, as
// the one that mux.Handle(pattern, handler) adds to.
func registersEntries(l *loop.Loop) bool {
	return !slices.ContainsFunc(l.Listings(), func(listing loop.Listing) bool {
		instr, isCall := listing.Effect.Instr.(ssa.CallInstruction)
		if !isCall || listing.Text || !flow.IsUnexported(listing.At.Path) {
			return true
		}
		callee := l.Func.Call(instr).Callee
		return callee == nil || known.HasRow(callee) || l.Func.Prog.InModule(callee.Pkg())
	})
}

// isEnvironment matches cmd.Env = append(cmd.Env, name+"="+value), where nothing shows that the slice is put to another use.
func isEnvironment(h *hazard.Hazard) bool {
	l := h.Trace.Source.Loop
	return l != nil && len(l.Listings()) > 0 && !slices.ContainsFunc(l.Listings(), func(listing loop.Listing) bool {
		names := []string{listing.At.Path.Last().FieldName(), lastName(h.Trace.Source.Func), lastName(h.Trace.Source.Map)}
		return listing.Element == nil || !program.IsText(listing.Element.Type()) || !slices.ContainsFunc(names, namesEnvironment)
	})
}
