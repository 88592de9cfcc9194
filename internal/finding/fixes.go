package finding

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
)

// Making a fix takes a pass over its declaration, so one run makes only so many
// there. The next run makes more. Declining takes such a pass too, but recurs in
// every run, so it has a wider limit that later fixes seldom meet.
const (
	maxFixesInDecl = 20
	maxTriesInDecl = 200
)

// A fixer makes the fixes of the findings that are reported.
type fixer struct {
	pkg         *fixes.Package
	generated   map[*token.File]bool
	tried, made map[ast.Decl]int
}

func newFixer(pass *analysis.Pass, generated map[*token.File]bool) fixer {
	own := *pass
	if pass.ReadFile != nil {
		own.ReadFile = readingOnce(pass.ReadFile)
	}
	return fixer{pkg: &fixes.Package{Pass: &own}, generated: generated, tried: map[ast.Decl]int{}, made: map[ast.Decl]int{}}
}

func readingOnce(read func(string) ([]byte, error)) func(string) ([]byte, error) {
	contents := map[string][]byte{}
	return func(name string) (content []byte, err error) {
		if contents[name] == nil {
			contents[name], err = read(name)
		}
		return contents[name], err
	}
}

// fixAll gives the finding that speaks for fault its fix, which includes those of
// the other places at which the same order comes in.
func (x fixer) fixAll(fault fault) {
	head := &fault[0]
	fix, declined := x.fix(*head)
	if fix == nil {
		head.Declined = declined
		return
	}
	seen := map[token.Pos]bool{head.Pos: true}
	for _, f := range fault {
		if f.Fate != Folded || seen[f.Pos] {
			continue
		}
		seen[f.Pos] = true
		if more, _ := x.fix(f); more != nil && (more.Doubt == "" || fix.Doubt != "") {
			fix = fixes.Combine(fix, more)
		}
	}
	if fix.Doubt == "" {
		head.Fix = fix
	} else {
		head.Trial, head.Declined = fix, fix.Doubt
	}
}

// fix returns the first fix that the remedies of f give and that leaves
// generated files alone, or else the reason why the best of them gives none.
func (x fixer) fix(f Finding) (fix *fixes.Fix, declined string) {
	if len(f.Remedies) == 0 {
		return nil, "no edit is sure to be what you mean; follow the advice in the finding"
	}
	decl := x.enclosing(f.Cause)
	if decl != nil && (x.made[decl] >= maxFixesInDecl || x.tried[decl] >= maxTriesInDecl) {
		return nil, "one run makes only so many fixes in a function; deal with the findings above this one first"
	}
	x.tried[decl]++
	inGenerated := func(edit analysis.TextEdit) bool { return x.generated[x.pkg.Pass.Fset.File(edit.Pos)] }
	for _, remedy := range f.Remedies {
		switch fix, err := remedy(x.pkg); {
		case err != nil:
			declined = cmp.Or(declined, err.Error())
		case slices.ContainsFunc(fix.TextEdits, inGenerated):
			declined = cmp.Or(declined, "the code to change is generated; change its generator")
		default:
			x.made[decl]++
			return fix, ""
		}
	}
	return nil, declined
}

// enclosing returns the declaration at pos, or nil if pos is in another package.
func (x fixer) enclosing(pos token.Pos) ast.Decl {
	_, decl := x.pkg.DeclAt(pos)
	return decl
}

// dropClashingFixes removes each fix that overlaps or repeats an earlier one,
// since drivers give up on a whole file when fixes overlap. A shared import is
// no clash.
func (x fixer) dropClashingFixes(findings []Finding) {
	edits := map[ast.Decl][]analysis.TextEdit{}
	for i, f := range findings {
		if f.Fix == nil {
			continue
		}
		var nearby []analysis.TextEdit
		for _, edit := range f.Fix.TextEdits {
			nearby = append(nearby, edits[x.enclosing(edit.Pos)]...)
		}
		more, overlaps := f.Fix.EditsBeyond(nearby)
		if overlaps || len(more) == 0 {
			findings[i].Fix, findings[i].Declined = nil, "the fix of another finding changes the same code; apply that one first"
			continue
		}
		for _, edit := range more {
			decl := x.enclosing(edit.Pos)
			edits[decl] = append(edits[decl], edit)
		}
	}
}
