package finding

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"sort"

	"golang.org/x/tools/go/analysis"
)

// Making a fix takes a pass over its declaration and its file, so one run
// makes only so many. The next run makes more. Declining takes such a pass too,
// but recurs in every run, so it has a wider limit that later fixes seldom meet.
const (
	maxFixesInDecl = 20
	maxFixesInFile = 250
	triesPerFix    = 10
)

// A fixer makes the fixes of the findings that are reported.
type fixer struct {
	pass        *analysis.Pass
	generated   map[*token.File]bool
	tried, made map[ast.Node]int // by file and by declaration
}

func newFixer(pass *analysis.Pass, generated map[*token.File]bool) fixer {
	return fixer{pass: pass, generated: generated, tried: map[ast.Node]int{}, made: map[ast.Node]int{}}
}

// fix returns the first fix that the remedies of f give and that leaves
// generated files alone, or else the reason why the best of them gives none.
func (x fixer) fix(f Finding) (fix *analysis.SuggestedFix, declined string) {
	if len(f.Remedies) == 0 {
		return nil, ""
	}
	file, decl := x.enclosing(f.Cause)
	if decl != nil && (x.spent(file, maxFixesInFile) || x.spent(decl, maxFixesInDecl)) {
		return nil, "one run makes only so many fixes in a function or file; deal with the findings above this one first"
	}
	x.tried[file]++
	x.tried[decl]++
	inGenerated := func(edit analysis.TextEdit) bool { return x.generated[x.pass.Fset.File(edit.Pos)] }
	for _, remedy := range f.Remedies {
		switch fix, err := remedy(x.pass); {
		case err != nil:
			declined = cmp.Or(declined, err.Error())
		case slices.ContainsFunc(fix.TextEdits, inGenerated):
			declined = cmp.Or(declined, "the code to change is generated; change its generator")
		default:
			x.made[file]++
			x.made[decl]++
			return fix, ""
		}
	}
	return nil, declined
}

func (x fixer) spent(n ast.Node, maxFixes int) bool {
	return x.made[n] >= maxFixes || x.tried[n] >= maxFixes*triesPerFix
}

// enclosing returns the file and the declaration at pos, or nil if pos is in another package.
func (x fixer) enclosing(pos token.Pos) (*ast.File, ast.Decl) {
	for _, file := range x.pass.Files {
		i := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > pos })
		if i < len(file.Decls) && file.FileStart <= pos {
			return file, file.Decls[i]
		}
	}
	return nil, nil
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
			findings[i].Fix, findings[i].Declined = nil, "the fix of another finding changes the same code; apply that one first"
		} else {
			edits = append(edits, novel...)
		}
	}
}
