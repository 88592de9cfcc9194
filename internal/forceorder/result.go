package forceorder

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/blame"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// A result is all that the command found. With -json it is printed as it is.
type result struct {
	Packages []*packageResult `json:"packages"`
}

type status string

const (
	statusPass    status = "pass"
	statusNoTests status = "no-tests"
	statusOrder   status = "order-dependent" // map order decides a test
	statusFail    status = "fail"            // tests fail, and map order is not shown to be why
	statusError   status = "error"           // the tests could not be built or run
)

// verdictReplayed is that of a test which fails under -order, where nothing is judged.
const verdictReplayed blame.Verdict = "failed"

type packageResult struct {
	Package      string     `json:"package"`
	Status       status     `json:"status"`
	Error        string     `json:"error,omitempty"`
	Seconds      float64    `json:"seconds"`
	Tests        int        `json:"tests"`
	Loops        int        `json:"loops"`
	Unrepeatable []Position `json:"unrepeatable,omitempty"`
	Failures     []*failure `json:"failures,omitempty"`

	dir string
}

type failure struct {
	Test    string        `json:"test"`
	Verdict blame.Verdict `json:"verdict"`
	Output  string        `json:"output"`
	Loops   []*blamedLoop `json:"loops,omitempty"`
	Replay  []string      `json:"replay,omitempty"`
}

type blamedLoop struct {
	Position
	Passing  keyOrder  `json:"passing"`
	Failing  keyOrder  `json:"failing"`
	Findings []Finding `json:"findings,omitempty"`
}

// A keyOrder is how a loop went through one set of keys.
type keyOrder struct {
	Order ordered.Order `json:"order"`
	Len   int           `json:"len"`
	Keys  []string      `json:"keys"`
	Later []string      `json:"later,omitempty"` // another order of the same keys, in a later run of the loop
	Added []string      `json:"added,omitempty"` // entries added during the loop, and visited
}

// A Position is a place in a file. The file is relative to the working folder if
// it is within it, except in what [StaticFindings] takes and returns.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

func (r result) exitStatus() int {
	exit := exitPass
	for _, p := range r.Packages {
		if p.Status == statusOrder || len(p.Failures) > 0 && p.Failures[0].Verdict == verdictReplayed {
			return exitOrder
		}
		if p.Status == statusFail || p.Status == statusError {
			exit = exitTrouble
		}
	}
	return exit
}

func (r *packageResult) setReplayed(run *gotest.Run) {
	r.Status, r.Tests = statusPass, len(run.Tests)
	if run.OK {
		return
	}
	failed := run.Leaves(gotest.Failed)
	if run.Panicker() == "" {
		failed = append(failed, run.Leaves(gotest.Interrupted)...)
	}
	if len(failed) == 0 {
		failed = []string{""}
	}
	r.Status = statusFail
	for _, test := range failed {
		r.Failures = append(r.Failures, &failure{Test: test, Verdict: verdictReplayed, Output: run.Output(test)})
	}
}

func (c *command) setJudged(r *packageResult, judged *blame.Result) {
	r.Status, r.Tests, r.Loops = statusPass, judged.Tests, judged.Loops
	for _, name := range judged.Unrepeatable {
		r.Unrepeatable = append(r.Unrepeatable, c.loopPosition(name))
	}
	for _, f := range judged.Failures {
		failure := &failure{Test: f.Test, Verdict: f.Verdict, Output: f.Output}
		r.Failures = append(r.Failures, failure)
		if f.Cause == nil {
			continue
		}
		failure.Replay = replayCommand(r.Package, f.Cause)
		for _, loop := range f.Cause.Loops {
			failure.Loops = append(failure.Loops, &blamedLoop{
				Position: c.loopPosition(loop.Name),
				Passing:  newKeyOrder(f.Cause.Passing, loop.Passing),
				Failing:  newKeyOrder(f.Cause.Failing, loop.Failing),
			})
		}
	}
	if slices.ContainsFunc(r.Failures, func(f *failure) bool { return f.Verdict == blame.OrderDependent }) {
		r.Status = statusOrder
	} else if len(r.Failures) > 0 {
		r.Status = statusFail
	}
}

func newKeyOrder(order ordered.Order, visits []ordered.Visit) keyOrder {
	k := keyOrder{Order: order, Keys: []string{}}
	for _, visit := range visits {
		switch {
		case visit.Added && k.Added == nil:
			k.Added = visit.Keys
		case visit.Added:
		case k.Len == 0:
			k.Len, k.Keys = visit.Len, visit.Keys
		case k.Later == nil && order.Kind == ordered.Reshuffle:
			k.Later = visit.Keys
		}
	}
	return k
}

func (c *command) loopPosition(name string) Position {
	loop := c.overlay.Loops[name]
	return Position{c.relative(loop.File), loop.Line, loop.Column}
}

func (c *command) relative(file string) string {
	if rel, err := filepath.Rel(c.dir, file); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return file
}

// replayCommand returns the command that runs the failing half of a cause's trial.
func replayCommand(pkg string, cause *blame.Cause) []string {
	args := []string{os.Args[0], "test", "-order=" + cause.Passing.String()}
	for _, loop := range cause.Loops {
		args = append(args, "-loop="+loop.Name+"="+cause.Failing.String())
	}
	args = append(args, pkg)
	if flags := cause.Flags.Args(); len(flags) > 0 {
		args = append(append(args, "--"), flags...)
	}
	return args
}

var plainWord = regexp.MustCompile(`^[\w./:=,+@-]+$`)

// shellLine quotes a command for a POSIX shell.
func shellLine(args []string) string {
	words := slices.Clone(args)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
