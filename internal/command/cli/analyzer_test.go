package cli_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
)

// newAnalyzer returns an analyzer with the interface of the real one, which the
// scripts steer through the names in their source:
//
//	BadX()        a mapmutate finding, known through a fact; the fix calls GoodX
//	x.BadMethod() the same, for a method
//	OddX()        an earlyreturn finding at the strict level, without a fix
//	IffyX()       the same, at the review level
//	Swap("code")  a mapmutate finding; the fix puts the code in its place, with the literal for %q
//	Elusive()     a mapmutate finding that names its line; the fix moves it down
//	Huge()        a notice
//	CrashInCheck  declared in a package, panics when its findings are sought
//	CrashInFacts  panics when its facts are sought
//	Overflow      overflows the stack when its facts are sought
//	FailInFacts   returns an error when its facts are sought
//	Hang          writes the worker's process ID to $HANG_FILE, and waits
//
// If $RUN_LOG names a file, each package adds "facts PATH" and "check PATH" to it.
func newAnalyzer() *analysis.Analyzer {
	facts := &analysis.Analyzer{
		Name:       "facts",
		Doc:        "mark bad functions",
		FactTypes:  []analysis.Fact{new(isBad)},
		ResultType: reflect.TypeFor[func(types.Object) bool](),
		Run:        markBad,
	}
	a := &analysis.Analyzer{
		Name:       "mapmutcheck",
		Doc:        "report calls by their names",
		ResultType: reflect.TypeFor[*finding.Result](),
		Requires:   []*analysis.Analyzer{facts},
	}
	checks := []string{"mapmutate", "earlyreturn"}
	for _, name := range checks {
		a.Requires = append(a.Requires, &analysis.Analyzer{
			Name: name,
			Doc:  "summary of " + name + "\n\n# Example\n\nBad:\n\n\tBad()",
			Run:  func(*analysis.Pass) (any, error) { return nil, nil },
		})
	}
	var levels finding.LevelFlags
	levels.Register(&a.Flags)
	a.Flags.Func("checks", "run only these", func(list string) error {
		names := strings.Fields(strings.ReplaceAll(list, ",", " "))
		for _, name := range names {
			if !slices.Contains(checks, name) {
				return fmt.Errorf("unknown check %q", name)
			}
		}
		if len(names) > 0 {
			checks = names
		}
		return nil
	})
	a.Run = func(pass *analysis.Pass) (any, error) {
		if pass.Pkg.Scope().Lookup("CrashInCheck") != nil {
			panic("crash in check")
		}
		all := findCalls(pass, pass.ResultOf[facts].(func(types.Object) bool))
		result := &finding.Result{Notices: all.Notices}
		for _, f := range all.Findings {
			switch {
			case !slices.Contains(checks, f.Check):
			case f.Level > levels.Level():
				result.Withheld = append(result.Withheld, finding.Withheld{Pos: f.Pos, Level: f.Level})
			default:
				result.Findings = append(result.Findings, f)
				pass.Report(f.Diagnostic())
			}
		}
		return result, appendTo("RUN_LOG", "check "+pass.Pkg.Path())
	}
	return a
}

type isBad struct{}

func (*isBad) AFact() {}

func markBad(pass *analysis.Pass) (any, error) {
	scope := pass.Pkg.Scope()
	for _, name := range scope.Names() {
		switch {
		case strings.HasPrefix(name, "Bad"):
			pass.ExportObjectFact(scope.Lookup(name), new(isBad))
		case name == "CrashInFacts":
			panic("crash in facts")
		case name == "Overflow":
			debug.SetMaxStack(1 << 20)
			descend() //nolint:staticcheck // its effect is the overflow
		case name == "FailInFacts":
			return nil, errors.New("no facts today")
		case name == "Hang":
			if err := appendTo("HANG_FILE", fmt.Sprint(os.Getpid())); err != nil {
				return nil, err
			}
			time.Sleep(time.Minute)
		}
	}
	for id, obj := range pass.TypesInfo.Defs {
		if id.Name == "BadMethod" {
			pass.ExportObjectFact(obj, new(isBad))
		}
	}
	bad := func(obj types.Object) bool { return pass.ImportObjectFact(obj, new(isBad)) }
	return bad, appendTo("RUN_LOG", "facts "+pass.Pkg.Path())
}

func descend() int { return descend() + 1 } //nolint:staticcheck // it is meant never to end

func findCalls(pass *analysis.Pass, bad func(types.Object) bool) finding.Result {
	var result finding.Result
	for _, file := range pass.Files {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			callee := typeutil.StaticCallee(pass.TypesInfo, call)
			if callee == nil {
				continue
			}
			f := finding.Finding{Pos: call.Pos(), End: call.End(), Message: "call of " + callee.Name()}
			switch name := callee.Name(); {
			case bad(callee):
				f.Check, f.Rule = "mapmutate", "call"
				f.Related = []analysis.RelatedInformation{{Pos: callee.Pos(), Message: "declared here"}}
				start := call.Fun.End() - tokenLen(name)
				f.Fix = &fixes.Fix{SuggestedFix: analysis.SuggestedFix{
					Message:   "Call the good one",
					TextEdits: []analysis.TextEdit{{Pos: start, End: start + tokenLen("Bad"), NewText: []byte("Good")}},
				}}
				result.Findings = append(result.Findings, f)
			case strings.HasPrefix(name, "Odd"):
				f.Check, f.Rule, f.Level = "earlyreturn", "call", finding.Strict
				result.Findings = append(result.Findings, f)
			case strings.HasPrefix(name, "Iffy"):
				f.Check, f.Rule, f.Level = "earlyreturn", "call", finding.Review
				result.Findings = append(result.Findings, f)
			case name == "Swap":
				literal := types.ExprString(call.Args[0])
				code, _ := strconv.Unquote(literal)
				f.Check, f.Rule = "mapmutate", "call"
				f.Fix = &fixes.Fix{SuggestedFix: analysis.SuggestedFix{
					Message:   "Swap it",
					TextEdits: []analysis.TextEdit{{Pos: f.Pos, End: f.End, NewText: []byte(strings.ReplaceAll(code, "%q", literal))}},
				}}
				result.Findings = append(result.Findings, f)
			case name == "Elusive":
				f.Check, f.Message = "mapmutate", fmt.Sprint("call on line ", pass.Fset.Position(f.Pos).Line)
				f.Fix = &fixes.Fix{SuggestedFix: analysis.SuggestedFix{
					Message:   "Move it; it may come back",
					TextEdits: []analysis.TextEdit{{Pos: f.Pos, End: f.Pos, NewText: []byte("f()\n")}},
				}}
				result.Findings = append(result.Findings, f)
			case name == "Huge":
				result.Notices = append(result.Notices, finding.Notice{Pos: call.Pos(), Message: "too large to analyse"})
			}
		}
	}
	return result
}

func tokenLen(s string) token.Pos { return token.Pos(len(s)) }

// appendTo adds a line to the file that an environment variable names, if any.
func appendTo(variable, line string) error {
	name := os.Getenv(variable)
	if name == "" {
		return nil
	}
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, line)
	return errors.Join(err, file.Close())
}
