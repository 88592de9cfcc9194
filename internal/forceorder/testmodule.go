package forceorder

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/instrument"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/passcache"
)

// A testedModule is the part of the tests that one go command can build.
type testedModule struct {
	*controlled
	tester     *tester
	target     Target
	buildFlags []string
	passes     *passcache.Cache[pass]
	cached     map[string]pass // by import path
}

// A pass is what is remembered of a package that has passed under every order.
type pass struct {
	Tests, Loops, Orders         int
	Unrepeatable, Tried, Untried []Position // with absolute names
}

var errNothingToTest = errors.New("every package is left out")

// prepare lists a target's packages and, unless all have passed before, rewrites their loops.
func (t *tester) prepare(ctx context.Context, target Target) (*testedModule, error) {
	if target.Err != nil {
		return nil, target.Err
	}
	goCmd, err := gotest.Open(ctx, target.Dir, target.GOWORK, t.flags)
	if err != nil {
		return nil, err
	}
	goCmd.KeepSymbols = t.opts.keep != ""
	query := gotest.Query{Patterns: target.Patterns, Tests: true}
	if t.settings.Excludes != nil || t.opts.base.Name != "" {
		// Choose first, so that nothing is compiled for the packages that are left out.
		if query.Patterns, err = t.choosePackages(ctx, goCmd, query); err != nil {
			return nil, err
		}
	}
	query.Export = !t.replay && goCmd.Flags.AreCacheable()
	listedAt := time.Now()
	build, err := t.list(ctx, goCmd, query)
	if err != nil {
		return nil, err
	}

	m := &testedModule{tester: t, target: target, cached: make(map[string]pass)}
	if query.Export {
		m.passes = passcache.Open[pass](goCmd, build.Listed, listedAt, fmt.Sprint(t.opts.budget(), t.deps))
	}
	mustRun := t.replay
	for _, p := range build.Listed {
		if !p.IsRoot() || !p.HasTests() {
			continue
		}
		if earlier, ok := m.passes.Get(p); ok {
			m.cached[p.ImportPath] = earlier
		} else {
			mustRun = true
		}
	}
	if !mustRun && query.Export {
		m.controlled = &controlled{session: t.session, goCmd: goCmd, listed: build.Listed, overlay: new(instrument.Overlay)}
		t.noteFiles(build)
		return m, nil
	}
	if m.controlled, err = t.control([]*instrument.Build{build}, false); err != nil {
		return nil, err
	}
	m.buildFlags, err = m.overlay.ForTests()
	return m, err
}

// choosePackages returns patterns for the packages of a query, less those that the
// settings exclude and those that the user's change cannot affect.
func (t *tester) choosePackages(ctx context.Context, goCmd *gotest.Go, query gotest.Query) ([]string, error) {
	all, err := t.list(ctx, goCmd, query)
	if err != nil {
		return nil, err
	}
	var chosen []string
	excluded, unaffected := 0, 0
	change := newImpact(t.changed, goCmd.Root(), all.Listed)
	for _, p := range all.Listed {
		switch {
		case !p.IsRoot():
		case !p.IsNamed() && t.settings.Excludes != nil && t.settings.Excludes(p.Dir):
			excluded++
		case t.opts.base.Name != "" && !change.affects(p):
			unaffected++
		default:
			chosen = append(chosen, p.ImportPath)
		}
	}
	note := func(n int, reason string) {
		if n > 0 && !t.rechecking {
			t.console.warn(fmt.Sprintf("left out %s that %s", display.Count(n, "package", "packages"), reason))
		}
	}
	note(excluded, "the settings exclude")
	note(unaffected, "the change cannot affect")
	switch {
	case excluded+unaffected == 0:
		return query.Patterns, nil
	case len(chosen) == 0:
		return nil, errNothingToTest
	}
	return chosen, nil
}

// isInput reports whether a cached pass depends on a file that p's tests have read. As
// with go test, those outside the user's modules do not count.
func (m *testedModule) isInput(p *gocmd.Package, file string) bool {
	isIn := func(dir string) bool { return paths.Within(dir, file) }
	temp := filepath.Dir(m.tempDir)
	return slices.ContainsFunc(append(slices.Clone(m.goCmd.Modules), p.Module.Dir), isIn) && (!isIn(temp) || paths.Within(temp, p.Dir))
}

func (m *testedModule) remember(r *packageResult) pass {
	p := pass{Tests: r.Tests, Loops: r.Loops, Orders: r.Orders}
	for _, loop := range r.Unrepeatable {
		p.Unrepeatable = append(p.Unrepeatable, loop.in(m.absolute))
	}
	for _, loop := range r.loops.sorted() {
		if r.loops[loop] {
			p.Tried = append(p.Tried, loop.in(m.absolute))
		} else {
			p.Untried = append(p.Untried, loop.in(m.absolute))
		}
	}
	return p
}

func (m *testedModule) recall(r *packageResult, p pass) {
	r.Status, r.Cached, r.Tests, r.Loops, r.Orders, r.loops = statusPass, true, p.Tests, p.Loops, p.Orders, make(loopSet)
	for _, loop := range p.Unrepeatable {
		r.Unrepeatable = append(r.Unrepeatable, loop.in(m.relative))
	}
	for i, loop := range slices.Concat(p.Tried, p.Untried) {
		r.loops[loop.in(m.relative)] = i < len(p.Tried)
	}
}
