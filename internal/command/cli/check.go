package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/checkout"
	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/command/atomicfile"
	"github.com/mapmutcheck/mapmutcheck/internal/command/baseline"
	"github.com/mapmutcheck/mapmutcheck/internal/command/driver"
	"github.com/mapmutcheck/mapmutcheck/internal/command/load"
	"github.com/mapmutcheck/mapmutcheck/internal/command/newcode"
	"github.com/mapmutcheck/mapmutcheck/internal/command/output"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// A run is one use of the command to analyse code.
type run struct {
	*command
	opts     options
	dir      string
	baseline baseline.Baseline // empty without -baseline
	renewing baseline.Baseline // what the file of -write-baseline holds so far
	comparer *newcode.Comparer // nil unless only new code counts
	overlay  load.Overlay      // where -diff makes its changes; nil otherwise
}

// An outcome is one analysis, less the findings that the baseline accepts or that are old.
type outcome struct {
	output.Report
	accepted, old int
	scope         baseline.Scope
	stale         []baseline.Entry
}

func (c *command) check(ctx context.Context, opts options) (int, error) {
	r := &run{command: c, opts: opts}
	if err := r.prepare(ctx); err != nil {
		return exitTrouble, err
	}
	o, err := r.analyse(ctx)
	if err != nil {
		return exitTrouble, err
	}
	switch {
	case opts.writeBaseline != "":
		return exitClean, r.writeBaseline(o)
	case opts.diff:
		err = r.printDiff(ctx, o)
	case opts.fix:
		if o, err = r.fix(ctx, o); err == nil {
			err = r.printFindings(o)
		}
	default:
		err = r.printFindings(o)
	}
	if err != nil {
		return exitTrouble, err
	}
	r.printTrouble(o)
	r.printStale(o)
	if opts.format == formatText {
		r.printSummary(o)
	}
	switch {
	case len(o.Failures) > 0:
		return exitTrouble, nil
	case len(o.Findings) > 0:
		return exitFindings, nil
	}
	return exitClean, nil
}

// prepare finds what is wrong with the options before any time is spent.
func (r *run) prepare(ctx context.Context) (err error) {
	if r.dir, err = os.Getwd(); err != nil {
		return fmt.Errorf("cannot find the working folder: %w", err)
	}
	if r.opts, err = r.configure(r.opts, r.dir); err != nil {
		return err
	}
	if r.comparer, err = newComparer(ctx, r.opts, r.dir); err != nil {
		return err
	}
	switch {
	case r.opts.baseline != "" && r.opts.baseline != noFile:
		r.baseline, err = baseline.Read(r.opts.baseline)
	case r.opts.writeBaseline != "":
		r.renewing, err = baseline.ReadToRenew(r.opts.writeBaseline)
	}
	return err
}

func (r *run) analyse(ctx context.Context) (outcome, error) {
	progress := startProgress(r.stderr)
	cfg := r.opts.driverConfig(r.dir)
	cfg.Progress, cfg.Overlay = progress, r.overlay
	result, err := driver.Run(ctx, cfg)
	progress.stop()
	if err != nil {
		return outcome{}, err
	}

	o := outcome{Report: output.Report{Result: result, Dir: r.dir, Tool: r.analyzer, Checks: r.checks(), Version: version()}}
	o.scope = baseline.Scope{Files: result.Files, Modules: result.Modules, Level: r.opts.levels.Level(), Hazards: result.Hazards}
	for _, check := range o.Checks {
		if !r.opts.runs(check.Name) {
			o.scope.Disabled = append(o.scope.Disabled, check.Name)
		}
	}
	all := len(result.Findings)
	result.Findings, o.stale = r.baseline.Filter(result.Findings, o.scope)
	o.accepted = all - len(result.Findings)
	if r.comparer != nil {
		err = r.keepNew(ctx, &o)
	}
	return o, err
}

func (r *run) writeBaseline(o outcome) error {
	r.printTrouble(o)
	if len(o.Failures) > 0 {
		return errors.New("the baseline was not written, because it would be incomplete")
	}
	if o.Packages == 0 {
		return errors.New("the baseline was not written, because no package was analysed")
	}
	atomicfile.RemoveLeftovers(filepath.Dir(r.opts.writeBaseline))
	renewed, kept := r.renewing.Renew(o.Findings, o.scope)
	if err := renewed.Write(r.opts.writeBaseline); err != nil {
		return err
	}
	r.say("wrote %s to %s", display.Count(len(o.Findings), "finding", "findings"), r.opts.writeBaseline)
	if kept > 0 {
		r.say("kept %s for files that this run did not analyse", display.Count(kept, "entry", "entries"))
	}
	return nil
}

