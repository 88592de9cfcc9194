package gotest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
)

// A role says where a flag of go test belongs.
type role int

const (
	forBuild role = iota
	forBinary
	ignored
	unsupported
)

type flagSpec struct {
	role    role
	boolean bool
}

var flagSpecs = func() map[string]flagSpec {
	specs := make(map[string]flagSpec)
	add := func(r role, boolean bool, names string) {
		for name := range strings.FieldsSeq(names) {
			specs[name] = flagSpec{r, boolean}
		}
	}
	add(forBuild, true, "a asan buildvcs linkshared modcacherw msan race trimpath")
	add(forBuild, false, "asmflags buildmode gcflags installsuffix ldflags mod modfile p pgo pkgdir tags toolexec")
	add(forBinary, true, "failfast fullpath short")
	add(forBinary, false, "count cpu parallel run shuffle skip timeout")
	add(ignored, true, "v")
	add(ignored, false, "vet")
	add(unsupported, true, "artifacts benchmem c cover json n work x")
	add(unsupported, false, "C bench benchtime blockprofile blockprofilerate compiler covermode coverpkg coverprofile "+
		"cpuprofile exec fuzz fuzzminimizetime fuzztime gccgoflags list memprofile memprofilerate mutexprofile "+
		"mutexprofilefraction o outputdir overlay trace")
	return specs
}()

// Flags is a command line of go test, less its packages.
type Flags struct {
	values map[string][]string // the flags that go test knows, by name
	custom []string            // the rest, for the test binary
}

// Take consumes the flag of go test at the front of args, and returns the
// remainder. It reports false if go test has no such flag.
func (f *Flags) Take(args []string) (rest []string, known bool, err error) {
	name, value, hasValue := splitFlag(args[0])
	spec, known := flagSpecs[name]
	if !known {
		return args, false, nil
	}
	rest = args[1:]
	switch {
	case spec.role == unsupported:
		return nil, true, fmt.Errorf("the go test flag -%s is not supported", name)
	case hasValue:
	case spec.boolean:
		value = "true"
	case len(rest) == 0:
		return nil, true, fmt.Errorf("flag needs an argument: -%s", name)
	default:
		value, rest = rest[0], rest[1:]
	}
	if err := checkValue(name, value); err != nil {
		return nil, true, fmt.Errorf("invalid value %q for flag -%s: %w", value, name, err)
	}
	if name == "shuffle" && value == "on" {
		// Runs may differ in nothing but map order, so all get the same seed.
		value = strconv.FormatInt(time.Now().UnixNano(), 10)
	}
	if f.values == nil {
		f.values = make(map[string][]string)
	}
	f.values[name] = append(f.values[name], value)
	return rest, true, nil
}

func splitFlag(arg string) (name, value string, hasValue bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	name, value, hasValue = strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
	return strings.TrimPrefix(name, "test."), value, hasValue
}

func checkValue(name, value string) (err error) {
	switch name {
	case "timeout":
		_, err = time.ParseDuration(value)
	case "count", "p", "parallel":
		if n, atoiErr := strconv.Atoi(value); atoiErr != nil || n < 1 {
			err = errors.New("want a positive number")
		}
	case "run", "skip":
		_, err = regexp.Compile(value)
	}
	return err
}

// TakeAll consumes args. As with go test, a flag that is not one of its own, and
// everything after -args, is for the test binary. Any other word is refused: it is
// most likely a package, which the binary would ignore.
func (f *Flags) TakeAll(args []string) error {
	for len(args) > 0 {
		if !strings.HasPrefix(args[0], "-") {
			return fmt.Errorf("%q is not a flag: packages go before the --, and arguments for the tests after -args", args[0])
		}
		name, _, hasValue := splitFlag(args[0])
		if name == "args" {
			f.custom = append(f.custom, args[1:]...)
			break
		}
		rest, known, err := f.Take(args)
		if err != nil {
			return err
		}
		if !known {
			n := 1
			// Only the test binary knows whether its flag takes a value.
			if !hasValue && len(args) > 1 && !strings.HasPrefix(args[1], "-") {
				if looksLikePackages(args[1]) {
					return fmt.Errorf("%q looks like a package: packages go before the --; if it is a value, write %s=%[1]s", args[1], args[0])
				}
				n = 2
			}
			f.custom, rest = append(f.custom, args[:n]...), args[n:]
		}
		args = rest
	}
	return nil
}

