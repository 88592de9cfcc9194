// Package fixes builds the suggested fixes.
//
// A fix picks one of the outcomes that the code could already produce, and changes
// nothing else. Each exported method of [Fixer] first shows that this holds, from the
// model of the package and the summaries of its code, and then makes the edits. If it
// cannot, it returns an error, which users read as advice on what to do by hand.
// The methods whose names begin with Try show nothing, and are for a caller that runs the code.
//
// The fixes of one [Package] can be applied together: the imports that they share
// are identical edits, and the names that they declare differ.
package fixes

import (
	"bytes"
	"cmp"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// A Fix is an edit that removes the cause of a finding.
type Fix struct {
	analysis.SuggestedFix
	Kind Kind
	// Doubt says what reading the code has not shown, or is "". A fix with a doubt
	// is only for a command that checks it by running the code.
	Doubt string
}

// A Kind says what a fix does.
type Kind string

// The kinds of fix.
const (
	FinishesLoop     Kind = "finish-loop"  // the loop goes on past an exit
	DefersStores     Kind = "defer-stores" // new keys are stored after the loop
	SortsKeys        Kind = "sort-keys"    // the keys come in ascending order
	LoosensAssert    Kind = "ignore-order" // a test accepts any order
	RemovesDirective Kind = "remove-directive"
)

// EditsBeyond returns the edits of f that are not among earlier, and whether any of them
// overlaps one that is. Two insertions at one point do not overlap.
func (f *Fix) EditsBeyond(earlier []analysis.TextEdit) (edits []analysis.TextEdit, overlaps bool) {
	for _, edit := range f.TextEdits {
		repeats := func(other analysis.TextEdit) bool {
			return edit.Pos == other.Pos && edit.End == other.End && bytes.Equal(edit.NewText, other.NewText)
		}
		if !slices.ContainsFunc(earlier, repeats) {
			edits = append(edits, edit)
			overlaps = overlaps || slices.ContainsFunc(earlier, func(other analysis.TextEdit) bool { return edit.Pos < other.End && other.Pos < edit.End })
		}
	}
	return edits, overlaps
}

// Combine returns a fix that makes the edits of both, or first if they overlap.
func Combine(first, second *Fix) *Fix {
	more, overlaps := second.EditsBeyond(first.TextEdits)
	if overlaps {
		return first
	}
	edits := slices.Concat(first.TextEdits, more)
	slices.SortStableFunc(edits, func(a, b analysis.TextEdit) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End)) })
	both := *first
	both.TextEdits, both.Doubt = edits, cmp.Or(first.Doubt, second.Doubt)
	return &both
}
