package forceorder

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/blame"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/outcome"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/programs"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/workcopy"
)

// Run runs mapmutcheck run with the arguments that follow its name, and returns its
// exit status.
func Run(ctx context.Context, args []string, host Host) int {
	opts, err := parseRunOptions(args)
	if err != nil {
		return explainUsage(host, "run", runUsage, err)
	}
	return inSession(ctx, host, &opts.commonOptions, func(s *session) (int, error) {
		r := &runner{session: s, opts: opts, input: workcopy.NewInput(host.Stdin), spelledDir: s.dir}
		return r.run(ctx)
	})
}

// A runner is one use of mapmutcheck run.
type runner struct {
	*session
	opts       *runOptions
	input      *workcopy.Input
	spelledDir string // the working folder as the shell knows it, perhaps through a link
}

func (r *runner) run(ctx context.Context) (status int, err error) {
	// Through a link, the working folder's copy would lead back to the user's files.
	if r.dir, err = filepath.EvalSymlinks(r.dir); err != nil {
		return exitTrouble, fmt.Errorf("cannot find the working folder: %w", err)
	}
	first, err := r.judge(ctx)
	if err != nil {
		return exitTrouble, err
	}
	final, fixes, err := conclude(ctx, r.session, first, r.judge)
	if err != nil {
		return exitTrouble, err
	}

	result := final.verdict
	switch result.Fixes = fixes; {
	case r.json:
		err = printJSON(r.session, result)
	case r.replay:
		r.printReplayed(result)
	default:
		r.printJudged(result)
		r.printFixes(result.symptoms(), final.analysis, fixes)
	}
	return result.exitStatus(), err
}

// judge runs the command on the files as they now are.
func (r *runner) judge(ctx context.Context) (_ *runResult, err error) {
	start := time.Now()
	c, err := r.controlPrograms(ctx)
	if err != nil {
		return nil, err
	}
	r.console.progress("copying the files")
	cacheDir, _ := diskcache.Dir()
	tree, err := workcopy.New(ctx, r.roots(c), []string{c.goCmd.GOCACHE, c.goCmd.GOMODCACHE, c.goCmd.GOROOT, cacheDir, filepath.Dir(r.tempDir), r.tempDir})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, tree.Remove()) }()
	process, err := r.newProcess(c, tree)
	if err != nil {
		return nil, err
	}

	command := &blame.Command{
		Control: c.blameControl(r.tempDir, r.console.progress),
		Timeout: r.opts.timeout,
		Run: func(env string, timeout time.Duration) (*outcome.Outcome, error) {
			return process.Run(ctx, env, timeout)
		},
	}
	var judged *blame.CommandResult
	if r.replay {
		r.console.progress("running")
		judged, err = command.Replay(r.plan)
	} else {
		judged, err = command.Judge(blame.Orders(r.runs, r.seed))
	}
	if err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(judged.Usual.Files)) {
		if c.overlay.Replaces(file) {
			r.console.warn(r.relative(file) + " was changed by the command, but anything that it built afterwards was built from the old text")
		}
	}
	result := r.newResult(c, judged)
	result.Seconds = float64(time.Since(start).Milliseconds()) / 1000
	return result, nil
}

// controlPrograms rewrites the loops of all that the command might build.
func (r *runner) controlPrograms(ctx context.Context) (*controlled, error) {
	flags := new(gotest.Flags)
	if r.opts.tags != "" {
		flags = flags.With("tags", r.opts.tags)
	}
	goCmd, err := gotest.Open(ctx, r.dir, "", flags)
	if err != nil {
		return nil, err
	}
	if len(goCmd.Modules) == 0 {
		return nil, errors.New("the working folder is in no Go module; start in the module whose programs the command builds")
	}
	found, err := programs.Find(goCmd, r.dir, r.opts.command)
	if err != nil {
		return nil, err
	}
	c, err := r.control(ctx, goCmd, found.Query, found.Loose)
	if err != nil {
		return nil, err
	}
	return c, r.checkLoopNames(c)
}

// roots returns what to copy. That includes the whole repository, since commands tend
// to reach for ../api or ../Makefile.
func (r *runner) roots(c *controlled) []string {
	roots := slices.Concat([]string{r.dir, c.goCmd.Root()}, c.goCmd.Modules, c.goCmd.Replacements(), r.watched())
	for dir := c.goCmd.Root(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return append(roots, dir)
		}
	}
	return roots
}

func (r *runner) watched() []string {
	var paths []string
	for _, path := range r.opts.watch {
		paths = append(paths, r.absolute(path))
	}
	return paths
}

// newProcess sets the command up to build from the overlay, in the copy.
func (r *runner) newProcess(c *controlled, tree *workcopy.Copy) (*workcopy.Process, error) {
	overlay, err := c.overlay.ForCopy(tree.Path)
	if err != nil {
		return nil, err
	}
	for _, folder := range c.overlay.Folders {
		// go vet, and a generator that loads a package's imports, do not go by the overlay.
		if err := tree.AddFolder(folder, ordered.Source); err != nil {
			return nil, err
		}
	}
	for _, dir := range c.overlay.Modules {
		c.folders[filepath.ToSlash(tree.Path(dir))] = dir
	}
	watch, err := tree.Watch(r.watched())
	if err != nil {
		return nil, err
	}

	redirect := tree.Redirector(map[string]string{r.spelledDir: r.dir})
	p := &workcopy.Process{Copy: tree, Watch: watch, Input: r.input, Dir: r.dir, CountStderr: r.opts.stderr}
	for _, arg := range r.opts.command {
		p.Args = append(p.Args, redirect(arg))
	}
	for _, entry := range os.Environ() {
		p.Env = append(p.Env, redirect(entry))
	}
	if strings.ContainsAny(overlay, " \t") {
		overlay = `"` + overlay + `"`
	}
	p.Env = append(p.Env,
		// Without -count, go test would answer from its cache.
		"GOFLAGS="+strings.TrimSpace("-count=1 "+redirect(c.goCmd.GOFLAGS)+" "+overlay),
		// These would move with a home folder that is in the copy.
		"GOCACHE="+c.goCmd.GOCACHE, "GOMODCACHE="+c.goCmd.GOMODCACHE,
		// A go command that is killed leaves its files there.
		"GOTMPDIR="+r.tempDir)
	return p, nil
}
