// Package checkout finds the bounds of a git working tree without running git.
package checkout

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Up yields dir and the folders above it, up to the root of its repository or,
// outside any, of the file system.
func Up(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		at := dir
		for yield(at) && !isRoot(at) && at != filepath.Dir(at) {
			at = filepath.Dir(at)
		}
	}
}

// Root returns the root of the repository that holds dir, if there is one.
func Root(dir string) (root string, ok bool) {
	for at := range Up(dir) {
		if isRoot(at) {
			return at, true
		}
	}
	return "", false
}

// In a linked worktree or a submodule, .git is a file.
func isRoot(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// Unpin removes the variables by which git tells a hook where its repository is. With
// what is left of env, git finds the repository from its working folder.
func Unpin(env []string) []string {
	return slices.DeleteFunc(env, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
}
