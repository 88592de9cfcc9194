package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/command/driver"
	"github.com/mapmutcheck/mapmutcheck/internal/command/settings"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

const usage = `mapmutcheck finds bugs caused by the order of iteration over Go maps.

Usage:
  mapmutcheck [flags] [packages, folders or files]    analyse (default ./...)
  mapmutcheck explain [name]     list the checks and rules, or describe one or any other term
  mapmutcheck explain file:line  say why a map loop is or is not reported
  mapmutcheck test [packages]    run tests with map order forced (see test -h)
  mapmutcheck run -- command     run a command with map order forced (see run -h)
  mapmutcheck lsp                serve an editor, on standard input and output
  mapmutcheck version            print the version

Flags:
  -review               also report what a careful reviewer would ask about
  -strict               report every loop that is not proved harmless
  -checks a,b           run only these checks
  -enable a,b           report these rules or checks at any level
  -disable a,b          report nothing of these rules or checks
  -new-from-rev rev     report only what is new since a git revision
  -new-from-merge-base branch    or since HEAD parted from a branch
  -config file          read this in place of .mapmutcheck.yaml, or nothing if "off"
  -fix                  apply the suggested fixes, then report what remains
  -diff                 print the fixes as a patch, and change nothing
  -format name          text (default), json, sarif or github
  -json                 the same as -format json
  -baseline file        report only the findings that the file does not list; off for none
  -write-baseline file  list the present findings in the file
  -tags a,b             build tags
  -test=false           leave out test files
  -version              print the version

Silence a finding with //mapmutcheck:ignore[rule] <reason> on its line or above it.
Exit status: 0 clean, 1 findings, 2 something could not be analysed.
`

// A format is a value of the -format flag.
type format string

const (
	formatText   format = "text"
	formatJSON   format = "json"
	formatSARIF  format = "sarif"
	formatGitHub format = "github"
)

type options struct {
	args                         []string
	levels                       finding.LevelFlags
	checks                       string
	enable, disable              []string
	newFromRev, newFromMergeBase string
	config                       string
	exclude                      settings.Globs
	given                        map[string]bool // the flags on the command line
	fix, diff                    bool
	format                       format
	baseline                     string
	writeBaseline                string
	tags                         string
	tests                        bool
	version                      bool
}

// parseOptions accepts flags after the arguments too, up to a "--".
func parseOptions(args []string) (options, error) {
	var (
		o    options
		json bool
	)
	flags := flag.NewFlagSet("mapmutcheck", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.levels.Register(flags)
	flags.StringVar(&o.checks, "checks", "", "")
	flags.Func("enable", "", addNames(&o.enable))
	flags.Func("disable", "", addNames(&o.disable))
	flags.Func("new-from-rev", "", oneName(&o.newFromRev, "a revision"))
	flags.Func("new-from-merge-base", "", oneName(&o.newFromMergeBase, "a branch"))
	flags.Func("config", "", oneName(&o.config, "a file"))
	flags.BoolVar(&o.fix, "fix", false, "")
	flags.BoolVar(&o.diff, "diff", false, "")
	flags.StringVar((*string)(&o.format), "format", "", "")
	flags.BoolVar(&json, "json", false, "")
	flags.Func("baseline", "", oneName(&o.baseline, "a file"))
	flags.Func("write-baseline", "", oneName(&o.writeBaseline, "a file"))
	flags.StringVar(&o.tags, "tags", "", "")
	flags.BoolVar(&o.tests, "test", true, "")
	flags.BoolVar(&o.version, "version", false, "")

	var literal []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, literal = args[:i], args[i+1:]
	}
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return o, err
		}
		if args = flags.Args(); len(args) > 0 {
			o.args, args = append(o.args, args[0]), args[1:]
		}
	}
	o.args = append(o.args, literal...)
	o.given = map[string]bool{}
	flags.Visit(func(f *flag.Flag) { o.given[f.Name] = true })

	switch {
	case json && o.format != "" && o.format != formatJSON:
		return o, fmt.Errorf("-json and -format=%s contradict each other", o.format)
	case json:
		o.format = formatJSON
	case o.format == "":
		o.format = formatText
	}
	return o, o.validate()
}

func addNames(to *[]string) func(string) error {
	return func(list string) error {
		*to = append(*to, splitNames(list)...)
		return nil
	}
}

func splitNames(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// oneName rejects what is usually a forgotten value or an unset variable.
func oneName(to *string, of string) func(string) error {
	return func(name string) error {
		if name == "" || strings.HasPrefix(name, "-") || strings.HasSuffix(name, "...") {
			return errors.New("want the name of " + of)
		}
		*to = name
		return nil
	}
}

func (o options) validate() error {
	switch {
	case !slices.Contains([]format{formatText, formatJSON, formatSARIF, formatGitHub}, o.format):
		return fmt.Errorf("unknown format %q: want text, json, sarif or github", o.format)
	case o.diff && o.format != formatText:
		return fmt.Errorf("-diff prints a patch, so it cannot be used with the %s format", o.format)
	case o.writeBaseline != "" && (o.fix || o.diff || o.baseline != "" || o.format != formatText):
		return errors.New("-write-baseline cannot be used with -baseline, -fix, -diff, -json or -format")
	case o.newFromRev != "" && o.newFromMergeBase != "":
		return errors.New("-new-from-rev and -new-from-merge-base cannot be used together")
	case o.writeBaseline != "" && o.newFromRev+o.newFromMergeBase != "":
		return errors.New("-write-baseline lists old findings too, so it cannot be used with -new-from-rev or -new-from-merge-base")
	}
	return nil
}

func (o options) driverConfig(dir string) driver.Config {
	return driver.Config{Dir: dir, Args: o.args, Tags: o.tags, Tests: o.tests, Exclude: o.exclude.Match, Flags: o.analyzerFlags()}
}

// analyzerFlags returns the options that the workers pass to the analyzer.
func (o options) analyzerFlags() map[string]string {
	flags := make(map[string]string)
	if level := o.levels.Level(); level != finding.Default {
		flags[level.String()] = "true"
	}
	for name, list := range map[string]string{"checks": o.checks, "enable": strings.Join(o.enable, ","), "disable": strings.Join(o.disable, ",")} {
		if list != "" {
			flags[name] = list
		}
	}
	return flags
}

// runs reports whether -checks lets a check run. To the analyzer, a list without
// a name in it means every check.
func (o options) runs(check string) bool {
	names := splitNames(o.checks)
	return len(names) == 0 || slices.Contains(names, check)
}
