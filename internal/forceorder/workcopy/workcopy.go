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

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/scratch"
)

// A Config says what to copy. All its names are absolute.
type Config struct {
	Dir      string   // where the copy goes; it must not exist, nor lead through a link
	Roots    []string // files and folders, which need not exist
	LeaveOut []string
	MaxBytes int64
}

// A Copy holds each file at its own absolute path, below one folder. So relative
// paths lead from one copied folder to another, and never back to the user's.
type Copy struct {
	dir      string
	trees    []string // what was asked for
	roots    []string // those and their repositories
	leaveOut []string
	gitDirs  []string               // the repositories that a .git file or link leads to
	sources  map[string]fs.FileInfo // the user's files when they were copied, by the copy's name
	added    map[string][]byte      // the files that are not as the user's, likewise
	start    map[string]stamp       // the copy as a run finds it
	texts    texts
}

// New makes a copy.
func New(ctx context.Context, cfg Config) (*Copy, error) {
	roots := slices.Clone(cfg.Roots)
	for _, root := range cfg.Roots {
		roots = append(roots, paths.Real(root)) // a link would lead out of the copy
	}
	c := &Copy{dir: cfg.Dir, trees: outermost(roots), roots: outermost(roots), sources: make(map[string]fs.FileInfo), added: make(map[string][]byte), texts: make(texts)}
	// A folder that holds a root, as the temporary one may, cannot be left out.
	c.leaveOut = slices.DeleteFunc(append(slices.Clone(cfg.LeaveOut), c.dir), func(dir string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return paths.Within(dir, root) })
	})
	err := c.list(ctx, cfg.MaxBytes)
	if err == nil {
		err = c.copyAll(ctx)
	}
	if err == nil {
		c.start, err = scan(c.dir, nil)
	}
	if err != nil {
		return nil, errors.Join(err, c.Remove())
	}
	return c, nil
}

// Remove deletes the copy.
func (c *Copy) Remove() error { return scratch.RemoveAll(c.dir) }

// A TooLargeError says that there is more to copy than was allowed.
type TooLargeError struct {
	Root    string // the one that was being listed
	Largest string // the largest part of it that was seen
}

func (e *TooLargeError) Error() string { return e.Root + " is too large to copy" }

// list finds all the sources before any is copied, so that a refusal is quick.
func (c *Copy) list(ctx context.Context, maxBytes int64) error {
	const blockSize = 4 << 10 // the least that a file costs
	var total int64
	for i := 0; i < len(c.roots); i++ { //nolint:intrange // a .git file adds to the roots
		root, part := c.roots[i], c.roots[i]
		sizes, largest := make(map[string]int64), root
		err := walk(root, func(name string, info fs.FileInfo) error {
			if slices.Contains(c.leaveOut, name) && info.IsDir() {
				return fs.SkipDir
			}
			c.sources[c.mirror(name)] = info
			if filepath.Dir(name) == root {
				part = name
			}
			size := max(info.Size(), blockSize)
			if sizes[part] += size; sizes[part] > sizes[largest] {
				largest = part
			}
			switch total += size; {
			case total > maxBytes:
				return &TooLargeError{root, largest}
			case info.Name() == ".git" && !info.IsDir():
				c.addRepository(name)
			case info.IsDir() && c.isObjectStore(name):
				return fs.SkipDir
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	c.roots = outermost(c.roots)
	return nil
}

func (c *Copy) copyAll(ctx context.Context) error {
	for _, root := range c.roots {
		if err := os.MkdirAll(filepath.Dir(c.mirror(root)), 0o777); err != nil {
			return err
		}
	}
	for _, to := range slices.Sorted(maps.Keys(c.sources)) {
		name := c.Original(to)
		// What cannot be read here, the command could not read either.
		if err := c.copyFile(name, c.sources[to]); err != nil && !isUnreadable(err) {
			return fmt.Errorf("cannot copy %s: %w", name, err)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return c.detachRepositories(ctx)
}

// copyFile copies a file with its time, which make goes by, a link, or an empty folder.
func (c *Copy) copyFile(name string, info fs.FileInfo) error {
	to := c.mirror(name)
	switch {
	case info.IsDir():
		return os.MkdirAll(to, info.Mode().Perm()|0o700)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(name)
		if err == nil {
			err = os.Symlink(c.linkTarget(name, target), to)
		}
		if err != nil {
			return err
		}
		return setTime(to, info)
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
	return errors.Join(err, dst.Close(), setTime(to, info))
}

// linkTarget returns the target for the copy of a link: the copy of its own, if there
// is one, and otherwise the original, which the command may need to read.
func (c *Copy) linkTarget(link, target string) string {
	if !filepath.IsAbs(target) {
		if c.holds(filepath.Join(filepath.Dir(link), target)) {
			return target
		}
		target = filepath.Join(filepath.Dir(link), target)
	}
	if !c.holds(target) {
		target = paths.Real(target)
	}
	return c.Path(target)
}

// write gives the copy a file that the user does not have, or has with other content.
func (c *Copy) write(name string, data []byte) error {
	c.added[name] = data
	// Through the copy of a link, this would write to its target.
	if err := scratch.RemoveAll(name); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o666)
}

// AddFolder adds a folder of files that every run is to find, if its place is in the
// copy. Git does not show it.
func (c *Copy) AddFolder(original string, files fs.FS) error {
	dir := paths.Real(c.Path(original))
	if !paths.Within(c.dir, dir) {
		return nil
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	if err := c.write(filepath.Join(dir, ".gitignore"), []byte("*\n")); err != nil {
		return err
	}
	stamps, err := scan(dir, nil)
	for name, s := range stamps {
		c.start[name], c.added[name] = s, []byte(c.texts.read(name, s).Text)
	}
	return err
}
