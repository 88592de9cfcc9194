// Package workcopy keeps a copy of the user's files for a command to run in. After
// each run it tells what the command changed, and puts that back.
package workcopy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/outcome"
)

// A Copy holds each file at its own absolute path, below one folder. So relative
// paths lead from one copied folder to another, and never back to the user's.
type Copy struct {
	dir      string
	roots    []string
	leaveOut []string
	sources  map[string]fs.FileInfo // the user's files when they were copied, by the copy's name
	added    map[string][]byte      // the other files, likewise
	start    map[string]stamp       // the copy as a run finds it
}

// New copies the roots, except for the folders to leave out. All are absolute, and a
// root need not exist.
func New(ctx context.Context, roots, leaveOut []string) (*Copy, error) {
	dir, err := claimFolder()
	if err != nil {
		return nil, fmt.Errorf("cannot create a temporary folder: %w", err)
	}
	c := &Copy{dir: dir, roots: outermost(roots), sources: make(map[string]fs.FileInfo), added: make(map[string][]byte)}
	// A folder that holds a root, as the temporary one may, cannot be left out.
	c.leaveOut = slices.DeleteFunc(append(slices.Clone(leaveOut), dir), func(dir string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return within(dir, root) })
	})
	for _, root := range c.roots {
		if err := c.copyTree(ctx, root); err != nil {
			return nil, errors.Join(fmt.Errorf("cannot copy %s: %w", root, err), c.Remove())
		}
	}
	if c.start, err = scan(c.dir); err != nil {
		return nil, errors.Join(err, c.Remove())
	}
	return c, nil
}

// claimFolder takes the first free name rather than a random one. The build cache
// knows a package by its folder, so the next command then finds it compiled.
func claimFolder() (string, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err == nil {
		temp, err = filepath.EvalSymlinks(temp) // an overlay holds for one spelling only
	}
	for n := 0; err == nil; n++ {
		dir := filepath.Join(temp, "mapmutcheck-copy"+strconv.Itoa(n))
		if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
	return "", err
}

func outermost(roots []string) []string {
	var kept []string
	for _, root := range slices.Sorted(slices.Values(roots)) {
		if !slices.ContainsFunc(kept, func(dir string) bool { return within(dir, root) }) {
			kept = append(kept, root)
		}
	}
	return kept
}

func within(dir, name string) bool {
	rel, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(rel)
}

// Remove deletes the copy.
func (c *Copy) Remove() error { return removeAll(c.dir) }

// removeAll also removes what lies in folders that the command made read-only.
func removeAll(name string) error {
	if os.RemoveAll(name) == nil {
		return nil
	}
	_ = filepath.WalkDir(name, func(dir string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(dir, 0o700) // if it fails, so will the removal
		}
		return nil
	})
	return os.RemoveAll(name)
}

func (c *Copy) copyTree(ctx context.Context, root string) error {
	if err := os.MkdirAll(filepath.Dir(c.mirror(root)), 0o777); err != nil {
		return err
	}
	walkFrom := root
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		walkFrom += string(filepath.Separator) // which follows a link
	}
	return filepath.WalkDir(walkFrom, func(name string, entry fs.DirEntry, err error) error {
		name = filepath.Clean(name)
		switch {
		case err != nil:
		case slices.Contains(c.leaveOut, name) && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".git" && !entry.IsDir():
			return nil // it leads to a repository elsewhere, which git would write to
		default:
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				c.sources[c.mirror(name)] = info
				err = c.copyFile(name, info)
			}
			if err == nil && entry.IsDir() && strings.HasSuffix(filepath.ToSlash(name), "/.git/objects") {
				return c.borrowObjects(name)
			}
		}
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
			return nil // the command could not read it either
		}
		return errors.Join(err, ctx.Err())
	})
}

// borrowObjects lets git read a repository's history from where it is, which is most
// of the bytes. It returns [fs.SkipDir] if all goes well.
func (c *Copy) borrowObjects(objects string) error {
	info := filepath.Join(c.mirror(objects), "info")
	if err := os.Mkdir(info, 0o777); err != nil {
		return err
	}
	alternates := filepath.Join(info, "alternates")
	c.added[alternates] = []byte(objects + "\n")
	if err := os.WriteFile(alternates, c.added[alternates], 0o666); err != nil {
		return err
	}
	return fs.SkipDir
}

