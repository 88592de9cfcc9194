package hazard

import (
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/model/proof"
)

// clearUnordered drops the hazards that an unordered directive hands to the callers.
func (f *finder) clearUnordered() {
	f.hazards = slices.DeleteFunc(f.hazards, func(h *Hazard) bool {
		fn := h.Decl.Object
		if !h.mayConcernResult() || !f.Program.IsUnordered(fn) && !f.Program.ImplementsUnordered(fn) {
			return false
		}
		site, _ := h.Site()
		f.clear(site, proof.Unordered, fn.Pos())
		return true
	})
}

// mayConcernResult leaves out the harm that a function has done before it returns.
func (h *Hazard) mayConcernResult() bool {
	switch h.Kind {
	case PartialSweep, Rekeying, OtherEntry, AbandonedWork:
		return false
	case Position, TiedRanking:
		return true
	}
	return h.Trace == nil || !h.Sink.IsNamed()
}
