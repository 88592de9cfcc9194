package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/command/changes"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

// findBase returns what new code is told from, or nil if all code counts.
func findBase(ctx context.Context, opts options, dir string) (*changes.Base, error) {
	flag, name, find := "-new-from-rev", opts.newFromRev, changes.AtRevision
	if opts.newFromMergeBase != "" {
		flag, name, find = "-new-from-merge-base", opts.newFromMergeBase, changes.AtMergeBase
	}
	if name == "" {
		return nil, nil
	}
	base, err := find(ctx, dir, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return base, nil
}

// keepNew drops the findings that are in old code alone. It asks git for each
// analysis, since a round of fixes moves the lines.
func (r *run) keepNew(ctx context.Context, o *outcome) error {
	changed, err := r.base.Since(ctx)
	if err != nil {
		return err
	}
	all := len(o.Findings)
	o.Findings = slices.DeleteFunc(o.Findings, func(f unit.Finding) bool { return !isNew(f, changed) })
	o.old = all - len(o.Findings)
	o.StrictOnly = 0 // it counts old loops too
	return nil
}

func isNew(f unit.Finding, changed *changes.Set) bool {
	if f.File != f.Start.File && changed.HasFile(f.File) {
		return true // a //line directive hides which line it is on
	}
	for line := f.Start.Line; line <= max(f.Start.Line, f.End.Line); line++ {
		if changed.HasLine(f.Start.File, line) {
			return true
		}
	}
	return slices.ContainsFunc(f.Related, func(r unit.Related) bool { return changed.HasLine(r.Start.File, r.Start.Line) })
}
