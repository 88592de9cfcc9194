package evidence

import (
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/testinput"
)

// This file holds the predicates about tests. Most that assert on something in
// map order pass every time, because their map has one entry.

func sweepCutShort(h *hazard.Hazard) bool {
	return h.Trace.Source.Cause == flow.Sweeps && h.Asserted.CutsSweepShort()
}

// sweepFailsInTest asks for more than sweepCutShort does. A test that looks at
// the results of a failed call has mostly seen to it that they are certain.
func sweepFailsInTest(h *hazard.Hazard) bool {
	return h.Trace.Source.Cause == flow.Fails && h.Asserted.Entries() == testinput.Several && h.Asserted.ExpectsError()
}

// isRetried matches Eventually(func() bool { sweep(); return ... }), and a sweep on a ticker.
func isRetried(h *hazard.Hazard) bool {
	a, from := h.Sink.Assertion, h.Trace.From
	return h.Trail().Has(flow.Repeated) || a.Polled && from != nil && from.Instr.Parent() != a.Func.Top && from.Instr.Parent() == a.Instr.Parent()
}

func twoInOrder(h *hazard.Hazard) bool { return h.Asserted.ExpectsOneOrder() }

func positionNamed(h *hazard.Hazard) bool { return h.Asserted.ExpectsOnePosition(namesID) }

func twoCandidates(h *hazard.Hazard) bool {
	_, _, ok := h.Asserted.Candidates()
	return ok
}

func outputShowsTwo(h *hazard.Hazard) bool { return h.Asserted.OutputShowsTwo() }

func isTied(h *hazard.Hazard) bool { return h.Sink.Mark.Tied }

func isConditional(h *hazard.Hazard) bool { return h.Sink.Conditional }

func isLenient(h *hazard.Hazard) bool { return h.Sink.Assertion.Lenient }

func isBehindInterface(h *hazard.Hazard) bool { return h.Trace.Source.Abstract }
