package known

import (
	"go/types"
	"regexp"

	"github.com/mapmutcheck/mapmutcheck/internal/base/lazyregexp"
)

// This file holds what the fixes rely on. A wrong guess elsewhere costs a finding,
// but here it would damage code, so these tables are narrower. A function or method
// goes by its package's path and its own name, and a built-in has no path.

// IsPure reports whether a function only computes a result.
func IsPure(pkgPath, name string) bool {
	pure := pureFunctions[pkgPath]
	return pure != nil && pure().MatchString(name)
}

var pureFunctions = map[string]func() *regexp.Regexp{
	"":              lazyregexp.New(`^(append|cap|complex|imag|len|make|max|min|new|real)$`),
	"bytes":         lazyregexp.New(`^(Compare|Contains|Equal|Has|Index|Len|To|Trim)`),
	"cmp":           lazyregexp.New(`.`),
	"context":       lazyregexp.New(`^(Background|Cause|Deadline|Done|TODO|Value)$`),
	"errors":        lazyregexp.New(`^(Is|Join|New|Unwrap)$`),
	"fmt":           lazyregexp.New(`^(Errorf|Sprint)`),
	"math":          lazyregexp.New(`.`),
	"net/http":      lazyregexp.New(`^CanonicalHeaderKey$`),
	"net/textproto": lazyregexp.New(`^CanonicalMIMEHeaderKey$`),
	"path":          lazyregexp.New(`.`),
	"path/filepath": lazyregexp.New(`^(Base|Clean|Dir|Ext|FromSlash|IsAbs|Join|Match|Rel|Split|ToSlash)$`),
	"regexp":        lazyregexp.New(`^(Find|Match|ReplaceAllString$)`),
	"slices":        lazyregexp.New(`^(Clone|Compare|Contains|Equal|Index|Max|Min)$`),
	"strconv":       lazyregexp.New(`^(Atoi|Format|Itoa|Parse|Quote|Unquote)`),
	"strings":       lazyregexp.New(`^(Co|Cut|Equal|Fields$|Has|Index|Join|LastIndex|Len|Rep|Split|Title|To|Trim)`),
	"sync":          lazyregexp.New(`^Load$`),
	"sync/atomic":   lazyregexp.New(`^Load`),
	"time":          lazyregexp.New(`^(Add|Compare|Before|Equal|Format|IsZero|Now|Since|Sub|Unix|Until|UTC)|^After$|[sS]econds$`),
	"unicode":       lazyregexp.New(`.`),
}

// OnlyFormats reports whether fn does no more than spell out its arguments, or
// feed or read a hash, although it may be an interface's method or take one.
func OnlyFormats(fn *types.Func) bool {
	name := Name(fn)
	_, writes := WritesTo(fn, name)
	// A template calls whatever it names.
	return writes && packagePath(fn.Pkg()) != "text/template" || Renders(name) || Prints[name] || packagePath(fn.Pkg()) == "hash"
}

// IsLogVerb reports whether a logger's function of this name logs and returns, or
// builds an entry.
func IsLogVerb(name string) bool { return logVerb().MatchString(name) }

// IsLogPackageName reports whether a package of this name is for logging.
func IsLogPackageName(name string) bool { return logPackageNames[name] }

// IsLoggerType reports whether t, or what it points to, is named for a logger.
func IsLoggerType(t types.Type) bool {
	obj := namedType(t)
	return obj != nil && endsWithWord(obj.Name(), "logger")
}

var (
	logPackageNames = setOf("", "glog hclog klog log logger logging logr logrus slog zap zapcore zerolog")
	logVerb         = lazyregexp.New(`^(?i:trace|debug|info|notice|warn|warning|error|print|log|msg|send)(f|ln|w|S|Context|Attrs)?$` +
		`|^(V|With\w*|Named|Sugar|Any|Bool|Dur|Duration|Err|Int|Int64|Str|String|Stringer|KObj|KRef)$`)
)

// SurelyNeverReturns is like NeverReturns, but does not go by a name alone.
func SurelyNeverReturns(pkgPath, name string) bool { return certainFailures[pkgPath+"."+name] }

var certainFailures = setOf(
	".", "panic",
	"os.", "Exit",
	"log.", "Fatal Fatalf Fatalln Panic Panicf Panicln",
	"testing.", "Fatal Fatalf FailNow Skip Skipf SkipNow",
)

// SurelyNormalises is like IsNormalisation, but does not go by a name alone.
func SurelyNormalises(pkgPath, name string) bool { return normalisers[pkgPath+"."+name] }

var normalisers = setOf(
	"net/http.", "CanonicalHeaderKey",
	"net/textproto.", "CanonicalMIMEHeaderKey",
	"path.", "Base Clean",
	"path/filepath.", "Base Clean FromSlash ToSlash",
	"strings.", "ToLower ToUpper Trim TrimLeft TrimRight TrimSpace",
)

// IsListingName reports whether name is usual for a function that lists a collection.
func IsListingName(name string) bool { return listingName().MatchString(name) }

var listingName = lazyregexp.New(`^(Unsorted\w*|All|(Map|Get)?(Keys|Values)|(As|To)?(List|Slice)|Elements|Items|Members)$`)

// IsVisitorName reports whether name is usual for a function that calls its
// argument for each element.
func IsVisitorName(name string) bool { return visitorName().MatchString(name) }

var visitorName = lazyregexp.New(`^(?i:all|each|foreach|iter|range|visit|walk)`)
