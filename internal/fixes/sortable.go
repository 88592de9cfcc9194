package fixes

import (
	"errors"
	"go/ast"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
)

// This file finds the loop or call to sort.

const madeElsewhere = "the order is made in another package; range over sorted keys there, or sort the result if nothing else depends on its order"

// Sort gives one order to the data of t, where that order is made.
func (x Fixer) Sort(t *flow.Trace) (*Fix, error) {
	switch source := t.Source; {
	case source.Remedy != "":
		return nil, errors.New("the order comes from an encoder; " + source.Remedy)
	case source.Loop != nil:
		return x.SortKeys(source.Loop)
	case source.Call == nil:
		return nil, errors.New(madeElsewhere)
	}
	e, err := x.edit(t.Source.Call)
	if err != nil {
		return nil, err
	}
	e.checkUses(func(source *flow.Source) bool { return source == t.Source })
	return e.sortListing(t.Source.Call)
}

// SortKeys makes a loop go through sorted keys.
func (x Fixer) SortKeys(model *loop.Loop) (*Fix, error) {
	l, err := x.editLoop(model)
	if err != nil {
		return nil, err
	}
	l.checkChance(model)
	l.checkUses(func(source *flow.Source) bool { return source.Loop == model })
	if listing, ok := model.Snapshot.(*ast.CallExpr); ok {
		return l.sortListing(listing)
	}
	if l.mapExpr != nil && !isOrdered(l.mapType.Key()) {
		l.decline(unorderedKeys)
	}
	return l.sortLoop()
}

// sortAll sorts t, and the other data in map order that meets it in a sink.
func (x Fixer) sortAll(t *flow.Trace) (*Fix, error) {
	fix, err := x.Sort(t)
	if err != nil {
		return nil, err
	}
	for _, other := range x.Model.Traces {
		if other.Func != t.Func || other.Source == t.Source || other.Source.Cause != flow.Lists || !shareSink(t, other) {
			continue
		}
		if more, err := x.Sort(other); err == nil {
			fix = Combine(fix, more)
		}
	}
	return fix, nil
}

func shareSink(a, b *flow.Trace) bool {
	return slices.ContainsFunc(a.Sinks, func(x flow.Sink) bool {
		return slices.ContainsFunc(b.Sinks, func(y flow.Sink) bool { return x.Pos == y.Pos && x.Kind == y.Kind })
	})
}
