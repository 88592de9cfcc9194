package load

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
)

// Cgo describes the part of a package that cgo must translate before it can be
// type-checked.
type Cgo struct {
	GoFiles    []string // those that import "C"
	OtherFiles []string // those in other languages, which they may include
	Settings   []string // the compiler and its flags

	goCmd    *gocmd.Go
	query    *query
	patterns []string
	hasOwnC  bool // it has C files, which bear on no type
}

func newCgo(q *query, goCmd *gocmd.Go, l *gocmd.Package) *Cgo {
	if len(l.CgoFiles)+len(l.SwigFiles)+len(l.SwigCXXFiles) == 0 {
		return nil
	}
	ownC, swig := slices.Concat(l.CFiles, l.CXXFiles, l.MFiles, l.FFiles), slices.Concat(l.SwigFiles, l.SwigCXXFiles)
	c := &Cgo{
		GoFiles:    inDir(l.Dir, l.CgoFiles),
		OtherFiles: inDir(l.Dir, slices.Concat(l.HFiles, ownC, swig)),
		Settings:   slices.Concat([]string{goCmd.CC, goCmd.CGO_CFLAGS, goCmd.CGO_CPPFLAGS}, l.CgoCFLAGS, l.CgoCPPFLAGS, l.CgoPkgConfig),
		goCmd:      goCmd,
		query:      q,
		patterns:   []string{l.Path()},
		// SWIG and the runtime's packages need to be built as packages.
		hasOwnC: len(ownC) > 0 && len(swig) == 0 && !l.Standard,
	}
	if l.Path() == "command-line-arguments" {
		c.patterns = q.patterns
	}
	return c
}

// generatedImports returns what the output of cgo and SWIG may import, given
// that the runtime's own cgo packages cannot import what depends on them.
func generatedImports(l *gocmd.Package) []string {
	switch l.Path() {
	case "runtime/cgo":
		return nil
	case "runtime/race", "runtime/msan", "runtime/asan":
		return []string{"runtime/cgo"}
	}
	if len(l.SwigFiles)+len(l.SwigCXXFiles) > 0 {
		return []string{"runtime/cgo", "syscall", "sync"}
	}
	return []string{"runtime/cgo", "syscall"}
}

// Translate runs cgo, and returns the Go files that take the place of c.GoFiles.
// The digest is that of all the package's files.
func (c *Cgo) Translate(ctx context.Context, digest string) ([]string, error) {
	goCmd, patterns := c.goCmd, c.patterns
	// The go command applies an overlay only to the headers that it knows of.
	isOverlaid := func(file string) bool { _, ok := c.query.cfg.Overlay[file]; return ok }
	if c.hasOwnC && !slices.ContainsFunc(c.OtherFiles, isOverlaid) {
		// To compile those can take minutes, as it does for SQLite. Given a list of Go files,
		// the go command compiles only their preambles. It then knows nothing of the
		// headers, so a macro has to tell its cache when they change.
		patterns = c.GoFiles
		goCmd = goCmd.With("CGO_CPPFLAGS=" + goCmd.CGO_CPPFLAGS + " -DMAPMUTCHECK_" + digest)
	}
	// Without -find it would also compile the C of every dependency.
	packages, err := goCmd.List(ctx, c.query.flags("-compiled", "-find"), patterns)
	if err != nil {
		return nil, err
	}
	var generated []string
	for _, p := range packages {
		if p.Error != nil {
			return nil, errors.New(c.query.describe(*p.Error))
		}
		for _, file := range p.CompiledGoFiles {
			if filepath.IsAbs(file) { // in the build cache, not in the package's folder
				generated = append(generated, file)
			}
		}
	}
	if len(generated) == 0 {
		return nil, fmt.Errorf("cgo failed; go build %s says why", c.patterns[0])
	}
	return generated, nil
}
