package forceorder

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
)

// Test runs mapmutcheck test with the arguments that follow its name, and returns its
// exit status.
func Test(ctx context.Context, args []string, host Host) int {
	opts, err := parseTestOptions(args)
	if err != nil {
		return explainUsage(host, "test", testUsage, err)
	}
	if opts.format == formatSARIF {
		host.Stdout = host.Stderr // standard output is for the annotations alone
	}
	return inSession(ctx, host, &opts.commonOptions, func(s *session) (int, error) {
		t := &tester{session: s, opts: opts, args: opts.args, flags: opts.flags}
		return t.run(ctx)
	})
}

// A tester is one use of mapmutcheck test.
type tester struct {
	*session
	opts    *testOptions
	changed []string // the files, if there is a base
	args    []string
	flags   *gotest.Flags
	targets []Target
}

func (t *tester) run(ctx context.Context) (status int, err error) {
	if len(t.args) == 0 {
		t.args = []string{"."}
	}
	var notes []string
	t.targets, notes = t.Targets(t.dir, t.args)
	for _, note := range notes {
		t.console.warn(note)
	}
	if t.flags.Value("tags") == "" && t.settings.Tags != "" {
		t.flags = t.flags.With("tags", t.settings.Tags)
	}
	if t.opts.base.Name != "" {
		if t.changed, err = t.Changed(ctx, t.dir, t.opts.base); err != nil {
			return exitTrouble, err
		}
	}
	first, err := t.judge(ctx)
	if err != nil {
		if first != nil && first.exitStatus(t.opts.failOn) == exitOrder { // some loops have been proved
			err = errors.Join(err, t.print(state[*testResult]{verdict: first}, nil))
		}
		return exitTrouble, err
	}
	final, fixes, err := conclude(ctx, t.session, first, t.judge)
	if final.verdict != first && !t.json {
		t.console.print("\nAfter the fixes:\n")
		for _, p := range final.verdict.Packages {
			t.printPackage(p)
		}
	}
	if err == nil {
		t.reviewUntried(ctx, final.verdict.Coverage)
	}
	return final.verdict.exitStatus(t.opts.failOn), errors.Join(err, t.print(final, fixes))
}

func (t *tester) print(final state[*testResult], fixes []triedFix) error {
	result := final.verdict
	if result.Fixes = fixes; t.json {
		return printJSON(t.session, result)
	}
	t.printDetails(result)
	t.printFixes(result.symptoms(), final.analysis, fixes)
	if t.opts.format == formatGitHub || t.opts.format == formatSARIF {
		return t.Annotate(t.dir, t.opts.format, t.annotations(result))
	}
	return nil
}

// judge runs all the tests as the files now are. With an error it may also return what
// is known so far.
func (t *tester) judge(ctx context.Context) (*testResult, error) {
	result := &testResult{Packages: []*packageResult{}}
	var (
		modules         []*testedModule
		all             []*controlled
		broken, leftOut bool
	)
	for _, target := range t.targets {
		m, err := t.prepare(ctx, target)
		switch {
		case err == nil:
			modules, all = append(modules, m), append(all, m.controlled)
			broken = broken || slices.ContainsFunc(m.listed, func(p *gocmd.Package) bool { return p.Error != nil })
		case errors.Is(err, errNothingToTest):
			leftOut = true
		case ctx.Err() != nil || len(t.targets) == 1 && target.Err == nil:
			return nil, err
		default: // the other modules can still be judged
			r := &packageResult{Package: t.nameOf(target), Status: statusError, Error: err.Error()}
			result.Packages, broken = append(result.Packages, r), true
			t.printPackage(r)
		}
	}
	// A loop's name is unknown if its package is broken too, and then that is the news.
	if err := t.checkLoopNames(all...); err != nil && !broken {
		return nil, err
	}
	var err error
	for i := 0; i < len(modules) && err == nil; i++ {
		var packages []*packageResult
		packages, err = modules[i].testAll(ctx)
		result.Packages = append(result.Packages, packages...)
	}
	if err == nil && len(result.Packages) == 0 && !leftOut {
		return nil, fmt.Errorf("%q matched no packages", t.args)
	}
	result.finish()
	return result, err
}

func (t *tester) nameOf(target Target) string {
	if target.Dir == "" || target.Dir == t.dir {
		return strings.Join(target.Patterns, " ")
	}
	return t.relative(target.Dir)
}
