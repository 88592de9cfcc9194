package evidence

import (
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
)

// This file holds the predicates about the way from a loop to a sink.

func always(*hazard.Hazard) bool { return true }

func hasStep(kinds ...flow.StepKind) func(*hazard.Hazard) bool {
	return func(h *hazard.Hazard) bool { return h.Trail().Has(kinds...) }
}

func endsAt(kind known.Sink) func(*hazard.Hazard) bool {
	return func(h *hazard.Hazard) bool { return h.Sink.Kind == kind }
}

func otherPartyIsKept(h *hazard.Hazard) bool { return h.Sink.Kept }

// keyOutlivesCall leaves out a record that merely holds the text.
func keyOutlivesCall(h *hazard.Hazard) bool { return h.Sink.Kept && h.Sink.Path == "" }

func pairedWithKept(h *hazard.Hazard) bool { return h.Sink.Kind == known.Pairing && h.Sink.Kept }

func isPage(h *hazard.Hazard) bool { return h.Sink.Page }

func travelsAlong(h *hazard.Hazard) bool {
	t := h.Trace
	switch kind := h.Sink.Kind; {
	case kind == known.Checksum, kind == known.Hash && h.Sink.Mark.Members:
		return t.Escapes() || len(t.Outputs) > 0 || slices.ContainsFunc(t.Sinks, func(s flow.Sink) bool { return s.Kind == known.File })
	case kind == known.Pairing:
		return slices.ContainsFunc(t.Sinks, func(s flow.Sink) bool { return s.Handed })
	}
	return false
}

func mayAskServer(h *hazard.Hazard) bool { return h.Trace.Source.MayAskServer }
