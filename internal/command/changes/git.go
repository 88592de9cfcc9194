// Package changes compares a working tree with a git revision.
package changes

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/checkout"
)

// A Base is the state of a repository that the working tree is compared with.
type Base struct {
	dir    string   // a folder of the working tree, as the user spells it
	prefix string   // the path from top to dir
	top    string   // of the working tree, without symbolic links
	env    []string // for git
	object string   // a commit, or the empty tree
}

// Object returns the name by which git knows b.
func (b *Base) Object() string { return b.object }

// AtRevision returns a revision of the repository that holds dir.
func AtRevision(ctx context.Context, dir, revision string) (*Base, error) {
	b, err := open(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	b.object, err = b.commit(ctx, revision)
	if err != nil && revision == "HEAD" {
		// Before the first commit, everything is new.
		b.object, err = b.emptyTree(ctx)
	}
	return b, err
}

// AtMergeBase returns the commit at which HEAD last had the history of a branch.
func AtMergeBase(ctx context.Context, dir, branch string) (*Base, error) {
	b, err := open(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	tip, err := b.commit(ctx, branch)
	if err != nil {
		return nil, err
	}
	if b.object, err = b.line(ctx, "merge-base", tip, "HEAD"); err != nil {
		return nil, fmt.Errorf("HEAD and %s have no commit in common%s", branch, b.shallowHint(ctx))
	}
	return b, nil
}

// openSubmodule returns a commit of a repository within another. If that commit is
// not there, everything in the repository is new.
func openSubmodule(ctx context.Context, dir, commit string) (*Base, error) {
	b, err := open(ctx, dir, checkout.Unpin(os.Environ()))
	if err != nil {
		return nil, err
	}
	if b.object, err = b.commit(ctx, commit); err != nil {
		b.object, err = b.emptyTree(ctx)
	}
	return b, err
}

func open(ctx context.Context, dir string, env []string) (*Base, error) {
	b := &Base{dir: dir, top: dir, env: env}
	out, err := b.line(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, err
	}
	top, prefix, _ := strings.Cut(out, "\n")
	b.prefix = filepath.Clean(prefix)
	b.top, err = filepath.EvalSymlinks(top)
	return b, err
}

// spell returns the absolute name of a path from the top. It starts as dir does, even
// if that goes through a symbolic link, since so do the names that the go command gives.
func (b *Base) spell(path string) string {
	rel, _ := filepath.Rel(b.prefix, path) // both are relative, and neither climbs
	return filepath.Join(b.dir, rel)
}

// resolve returns the file of the working tree that name leads to, or "".
func (b *Base) resolve(name string) string {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return ""
	}
	path, err := filepath.Rel(b.top, target)
	if err != nil || !filepath.IsLocal(path) {
		return ""
	}
	return b.spell(path)
}

func (b *Base) emptyTree(ctx context.Context) (string, error) {
	return b.line(ctx, "hash-object", "-t", "tree", "--stdin")
}

func (b *Base) commit(ctx context.Context, revision string) (string, error) {
	resolve := func(name string) (string, error) {
		return b.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	}
	id, err := resolve(revision)
	if err == nil {
		return id, nil
	}
	// A checkout made for CI has no local branches.
	if _, err := resolve("origin/" + revision); err == nil {
		return "", fmt.Errorf("unknown revision %q; did you mean origin/%s?", revision, revision)
	}
	return "", fmt.Errorf("unknown revision %q%s", revision, b.shallowHint(ctx))
}

func (b *Base) shallowHint(ctx context.Context) string {
	if answer, _ := b.line(ctx, "rev-parse", "--is-shallow-repository"); answer != "true" {
		return ""
	}
	return " in this shallow clone; fetch the history with git fetch --unshallow, or in GitHub Actions with fetch-depth: 0"
}

func (b *Base) line(ctx context.Context, args ...string) (string, error) {
	out, err := b.git(ctx, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

func (b *Base) git(ctx context.Context, input string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin = b.top, b.env, strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New("git: " + strings.TrimPrefix(cmp.Or(string(bytes.TrimSpace(exit.Stderr)), exit.Error()), "fatal: "))
	}
	return string(out), err
}
