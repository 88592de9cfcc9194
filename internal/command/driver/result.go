package driver

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/command/load"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// A Result is the outcome of a run. Its lists are sorted, and its file names
// are absolute.
type Result struct {
	Findings []unit.Finding
	Notices  []unit.Notice
	Hazards  []unit.Hazard // of the packages that were analysed, in all their files
	Notes    []unit.Note   // the answer to Config.Explain, in dependency order
	Failures []Failure
	Warnings []string // about arguments and the cache

	Packages int             // how many were analysed, counting each with its tests
	Skipped  int             // how many were not, because they import one that failed
	Withheld []finding.Level // for each other loop in them that some level reports, the lowest that does
	Partial  bool            // files were named, so findings in other files may be left out

	Files   map[string]string // the package of each file whose findings are all here
	Modules map[string]string // the folder of each main module, by module path

	// Code in these folders is not the user's, unless they work on Go itself.
	GoRoots, ModuleCaches []string

	outdated string // a file that gained an import after the packages were listed
}

// A Failure says why something could not be analysed.
type Failure struct {
	Package string // empty if it concerns an argument or a whole module
	Dir     string // the package's, if it exists
	Message string
	Crashed bool   // it is not the fault of the package
	Detail  string // the start of a stack trace, which varies between runs
}

func newResult(graph *load.Graph, tasks []*task, cacheErr error) *Result {
	r := &Result{Warnings: graph.Notes, Files: make(map[string]string), Modules: graph.Modules}
	if cacheErr != nil {
		r.Warnings = append(r.Warnings, "cannot write to the cache, so the next run will be slow too (MAPMUTCHECK_CACHE names another folder): "+cacheErr.Error())
	}
	for _, env := range graph.Envs {
		r.GoRoots = append(r.GoRoots, env.GOROOT)
		r.ModuleCaches = append(r.ModuleCaches, env.GOMODCACHE)
	}
	for _, err := range graph.Errors {
		r.Failures = append(r.Failures, Failure{Message: err.Error()})
	}

	// A package and its tests share a folder, and count as one.
	analysed, skipped, failed := make(map[string]bool), make(map[string]bool), make(map[string]bool)
	for _, t := range tasks {
		switch {
		case t.err != nil:
			failed[t.pkg.Dir] = true
			failure := Failure{Package: t.pkg.Path, Dir: t.pkg.Dir, Message: t.err.Error()}
			if crash, ok := errors.AsType[*crashError](t.err); ok {
				failure.Crashed, failure.Detail = true, crash.detail
			}
			if outdated, ok := errors.AsType[*outdatedError](t.err); ok {
				r.outdated = outdated.file
			}
			r.Failures = append(r.Failures, failure)
		case t.record != nil:
			analysed[t.pkg.Dir] = true
			r.add(t)
		case t.root:
			skipped[t.pkg.Dir] = true
		}
	}
	r.Packages = len(analysed)
	for dir := range skipped {
		if !failed[dir] {
			r.Skipped++
		}
	}
	r.sort()
	return r
}

func (r *Result) add(t *task) {
	p := t.pkg
	for _, loop := range t.record.Withheld {
		if !p.Excludes(loop.File) {
			r.Withheld = append(r.Withheld, loop.Level)
		}
	}
	r.Partial = r.Partial || !p.Whole()
	for _, file := range p.Sources() {
		if p.Shows(file) {
			r.Files[file] = p.Path
		}
	}
	for _, n := range t.record.Notices {
		if p.Shows(n.Position.File) {
			r.Notices = append(r.Notices, n)
		}
	}
	r.Notes = append(r.Notes, t.record.Notes...)
	// cgo's output points back to its input.
	source := func(file string, at unit.Position) string {
		if slices.Contains(p.GoFiles, file) {
			return file
		}
		return at.File
	}
	for _, h := range t.record.Hazards {
		h.File = source(h.File, h.Position)
		r.Hazards = append(r.Hazards, h)
	}
	for _, f := range t.record.Findings {
		f.File = source(f.File, f.Start)
		if p.Excludes(f.File) {
			continue
		}
		if fix := cmp.Or(f.Fix, f.Trial); fix != nil && slices.ContainsFunc(fix.Edits, func(e unit.Edit) bool { return p.Excludes(e.File) }) {
			f.Fix, f.Trial, f.Declined = nil, nil, "the code to change is in a file that the settings exclude"
		}
		if p.Shows(f.File) || slices.ContainsFunc(f.Anchors, func(a unit.Anchor) bool { return p.Shows(a.File) }) {
			f.Fix, f.Trial = bindFix(t, f.Fix), bindFix(t, f.Trial)
			r.Findings = append(r.Findings, f)
		}
	}
}

// bindFix ties the edits of a fix to the content that they were computed from.
// It drops a fix whose offsets are those of a file that cgo generated.
func bindFix(t *task, fix *unit.Fix) *unit.Fix {
	if fix == nil {
		return nil
	}
	fix = new(*fix) // a session uses its records again
	fix.Edits = slices.Clone(fix.Edits)
	for i, edit := range fix.Edits {
		digest, ok := t.digests[edit.File]
		if !ok {
			return nil
		}
		fix.Edits[i].Digest = digest
	}
	return fix
}

// sort also removes repeats: the variants of a broken package fail alike, and
// two modules can each ask for the same dependency.
func (r *Result) sort() {
	r.Findings = sortedSet(r.Findings, func(a, b unit.Finding) int {
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Message, b.Message), a.End.Compare(b.End))
	})
	r.Notices = sortedSet(r.Notices, func(a, b unit.Notice) int {
		return cmp.Or(a.Position.Compare(b.Position), cmp.Compare(a.Message, b.Message))
	})
	r.Failures = sortedSet(r.Failures, func(a, b Failure) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Message, b.Message))
	})
	r.GoRoots = sortedSet(r.GoRoots, cmp.Compare)
	r.ModuleCaches = sortedSet(r.ModuleCaches, cmp.Compare)
}

func sortedSet[T any](items []T, compare func(a, b T) int) []T {
	slices.SortStableFunc(items, compare)
	return slices.CompactFunc(items, func(a, b T) bool { return compare(a, b) == 0 })
}
