package load

import (
	"context"
	"crypto/sha256"
	"fmt"
	"go/build"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
)

// On unchanged code, go list would take two thirds of a run. So its answer is
// kept, with a survey of the files that it comes from.

// A keptListing is such an answer.
type keptListing struct {
	Packages []*gocmd.Package
	Survey   diskcache.Key
}

// clockTick is how far the time of a file can lag behind the moment it was written.
const clockTick = 2 * time.Second

// listPackages returns what go list says of the packages and their dependencies.
func (q *query) listPackages(ctx context.Context, goCmd *gocmd.Go) ([]*gocmd.Package, error) {
	if packages, ok := q.recall(goCmd); ok {
		return packages, nil
	}
	start := time.Now()
	packages, err := goCmd.List(ctx, q.listFlags(), q.patterns)
	packages = slices.DeleteFunc(packages, (*gocmd.Package).IsTestMain)
	// An error may pass, as a failed download does.
	if err != nil || !q.canKeep(goCmd) || slices.ContainsFunc(packages, func(p *gocmd.Package) bool { return p.Error != nil }) {
		return packages, err
	}
	// After a later change, the survey may not describe what go list has read.
	if sum, modified := q.survey(goCmd, packages); modified.Before(start.Add(-clockTick)) {
		diskcache.PutValue(q.cfg.Store, q.key(goCmd), keptListing{packages, sum})
	}
	return packages, nil
}

// recall returns the kept answer, if go list would give it again.
func (q *query) recall(goCmd *gocmd.Go) ([]*gocmd.Package, bool) {
	if !q.canKeep(goCmd) {
		return nil, false
	}
	kept, ok := diskcache.GetValue[keptListing](q.cfg.Store, q.key(goCmd))
	if !ok {
		return nil, false
	}
	sum, _ := q.survey(goCmd, kept.Packages)
	return kept.Packages, sum == kept.Survey
}

// canKeep reports whether a survey covers all that the answer depends on.
func (q *query) canKeep(goCmd *gocmd.Go) bool {
	if q.cfg.Store.IsOff() || len(q.cfg.Overlay) > 0 {
		return false
	}
	if q.loose || len(goCmd.Modules) == 0 || strings.Contains(goCmd.GOFLAGS, "-modfile") {
		return false
	}
	return !slices.ContainsFunc(q.patterns, func(pattern string) bool {
		_, isTree := q.treeOf(pattern)
		return isMetaPattern(pattern) || strings.Contains(pattern, "...") && !isTree
	})
}

// treeOf returns the folder of a pattern such as ./pkg/....
func (q *query) treeOf(pattern string) (dir string, ok bool) {
	dir, ok = strings.CutSuffix(pattern, "/...")
	return paths.Resolve(q.root.dir, dir), ok && build.IsLocalImport(dir) && !strings.Contains(dir, "...")
}

func (q *query) key(goCmd *gocmd.Go) diskcache.Key {
	settings := maps.Clone(goCmd.Settings)
	// These two name a temporary folder.
	delete(settings, "GOTMPDIR")
	delete(settings, "GOGCCFLAGS")
	return sha256.Sum256(fmt.Appendf(nil, "listing %q %q %q %q", q.root.dir, q.listFlags(), q.patterns, settings)) // fmt sorts the keys
}
