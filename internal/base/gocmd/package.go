package gocmd

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Package is a package as go list describes it. One that is compiled anew for
// a test has an ImportPath like "p [p.test]".
type Package struct {
	ImportPath, Name, Dir, ForTest string
	Standard, DepOnly              bool
	Imports, Match                 []string
	ImportMap                      map[string]string
	Module                         *Module
	Error                          *PackageError

	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles                      []string
	InvalidGoFiles, IgnoredGoFiles                                    []string
	CFiles, CXXFiles, MFiles, FFiles, HFiles, SwigFiles, SwigCXXFiles []string
	CgoCFLAGS, CgoCPPFLAGS, CgoPkgConfig                              []string
	EmbedPatterns, TestEmbedPatterns, XTestEmbedPatterns              []string

	CompiledGoFiles []string // with -compiled
	Export          string   // with -export, the file that holds its types
	BuildID         string   // with -export
	DefaultGODEBUG  string

	Deps                                        []string        `list:"costly"`
	DepsErrors                                  []*PackageError `list:"costly"`
	EmbedFiles, TestEmbedFiles, XTestEmbedFiles []string        `list:"costly"`
}

// A Module is a module as go list describes it.
type Module struct {
	Path, Version, Dir, GoVersion string
	Main                          bool
	Replace                       *Module
}

// A PackageError says why a package could not be loaded or compiled.
type PackageError struct{ Pos, Err string }

func (e *PackageError) Error() string {
	if e.Pos != "" {
		return e.Pos + ": " + strings.TrimSpace(e.Err)
	}
	return strings.TrimSpace(e.Err)
}

// Path returns the import path without the name of a test.
func (p *Package) Path() string {
	importPath, _, _ := strings.Cut(p.ImportPath, " [")
	return importPath
}

// IsTestMain reports whether the go command generated p to run some tests.
func (p *Package) IsTestMain() bool {
	return p.Name == "main" && p.ForTest == "" && strings.HasSuffix(p.ImportPath, ".test") &&
		(len(p.GoFiles) == 0 || filepath.IsAbs(p.GoFiles[0]) || p.GoFiles[0] == "_testmain.go")
}

// IsRoot reports whether the user's patterns name p.
func (p *Package) IsRoot() bool { return !p.DepOnly && p.ForTest == "" && !p.IsTestMain() }

// IsNamed reports whether a pattern without a wildcard matches p.
func (p *Package) IsNamed() bool {
	return slices.ContainsFunc(p.Match, func(pattern string) bool { return pattern != "all" && !strings.Contains(pattern, "...") })
}

// HasTests reports whether p has test files.
func (p *Package) HasTests() bool { return len(p.TestGoFiles)+len(p.XTestGoFiles) > 0 }

// IsUsers reports whether p is in the main module, the workspace, or a module
// that is replaced by a folder and not vendored.
func (p *Package) IsUsers() bool {
	m := p.Module
	return m != nil && m.Dir != "" && (m.Main || m.Replace != nil && m.Replace.Version == "")
}

// IsVendored reports whether p is read from a vendor folder.
func (p *Package) IsVendored() bool { return p.Module != nil && p.Module.Dir == "" }

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9]+)$`)

// BinaryName returns the name that the go command gives to p's test binary.
func (p *Package) BinaryName() string {
	return path.Base(majorVersion.ReplaceAllString(p.ImportPath, "")) + ".test"
}
