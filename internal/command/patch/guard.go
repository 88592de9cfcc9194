package patch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
)

// A Guard keeps fixes out of code that is not the user's. Vendored code is
// always out of bounds.
type Guard struct {
	Dir          string // the working folder
	ModuleCaches []string
	GoRoots      []string // out of bounds unless Dir is inside
}

// check goes by the place where the file really is, behind any symbolic links.
func (g Guard) check(pkg, file string) error {
	target := paths.Real(file)
	for _, cache := range g.ModuleCaches {
		if paths.Within(paths.Real(cache), target) {
			return errors.New("the file is in the module cache")
		}
	}
	for _, root := range g.GoRoots {
		if root = paths.Real(root); paths.Within(root, target) && !paths.Within(root, paths.Real(g.Dir)) {
			return errors.New("the file is part of the Go installation")
		}
	}
	// In GOPATH mode, only the import path shows that a package is vendored.
	if isVendored(file) || isVendored(target) || strings.Contains("/"+pkg, "/vendor/") {
		return errors.New("the file is vendored")
	}
	return nil
}

// isVendored reports whether file is in a folder that go mod vendor maintains.
func isVendored(file string) bool {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) != "vendor" {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, "modules.txt")); err == nil {
			return true
		}
	}
	return false
}
