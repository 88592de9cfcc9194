// Package paths works with the names of files.
package paths

import "path/filepath"

// Within reports whether name is dir or lies below it. Both must be absolute, except
// that dir may be empty, as an unset variable is, and then holds nothing.
func Within(dir, name string) bool {
	rel, err := filepath.Rel(dir, name)
	return dir != "" && err == nil && filepath.IsLocal(rel)
}

// Resolve returns name as it is meant in dir.
func Resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// Relative returns the path from dir to name, or name if there is none.
func Relative(dir, name string) string {
	if rel, err := filepath.Rel(dir, name); err == nil {
		return rel
	}
	return name
}

// Real follows the links in an absolute name, as far as it exists. An empty name stays so.
func Real(name string) string {
	if name == "" {
		return name
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if dir := filepath.Dir(name); dir != name {
		return filepath.Join(Real(dir), filepath.Base(name))
	}
	return name
}
