package baseline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

// A Scope is what a run looked at. An entry outside it cannot be judged stale.
type Scope struct {
	Files    map[string]string // the package of each file that was analysed
	Modules  map[string]string // the folder of each main module, by module path
	Strict   bool
	Disabled []string // checks
}

// Filter returns the findings that b does not accept, and the entries that no
// longer match anything. An entry accepts one finding, so a second copy of a
// loop is new even in the same function.
func (b Baseline) Filter(findings []unit.Finding, scope Scope) (fresh []unit.Finding, stale []Entry) {
	fresh, unused := match(findings, b.Findings, func(e Entry) Entry {
		e.Strict = false
		return e
	})
	analysed := make(map[[2]string]bool)
	for file, pkg := range scope.Files {
		analysed[[2]string{pkg, filepath.Base(file)}] = true
	}
	unused = slices.DeleteFunc(unused, func(e Entry) bool {
		lookedFor := (scope.Strict || !e.Strict) && !slices.Contains(scope.Disabled, e.Check)
		return !lookedFor || !analysed[[2]string{e.Package, e.File}] && !scope.isDeleted(e)
	})
	// What has left its file may have moved to another one in the package.
	return match(fresh, unused, func(e Entry) Entry {
		e.Strict, e.File = false, ""
		return e
	})
}

// match pairs findings with entries that have the same key, and returns the
// rest of both.
func match(findings []unit.Finding, entries []Entry, key func(Entry) Entry) ([]unit.Finding, []Entry) {
	waiting := make(map[Entry][]int) // indexes of entries
	for i, e := range entries {
		waiting[key(e)] = append(waiting[key(e)], i)
	}
	used := make([]bool, len(entries))
	var unmatched []unit.Finding
	for _, f := range findings {
		if k := key(EntryFor(f)); len(waiting[k]) > 0 {
			used[waiting[k][0]] = true
			waiting[k] = waiting[k][1:]
		} else {
			unmatched = append(unmatched, f)
		}
	}
	var unused []Entry
	for i, e := range entries {
		if !used[i] {
			unused = append(unused, e)
		}
	}
	return unmatched, unused
}

// isDeleted reports whether the file of e belongs to a main module and is gone.
func (s Scope) isDeleted(e Entry) bool {
	deleted := false
	// The path of an external test package is that of its folder plus _test.
	for _, pkg := range []string{e.Package, strings.TrimSuffix(e.Package, "_test")} {
		for module, dir := range s.Modules {
			rest, ok := strings.CutPrefix(pkg+"/", module+"/")
			if !ok {
				continue
			}
			if _, err := os.Stat(filepath.Join(dir, rest, e.File)); !errors.Is(err, fs.ErrNotExist) {
				return false
			}
			deleted = true
		}
	}
	return deleted
}
