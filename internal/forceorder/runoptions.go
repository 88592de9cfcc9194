package forceorder

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/blame"
)

const runUsage = `usage: mapmutcheck run [flags] -- COMMAND [ARGS...]

Runs a command, such as go generate ./... or make, with every map loop of the Go
programs that it builds from this module put in one order after another. It names
each loop that changes the exit status, standard output or a written file.

The command runs many times in a copy of your files, and only -fix changes yours.
Whatever it does outside the copy is repeated each time.

` + commonUsage + `  -timeout D        stop a run after this long, or never if 0 (default 10m)
  -stderr           compare standard error too
  -watch PATH       also compare what is written to this file or folder, which
                    is outside the tree; may be repeated
  -tags a,b         the build tags that the command uses

The exit status is 0 if order changes nothing, 1 if it does (with -order, if the
command fails), and 2 if that could not be judged.
`

const defaultTimeout = 10 * time.Minute

type runOptions struct {
	commonOptions
	timeout time.Duration
	stderr  bool
	watch   []string
	tags    string
	command []string
}

func parseRunOptions(args []string) (*runOptions, error) {
	opts := new(runOptions)
	flags := opts.flagSet()
	flags.DurationVar(&opts.timeout, "timeout", defaultTimeout, "")
	flags.BoolVar(&opts.stderr, "stderr", false, "")
	flags.StringVar(&opts.tags, "tags", "", "")
	flags.Func("watch", "", func(path string) error {
		opts.watch = append(opts.watch, path)
		return nil
	})
	if i := slices.Index(args, "--"); i >= 0 {
		args, opts.command = args[:i], args[i+1:]
	}
	switch err := flags.Parse(args); {
	case err != nil:
		return nil, err
	case flags.NArg() > 0:
		return nil, fmt.Errorf("%q is not a flag: the command goes after the --", flags.Arg(0))
	case len(opts.command) == 0:
		return nil, errors.New("want -- and a command, as in: mapmutcheck run -- go generate")
	case opts.timeout < 0:
		return nil, errors.New("-timeout must not be negative")
	}
	return opts, opts.check()
}

// replayCommand returns the command that runs the failing half of a cause's trial.
func (o *runOptions) replayCommand(cause *blame.Cause) []string {
	args := o.replayPrefix("run", cause)
	if o.timeout != defaultTimeout {
		args = append(args, "-timeout="+o.timeout.String())
	}
	if o.tags != "" {
		args = append(args, "-tags="+o.tags)
	}
	for _, path := range o.watch {
		args = append(args, "-watch="+path)
	}
	return slices.Concat(args, []string{"--"}, o.command)
}
