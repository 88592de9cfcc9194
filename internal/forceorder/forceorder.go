// Package forceorder is mapmutcheck test. It runs tests with the order of every
// map loop under control, and names the loops whose order decides a test.
//
// Package instrument rewrites the loops to call package ordered, package gotest
// builds and runs the result, and package blame chooses the runs and judges them.
package forceorder

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/base/lazyregexp"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/instrument"
)

const (
	exitPass    = 0
	exitOrder   = 1
	exitTrouble = 2
)

// Main runs the command with the arguments that follow "test", and returns its
// exit status. If static is nil, no static findings are shown.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer, static StaticFindings) int {
	opts, err := parseOptions(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stdout, usage)
		return exitPass
	}
	if err != nil {
		fmt.Fprintf(stderr, "mapmutcheck: %v; mapmutcheck test -h lists the flags\n", err)
		return exitTrouble
	}

	c := &command{opts: opts, static: static, console: newConsole(stdout, stderr)}
	status, err := c.run(ctx)
	c.console.close()
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err = errors.Join(err, c.console.err); err != nil {
		fmt.Fprintf(stderr, "mapmutcheck: %s\n", printable(err.Error()))
		return exitTrouble
	}
	return status
}

// A command is one use of mapmutcheck test.
type command struct {
	opts    *options
	static  StaticFindings
	console *console

	dir, tempDir string
	goCmd        *gotest.Go
	overlay      *instrument.Overlay
}

func (c *command) run(ctx context.Context) (status int, err error) {
	if c.dir, err = os.Getwd(); err != nil {
		return exitTrouble, fmt.Errorf("cannot find the working folder: %w", err)
	}
	if c.tempDir, err = os.MkdirTemp("", "mapmutcheck-"); err != nil {
		return exitTrouble, fmt.Errorf("cannot create a temporary folder: %w", err)
	}
	if !filepath.IsAbs(c.tempDir) { // tests run in other folders
		c.tempDir = filepath.Join(c.dir, c.tempDir)
	}
	defer os.RemoveAll(c.tempDir)

	listed, err := c.prepare(ctx)
	if err != nil {
		return exitTrouble, err
	}
	var result result
	if result.Packages, err = c.testAll(ctx, listed); err != nil {
		return exitTrouble, err
	}
	c.addStaticFindings(ctx, result.Packages)
	if c.opts.json {
		return result.exitStatus(), c.printJSON(result)
	}
	c.printDetails(result)
	return result.exitStatus(), nil
}

// prepare lists the packages and rewrites their loops.
func (c *command) prepare(ctx context.Context) (listed []*gotest.Package, err error) {
	if c.goCmd, err = gotest.Open(ctx, c.opts.flags); err != nil {
		return nil, err
	}
	c.console.progress("listing packages")
	if listed, err = c.goCmd.List(ctx, c.opts.patterns, false); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(listed, (*gotest.Package).IsRoot) {
		return nil, fmt.Errorf("%q matched no packages", c.opts.patterns)
	}
	compile := func() (_ []*gotest.Package, err error) {
		c.console.progress("compiling packages to find their map loops")
		listed, err = c.goCmd.List(ctx, c.opts.patterns, true) // now with the compiler's errors
		return listed, err
	}
	if c.overlay, err = instrument.Packages(c.goCmd, listed, compile, c.tempDir); err != nil {
		return nil, err
	}
	for _, file := range c.overlay.Embedded {
		c.console.warn(fmt.Sprintf("%s is embedded, so it cannot be rewritten and its loops are not under control", c.relative(file)))
	}
	if c.opts.replay != nil && !slices.ContainsFunc(listed, func(p *gotest.Package) bool { return p.Error != nil }) {
		for _, name := range slices.Sorted(maps.Keys(c.opts.replay.Loops)) {
			if _, ok := c.overlay.Loops[name]; !ok {
				return nil, c.unknownLoop(name, listed)
			}
		}
	}
	return listed, nil
}

var loopPosition = lazyregexp.New(`:\d+:\d+$`)

// unknownLoop tells a name that is out of date from one in the wrong form, such
// as the position that a report prints.
func (c *command) unknownLoop(name string, listed []*gotest.Package) error {
	holdsLoop := func(p *gotest.Package) bool { return p.IsUsers() && p.Path() == path.Dir(name) }
	if loopPosition().MatchString(name) && slices.ContainsFunc(listed, holdsLoop) {
		return fmt.Errorf("there is no map loop at %s; if the code has changed, run again without -order and -loop", name)
	}
	example := "example.com/m/pkg/file.go:4:2"
	for _, known := range slices.Sorted(maps.Keys(c.overlay.Loops)) {
		if path.Base(known) == filepath.Base(name) {
			example = known
			break
		}
	}
	return fmt.Errorf("-loop: %s names no loop in the tested packages or their imports: want IMPORTPATH/FILE:LINE:COLUMN, such as %s", name, example)
}
