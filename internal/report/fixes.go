package report

import (
	"go/ast"
	"go/token"
	"slices"
	"sort"

	"golang.org/x/tools/go/analysis"
)

// Making a fix takes a pass over its declaration and its file, so one run
// makes only so many. The next run makes more.
const (
	maxFixesInDecl = 20
	maxFixesInFile = 250
)

// A fixer makes the fixes of the findings that are reported.
type fixer struct {
	pass      *analysis.Pass
	generated map[*token.File]bool
	tried     map[ast.Node]int // by file and by declaration
}

// fix returns the first fix that the remedies of f give and that leaves
// generated files alone, or nil.
func (x fixer) fix(f Finding) *analysis.SuggestedFix {
	if len(f.Remedies) == 0 || !x.withinBudget(f.Cause) {
		return nil
	}
	inGenerated := func(edit analysis.TextEdit) bool { return x.generated[x.pass.Fset.File(edit.Pos)] }
	for _, remedy := range f.Remedies {
		if fix, declined := remedy(); declined == nil && !slices.ContainsFunc(fix.TextEdits, inGenerated) {
			return fix
		}
	}
	return nil
}

func (x fixer) withinBudget(pos token.Pos) bool {
	for _, file := range x.pass.Files {
		i := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > pos })
		if i < len(file.Decls) && file.FileStart <= pos {
			x.tried[file]++
			x.tried[file.Decls[i]]++
			return x.tried[file] <= maxFixesInFile && x.tried[file.Decls[i]] <= maxFixesInDecl
		}
	}
	return true
}

// dropClashingFixes removes each fix that overlaps or repeats an earlier one,
// since drivers give up on a whole file when fixes overlap. A shared import is
// no clash.
func dropClashingFixes(findings []Finding) {
	var edits []analysis.TextEdit
	for i, f := range findings {
		if f.Fix == nil {
			continue
		}
		novel := slices.DeleteFunc(slices.Clone(f.Fix.TextEdits), func(edit analysis.TextEdit) bool {
			return slices.ContainsFunc(edits, func(earlier analysis.TextEdit) bool {
				return edit.Pos == earlier.Pos && edit.End == earlier.End && string(edit.NewText) == string(earlier.NewText)
			})
		})
		clashes := slices.ContainsFunc(novel, func(edit analysis.TextEdit) bool {
			return slices.ContainsFunc(edits, func(earlier analysis.TextEdit) bool { return edit.Pos < earlier.End && earlier.Pos < edit.End })
		})
		if clashes || len(novel) == 0 {
			findings[i].Fix = nil
		} else {
			edits = append(edits, novel...)
		}
	}
}