func (r *run) printFindings(o outcome) error {
	switch r.opts.format {
	case formatJSON:
		return o.JSON(r.stdout)
	case formatSARIF:
		o.Dir = checkoutRoot(r.dir)
		return o.SARIF(r.stdout)
	case formatGitHub:
		o.Dir = checkoutRoot(r.dir)
		return o.GitHub(r.stdout)
	default:
		return printText(r.stdout, o.Report)
	}
}

// checkoutRoot returns the folder from which a code host takes the paths of files.
func checkoutRoot(dir string) string {
	root, inRepository := checkout.Root(dir)
	if workspace := os.Getenv("GITHUB_WORKSPACE"); paths.Within(workspace, dir) {
		// A repository below the workspace is a submodule, or else the one that was checked out.
		if _, isCheckout := checkout.Root(workspace); isCheckout || !inRepository {
			return workspace
		}
	}
	return cmp.Or(root, dir)
}

// printTrouble tells of everything that was not analysed.
func (r *run) printTrouble(o outcome) {
	for _, warning := range o.Warnings {
		r.say("%s", o.Shorten(warning))
	}
	for _, n := range o.Notices {
		r.say("%s: %s", o.Position(n.Position), n.Message)
	}
	for _, f := range o.Failures {
		r.say("%s", strings.TrimSpace(o.Failure(f)+"\n"+f.Detail))
	}
	if o.Skipped > 0 {
		r.say("skipped %s on what could not be analysed", display.Count(o.Skipped, "package that depends", "packages that depend"))
	}
}

func (r *run) printStale(o outcome) {
	if len(o.stale) == 0 {
		return
	}
	const maxListed = 10
	lines := []string{fmt.Sprintf("%s has %s; -write-baseline renews it", r.opts.baseline, display.Count(len(o.stale), "stale entry", "stale entries"))}
	for _, e := range o.stale[:min(len(o.stale), maxListed)] {
		place := strings.TrimSpace(path.Join(e.Package, e.File) + " " + e.Function)
		lines = append(lines, fmt.Sprintf("%s: %s (%s)", place, e.Source, e.Check))
	}
	if len(o.stale) > maxListed {
		lines = append(lines, fmt.Sprintf("and %d more", len(o.stale)-maxListed))
	}
	r.say("%s", strings.Join(lines, "\n"))
}

// printSummary keeps the count for terminals: in a log or a hook, a clean run
// with nothing held back prints nothing.
func (r *run) printSummary(o outcome) {
	if isTerminal(r.stderr) && (o.Packages > 0 || len(o.Failures) == 0) {
		summary := display.Count(len(o.Findings), "finding", "findings") + " in " + display.Count(o.Packages, "package", "packages")
		fixable := 0
		for _, f := range o.Findings {
			if f.Fix != nil {
				fixable++
			}
		}
		if fixable > 0 && !r.opts.fix {
			summary += fmt.Sprintf(", %d fixable with -fix", fixable)
		}
		if o.accepted > 0 {
			summary += fmt.Sprintf("; %d more in the baseline", o.accepted)
		}
		if o.old > 0 {
			summary += fmt.Sprintf("; %d more in old code", o.old)
		}
		r.say("%s", summary)
	}
	r.printWithheld(o, "-review", finding.Review)
	r.printWithheld(o, "-strict", finding.Strict)
}

// printWithheld says how many more loops the flag for a level would bring.
func (r *run) printWithheld(o outcome, flag string, level finding.Level) {
	loops := slices.DeleteFunc(slices.Clone(o.Withheld), func(lowest finding.Level) bool { return lowest > level })
	if len(loops) == 0 || level <= r.opts.levels.Level() {
		return
	}
	where := ""
	if o.Partial {
		where = " in the packages of these files"
	}
	r.say("%s would report %s%s", flag, display.Count(len(loops), "more loop", "more loops"), where)
}
