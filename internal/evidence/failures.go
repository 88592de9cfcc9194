package evidence

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/base/spelling"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file holds the predicates of the assumption that any error will do.

func concernsFailure(h *hazard.Hazard) bool {
	switch {
	case h.Asserted != nil:
		return false
	case h.Trace != nil:
		return isErrorText(h)
	case h.Kind == hazard.PartialSweep:
		return sweepFails(h)
	case h.Kind == hazard.ConflictingVerdicts:
		return h.Exit.Asks(loop.Fails) || h.Rival.Asks(loop.Fails) || fails(h.Exit) || fails(h.Rival)
	case h.Kind == hazard.PatternTable, h.Kind == hazard.OneOfMany, h.Kind == hazard.FirstDifference:
		return false // these choose an entry, whatever they return
	case h.Exit != nil:
		return fails(h.Exit) || complains(h.Exit) || h.Rival != nil && fails(h.Rival)
	}
	return h.Effect != nil && storesError(h.Effect)
}

// fails reports whether x is taken only when something has gone wrong. That is not so of return open(v).
func fails(x *loop.Exit) bool {
	return x.Kind == loop.ErrorExit || givesUp(x) || x.GivesError() && !handsOver(x)
}

// complains matches an exit that reports an error by a call:
//
//	http.Error(w, "unknown parameter "+name, http.StatusBadRequest)
//	return
func complains(x *loop.Exit) bool {
	l := x.Loop()
	return !x.Gives().OnEntry() && slices.ContainsFunc(x.Effects, func(e *loop.Effect) bool {
		call, ok := e.Instr.(*ssa.Call)
		return ok && namesErrors(nameOf(l, call))
	})
}

// givesUp matches a cancellation, a panic, and log.Fatal(err); return, for a logger behind an interface.
func givesUp(x *loop.Exit) bool {
	return x.Kind == loop.Cancellation || x.Kind == loop.Abort || slices.ContainsFunc(x.Effects, func(e *loop.Effect) bool {
		call, ok := e.Instr.(*ssa.Call)
		return ok && e.Op == effect.Opaque && call.Call.IsInvoke() && spelling.StartsWithWord(call.Call.Method.Name(), "fatal", "panic")
	})
}

// sweepFails leaves out the sweeps whose error means "not yet". It is then all
// that the loop asks of an entry:
//
//	if err := check(k); err != nil { return err }
//	delete(m, k)
func sweepFails(h *hazard.Hazard) bool {
	x, asked := h.Exit, len(selections(h.Effect.Guard))
	switch {
	case givesUp(x):
		return true
	case x.Kind == loop.ErrorExit:
		return asked > 0
	}
	// The caller throws away a map that has been rejected.
	return x.GivesError() && walksArgument(h.Loop) && asked > 1
}

func storesError(e *loop.Effect) bool {
	return e.Value != nil && program.IsError(e.Value.Type()) || e.Asks(loop.Fails)
}

func isErrorText(h *hazard.Hazard) bool {
	if !isShown(h) {
		return false
	}
	if l := h.Sink.Loop; l != nil && onlyFails(l) {
		return true
	}
	if l := h.Trace.Source.Loop; l != nil && h.Trace.Source.Cause == flow.Lists {
		isOther := func(listing loop.Listing) bool { return !storesError(listing.Effect) }
		if !slices.ContainsFunc(l.Listings(), isOther) {
			return true
		}
	}
	return h.Trail().Has(flow.InError) || h.Kind != hazard.TiedRanking && slices.ContainsFunc(functionsOnTheWay(h), namesErrors)
}

// onlyFails reports whether order decides nothing in l but which error it returns.
func onlyFails(l *loop.Loop) bool {
	return !slices.ContainsFunc(l.Exits, func(x *loop.Exit) bool { return x.OrderMatters() && !fails(x) }) &&
		!slices.ContainsFunc(l.Effects, func(e *loop.Effect) bool { return e.Conflict() != loop.Commutes })
}
