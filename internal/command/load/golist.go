package load

import (
	"context"
	"fmt"
	"os"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
)

// A listing is the go command's answer to a query.
type listing struct {
	goCmd    *gocmd.Go
	packages []*gocmd.Package
	err      error
}

func (q *query) list(ctx context.Context) listing {
	goCmd, err := q.openGo(ctx)
	if err != nil {
		return listing{err: err}
	}
	packages, err := q.listPackages(ctx, goCmd)
	return listing{goCmd, packages, err}
}

func (q *query) openGo(ctx context.Context) (*gocmd.Go, error) {
	vars := []string{"GOTMPDIR=" + q.cfg.TempDir}
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		vars = append(vars, "GOGC=400") // go list keeps most of what it allocates
	}
	goCmd, err := gocmd.Open(ctx, q.root.dir, q.root.gowork, vars...)
	if err != nil {
		return nil, err
	}
	return goCmd, checkGOFLAGS(goCmd.GOFLAGS)
}

func (q *query) listFlags() []string { return q.flags("-deps", fmt.Sprintf("-test=%t", q.cfg.Tests)) }

// flags adds those that every run of go list has.
func (q *query) flags(flags ...string) []string {
	flags = append(flags, "-buildvcs=false")
	if q.cfg.Tags != "" {
		flags = append(flags, "-tags="+q.cfg.Tags)
	}
	if q.cfg.overlayFile != "" {
		flags = append(flags, "-overlay="+q.cfg.overlayFile)
	}
	return flags
}
