package fixes

import (
	"bytes"
	"cmp"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// Combine returns a fix that makes the edits of both, or first if they overlap.
func Combine(first, second *analysis.SuggestedFix) *analysis.SuggestedFix {
	edits := slices.Clone(first.TextEdits)
	for _, edit := range second.TextEdits {
		repeats := func(other analysis.TextEdit) bool {
			return edit.Pos == other.Pos && edit.End == other.End && bytes.Equal(edit.NewText, other.NewText)
		}
		overlaps := func(other analysis.TextEdit) bool { return edit.Pos < other.End && other.Pos < edit.End }
		switch {
		case slices.ContainsFunc(first.TextEdits, repeats):
		case slices.ContainsFunc(first.TextEdits, overlaps):
			return first
		default:
			edits = append(edits, edit)
		}
	}
	slices.SortStableFunc(edits, func(a, b analysis.TextEdit) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End)) })
	return &analysis.SuggestedFix{Message: first.Message, TextEdits: edits}
}
