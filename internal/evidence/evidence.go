// Package evidence says whether a hazard is worth a default finding.
//
// It is one table of named rows. A witness speaks for a finding and an idiom
// against one. There are no weights: a finding is a default one if a witness holds
// and no idiom does. No row has a say in what -strict reports.
package evidence

import (
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
)

// A Row is one reason.
type Row struct {
	Name     string
	Sentence string
	Rules    []hazard.Kind // those that it has a say in
	Holds    func(*hazard.Hazard) bool
}

// A Verdict lists the rows that hold for a hazard.
type Verdict struct{ Witnesses, Idioms []*Row }

// IsDefault reports whether the hazard is worth a default finding.
func (v Verdict) IsDefault() bool { return len(v.Witnesses) > 0 && len(v.Idioms) == 0 }

// Judge returns the verdict on h.
func Judge(h *hazard.Hazard) Verdict {
	holds := func(row *Row) bool { return slices.Contains(row.Rules, h.Kind) && row.Holds(h) }
	return Verdict{filter(Witnesses, holds), filter(Idioms, holds)}
}

// For returns the rows that have a say in a rule. One without a witness reports
// only under -strict.
func For(rule hazard.Kind) Verdict {
	applies := func(row *Row) bool { return slices.Contains(row.Rules, rule) }
	return Verdict{filter(Witnesses, applies), filter(Idioms, applies)}
}

func filter(rows []*Row, keep func(*Row) bool) []*Row {
	var kept []*Row
	for _, row := range rows {
		if keep(row) {
			kept = append(kept, row)
		}
	}
	return kept
}
