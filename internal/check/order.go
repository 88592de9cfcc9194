package check

import (
	"fmt"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/maploop"
	"github.com/mapmutcheck/mapmutcheck/internal/orderflow"
	"github.com/mapmutcheck/mapmutcheck/internal/report"
	"github.com/mapmutcheck/mapmutcheck/internal/rewrite"
)

// Subject names, for a message, the data that t follows.
func Subject(t *orderflow.Trace, mark orderflow.Mark) string {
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
func RelateSource(pass *Pass, f *report.Finding, t *orderflow.Trace) {
	Relate(f, pass.SourcePos(t.Source), OrderFrom)
	if t.TiedSort != nil {
		Relate(f, t.TiedSort.Pos(), "this sort can tie")
	}
}

// SortSource returns a fix that gives the data of t one order, or nil. It edits
// only this package: order from another is sorted where it comes in.
func SortSource(pass *Pass, t *orderflow.Trace) *analysis.SuggestedFix {
	var f report.Finding
	switch l := t.Source.Loop; {
	case l != nil:
		if stmt, ok := l.Syntax.(*ast.RangeStmt); ok && t.TiedSort != nil {
			Offer(&f)(rewrite.TieBreakSort(pass.Pass, stmt, t.TiedSort))
		}
		if f.Fix == nil {
			return SortKeys(pass, l)
		}
	case t.Source.Call != nil:
		Offer(&f)(rewrite.SortResult(pass.Pass, t.Source.Call))
	case t.Entry != nil:
		Offer(&f)(rewrite.SortResult(pass.Pass, t.Entry))
	}
	return f.Fix
}

// SortKeys returns a fix that makes l go through sorted keys, or nil.
func SortKeys(pass *Pass, l *maploop.Loop) *analysis.SuggestedFix {
	stmt, ok := l.Syntax.(*ast.RangeStmt)
	if !ok {
		return nil
	}
	// What a call does to a map that it can reach may not be known in full.
	mayChangeMap := slices.ContainsFunc(l.Effects, func(e *maploop.Effect) bool {
		return e.ChangesMap() || e.Op == effect.Opaque || e.Op == effect.Delete
	})
	var f report.Finding
	Offer(&f)(rewrite.SortKeys(pass.Pass, stmt, mayChangeMap))
	return f.Fix
}
