package forceorder

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/checkout"
	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/workcopy"
)

// copyFiles makes the copy that the command runs in.
func (r *runner) copyFiles(ctx context.Context, goCmd *gotest.Go) (*workcopy.Copy, error) {
	r.console.progress("copying the files")
	roots := []string{r.dir, goCmd.Root()}
	for _, m := range goCmd.LocalModules() {
		roots = append(roots, m.Dir)
	}
	roots = append(roots, r.watched()...)
	// Commands tend to reach for ../api or ../Makefile. But a repository that does not
	// track the module may be the user's whole home folder.
	if repository, ok := checkout.Root(goCmd.Root()); ok && repository != goCmd.Root() {
		if workcopy.IsTracked(ctx, goCmd.Root()) {
			roots = append(roots, repository)
		} else {
			r.console.warn(fmt.Sprintf("git lists no file of %s, so the repository %s is not copied", goCmd.Root(), repository))
		}
	}
	tree, err := workcopy.New(ctx, workcopy.Config{
		Dir:      filepath.Join(r.tempDir, "copy"),
		Roots:    roots,
		LeaveOut: append(caches(goCmd), goCmd.GOROOT, filepath.Dir(r.tempDir), r.tempDir),
		MaxBytes: r.opts.maxCopy << 20,
	})
	if large, ok := errors.AsType[*workcopy.TooLargeError](err); ok {
		return nil, fmt.Errorf("%w: the copy would pass %d MB, and %s is a large part of that; -max-copy raises the limit", err, r.opts.maxCopy, large.Largest)
	}
	return tree, err
}

// caches returns the folders that every run shares, and may write to.
func caches(goCmd *gotest.Go) []string {
	own, _ := diskcache.Dir() // "" names no folder
	users, _ := os.UserCacheDir()
	return []string{goCmd.GOCACHE, goCmd.GOMODCACHE, goCmd.ChecksumCache(), own, users}
}

func (r *runner) watched() []string {
	var paths []string
	for _, path := range r.opts.watch {
		paths = append(paths, r.absolute(path))
	}
	return paths
}

// newProcess sets the command up to build from the overlay, in the copy. It may also
// write to traceDir.
func (r *runner) newProcess(c *controlled, tree *workcopy.Copy, traceDir string) (p *workcopy.Process, err error) {
	for _, folder := range c.overlay.Folders {
		// go vet, and a generator that loads a package's imports, do not go by the overlay.
		if err := tree.AddFolder(folder, ordered.Source); err != nil {
			return nil, err
		}
	}
	for _, dir := range c.overlay.Modules {
		c.folders[filepath.ToSlash(tree.Path(dir))] = dir
	}

	p = &workcopy.Process{Copy: tree, Input: r.input, Dir: r.dir, CountStderr: r.opts.stderr}
	redirect := tree.Redirector(map[string]string{r.spelledDir: r.dir})
	for _, arg := range r.opts.command {
		p.Args = append(p.Args, redirect(arg))
	}
	if err := r.setEnvironment(p, c, redirect); err != nil {
		return nil, err
	}

	var mayWrite []string
	if r.opts.unconfined {
		mayWrite = r.watched()
	}
	if p.Watch, err = tree.Watch(mayWrite); err != nil || !r.confined {
		return p, err
	}
	// The go command makes these when it first needs them, which it could not then do.
	_, _ = os.MkdirAll(c.goCmd.GOMODCACHE, 0o777), os.MkdirAll(c.goCmd.ChecksumCache(), 0o777)
	return p, p.Confine(append(caches(c.goCmd), traceDir))
}

func (r *runner) setEnvironment(p *workcopy.Process, c *controlled, redirect func(string) string) error {
	overlay, err := c.overlay.ForCopy(p.Copy.Path)
	if err != nil {
		return err
	}
	if strings.ContainsAny(overlay, " \t") {
		overlay = `"` + overlay + `"`
	}
	for _, entry := range os.Environ() {
		p.Env = append(p.Env, redirect(entry))
	}
	temp, bin := filepath.Join(r.tempDir, "tmp"), filepath.Join(r.tempDir, "bin")
	p.Private = []string{temp, bin}
	p.Env = append(p.Env,
		// Without -count, go test would answer from its cache.
		"GOFLAGS="+strings.TrimSpace("-count=1 "+redirect(c.goCmd.GOFLAGS)+" "+overlay),
		// These would move with a home folder that is in the copy.
		"GOCACHE="+c.goCmd.GOCACHE, "GOMODCACHE="+c.goCmd.GOMODCACHE,
		"GOTMPDIR="+temp, "TMPDIR="+temp, "TMP="+temp, "TEMP="+temp,
		"PATH="+bin+string(os.PathListSeparator)+redirect(os.Getenv("PATH")))
	if inCopy := redirect(c.goCmd.GOBIN); inCopy != c.goCmd.GOBIN {
		bin = inCopy // the command expects to find its tools there
	}
	p.Env = append(p.Env, "GOBIN="+bin)
	return nil
}
