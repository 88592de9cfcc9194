package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/command/driver"
	"github.com/mapmutcheck/mapmutcheck/internal/command/load"
	"github.com/mapmutcheck/mapmutcheck/internal/command/output"
	"github.com/mapmutcheck/mapmutcheck/internal/command/patch"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/fixes"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/sorting"
)

// isRunCommand tells the arguments of mapmutcheck run from those that follow a folder
// of that name.
func isRunCommand(args []string) bool {
	info, err := os.Stat("run")
	isFolder := err == nil && info.IsDir()
	return !isFolder || slices.ContainsFunc(args, func(arg string) bool { return slices.Contains([]string{"--", "-h", "-help", "--help"}, arg) })
}

// forceOrder runs mapmutcheck test or mapmutcheck run.
func (c *command) forceOrder(ctx context.Context, subcommand func(context.Context, []string, forceorder.Host) int, args []string) int {
	// They print as they go. Left alone, SIGPIPE would end them with their children
	// still running and their temporary folders in place.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGPIPE)
	defer stop()
	return subcommand(ctx, args, forceorder.Host{
		Stdin: os.Stdin, Stdout: c.stdout, Stderr: c.stderr,
		Targets: Targets, Settings: c.forceOrderSettings, Changed: changedFiles, Annotate: c.annotate, Analyse: analyseStrictly,
	})
}

func (c *command) forceOrderSettings(dir, config string) (forceorder.Settings, error) {
	opts, err := c.configure(options{config: config}, dir)
	settings := forceorder.Settings{Tags: opts.tags}
	if len(opts.exclude) > 0 {
		settings.Excludes = opts.exclude.Match
	}
	return settings, err
}

func changedFiles(ctx context.Context, dir string, base forceorder.Base) ([]string, error) {
	opts := options{newFromRev: base.Name}
	if base.IsMergeBase {
		opts = options{newFromMergeBase: base.Name}
	}
	found, err := findBase(ctx, opts, dir)
	if err != nil {
		return nil, err
	}
	return found.ChangedFiles(ctx)
}

// testCheck stands for mapmutcheck test where a format wants the check behind a finding.
var testCheck = &analysis.Analyzer{
	Name: "test",
	Doc: "a test fails or varies under mapmutcheck test\n\n" +
		"The tests were run with every map loop in one order after another. A loop is named if its order decided a test every time.",
}

// annotate writes the verdicts of mapmutcheck test as if they were findings.
func (c *command) annotate(dir, name string, annotations []forceorder.Annotation) error {
	result := new(driver.Result)
	for _, a := range annotations {
		if a.File == "" {
			result.Failures = append(result.Failures, driver.Failure{Message: "cannot test " + a.Package + ": " + a.Message})
			continue
		}
		at := unit.Position{File: a.File, Line: a.Line, Column: max(a.Column, 1)}
		f := unit.Finding{Check: testCheck.Name, Rule: a.Verdict, Start: at, End: at, Message: a.Message, Package: a.Package, File: a.File, Function: a.Test}
		for _, related := range a.Related {
			at := unit.Position(related.Position)
			f.Related = append(f.Related, unit.Related{Start: at, End: at, Message: related.Message})
		}
		result.Findings = append(result.Findings, f)
	}
	report := output.Report{Result: result, Dir: checkoutRoot(dir), Tool: c.analyzer, Checks: []*analysis.Analyzer{testCheck}, Version: version()}
	if format(name) == formatSARIF {
		return report.SARIF(c.stdout)
	}
	return report.GitHub(c.stdout)
}

// Targets gives the arguments of mapmutcheck test the meaning that they have to the
// main command.
func Targets(dir string, args []string) ([]forceorder.Target, []string) {
	loaded, notes := load.Targets(dir, args)
	var targets []forceorder.Target
	for _, target := range loaded {
		targets = append(targets, forceorder.Target(target))
	}
	return targets, notes
}

// analyseStrictly uses the strict level, since a run has already supplied the evidence
// that the default level asks for.
func analyseStrictly(ctx context.Context, scope forceorder.Scope) (*forceorder.Analysis, error) {
	flags := options{levels: finding.LevelFlags{Strict: true}}.analyzerFlags()
	result, err := driver.Run(ctx, driver.Config{Dir: scope.Dir, Args: scope.Folders, Programs: scope.Programs, Tags: scope.Tags, Exclude: scope.Excludes, Tests: true, Flags: flags})
	if err != nil {
		return nil, err
	}

	// These commands check an edit by running the code.
	for i, f := range result.Findings {
		result.Findings[i].Fix = cmp.Or(f.Fix, f.Trial)
	}
	report := output.Report{Result: result, Dir: scope.Dir}
	analysis := &forceorder.Analysis{Patch: func(indexes []int) forceorder.Patch {
		var chosen []unit.Finding
		for _, i := range indexes {
			chosen = append(chosen, result.Findings[i])
		}
		patches, _ := planFixes(report, nil, chosen...)
		if len(patches) == 0 {
			return nil
		}
		all := wholePatch{report: report}
		for _, p := range patches {
			all.Changes = append(all.Changes, p.Changes...)
		}
		return all
	}}
	analysis.Add = func(fix *sorting.Fix) int {
		f, digest := unit.Finding{File: fix.File.Name(), Fix: new(unit.Fix)}, unit.Digest(fix.File.Source)
		for _, e := range fix.TextEdits {
			f.Fix.Edits = append(f.Fix.Edits, unit.Edit{File: f.File, Digest: digest, Start: fix.File.Offset(e.Pos), End: fix.File.Offset(e.End), New: string(e.NewText)})
		}
		result.Findings = append(result.Findings, f)
		return len(result.Findings) - 1
	}
	effects := map[fixes.Kind]forceorder.Effect{fixes.SortsKeys: forceorder.SortsKeys, fixes.LoosensAssert: forceorder.IgnoresOrder}
	for _, f := range result.Findings {
		finding := forceorder.Finding{
			Position: forceorder.Position(f.Start), Message: f.Text(), Function: f.Function, ChangesMap: f.Check == "mapmutate", Declined: f.Declined,
		}
		for _, related := range f.Related {
			finding.Related = append(finding.Related, forceorder.Position(related.Start))
		}
		if f.Fix != nil {
			finding.Fix, finding.Effect = f.Fix.Message, effects[f.Fix.Kind]
		}
		analysis.Findings = append(analysis.Findings, finding)
	}
	if len(result.Failures) > 0 {
		err = errors.New(report.Failure(result.Failures[0]))
	}
	return analysis, err
}

// A wholePatch is the patches of several folders as one.
type wholePatch struct {
	patch.Patch
	report output.Report
}

func (p wholePatch) Files() []string {
	var files []string
	for _, change := range p.Changes {
		files = append(files, change.File)
	}
	return files
}

func (p wholePatch) Diff(dir string) string {
	p.report.Dir = dir
	return unifiedDiff(p.report, []patch.Patch{p.Patch})
}
