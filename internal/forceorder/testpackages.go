package forceorder

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/blame"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
)

// maxBatch is how many binaries one go command builds. More would fill the disk
// and hold back the first result; fewer would load the imports too often.
const maxBatch = 16

// testAll builds and tests the packages that the user named. Like go test, it runs
// several packages at once, but never two processes of one package.
func (m *testedModule) testAll(ctx context.Context) ([]*packageResult, error) {
	var (
		results []*packageResult
		waiting []*gocmd.Package
	)
	byPath := make(map[string]*packageResult)
	for _, p := range m.listed {
		if !p.IsRoot() {
			continue
		}
		r := &packageResult{Package: p.ImportPath, dir: p.Dir}
		for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
			r.testFiles = append(r.testFiles, filepath.Join(p.Dir, name))
		}
		earlier, isCached := m.cached[p.ImportPath]
		results, byPath[p.ImportPath] = append(results, r), r
		switch err := whyUntestable(p, m.listed); {
		case err != nil:
			r.Status, r.Error = statusError, err.Error()
		case !p.HasTests():
			r.Status = statusNoTests
		case isCached:
			m.recall(r, earlier)
		default:
			waiting = append(waiting, p)
			continue
		}
		m.tester.printPackage(r)
	}
	slices.SortFunc(waiting, func(a, b *gocmd.Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })

	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	if n, err := strconv.Atoi(m.goCmd.Flags.Value("p")); err == nil {
		running.SetLimit(n)
	}
	for len(waiting) > 0 && ctx.Err() == nil {
		var batch []*gocmd.Package
		batch, waiting = nextBatch(waiting)
		m.console.progress("building the tests of " + batch[0].ImportPath)
		binaries, buildErr := m.build(ctx, batch)
		for i, p := range batch {
			running.Go(func() error {
				r, err := byPath[p.ImportPath], buildErr
				if binaries[i] != nil {
					err = m.test(ctx, p, binaries[i], r)
				}
				if ctx.Err() != nil {
					return ctx.Err()
				}
				if err != nil {
					r.Status, r.Error = statusError, err.Error()
				}
				m.tester.printPackage(r)
				return nil
			})
		}
	}
	return results, errors.Join(running.Wait(), ctx.Err())
}

// whyUntestable returns the errors that keep p or its tests from being built.
func whyUntestable(p *gocmd.Package, listed []*gocmd.Package) error {
	var messages []string
	for _, q := range listed {
		if q != p && q.ImportPath != p.ImportPath+".test" {
			continue
		}
		for _, err := range append([]*gocmd.PackageError{q.Error}, q.DepsErrors...) {
			if err == nil {
				continue
			}
			// A package that is compiled again for its tests has the same errors again.
			message := strings.Replace(err.Error(), " ["+p.ImportPath+".test]", "", 1)
			if !slices.Contains(messages, message) {
				messages = append(messages, message)
			}
		}
	}
	if len(messages) > 0 {
		return errors.New(strings.Join(messages, "\n"))
	}
	if p.HasTests() && !p.IsUsers() {
		return errors.New("the package is not in one of your modules, so its loops cannot be put under control")
	}
	return nil
}

// nextBatch takes packages whose binaries can share a folder.
func nextBatch(waiting []*gocmd.Package) (batch, rest []*gocmd.Package) {
	for _, p := range waiting {
		clashes := func(q *gocmd.Package) bool { return strings.EqualFold(p.BinaryName(), q.BinaryName()) }
		if len(batch) < maxBatch && !slices.ContainsFunc(batch, clashes) {
			batch = append(batch, p)
		} else {
			rest = append(rest, p)
		}
	}
	return batch, rest
}

// build returns a binary for each package, or nil and the reason.
func (m *testedModule) build(ctx context.Context, packages []*gocmd.Package) ([]*gotest.Binary, error) {
	dir, err := os.MkdirTemp(m.tempDir, "bin")
	if err != nil {
		return make([]*gotest.Binary, len(packages)), err
	}
	return m.goCmd.Build(ctx, packages, m.buildFlags, dir)
}

func (m *testedModule) test(ctx context.Context, p *gocmd.Package, binary *gotest.Binary, r *packageResult) error {
	defer os.Remove(binary.File)
	start := time.Now()
	defer func() { r.Seconds = secondsSince(start) }()

	tempDir, err := os.MkdirTemp(m.tempDir, "run")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	suite := &blame.Suite{
		Control: m.blameControl(tempDir, func(doing string) { m.console.progress(p.ImportPath + ": " + doing) }),
		Binary:  binary,
		Flags:   m.goCmd.Flags,
		HasBubbles: slices.ContainsFunc(m.listed, func(main *gocmd.Package) bool {
			return main.ImportPath == p.ImportPath+".test" && slices.Contains(main.Deps, "testing/synctest")
		}),
		Plain: func() (*gotest.Binary, error) {
			binaries, err := m.goCmd.Build(ctx, []*gocmd.Package{p}, nil, tempDir)
			return binaries[0], err
		},
	}
	if m.replay {
		suite.Progress("running")
		run, err := suite.Replay(ctx, m.plan)
		if err != nil {
			return err
		}
		if r.setReplayed(run); m.tester.opts.keep != "" {
			r.Kept, err = m.keep(p, binary)
		}
		return err
	}
	log := binary.LogInputs(filepath.Join(tempDir, "inputs"))
	judged, err := suite.Judge(ctx, m.tester.opts.budget())
	if err == nil || judged != nil && len(judged.Failures) > 0 {
		m.setJudged(r, judged)
	}
	if inputs, ok := log.Inputs(func(file string) bool { return m.isInput(p, file) }); ok && r.Status == statusPass {
		m.passes.Put(p, inputs, m.remember(r))
	}
	return err
}
