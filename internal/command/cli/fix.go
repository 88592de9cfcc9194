package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/command/driver"
	"github.com/mapmutcheck/mapmutcheck/internal/command/output"
	"github.com/mapmutcheck/mapmutcheck/internal/command/patch"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

func planFixes(r output.Report, findings ...unit.Finding) ([]patch.Patch, []patch.Refusal) {
	return patch.Plan(findings, patch.Guard{Dir: r.Dir, ModuleCaches: r.ModuleCaches, GoRoots: r.GoRoots})
}

func unifiedDiff(r output.Report, patches []patch.Patch) string {
	var diff strings.Builder
	for _, p := range patches {
		for _, change := range p.Changes {
			diff.Write(change.Diff(filepath.ToSlash(r.Path(change.File))))
		}
	}
	return diff.String()
}

func (r *run) printRefusals(o outcome, refusals []patch.Refusal) {
	for _, refusal := range refusals {
		r.say("%s: not fixed: %s", o.Position(refusal.Position), o.Shorten(refusal.Reason.Error()))
	}
}

// printDiff keeps standard output for the patch. The findings that have no fix
// count towards the exit status too, so they go to standard error.
func (r *run) printDiff(o outcome) error {
	patches, refusals := planFixes(o.Report, o.Findings...)
	for _, p := range patches {
		for _, change := range p.Changes {
			if name := o.Path(change.File); !filepath.IsLocal(name) {
				return fmt.Errorf("-diff: %s is outside the working folder, so git apply and patch would refuse it; run from a folder that holds it, or use -fix", name)
			}
		}
	}
	r.printRefusals(o, refusals)
	if err := r.print(unifiedDiff(o.Report, patches)); err != nil {
		return err
	}
	unfixable := *o.Result
	unfixable.Findings = slices.DeleteFunc(slices.Clone(o.Findings), func(f unit.Finding) bool { return f.Fix != nil })
	o.Result = &unfixable
	return printText(r.stderr, o.Report)
}

// maxFixRounds bounds the work on code in which each fix makes way for another.
const maxFixRounds = 10

// fix applies the fixes and returns what remains. That can take several rounds:
// of two fixes that overlap only one is made, and a fix can bring a finding to light.
func (r *run) fix(ctx context.Context, o outcome) (outcome, error) {
	var applied []patch.Patch
	defer func() { r.printApplied(applied) }()
	failed := make(map[string]bool) // folders whose patch would only fail again
	for round := 0; ; round++ {
		patches, refusals := planFixes(o.Report, o.Findings...)
		patches = slices.DeleteFunc(patches, func(p patch.Patch) bool { return failed[p.Dir] })
		if len(patches) == 0 || round == maxFixRounds {
			// An earlier refusal has either been overcome or is among these.
			r.printRefusals(o, refusals)
			if len(patches) > 0 {
				r.say("stopped after %d rounds of fixes; run -fix again for the rest", maxFixRounds)
			}
			explainDeclined(o.Findings)
			return o, nil
		}
		kept, after, err := r.fixOnce(ctx, o, patches)
		applied, o = append(applied, kept...), after
		if err != nil {
			return o, err
		}
		for _, p := range patches {
			failed[p.Dir] = !slices.ContainsFunc(kept, func(k patch.Patch) bool { return k.Dir == p.Dir })
		}
	}
}

// explainDeclined puts beside each finding the reason why it has no fix.
func explainDeclined(findings []unit.Finding) {
	for i, f := range findings {
		if f.Declined != "" {
			findings[i].Related = append(f.Related, unit.Related{Start: f.Start, End: f.End, Message: "not fixed: " + f.Declined})
		}
	}
}

// fixOnce applies patches and analyses the result. If a package no longer
// type-checks, it gets its old files back, and its patch is not among those kept.
func (r *run) fixOnce(ctx context.Context, before outcome, patches []patch.Patch) (kept []patch.Patch, after outcome, err error) {
	var applied []patch.Patch
	for _, p := range patches {
		if err := p.Apply(); err != nil {
			r.say("not fixed: %s", before.Shorten(err.Error()))
		} else {
			applied = append(applied, p)
		}
	}
	if len(applied) == 0 {
		return nil, before, nil
	}
	if after, err = r.analyse(ctx); err != nil {
		return applied, after, err
	}
	for _, p := range applied {
		failure, broken := newFailure(p.Dir, before.Failures, after.Failures)
		if !broken {
			kept = append(kept, p)
			continue
		}
		if err := p.Undo(); err != nil {
			return applied, after, fmt.Errorf("a fix broke %s and could not be undone: %w", failure.Package, err)
		}
		r.say("undid the fixes in %s, which broke it; please report this: %s", failure.Package, after.Shorten(failure.Message))
	}
	if len(kept) < len(applied) {
		after, err = r.analyse(ctx)
	}
	return kept, after, err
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

func (r *run) printApplied(patches []patch.Patch) {
	fixes, files := 0, map[string]bool{}
	for _, p := range patches {
		fixes += p.Fixes
		for _, change := range p.Changes {
			files[change.File] = true
		}
	}
	if fixes > 0 {
		r.say("applied %s to %s", display.Count(fixes, "fix", "fixes"), display.Count(len(files), "file", "files"))
	}
}
