package workcopy

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/checkout"
	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
)

// IsTracked reports whether git tracks any file in a folder.
func IsTracked(ctx context.Context, dir string) bool {
	files, err := git(ctx, dir, "ls-files").Output()
	return err == nil && len(files) > 0
}

// git returns a command that finds its repository from dir, even when run from a hook,
// where the environment names the user's.
func git(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = checkout.Unpin(cmd.Environ())
	return cmd
}

// addRepository has the folders copied to which the .git of a linked worktree or a
// submodule leads.
func (c *Copy) addRepository(dotGit string) {
	own := dotGit // a link
	if target, ok := readPointer(dotGit); ok {
		own = target
	}
	own = paths.Real(own)
	dirs := []string{own}
	if common, ok := readPointer(filepath.Join(own, "commondir")); ok {
		dirs = []string{paths.Real(common), own}
	}
	for _, dir := range dirs {
		if !isGitDir(dir) {
			continue
		}
		if c.gitDirs = append(c.gitDirs, dir); !c.holds(dir) {
			c.roots = append(c.roots, dir)
		}
	}
}

// readPointer returns the path that a file such as .git or commondir holds.
func readPointer(file string) (target string, ok bool) {
	data, err := os.ReadFile(file)
	if target = strings.TrimPrefix(strings.TrimSpace(string(data)), "gitdir: "); !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return target, err == nil
}

func isGitDir(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "HEAD"))
	return err == nil
}

// isGits reports whether one of the user's files is git's own.
func (c *Copy) isGits(name string) bool {
	return strings.Contains(filepath.ToSlash(name)+"/", "/.git/") || slices.ContainsFunc(c.gitDirs, func(dir string) bool {
		// A bare repository may hold its own worktrees.
		return paths.Within(dir, name) && !slices.ContainsFunc(c.trees, func(tree string) bool { return paths.Within(dir, tree) && paths.Within(tree, name) })
	})
}

// isGitFile reports whether name is the file or folder of a repository that has this base name.
func (c *Copy) isGitFile(name string, bases ...string) bool {
	return slices.Contains(bases, filepath.Base(name)) && c.isGits(name) && isGitDir(filepath.Dir(name))
}

// isObjectStore matches the folder that holds a repository's history, which is most of
// its bytes and is not copied.
func (c *Copy) isObjectStore(name string) bool { return c.isGitFile(name, "objects") }

// copyConfig has git go by sizes and times, which the copy keeps, and not by inodes.
// Otherwise git diff-index would call every file changed.
const copyConfig = "\n[core]\n\tcheckStat = minimal\n\ttrustctime = false\n\tfsmonitor = false\n"

// detachRepositories makes each copied repository stand on its own, and be as clean as
// the user's.
func (c *Copy) detachRepositories(ctx context.Context) error {
	redirect := c.Redirector(nil)
	relinked := make(map[string][]string) // by the root of their checkout
	for _, to := range slices.Sorted(maps.Keys(c.sources)) {
		var err error
		switch name, mode := c.Original(to), c.sources[to].Mode(); {
		case c.isObjectStore(name):
			err = c.borrowObjects(name)
		case mode.IsRegular() && filepath.Base(name) == ".git":
			err = c.repoint(name, "gitdir: ")
		case c.isGitFile(name, "gitdir", "commondir"):
			err = c.repoint(name, "")
		case c.isGitFile(name, "config", "config.worktree"): // which may name the work tree
			var text []byte
			if text, err = os.ReadFile(name); err == nil {
				err = c.write(to, []byte(redirect(string(text))+copyConfig))
			}
		case mode&fs.ModeSymlink != 0 && !c.isGits(name):
			target, _ := os.Readlink(name) // if it has gone, it has no copy either
			if root, ok := checkout.Root(filepath.Dir(name)); ok && c.holds(root) && c.linkTarget(name, target) != target {
				relinked[root] = append(relinked[root], filepath.ToSlash(name[len(root)+1:]))
			}
		}
		if err != nil && !isUnreadable(err) {
			return err
		}
	}
	for _, root := range slices.Sorted(maps.Keys(relinked)) {
		if err := c.hideChanges(ctx, root, relinked[root]); err != nil {
			return err
		}
	}
	return nil
}

// borrowObjects lets git read a repository's history from where it is. Git writes new
// objects to the copy, and never removes one that it has borrowed.
func (c *Copy) borrowObjects(objects string) error {
	info := filepath.Join(c.mirror(objects), "info")
	if err := makeEmpty(c.mirror(objects)); err != nil { // it may be the copy of a link
		return err
	}
	if err := os.Mkdir(info, 0o777); err != nil {
		return err
	}
	return c.write(filepath.Join(info, "alternates"), []byte(objects+"\n"))
}

// repoint makes a pointer lead into the copy, even if its target is not there: git
// worktree repair writes to every worktree that it knows of.
func (c *Copy) repoint(file, prefix string) error {
	target, ok := readPointer(file)
	if !ok {
		return nil
	}
	return c.write(c.mirror(file), []byte(prefix+filepath.ToSlash(c.mirror(paths.Real(target)))+"\n"))
}

// hideChanges keeps git from showing that the copies of some links have other targets.
func (c *Copy) hideChanges(ctx context.Context, root string, links []string) error {
	listed, err := git(ctx, c.mirror(root), "ls-files", "-z").Output()
	if err != nil {
		return nil // git will not work for the command either
	}
	slices.Sort(links)
	tracked := slices.DeleteFunc(strings.Split(string(listed), "\x00"), func(name string) bool {
		_, found := slices.BinarySearch(links, name)
		return !found
	})
	gitDir, err := git(ctx, c.mirror(root), "rev-parse", "--absolute-git-dir").Output()
	index := filepath.Join(strings.TrimSpace(string(gitDir)), "index")
	// This git is not confined, so it must not be led to an index of the user's.
	if err != nil || len(tracked) == 0 || !paths.Within(c.dir, paths.Real(index)) {
		return err
	}
	update := git(ctx, c.mirror(root), "-c", "core.hooksPath="+os.DevNull, "update-index", "--no-split-index", "--assume-unchanged", "-z", "--stdin")
	update.Stdin = strings.NewReader(strings.Join(tracked, "\x00"))
	if out, err := update.CombinedOutput(); err != nil {
		return fmt.Errorf("git update-index: %w: %s", err, out)
	}
	c.added[index], err = os.ReadFile(index)
	return err
}
