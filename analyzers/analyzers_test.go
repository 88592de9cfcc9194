package analyzers_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/mapmutcheck/mapmutcheck/analyzers"
	"github.com/mapmutcheck/mapmutcheck/analyzers/earlyreturn"
	"github.com/mapmutcheck/mapmutcheck/analyzers/flakyassert"
	"github.com/mapmutcheck/mapmutcheck/analyzers/mapmutate"
	"github.com/mapmutcheck/mapmutcheck/analyzers/orderleak"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// analysistest turns the module proxy off, so the fixtures' dependencies have
// to be there first.
var downloaded = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "-C", "../testdata/src", "mod", "download").CombinedOutput()
})

// fixtures returns the folder of the fixtures' module.
func fixtures(t *testing.T) string {
	t.Helper()
	if out, err := downloaded(); err != nil {
		t.Fatalf("go mod download: %v\n%s", err, out)
	}
	dir, err := filepath.Abs("../testdata/src")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func configured(t *testing.T, options analyzers.Options) *analysis.Analyzer {
	t.Helper()
	a, err := analyzers.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// analyse runs a on the fixtures, with some files replaced.
func analyse(t *testing.T, a *analysis.Analyzer, overlay map[string][]byte, patterns ...string) []*checker.Action {
	t.Helper()
	config := &packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: fixtures(t), Tests: true, Overlay: overlay}
	pkgs, err := packages.Load(config, patterns...)
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatalf("the fixtures do not type-check: %v", err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{a}, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, root := range graph.Roots {
		if root.Err != nil {
			t.Fatal(root.Err)
		}
	}
	return graph.Roots
}

var checks = []*analysis.Analyzer{mapmutate.Analyzer, earlyreturn.Analyzer, orderleak.Analyzer, flakyassert.Analyzer}

func TestEachCheckAlone(t *testing.T) {
	t.Run("scripts", func(t *testing.T) { analysistest.Run(t, fixtures(t), orderleak.Analyzer, "./orderleak/scripts") })
	for _, a := range checks {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			if *update {
				writeGoldenFiles(t, a)
			}
			analysistest.RunWithSuggestedFixes(t, fixtures(t), a, "./"+a.Name)
		})
	}
}

func TestFixedFixturesCompileAndNeedNoMoreFixes(t *testing.T) {
	t.Parallel()
	goldens, err := filepath.Glob(filepath.Join(fixtures(t), "*", "*.golden"))
	if err != nil || len(goldens) == 0 {
		t.Fatalf("no fixed fixtures: %v", err)
	}
	overlay := map[string][]byte{}
	var dirs []string
	for _, golden := range goldens {
		if overlay[strings.TrimSuffix(golden, ".golden")], err = os.ReadFile(golden); err != nil {
			t.Fatal(err)
		}
		dirs = append(dirs, filepath.Dir(golden))
	}
	for _, root := range analyse(t, analyzers.Analyzer, overlay, slices.Compact(dirs)...) {
		for _, d := range root.Diagnostics {
			if at := root.Package.Fset.Position(d.Pos); len(d.SuggestedFixes) > 0 && overlay[at.Filename] != nil {
				t.Errorf("%s: still to fix: %s", at, d.Message)
			}
		}
	}
}

func TestStrict(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, fixtures(t), configured(t, analyzers.Options{Strict: true}), "./strict")
}

func TestReview(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, fixtures(t), configured(t, analyzers.Options{Review: true}), "./review")
}

func TestStrictFindingsAreOnlyCountedByDefault(t *testing.T) {
	t.Parallel()
	want := len(analyse(t, configured(t, analyzers.Options{Strict: true}), nil, "./strict")[0].Diagnostics)
	root := analyse(t, analyzers.Analyzer, nil, "./strict")[0]
	if got := len(root.Result.(*finding.Result).Withheld); got != want || len(root.Diagnostics) > 0 {
		t.Errorf("got %d findings and a count of %d, want none and %d", len(root.Diagnostics), got, want)
	}
}

func TestDirectives(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, fixtures(t), analyzers.Analyzer, "./directives")
}

func TestDeterministic(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, fixtures(t), analyzers.Analyzer, "./deterministic/...")
}

