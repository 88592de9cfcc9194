package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/driver"
	"github.com/mapmutcheck/mapmutcheck/internal/fix"
	"github.com/mapmutcheck/mapmutcheck/internal/output"
	"github.com/mapmutcheck/mapmutcheck/internal/unit"
)

func planFixes(r output.Report, findings ...unit.Finding) ([]fix.Patch, []fix.Refusal) {
	return fix.Plan(findings, fix.Guard{Dir: r.Dir, ModuleCaches: r.ModuleCaches, GoRoots: r.GoRoots})
}

func unifiedDiff(r output.Report, patches []fix.Patch) string {
	var diff strings.Builder
	for _, patch := range patches {
		for _, change := range patch.Changes {
			diff.Write(change.Diff(filepath.ToSlash(r.Path(change.File))))
		}
	}
	return diff.String()
}

// plan returns the patches for the findings, and says which fixes they omit.
func (r *run) plan(o outcome) []fix.Patch {
	patches, refusals := planFixes(o.Report, o.Findings...)
	for _, refusal := range refusals {
		r.say("%s: not fixed: %s", o.Position(refusal.Position), o.Shorten(refusal.Reason.Error()))
	}
	return patches
}

// printDiff keeps standard output for the patch. The findings that have no fix
// count towards the exit status too, so they go to standard error.
func (r *run) printDiff(o outcome) error {
	if err := r.print(unifiedDiff(o.Report, r.plan(o))); err != nil {
		return err
	}
	unfixable := *o.Result
	unfixable.Findings = slices.DeleteFunc(slices.Clone(o.Findings), func(f unit.Finding) bool { return f.Fix != nil })
	o.Result = &unfixable
	return printText(r.stderr, o.Report)
}

// fix applies the fixes and returns what remains. If a package no longer
// type-checks afterwards, it gets its old files back.
func (r *run) fix(ctx context.Context, before outcome) (outcome, error) {
	var applied []fix.Patch
	for _, patch := range r.plan(before) {
		if err := patch.Apply(); err != nil {
			r.say("not fixed: %s", before.Shorten(err.Error()))
		} else {
			applied = append(applied, patch)
		}
	}
	if len(applied) == 0 {
		return before, nil
	}
	defer func() { r.printApplied(applied) }()

	after, err := r.analyse(ctx)
	if err != nil {
		return after, err
	}
	var sound []fix.Patch
	for _, patch := range applied {
		failure, broken := newFailure(patch.Dir, before.Failures, after.Failures)
		if !broken {
			sound = append(sound, patch)
			continue
		}
		if err := patch.Undo(); err != nil {
			return after, fmt.Errorf("a fix broke %s and could not be undone: %w", failure.Package, err)
		}
		r.say("undid the fixes in %s, which broke it; please report this: %s", failure.Package, after.Shorten(failure.Message))
	}
	if len(sound) == len(applied) {
		return after, nil
	}
	applied = sound
	return r.analyse(ctx)
}

// newFailure returns a failure in dir of a package that had none before.
func newFailure(dir string, before, after []driver.Failure) (driver.Failure, bool) {
	for _, f := range after {
		if f.Dir == dir && !slices.ContainsFunc(before, func(old driver.Failure) bool { return old.Dir == dir && old.Package == f.Package }) {
			return f, true
		}
	}
	return driver.Failure{}, false
}

func (r *run) printApplied(patches []fix.Patch) {
	fixes, files := 0, 0
	for _, patch := range patches {
		fixes += patch.Fixes
		files += len(patch.Changes)
	}
	if fixes > 0 {
		r.say("applied %s to %s", output.Count(fixes, "fix", "fixes"), output.Count(files, "file", "files"))
	}
}
