package analyzers_test

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/mapmutcheck/mapmutcheck/analyzers"
	"github.com/mapmutcheck/mapmutcheck/internal/evidence"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
)

// rerun runs a check again on a package whose model is there already, and returns
// the level of each finding.
func rerun(t *testing.T, a *analysis.Analyzer, root *checker.Action) []finding.Level {
	t.Helper()
	pkg := root.Package
	result, err := a.Run(&analysis.Pass{
		Analyzer: a, Fset: pkg.Fset, Files: pkg.Syntax, Pkg: pkg.Types, TypesInfo: pkg.TypesInfo, ReadFile: os.ReadFile,
		ResultOf: root.Result.(*analysis.Pass).ResultOf,
		Report:   func(analysis.Diagnostic) {},
	})
	if err != nil {
		t.Fatal(err)
	}
	var levels []finding.Level
	for _, f := range result.(check.Findings) {
		levels = append(levels, f.Level)
	}
	return levels
}

// TestEveryRowIsNeeded switches off each assumption and each row of evidence in turn.
// Some finding in the fixtures must then change its level. It changes the tables, so
// it does not run in parallel.
func TestEveryRowIsNeeded(t *testing.T) {
	patterns := []string{"./review"}
	for _, a := range checks {
		patterns = append(patterns, "./"+a.Name+"/...")
	}
	roots := analyse(t, &analysis.Analyzer{
		Name: "prerequisites", Doc: "keep what a check is given", Requires: checks[0].Requires,
		ResultType: reflect.TypeFor[*analysis.Pass](), Run: func(pass *analysis.Pass) (any, error) { return pass, nil },
	}, nil, patterns...)

	type run struct {
		check  *analysis.Analyzer
		root   *checker.Action
		levels []finding.Level
	}
	var runs []run
	for _, root := range roots {
		for _, a := range checks {
			if strings.HasSuffix(root.Package.PkgPath, "/review") || strings.Contains(root.Package.PkgPath, "/"+a.Name) {
				runs = append(runs, run{a, root, rerun(t, a, root)})
			}
		}
	}
	for _, row := range slices.Concat(evidence.Evidence, evidence.Assumptions) {
		holds := row.Holds
		row.Holds = func(*hazard.Hazard) bool { return false }
		isNoticed := slices.ContainsFunc(runs, func(r run) bool {
			_, rules := check.Help(r.check)
			hasRule := func(rule check.RuleHelp) bool {
				return row.Rules == nil || slices.Contains(row.Rules, hazard.Kind(rule.Name))
			}
			return slices.ContainsFunc(rules, hasRule) && !slices.Equal(r.levels, rerun(t, r.check, r.root))
		})
		if row.Holds = holds; !isNoticed {
			t.Errorf("no fixture notices when %s is switched off", row.Name)
		}
	}
}

func TestExplanations(t *testing.T) {
	t.Parallel()
	roots := analyse(t, analyzers.Analyzer, nil, "./...")
	t.Run("reasons", func(t *testing.T) { testReasons(t, roots) })
	t.Run("help", func(t *testing.T) { testEveryRuleHasHelp(t, roots) })
}

// testReasons checks each comment of the form
//
//	// reason: one-match, own-place
//
// against the evidence, assumptions and proofs that explain gives for the next line.
func testReasons(t *testing.T, roots []*checker.Action) {
	stated := 0
	for _, root := range roots {
		for _, file := range root.Package.Syntax {
			for _, group := range file.Comments {
				comment := group.List[len(group.List)-1]
				names, ok := strings.CutPrefix(comment.Text, "// reason: ")
				if !ok {
					continue
				}
				at := root.Package.Fset.Position(comment.Pos())
				var explanation strings.Builder
				for _, note := range root.Result.(*finding.Result).Explain(at.Filename, at.Line+1) {
					explanation.WriteString(note.Text + "\n")
				}
				for name := range strings.SplitSeq(names, ", ") {
					if stated++; !regexp.MustCompile(`(?m)^(evidence|assumption|proof) ` + name + "[:,]").MatchString(explanation.String()) {
						t.Errorf("%s: %s does not hold:\n%s", at, name, &explanation)
					}
				}
			}
		}
	}
	if stated == 0 {
		t.Error("no fixture states a reason")
	}
}

func testEveryRuleHasHelp(t *testing.T, roots []*checker.Action) {
	examplesAndRemedy := regexp.MustCompile(`(?s)\nBad:\n.*\nRemedy: .*\nGood:\n`)
	documented := map[string]bool{}
	for _, a := range checks {
		_, rules := check.Help(a)
		for _, rule := range rules {
			documented[a.Name+" "+rule.Name] = examplesAndRemedy.MatchString(rule.Text)
		}
	}
	for _, root := range roots {
		for _, f := range root.Result.(*finding.Result).All {
			if key := f.Check + " " + f.Rule; f.Check != finding.DirectiveCheck && !documented[key] {
				t.Fatalf("%s has no help with examples and a remedy", key)
			}
		}
	}
}