// looksLikePackages reports whether word is a pattern such as ./..., or a folder with tests other than the present one.
func looksLikePackages(word string) bool {
	tests, _ := fs.Glob(os.DirFS(word), "*_test.go")
	return strings.HasSuffix(word, "/...") || len(tests) > 0 && filepath.Clean(word) != "."
}

// withDefaults adds the flags in GOFLAGS that the go command would have passed to
// the test binary, and -ldflags, which a build has to add to. It refuses the
// unsupported ones, which would otherwise reach the build or be dropped unseen.
func (f *Flags) withDefaults(value string) (*Flags, error) {
	args, err := gocmd.SplitFlags(value)
	if err != nil {
		return nil, err
	}
	merged := new(Flags)
	for _, arg := range args {
		name, value, _ := splitFlag(arg)
		spec := flagSpecs[name]
		if on, err := strconv.ParseBool(value); spec.role == unsupported && spec.boolean && err == nil && !on {
			continue
		}
		if spec.role == forBinary || spec.role == unsupported || slices.Contains([]string{"ldflags", "modfile", "p", "race", "tags"}, name) {
			if _, _, err := merged.Take([]string{arg}); err != nil {
				return nil, fmt.Errorf("in GOFLAGS: %w", err)
			}
		}
	}
	if merged.values == nil {
		return f, nil
	}
	maps.Copy(merged.values, f.values)
	merged.custom = f.custom
	return merged, nil
}

// Value returns the last value given for a flag, or "".
func (f *Flags) Value(name string) string {
	if values := f.values[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// IsSet reports whether a boolean flag is on.
func (f *Flags) IsSet(name string) bool {
	on, _ := strconv.ParseBool(f.Value(name))
	return on
}

// AreCacheable reports whether go test would cache a pass under these flags.
func (f *Flags) AreCacheable() bool {
	return f.Value("count")+f.Value("shuffle") == "" && len(f.custom) == 0
}

// BinaryArgs returns the flags as a test binary takes them.
func (f *Flags) BinaryArgs() []string { return append(f.args(forBinary, "-test."), f.custom...) }

// With returns a copy of f in which a flag has the given value.
func (f *Flags) With(name, value string) *Flags {
	values := map[string][]string{}
	maps.Copy(values, f.values)
	values[name] = []string{value}
	return &Flags{values, f.custom}
}

// Only returns a copy of f that selects the named test or subtest.
func (f *Flags) Only(test string) *Flags {
	pattern := exactly(test)
	// A pattern of the user's that goes deeper still has to hold.
	if levels := strings.Split(f.Value("run"), "/"); len(levels) > strings.Count(test, "/")+1 {
		if strings.ContainsAny(f.Value("run"), `|([\`) {
			return f // the slashes may not all divide levels of one pattern
		}
		pattern += "/" + strings.Join(levels[strings.Count(test, "/")+1:], "/")
	}
	return f.With("run", pattern)
}

// Without returns a copy of f that also skips the named top-level tests.
func (f *Flags) Without(tests []string) *Flags {
	// Without the parentheses, package testing would compile each name again for each test.
	pattern := "^(" + strings.ReplaceAll(regexp.QuoteMeta(strings.Join(tests, " ")), " ", "|") + ")$"
	if skip := f.Value("skip"); skip != "" {
		pattern = skip + "|" + pattern
	}
	return f.With("skip", pattern)
}

func exactly(test string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
}

// Timeout returns the time limit of a test binary, or 0 if it has none.
func (f *Flags) Timeout() time.Duration {
	if timeout, err := time.ParseDuration(f.Value("timeout")); err == nil {
		return max(timeout, 0)
	}
	return 10 * time.Minute
}

// Args returns a command line that [Flags.TakeAll] reads back as f.
func (f *Flags) Args() []string {
	args := append(f.args(forBuild, "-"), f.args(forBinary, "-")...)
	if len(f.custom) > 0 {
		args = append(append(args, "-args"), f.custom...)
	}
	return args
}

func (f *Flags) args(r role, prefix string) []string {
	var args []string
	for _, name := range slices.Sorted(maps.Keys(f.values)) {
		if spec := flagSpecs[name]; spec.role == r {
			for _, value := range f.values[name] {
				if spec.boolean && value == "true" {
					args = append(args, prefix+name)
				} else {
					args = append(args, prefix+name+"="+value)
				}
			}
		}
	}
	return args
}
