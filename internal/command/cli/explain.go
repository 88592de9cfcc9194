package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/base/spelling"
	"github.com/mapmutcheck/mapmutcheck/internal/command/driver"
	"github.com/mapmutcheck/mapmutcheck/internal/command/output"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
)

func (c *command) explain(ctx context.Context, args []string) error {
	switch {
	case len(args) > 1:
		return errors.New("explain takes one name or file:line")
	case len(args) == 0 || slices.Contains([]string{"-h", "-help", "--help"}, args[0]):
		return c.listChecks()
	}
	if at := fileAndLine.FindStringSubmatch(args[0]); at != nil {
		return c.explainLine(ctx, at[1], at[2])
	}
	// One name can be that of a rule and of its evidence.
	var texts, names []string
	for _, t := range c.terms() {
		if names = append(names, t.Name); t.Name == strings.TrimLeft(args[0], "-") {
			texts = append(texts, fmt.Sprintf("%s (%s)\n\n%s\n", t.Name, t.Kind, strings.TrimSpace(t.Text)))
		}
	}
	if len(texts) == 0 {
		return fmt.Errorf("cannot explain %q; did you mean %q? mapmutcheck explain lists the checks and rules", args[0], spelling.Nearest(args[0], names))
	}
	return c.print(strings.Join(texts, "\n"))
}

// terms returns all that can be explained by name.
func (c *command) terms() []check.Term {
	var terms []check.Term
	for _, a := range c.checks() {
		intro, rules := check.Help(a)
		for _, rule := range rules {
			terms = append(terms, check.Term{Name: rule.Name, Kind: a.Name, Text: rule.Text})
			intro += fmt.Sprintf("\n# %s\n\n%s", rule.Name, rule.Text)
		}
		terms = append(terms, check.Term{Name: a.Name, Kind: "check", Text: intro})
	}
	return append(terms, check.Terms()...)
}

// A column may follow, as it does in a finding.
var fileAndLine = regexp.MustCompile(`^(.+?):(\d+)(?::\d+)?:?$`)

func (c *command) listChecks() error {
	var list strings.Builder
	for _, a := range c.checks() {
		fmt.Fprintf(&list, "%-12s %s\n", a.Name, output.Summary(a))
		_, rules := check.Help(a)
		for _, rule := range rules {
			fmt.Fprintf(&list, "  %s\n", rule.Name)
		}
	}
	fmt.Fprintf(&list, "%-12s report faults in //mapmutcheck: comments\n", finding.DirectiveCheck)
	for _, rule := range slices.Sorted(maps.Keys(finding.DirectiveRules)) {
		fmt.Fprintf(&list, "  %s\n", rule)
	}
	return c.print(list.String() + "\nmapmutcheck explain <check or rule> gives examples, and says what makes a default finding.\n" +
		"mapmutcheck explain <file:line> says why a map loop is or is not reported.\n" +
		"mapmutcheck explain <word> defines any term in that answer, such as proof, assumption, evidence or review.\n")
}

func (c *command) explainLine(ctx context.Context, name, number string) error {
	dir, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("cannot find the working folder: %w", err)
	}
	at := unit.Position{File: name}
	if !filepath.IsAbs(name) {
		at.File = filepath.Join(dir, name)
	}
	if at.Line, err = strconv.Atoi(number); err != nil {
		return fmt.Errorf("explain: bad line number: %w", err)
	}
	if _, err := os.Stat(at.File); err != nil {
		return fmt.Errorf("explain: %w", err)
	}
	opts, err := c.configure(options{}, dir)
	if err != nil {
		return err
	}
	if opts.levels.Strict = true; opts.exclude.Match(at.File) {
		c.say("the settings exclude %s, so nothing in it is reported", name)
	}
	result, err := c.analyseLine(ctx, driver.Config{Dir: dir, Tags: opts.tags, Tests: true, Flags: opts.analyzerFlags(), Explain: at})
	if err != nil {
		return err
	}
	report := output.Report{Result: result, Dir: dir}
	for _, f := range result.Failures {
		if f.Dir == filepath.Dir(at.File) || len(result.Notes) == 0 && f.Dir == "" {
			return errors.New(report.Failure(f))
		}
	}
	if _, analysed := result.Files[at.File]; !analysed && len(result.Notes) == 0 {
		return fmt.Errorf("%s was not analysed: its build constraints exclude it, or a package that it imports is broken", name)
	}
	if len(result.Notes) == 0 {
		return fmt.Errorf("%s:%d is in no map loop and has no finding", name, at.Line)
	}
	return report.Explanation(c.stdout)
}

// analyseLine also analyses the packages in the working folder, since the order of
// a loop can end in any that imports it.
func (c *command) analyseLine(ctx context.Context, cfg driver.Config) (*driver.Result, error) {
	progress := startProgress(c.stderr)
	defer progress.stop()
	cfg.Args, cfg.Progress = []string{cfg.Explain.File}, progress
	result, err := driver.Run(ctx, cfg)
	if err != nil || !paths.Within(cfg.Dir, cfg.Explain.File) {
		return result, err
	}
	// Importers know a loop only by its first line.
	subjects := slices.DeleteFunc(result.Notes, func(n unit.Note) bool { return n.Depth > 0 })
	if len(subjects) == 1 && subjects[0].Position.File == cfg.Explain.File {
		cfg.Explain.Line = subjects[0].Position.Line
	}
	cfg.Args = append(cfg.Args, "./...")
	return driver.Run(ctx, cfg)
}
