// Package gotest does what go test does, in separate steps: it lists packages,
// builds their test binaries, and runs a binary as often as is wanted.
package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/base/toolchain"
)

// A Go is the go command, as it is set up in the working folder.
type Go struct {
	Flags         *Flags // the user's, over those in GOFLAGS
	Arch, Version string

	root, exeSuffix string
}

// Open reads the go command's settings.
func Open(ctx context.Context, flags *Flags) (*Go, error) {
	out, err := goCommand(ctx, "env", "-json", "GOARCH", "GOEXE", "GOFLAGS", "GOROOT", "GOVERSION")
	if err != nil {
		return nil, err
	}
	var env struct{ GOARCH, GOEXE, GOFLAGS, GOROOT, GOVERSION string }
	if err := json.Unmarshal(out, &env); err != nil {
		return nil, fmt.Errorf("cannot read the output of go env: %w", err)
	}
	if version.IsValid(env.GOVERSION) && version.Compare(env.GOVERSION, "go1.21") < 0 {
		return nil, fmt.Errorf("the go command is %s, and must be go1.21 or later", env.GOVERSION)
	}
	if err := toolchain.Check(env.GOVERSION); err != nil {
		return nil, err
	}
	if flags, err = flags.withDefaults(env.GOFLAGS); err != nil {
		return nil, err
	}
	return &Go{Flags: flags, Arch: env.GOARCH, Version: env.GOVERSION, root: env.GOROOT, exeSuffix: env.GOEXE}, nil
}

func goCommand(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Stderr = &stderr
	// An interrupt lets the go command stop its compilers.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 2 * time.Second
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		return nil, errors.New(strings.TrimSpace(stderr.String()))
	}
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return out, nil
}

// A Package is a package as go list describes it. One that is compiled anew for
// a test has an ImportPath like "p [p.test]".
type Package struct {
	ImportPath, Name, Dir, ForTest string
	Export                         string // the file that holds its types, if it was compiled
	Imports                        []string
	DepOnly                        bool
	Module                         *Module
	ImportMap                      map[string]string

	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	EmbedFiles, TestEmbedFiles, XTestEmbedFiles  []string

	Error      *PackageError
	DepsErrors []*PackageError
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
	importPath, _, _ := strings.Cut(p.ImportPath, " ")
	return importPath
}

// IsTestMain reports whether the go command generated p to run some tests.
func (p *Package) IsTestMain() bool {
	return p.Name == "main" && p.ForTest == "" && strings.HasSuffix(p.ImportPath, ".test") &&
		(len(p.GoFiles) == 0 || filepath.IsAbs(p.GoFiles[0]) || p.GoFiles[0] == "_testmain.go")
}

// IsRoot reports whether the user's patterns name p.
func (p *Package) IsRoot() bool { return !p.DepOnly && p.ForTest == "" && !p.IsTestMain() }

// HasTests reports whether p has test files.
func (p *Package) HasTests() bool { return len(p.TestGoFiles)+len(p.XTestGoFiles) > 0 }

// IsUsers reports whether p is in the main module, the workspace, or a module
// that is replaced by a folder and not vendored.
func (p *Package) IsUsers() bool {
	m := p.Module
	return m != nil && m.Dir != "" && (m.Main || m.Replace != nil && m.Replace.Version == "")
}

// noPGO keeps a default.pgo file from having every import compiled again.
const noPGO = "-pgo=off"

// List returns the packages that patterns name, their tests, and all that those
// import. If export is set it compiles them, so that their types can be read.
func (g *Go) List(ctx context.Context, patterns []string, export bool) ([]*Package, error) {
	args := []string{
		"list", noPGO, "-e", "-deps", "-test", "-export=" + strconv.FormatBool(export),
		"-json=ImportPath,Name,Dir,ForTest,Export,Imports,DepOnly,Module,ImportMap,GoFiles,CgoFiles," +
			"TestGoFiles,XTestGoFiles,EmbedFiles,TestEmbedFiles,XTestEmbedFiles,Error,DepsErrors",
	}
	args = append(append(args, g.Flags.args(forBuild, "-")...), "--")
	out, err := goCommand(ctx, append(args, patterns...)...)
	if err != nil {
		return nil, err
	}
	var packages []*Package
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(Package)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("cannot read the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9]+)$`)

// BinaryName returns the name that the go command gives to p's test binary.
func (p *Package) BinaryName() string {
	return path.Base(majorVersion.ReplaceAllString(p.ImportPath, "")) + ".test"
}

// Build compiles the tests of packages into dir, reading files through an overlay
// if there is one. No two packages may have the same BinaryName. A package that
// does not build has a nil binary, and the error says why.
func (g *Go) Build(ctx context.Context, packages []*Package, overlay, dir string) ([]*Binary, error) {
	// go vet cannot enter a folder that exists only in the overlay.
	args := []string{"test", "-c", noPGO, "-vet=off", "-o", dir + string(filepath.Separator), "-overlay=" + overlay}
	// go test links without debug information, in half the time, but not with -c.
	args = append(args, "-ldflags=-s -w")
	for _, arg := range g.Flags.args(forBuild, "-") {
		if strings.HasPrefix(arg, "-ldflags=-") {
			arg += " -s -w"
		}
		args = append(args, arg)
	}
	for _, p := range packages {
		args = append(args, p.ImportPath)
	}
	_, err := goCommand(ctx, args...)

	binaries := make([]*Binary, len(packages))
	for i, p := range packages {
		file := filepath.Join(dir, p.BinaryName()+g.exeSuffix)
		if _, statErr := os.Stat(file); statErr == nil {
			binaries[i] = &Binary{File: file, dir: p.Dir, goroot: g.root, escapes: toolchain.AtLeast(g.Version, "go1.27")}
		} else if err == nil {
			err = fmt.Errorf("go test -c left no binary: %w", statErr)
		}
	}
	return binaries, err
}
