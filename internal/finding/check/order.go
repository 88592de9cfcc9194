package check

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
)

// Subject names, for a message, the data that t follows.
func Subject(t *flow.Trace, mark flow.Mark) string {
	subject := "data in the map order of " + t.Source.Map
	if t.From != nil {
		subject = fmt.Sprintf("data that %s takes from %s in map order", t.Source.Func, t.Source.Map)
	}
	if mark.Tied {
		subject += ", which a sort with ties does not remove,"
	}
	return subject
}

// RelateSource points f to where the order of t comes from.
func RelateSource(pass *Pass, f *finding.Finding, t *flow.Trace) {
	Relate(f, pass.SourcePos(t.Source), OrderFrom)
	if t.TiedSort != nil {
		Relate(f, t.TiedSort.Pos(), "this sort can tie")
	}
}

// Offer adds a remedy to f. It runs after the rules have, so it takes its own turn at the model.
func Offer(pass *Pass, f *finding.Finding, remedy func(fixes.Mender) (*analysis.SuggestedFix, error)) {
	f.Offer(func() (fix *analysis.SuggestedFix, declined error) {
		if err := pass.Use(func() { fix, declined = remedy(fixes.Mender{Pass: pass.Pass, Model: pass.Package}) }); err != nil {
			return nil, err
		}
		return fix, declined
	})
}

// OfferSort offers the fix that gives the data of t one order.
func OfferSort(pass *Pass, f *finding.Finding, t *flow.Trace) {
	Offer(pass, f, func(m fixes.Mender) (*analysis.SuggestedFix, error) { return m.Sort(t) })
}

// OfferSortedKeys offers the fix that makes l go through sorted keys.
func OfferSortedKeys(pass *Pass, f *finding.Finding, l *loop.Loop) {
	Offer(pass, f, func(m fixes.Mender) (*analysis.SuggestedFix, error) { return m.SortKeys(l) })
}
