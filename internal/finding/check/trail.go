package check

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file words the path from a loop to a sink.

// Subject names the data that the hazard's trace follows.
func (d *Draft) Subject() string {
	source := d.Trace.Source
	if d.Trace.Entry != nil || d.Asserted != nil && d.Trace.From != nil {
		return fmt.Sprintf("data that %s takes from %s in map order", source.Func, source.Map)
	}
	return "data in the map order of " + source.Map
}

// RelateTrail points to where the order comes from, and to each step on its path.
func (d *Draft) RelateTrail() {
	d.Relate(d.Model.SourcePos(d.Trace.Source), "map order comes from here")
	for _, step := range d.Trail().Steps() {
		if step.Kind != flow.Lines || d.Kind == hazard.Stored { // lines matter only in a file
			d.Relate(step.Pos, describe(step))
		}
	}
}

func describe(step flow.Step) string {
	switch step.Kind {
	case flow.Returned:
		return "it comes out of " + step.Detail
	case flow.Passed:
		return "it is passed to " + step.Detail
	case flow.SortedBy:
		return "this sort " + Flaw(step.By)
	case flow.AlsoSorted:
		return "it may be sorted here, but not on every path"
	case flow.Selected:
		return "only the entries that equal something are listed"
	case flow.Grouped:
		return "entries that have the same key here share a slice"
	case flow.Optional:
		return "another value can take its place here"
	case flow.AmidWork:
		return "it is written while the loop does other work"
	case flow.Repeated:
		return "the sweep is repeated here"
	case flow.Lines:
		return "each entry makes a line"
	case flow.InError:
		return "it goes into the text of an error"
	case flow.Reprinted:
		return step.Detail + " prints it"
	}
	return "it goes through " + step.Detail
}

// Flaw says, after the word "sort", why one leaves some order.
func Flaw(by *effect.Comparison) string {
	var names []string
	for _, key := range by.Keys {
		if key.Name != "" {
			names = append(names, key.Name)
		}
	}
	switch {
	case by.Inconsistent:
		return "has a comparator that is no ordering"
	case by.Unknown || len(names) < len(by.Keys) || len(names) == 0:
		return "cannot be shown to break every tie"
	}
	return "compares " + strings.Join(names, " and ") + " alone"
}

// FixedOrder says how to go through a map of type t, which may be nil, in one order.
func FixedOrder(t types.Type) string {
	if m, ok := program.Core(t).(*types.Map); ok && program.IsReference(m.Key()) {
		if _, generic := m.Key().(*types.TypeParam); !generic {
			return "keep the entries in a slice, since these keys have no order"
		}
	}
	return "go through sorted keys"
}
