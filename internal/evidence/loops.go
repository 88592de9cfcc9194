package evidence

import (
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
)

// This file holds the predicates about what happens within a loop.

// deletesOrStops matches
//
//	if !done(v) { return false }
//	delete(m, k)
func deletesOrStops(h *hazard.Hazard) bool { return h.Exit.Decides() && h.Exit.IsInsteadOf(h.Effect) }

// stopsForState matches if v.busy { return }, but neither a search, a guard against
// a value that does not occur, nor a complaint about bad input.
func stopsForState(h *hazard.Hazard) bool {
	x := h.Exit
	if !x.Decides() || x.LastQuestion() != loop.InState || x.Asks(loop.Matches) {
		return false
	}
	if h.Kind == hazard.OneOfMany {
		return tellsNothing(h)
	}
	return tellsNothing(h) && !x.GivesError() && !x.BuildsResult()
}

func tellsNothing(h *hazard.Hazard) bool { return !h.Exit.HandsOver() }

func isLookup(h *hazard.Hazard) bool {
	singlesOut := func(x *loop.Exit) bool { return x != nil && (x.Pinned || x.Asks(loop.Equals)) }
	// A loop that never gets to a second entry is not looking for one.
	return (singlesOut(h.Exit) || singlesOut(h.Rival)) && (h.Rival == nil || h.Loop.CanRepeat())
}

// rejectsArgument leaves out an error that means "not yet", which is then all that
// the loop asks of an entry.
func rejectsArgument(h *hazard.Hazard) bool {
	return h.Exit.GivesError() && h.Loop.WalksArgument() && len(h.Effect.Selections()) > 1
}

func makesRoom(h *hazard.Hazard) bool { return h.Loop.RunsAtSize() }

func keyGrows(h *hazard.Hazard) bool { return h.Effect.ExtendsKey() }

func storedThenDeleted(h *hazard.Hazard) bool { return h.Effect.IsThenDeleted() }

func isGuarded(h *hazard.Hazard) bool { return h.Effect.Selects() }

func entriesClash(h *hazard.Hazard) bool { return h.Clash.First != nil }

func answersYesOrNo(h *hazard.Hazard) bool { return !h.Exit.GivesError() && !h.Rival.GivesError() }

func answerFollowsFailure(h *hazard.Hazard) bool {
	return h.Exit.Asks(loop.Fails) || h.Rival.Asks(loop.Fails)
}

// numbersShown leaves out numbers that go with a list in the same order: they are
// indexes into it.
func numbersShown(h *hazard.Hazard) bool {
	return h.Effect.IsSpelledOut() && len(h.Loop.Listings()) == 0
}

func servesTests(h *hazard.Hazard) bool { return h.Decl.ServesTests() }

func filledAtRunTime(h *hazard.Hazard) bool { return h.Table == nil || len(h.Table.Elts) == 0 }

func startsList(h *hazard.Hazard) bool { return h.Exit.StartsList() }

func firstToSucceed(h *hazard.Hazard) bool { return h.Exit.Picks() && h.Exit.FollowsSuccess() }

func hasTwin(h *hazard.Hazard) bool { return h.Effect.Twin() != nil }
