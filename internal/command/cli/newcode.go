package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/command/changes"
	"github.com/mapmutcheck/mapmutcheck/internal/command/newcode"
)

// newComparer returns what tells new code from old, or nil if all code counts.
func newComparer(ctx context.Context, opts options, dir string) (*newcode.Comparer, error) {
	base, err := findBase(ctx, opts, dir)
	if base == nil {
		return nil, err
	}
	return newcode.NewComparer(base, opts.driverConfig(dir)), nil
}

// findBase returns nil if no flag names a base.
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

// keepNew drops the findings that the base has too.
func (r *run) keepNew(ctx context.Context, o *outcome) error {
	fresh, err := r.comparer.KeepNew(ctx, o.Findings, o.Result, r.overlay)
	if err != nil {
		return err
	}
	o.Findings, o.old = fresh, len(o.Findings)-len(fresh)
	o.Withheld = nil // it has old loops too
	for _, f := range fresh {
		warning := "the base's " + f.Package + " could not be analysed, so all its findings count as new"
		if r.comparer.Failed(f.File) && !slices.Contains(o.Warnings, warning) {
			o.Warnings = append(o.Warnings, warning)
		}
	}
	return nil
}
