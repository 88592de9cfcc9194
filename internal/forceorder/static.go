package forceorder

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"
)

// StaticFindings analyses the packages in the given folders, with their tests
// and under the given build tags. It is called at most once, and only if a loop
// has been blamed.
type StaticFindings func(ctx context.Context, dirs []string, tags string) ([]Finding, error)

// A Finding is what the static analysis says about a loop.
type Finding struct {
	Position
	Message string     `json:"message"`
	Related []Position `json:"-"`              // a finding at an assertion has its loop here
	Fix     string     `json:"fix,omitempty"`  // what the fix does
	Diff    string     `json:"diff,omitempty"` // the fix as a unified diff
}

// staticTimeout keeps a large analysis from holding back what has been proved.
const staticTimeout = 3 * time.Minute

// addStaticFindings gives each blamed loop the findings that point at it.
func (c *command) addStaticFindings(ctx context.Context, packages []*packageResult) {
	var (
		loops []*blamedLoop
		dirs  []string
	)
	for _, p := range packages {
		for _, f := range p.Failures {
			for _, loop := range f.Loops {
				file := loop.File
				if !filepath.IsAbs(file) {
					file = filepath.Join(c.dir, file)
				}
				loops, dirs = append(loops, loop), append(dirs, p.dir, filepath.Dir(file))
			}
		}
	}
	if len(loops) == 0 || c.static == nil {
		return
	}
	c.console.progress("looking for static findings on the loops")
	slices.Sort(dirs)
	limited, cancel := context.WithTimeout(ctx, staticTimeout)
	defer cancel()
	findings, err := c.static(limited, slices.Compact(dirs), c.goCmd.Flags.Value("tags"))
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the analysis was stopped after %v", staticTimeout)
	}
	if err != nil && ctx.Err() == nil {
		c.console.warn("static findings may be missing: " + err.Error())
	}
	for _, loop := range loops {
		// Lines are compared, since a finding on a range over maps.Keys is at the for.
		atLoop := func(p Position) bool { return c.relative(p.File) == loop.File && p.Line == loop.Line }
		for _, f := range findings {
			if atLoop(f.Position) || slices.ContainsFunc(f.Related, atLoop) {
				f.File = c.relative(f.File)
				loop.Findings = append(loop.Findings, f)
			}
		}
	}
}
