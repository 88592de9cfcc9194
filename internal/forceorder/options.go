package forceorder

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

const usage = `usage: mapmutcheck test [flags] [packages] [-- go test flags]

Runs the tests with every map loop in your modules put in one order after
another, and names the loops whose order decides a test. No file is changed.

  -runs N           how many orders to try: ascending, descending, then
                    shuffles (default 10)
  -seed N           the seed of the first shuffle (default 1)
  -json             print the result as JSON
  -order ORDER      run once under this order and judge nothing: ascending,
                    descending, insertion, shuffle:SEED or reshuffle:SEED
  -loop LOOP=ORDER  with -order, give one loop another order; may be repeated.
                    LOOP is IMPORTPATH/FILE:LINE:COLUMN

Flags of go test, such as -run, -race, -tags and -timeout, may also come before
the --. Flags that the tests define must come after it.

The exit status is 0 if every test passes under every order, 1 if map order
decides a test (with -order, if a test fails), and otherwise 2.
`

type options struct {
	runs     int
	seed     uint64
	json     bool
	replay   *ordered.Plan // nil without -order
	patterns []string
	flags    *gotest.Flags
}

func parseOptions(args []string) (*options, error) {
	opts := &options{flags: new(gotest.Flags)}
	plan := &ordered.Plan{Loops: make(map[string]ordered.Order)}
	own := flag.NewFlagSet("test", flag.ContinueOnError)
	own.SetOutput(io.Discard)
	own.IntVar(&opts.runs, "runs", 10, "")
	own.Uint64Var(&opts.seed, "seed", 1, "")
	own.BoolVar(&opts.json, "json", false, "")
	own.Func("order", "", func(value string) error {
		opts.replay = plan
		return plan.Order.UnmarshalText([]byte(value))
	})
	own.Func("loop", "", func(value string) error {
		i := strings.LastIndex(value, "=")
		if i < 0 {
			return errors.New("want LOOP=ORDER")
		}
		var order ordered.Order
		err := order.UnmarshalText([]byte(value[i+1:]))
		plan.Loops[value[:i]] = order
		return err
	})

	var forGoTest []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, forGoTest = args[:i], args[i+1:]
	}
	for len(args) > 0 {
		var err error
		if args, err = opts.take(own, args); err != nil {
			return nil, err
		}
	}
	if err := opts.flags.TakeAll(forGoTest); err != nil {
		return nil, err
	}

	switch {
	case opts.runs < 2:
		return nil, errors.New("-runs must be at least 2, for there to be orders to compare")
	case opts.replay == nil && len(plan.Loops) > 0:
		return nil, errors.New("-loop needs -order, for the other loops")
	}
	return opts, nil
}

// take consumes one package pattern or flag. As with go test, they may be mixed.
func (opts *options) take(own *flag.FlagSet, args []string) (rest []string, err error) {
	if !strings.HasPrefix(args[0], "-") {
		if info, err := os.Stat(args[0]); err == nil && !info.IsDir() && strings.HasSuffix(args[0], ".go") {
			return nil, fmt.Errorf("%s: name a package, not a file", args[0])
		}
		opts.patterns = append(opts.patterns, args[0])
		return args[1:], nil
	}
	name, _, hasValue := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
	n := 1
	if own.Lookup(name) == nil {
		if rest, known, err := opts.flags.Take(args); known {
			return rest, err
		}
	} else if !hasValue && name != "json" {
		n = min(2, len(args))
	}
	return args[n:], own.Parse(args[:n])
}