// copyFile copies a file with its time, which make goes by, a link, or an empty folder.
func (c *Copy) copyFile(name string, info fs.FileInfo) error {
	to := c.mirror(name)
	switch {
	case info.IsDir():
		return os.MkdirAll(to, info.Mode().Perm()|0o700)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(name)
		if err != nil {
			return err
		}
		if filepath.IsAbs(target) {
			target = c.Path(target)
		} else if outside := filepath.Join(filepath.Dir(name), target); !c.holds(outside) {
			target = outside
		}
		return os.Symlink(target, to)
	case !info.Mode().IsRegular():
		return nil
	}
	src, err := os.Open(name)
	if err != nil {
		return err
	}
	defer src.Close()
	dst, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(dst, src)
	return errors.Join(err, dst.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// Reset returns the changes since the last call, by the names of the user's files, and
// undoes them. Git's own files are put back too, but do not count.
func (c *Copy) Reset() (map[string]outcome.Change, error) {
	now, err := scan(c.dir)
	if err != nil {
		return nil, err
	}
	touched := touchedFiles(c.start, now)
	changes := make(map[string]outcome.Change)
	for _, name := range touched {
		if change := (outcome.Change{After: now[name].read(name)}); !isGits(name) {
			changes[name] = change
		}
	}
	for _, name := range touched {
		if err := c.restore(name, now); err != nil {
			return nil, err
		}
	}

	byOriginal := make(map[string]outcome.Change)
	for name, change := range changes {
		if change.Before = c.start[name].read(name); change.Before != change.After {
			byOriginal[c.Original(name)] = change
		}
	}
	return byOriginal, nil
}

func isGits(name string) bool { return strings.Contains(filepath.ToSlash(name), "/.git/") }

// restore gives a file of the copy the state that it had at the start. Its folder has
// been restored already.
func (c *Copy) restore(name string, now map[string]stamp) error {
	was, existed := c.start[name]
	if was.mode.IsDir() && now[name].mode.IsDir() {
		return os.Chmod(name, was.mode.Perm())
	}
	if _, exists := now[name]; exists {
		// It may have gone with its folder, in whose place there may now be a file.
		if err := removeAll(name); err != nil && c.start[filepath.Dir(name)].mode.IsDir() {
			return err
		}
	}
	source := c.sources[name]
	switch {
	case !existed:
		return nil
	case was.mode.IsDir():
		return os.Mkdir(name, was.mode.Perm())
	case source == nil:
		if err := os.WriteFile(name, c.added[name], 0o666); err != nil {
			return err
		}
		return c.restamp(name)
	}
	original := c.Original(name)
	if info, err := os.Lstat(original); err != nil || info.Size() != source.Size() || !info.ModTime().Equal(source.ModTime()) {
		return fmt.Errorf("%s has changed since the first run, so the runs cannot be compared", original)
	}
	if err := c.copyFile(original, source); err != nil {
		return err
	}
	return c.restamp(name)
}

func (c *Copy) restamp(name string) (err error) {
	c.start[name], err = stampOf(name)
	return err
}

// AddFolder adds a folder of files that every run is to find, if its place is in the copy.
func (c *Copy) AddFolder(original string, files fs.FS) error {
	if !c.holds(original) {
		return nil
	}
	dir := c.mirror(original)
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	stamps, err := scan(dir)
	for name, s := range stamps {
		c.start[name], c.added[name] = s, []byte(s.read(name).Text)
	}
	return err
}

// touchedFiles returns the names whose stamps differ, with folders before their files.
func touchedFiles(before, after map[string]stamp) []string {
	all := maps.Clone(before)
	maps.Copy(all, after)
	maps.DeleteFunc(all, func(name string, _ stamp) bool { return before[name] == after[name] })
	return slices.Sorted(maps.Keys(all))
}
