package forceorder

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
)

// Test runs mapmutcheck test with the arguments that follow its name, and returns its
// exit status.
func Test(ctx context.Context, args []string, host Host) int {
	opts, err := parseTestOptions(args)
	if err != nil {
		return explainUsage(host, "test", testUsage, err)
	}
	return inSession(ctx, host, &opts.commonOptions, func(s *session) (int, error) {
		t := &tester{session: s, args: opts.args, flags: opts.flags}
		return t.run(ctx)
	})
}

// A tester is one use of mapmutcheck test.
type tester struct {
	*session
	args       []string
	flags      *gotest.Flags
	targets    []Target
	rechecking bool // a fix is being tried, so the results are not final
}

// A testedModule is the part of the tests that one go command can build.
type testedModule struct {
	*controlled
	tester     *tester
	target     Target
	buildFlags []string
}

func (t *tester) run(ctx context.Context) (int, error) {
	if len(t.args) == 0 {
		t.args = []string{"."}
	}
	var notes []string
	t.targets, notes = t.Targets(t.dir, t.args)
	for _, note := range notes {
		t.console.warn(note)
	}
	first, err := t.judge(ctx)
	if err != nil {
		return exitTrouble, err
	}
	t.rechecking = true
	final, fixes, err := conclude(ctx, t.session, first, t.judge)
	if err != nil {
		return exitTrouble, err
	}
	t.rechecking = false

	result := final.verdict
	if result.Fixes = fixes; t.json {
		return result.exitStatus(), printJSON(t.session, result)
	}
	if result != first {
		t.console.print("\nAfter the fixes:\n")
		for _, p := range result.Packages {
			t.printPackage(p)
		}
	}
	t.printDetails(result)
	t.printFixes(result.symptoms(), final.analysis, fixes)
	return result.exitStatus(), nil
}

// judge runs all the tests as the files now are.
func (t *tester) judge(ctx context.Context) (*testResult, error) {
	result := new(testResult)
	var (
		modules []*testedModule
		all     []*controlled
		broken  bool
	)
	for _, target := range t.targets {
		m, err := t.prepare(ctx, target)
		switch {
		case err == nil:
			modules, all = append(modules, m), append(all, m.controlled)
			broken = broken || slices.ContainsFunc(m.listed, func(p *gotest.Package) bool { return p.Error != nil })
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
	for _, m := range modules {
		packages, err := m.testAll(ctx)
		if err != nil {
			return nil, err
		}
		result.Packages = append(result.Packages, packages...)
	}
	if len(result.Packages) == 0 {
		return nil, fmt.Errorf("%q matched no packages", t.args)
	}
	slices.SortFunc(result.Packages, func(a, b *packageResult) int { return strings.Compare(a.Package, b.Package) })
	return result, nil
}

func (t *tester) nameOf(target Target) string {
	if target.Dir == "" || target.Dir == t.dir {
		return strings.Join(target.Patterns, " ")
	}
	return t.relative(target.Dir)
}

func (t *tester) prepare(ctx context.Context, target Target) (*testedModule, error) {
	if target.Err != nil {
		return nil, target.Err
	}
	goCmd, err := gotest.Open(ctx, target.Dir, target.GOWORK, t.flags)
	if err != nil {
		return nil, err
	}
	m := &testedModule{tester: t, target: target}
	if m.controlled, err = t.control(ctx, goCmd, gotest.Query{Patterns: target.Patterns, Tests: true}, nil); err != nil {
		return nil, err
	}
	m.buildFlags, err = m.overlay.ForTests()
	return m, err
}
