// Package forceorder is mapmutcheck test and mapmutcheck run. They run tests, or any
// command, with the order of every map loop under control, and name the loops whose
// order decides the result.
//
// Package instrument rewrites the loops to call package ordered, and package blame
// chooses the runs and judges them. Package gotest builds and runs tests, and package
// passcache remembers those that pass. For a command, package programs finds what it
// might build, package workcopy gives it files to work on, package confine keeps it to
// those, and package outcome compares what it did. Package sorting makes the edits that
// only -fix tries.
package forceorder

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/scratch"
)

const (
	exitPass    = 0
	exitOrder   = 1
	exitTrouble = 2
)

// A Host is what the rest of the command provides.
type Host struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Targets sorts the arguments of mapmutcheck test by module, and has notes on
	// those that it passes over.
	Targets func(dir string, args []string) (targets []Target, notes []string)
	// Settings reads the settings file that -config names, or else the one that holds in dir.
	Settings func(dir, config string) (Settings, error)
	// Changed returns the absolute names of the files that differ from a base.
	Changed func(ctx context.Context, dir string, base Base) ([]string, error)
	// Annotate writes annotations to Stdout in the format github or sarif.
	Annotate func(dir, format string, annotations []Annotation) error
	// Analyse runs the static analysis. If it is nil, there are no static findings.
	Analyse func(context.Context, Scope) (*Analysis, error)
}

// Settings are what the settings file says to these commands.
type Settings struct {
	Tags     string
	Excludes func(name string) bool // given an absolute name; nil if nothing is excluded
}

// A Base is what -new-from-rev or -new-from-merge-base names.
type Base struct {
	Name        string
	IsMergeBase bool
}

// A Target is what some of the arguments mean to the go command.
type Target struct {
	Dir      string // where to run it
	GOWORK   string // the value to give it, or empty to leave that alone
	Patterns []string
	Err      error // if not nil, Patterns is an argument that means nothing
}

// A session is one use of either subcommand.
type session struct {
	Host
	*commonOptions
	console      *console
	dir, tempDir string
	settings     Settings
	rechecking   bool // a fix is being tried, so the results are not final

	// These say how the code is built, for the static analysis.
	tagsOf map[string]string // by file, those of the first build that has it
	loose  map[string]bool   // the files of programs that build constraints exclude
}

// explainUsage handles an error from parsing a subcommand's arguments.
func explainUsage(host Host, subcommand, usage string, err error) int {
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(host.Stdout, usage)
		return exitPass
	}
	fmt.Fprintf(host.Stderr, "mapmutcheck: %v; mapmutcheck %s -h lists the flags\n", err, subcommand)
	return exitTrouble
}

// inSession calls do with a new session, and returns the exit status.
func inSession(ctx context.Context, host Host, opts *commonOptions, do func(*session) (int, error)) int {
	s := &session{Host: host, commonOptions: opts, console: newConsole(host.Stdout, host.Stderr)}
	status, err := s.run(do)
	s.console.close()
	if ctx.Err() != nil && !errors.Is(err, errNotUndone) {
		err = errors.New("interrupted")
	}
	if err = errors.Join(err, s.console.err); err != nil {
		fmt.Fprintf(host.Stderr, "mapmutcheck: %s\n", display.PrintableLines(err.Error()))
		return exitTrouble
	}
	return status
}

func (s *session) run(do func(*session) (int, error)) (status int, err error) {
	if s.dir, err = os.Getwd(); err != nil {
		return exitTrouble, fmt.Errorf("cannot find the working folder: %w", err)
	}
	if s.settings, err = s.Settings(s.dir, s.config); err != nil {
		return exitTrouble, err
	}
	temp, err := scratch.New()
	if err != nil {
		return exitTrouble, fmt.Errorf("cannot create a temporary folder: %w", err)
	}
	defer temp.Remove() //nolint:errcheck // the next command tries again
	s.tempDir, s.tagsOf, s.loose = temp.Dir, make(map[string]string), make(map[string]bool)
	return do(s)
}

func (s *session) absolute(file string) string { return paths.Resolve(s.dir, file) }

func (s *session) relative(file string) string {
	if rel, err := filepath.Rel(s.dir, file); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return file
}
