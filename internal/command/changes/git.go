// Package changes tells which lines of a working tree are new since a git revision.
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
)

// A Base is the state of a repository that the working tree is compared with.
type Base struct {
	dir    string // where git runs
	top    string // of the working tree, without symbolic links
	object string // a commit, or the empty tree
}

// AtRevision returns a revision of the repository that holds dir.
func AtRevision(ctx context.Context, dir, revision string) (*Base, error) {
	b, err := open(ctx, dir)
	if err != nil {
		return nil, err
	}
	b.object, err = b.commit(ctx, revision)
	if err != nil && revision == "HEAD" {
		// Before the first commit, everything is new.
		b.object, err = b.line(ctx, "hash-object", "-t", "tree", "--stdin")
	}
	return b, err
}

// AtMergeBase returns the commit at which HEAD last had the history of a branch.
func AtMergeBase(ctx context.Context, dir, branch string) (*Base, error) {
	b, err := open(ctx, dir)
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

func open(ctx context.Context, dir string) (*Base, error) {
	b := &Base{dir: dir}
	top, err := b.line(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	b.top, err = filepath.EvalSymlinks(top)
	return b, err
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

// Since compares the Go files of the working tree, as they are now, with b.
func (b *Base) Since(ctx context.Context) (*Set, error) {
	goFiles := []string{"--", ":(top)*.go", ":(top,exclude,glob)**/vendor/**"}
	// Unlike git diff, this does not heed the user's choice of prefixes, colours and
	// diff programs. With all that context, the patch holds both versions of each file.
	patch, err := b.git(ctx, append([]string{
		"diff-index", "--patch", "--find-renames", "--ignore-all-space", "--text", "--unified=10000000", b.object,
	}, goFiles...)...)
	if err != nil {
		return nil, err
	}
	s := newSet(b.top)
	if err := s.addPatch(patch); err != nil {
		return nil, fmt.Errorf("reading the output of git diff-index: %w", err)
	}
	untracked, err := b.git(ctx, append([]string{"ls-files", "-z", "--others", "--exclude-standard", "--full-name"}, goFiles...)...)
	if err != nil {
		return nil, err
	}
	for name := range strings.FieldsFuncSeq(untracked, func(r rune) bool { return r == 0 }) {
		content, _ := os.ReadFile(filepath.Join(b.top, name)) // what cannot be read has no findings
		s.addUntracked(name, string(content))
	}
	return s, nil
}

func (b *Base) line(ctx context.Context, args ...string) (string, error) {
	out, err := b.git(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

func (b *Base) git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = b.dir
	// These would override the context and the patterns that are asked for.
	cmd.Env = append(cmd.Environ(), "GIT_DIFF_OPTS=", "GIT_LITERAL_PATHSPECS=0")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New("git: " + strings.TrimPrefix(cmp.Or(string(bytes.TrimSpace(exit.Stderr)), exit.Error()), "fatal: "))
	}
	return string(out), err
}
