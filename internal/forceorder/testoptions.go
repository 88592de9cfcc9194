package forceorder

import (
	"flag"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
)

const testUsage = `usage: mapmutcheck test [flags] [packages, folders or files] [-- go test flags]

Runs the tests with every map loop put in one order after another, and names
the loops whose order decides a test. Only -fix changes a file.

` + commonUsage + `
Flags of go test, such as -run, -race, -tags and -timeout, may also come before
the --. Flags that the tests define must come after it.

The exit status is 0 if every test passes under every order, 1 if map order
decides a test (with -order, if a test fails), and otherwise 2.
`

type testOptions struct {
	commonOptions
	args  []string
	flags *gotest.Flags
}

func parseTestOptions(args []string) (*testOptions, error) {
	opts := &testOptions{flags: new(gotest.Flags)}
	own := opts.flagSet()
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
	return opts, opts.check()
}

// take consumes one package pattern or flag. As with go test, they may be mixed.
func (opts *testOptions) take(own *flag.FlagSet, args []string) (rest []string, err error) {
	if !strings.HasPrefix(args[0], "-") {
		opts.args = append(opts.args, args[0])
		return args[1:], nil
	}
	name, _, hasValue := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
	n := 1
	if own.Lookup(name) == nil {
		if rest, known, err := opts.flags.Take(args); known {
			return rest, err
		}
	} else if _, isBool := own.Lookup(name).Value.(interface{ IsBoolFlag() bool }); !hasValue && !isBool {
		n = min(2, len(args))
	}
	return args[n:], own.Parse(args[:n])
}
