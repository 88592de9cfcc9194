// Package cli is the mapmutcheck command: its flags, subcommands, messages and
// exit status.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder"
)

const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// Main runs the command with the process's arguments and returns its exit
// status. The analyzer has the flags review, strict, checks, enable and disable, requires the checks,
// and returns a *finding.Result.
func Main(analyzer *analysis.Analyzer) int {
	unit.Serve(analyzer)

	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	c := &command{analyzer: analyzer, stdout: os.Stdout, stderr: os.Stderr}
	status, err := c.dispatch(ctx, os.Args[1:])
	switch {
	case err == nil:
		return status
	case ctx.Err() != nil:
		c.say("interrupted")
	default:
		c.say("%v", err)
	}
	return exitTrouble
}

// stopSignals leaves out a signal that the parent has set aside, as nohup does.
func stopSignals() []os.Signal {
	return append(slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored), syscall.SIGTERM)
}

type command struct {
	analyzer       *analysis.Analyzer
	stdout, stderr io.Writer
}

// say prints a message on standard error, indenting all lines but the first.
func (c *command) say(format string, args ...any) {
	message := display.PrintableLines(fmt.Sprintf(format, args...))
	fmt.Fprintf(c.stderr, "mapmutcheck: %s\n", strings.ReplaceAll(message, "\n", "\n\t"))
}

func (c *command) dispatch(ctx context.Context, args []string) (int, error) {
	if len(args) > 0 {
		switch args[0] {
		case "explain":
			return exitClean, c.explain(ctx, args[1:])
		case "lsp":
			return c.serveEditor(ctx, args[1:])
		case "test":
			return c.forceOrder(ctx, forceorder.Test, args[1:]), nil
		case "run":
			if isRunCommand(args[1:]) {
				return c.forceOrder(ctx, forceorder.Run, args[1:]), nil
			}
		case "version":
			if len(args) == 1 {
				args = []string{"-version"}
			}
		case "help":
			if len(args) == 2 && (args[1] == "test" || args[1] == "run") {
				return c.dispatch(ctx, []string{args[1], "-h"})
			}
			if len(args) > 1 {
				return exitClean, c.explain(ctx, args[1:])
			}
			return exitClean, c.print(usage)
		}
	}

	opts, err := parseOptions(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return exitClean, c.print(usage)
	case err != nil:
		return exitTrouble, fmt.Errorf("%w; mapmutcheck -h lists the flags", err)
	case opts.version:
		return exitClean, c.print(fmt.Sprintf("mapmutcheck %s (%s %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH))
	}
	return c.check(ctx, opts)
}

func (c *command) print(text string) error {
	_, err := io.WriteString(c.stdout, text)
	return err
}

// version is that of the module, which go install records, as does go build in
// a checkout.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// checks returns the analyzers that -checks chooses among.
func (c *command) checks() []*analysis.Analyzer {
	return slices.DeleteFunc(slices.Clone(c.analyzer.Requires), func(a *analysis.Analyzer) bool {
		return !slices.Contains(finding.Checks, a.Name)
	})
}