func TestOptionsOnDirectives(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		options analyzers.Options
		want    string // the categories of the findings, in order
	}{
		// The directives that mapmutate uses do not go stale with it.
		"one check":    {analyzers.Options{Review: true, Checks: []string{"orderleak"}}, "directive directive directive"},
		"one rule off": {analyzers.Options{Review: true, Checks: []string{"orderleak"}, Disable: []string{"unused"}}, "directive"},
		"host nolint":  {analyzers.Options{HostNolint: true}, "directive mapmutate mapmutate mapmutate mapmutate"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, d := range analyse(t, configured(t, test.options), nil, "./directives")[0].Diagnostics {
				got = append(got, d.Category)
			}
			if strings.Join(got, " ") != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestUnknownCheck(t *testing.T) {
	_, err := analyzers.New(analyzers.Options{Checks: []string{"mapmutate", "maporder"}})
	if err == nil || !strings.Contains(err.Error(), `unknown check "maporder"`) {
		t.Errorf("got error %v, want one that names the check", err)
	}
}

func TestSourceInAnotherPackageIsRelated(t *testing.T) {
	t.Parallel()
	root := analyse(t, analyzers.Analyzer, nil, "./orderleak")[0]
	i := slices.IndexFunc(root.Diagnostics, func(d analysis.Diagnostic) bool { return strings.Contains(d.Message, "Set.UnsortedList") })
	if i < 0 {
		t.Fatal("no finding names Set.UnsortedList")
	}
	position := root.Package.Fset.Position(root.Diagnostics[i].Related[0].Pos)
	text, err := os.ReadFile(position.Filename)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Split(string(text), "\n")[position.Line-1][position.Column-1:]; !strings.HasPrefix(got, "for item := range s") {
		t.Errorf("related position %s is at %q, want the loop", position, got)
	}
}

func TestFunctionOverBudgetIsSkippedWithNotice(t *testing.T) {
	t.Parallel()
	const sweep = "for k, v := range m {\nif v {\nreturn\n}\ndelete(m, k)\n}\n"
	source := "package strict\nfunc small(m map[int]bool) {\n" + sweep + "}\n" +
		"func large(m map[int]bool) {\n" + strings.Repeat(sweep, program.MaxLoops+1) + "}\n" +
		"func deep(m map[int]bool) {\n" + strings.Repeat("for range m {\n", program.MaxDepth+1) + strings.Repeat("}\n", program.MaxDepth+2) +
		"func wide(m map[int]bool) {\nfor _, v := range m {\n" + strings.Repeat("if v {\nreturn\n}\n", program.MaxBranches+1) + "}\n}\n"
	overlay := map[string][]byte{filepath.Join(fixtures(t), "strict", "strict.go"): []byte(source)}
	result := analyse(t, analyzers.Analyzer, overlay, "./strict")[0].Result.(*finding.Result)
	if len(result.Findings) != 1 || len(result.Notices) != 3 || !strings.HasPrefix(result.Notices[0].Message, "large was not analysed") {
		t.Errorf("got %d findings and the notices %v, want one finding, and notices about large, deep and wide", len(result.Findings), result.Notices)
	}
}

// Generated decoders look like this. Each exit depends on all the branches before it.
func TestLoopAtBudgetIsAnalysed(t *testing.T) {
	t.Parallel()
	var source strings.Builder
	source.WriteString("package strict\nfunc decode(m map[int]error, out *[999]error) error {\nfor k, err := range m {\nhandled := false\n")
	for i := range program.MaxBranches / 3 {
		fmt.Fprintf(&source, "if !handled {\nif k == %d {\nif out[%[1]d] = err; err != nil {\nreturn err\n}\nhandled = true\n}\n}\n", i)
	}
	source.WriteString("}\nreturn nil\n}\n")
	overlay := map[string][]byte{filepath.Join(fixtures(t), "strict", "strict.go"): []byte(source.String())}
	result := analyse(t, configured(t, analyzers.Options{Strict: true}), overlay, "./strict")[0].Result.(*finding.Result)
	isInDecode := func(f finding.Finding) bool { return strings.HasPrefix(f.Message, "loop over m can stop early") }
	if !slices.ContainsFunc(result.Findings, isInDecode) || len(result.Notices) > 0 {
		t.Errorf("got the notices %v, want none, and a finding in decode", result.Notices)
	}
}

func TestOrderPastBudgetEscapes(t *testing.T) {
	t.Parallel()
	source := "package strict\nfunc add(all *[]int, m map[int]bool) {\nfor k := range m {\n*all = append(*all, k)\n}\n}\n" +
		"func count(all *[]int) int { return len(*all) }\n" +
		"func long(m map[int]bool) {\nvar all []int\n" + strings.Repeat("add(&all, m)\n", 200) + strings.Repeat("count(&all)\n", 1500) + "}\n"
	overlay := map[string][]byte{filepath.Join(fixtures(t), "strict", "strict.go"): []byte(source)}
	result := analyse(t, configured(t, analyzers.Options{Strict: true}), overlay, "./strict")[0].Result.(*finding.Result)
	if !slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return strings.Contains(f.Message, "size budget") }) {
		t.Error("no finding says that a size budget is reached")
	}
}
