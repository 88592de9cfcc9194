package load

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

// Cgo describes the part of a package that cgo must translate before it can be
// type-checked.
type Cgo struct {
	GoFiles    []string // those that import "C"
	OtherFiles []string // headers and SWIG interfaces
	Settings   []string // the compiler and its flags

	query    *query
	patterns []string
}

func newCgo(q *query, env goEnv, l *listed) *Cgo {
	if len(l.CgoFiles)+len(l.SwigFiles)+len(l.SwigCXXFiles) == 0 {
		return nil
	}
	c := &Cgo{
		GoFiles:    inDir(l.Dir, l.CgoFiles),
		OtherFiles: inDir(l.Dir, slices.Concat(l.HFiles, l.SwigFiles, l.SwigCXXFiles)),
		Settings:   slices.Concat([]string{env.CC, env.CGO_CFLAGS, env.CGO_CPPFLAGS}, l.CgoCFLAGS, l.CgoCPPFLAGS, l.CgoPkgConfig),
		query:      q,
		patterns:   []string{l.path()},
	}
	if l.path() == "command-line-arguments" {
		c.patterns = q.patterns
	}
	return c
}

// generatedImports returns what the output of cgo and SWIG may import, given
// that the runtime's own cgo packages cannot import what depends on them.
func generatedImports(l *listed) []string {
	switch l.path() {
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
func (c *Cgo) Translate(ctx context.Context) ([]string, error) {
	type compiled struct {
		CompiledGoFiles []string
		Error           *listError
	}
	packages, err := goList[compiled](ctx, c.query, c.patterns, "-compiled")
	if err != nil {
		return nil, err
	}
	var generated []string
	for _, p := range packages {
		if p.Error != nil {
			return nil, errors.New(p.Error.message(c.query))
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
