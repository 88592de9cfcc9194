// Package paths compares the names of files, without looking at the files.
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
