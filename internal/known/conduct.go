package known

import (
	"go/types"
	"regexp"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/lazyregexp"
)

// This file bounds what the standard library can do, for the proofs that fixes
// need. A function without a row is taken to do more than any that has one.

// A Conduct is all that a library function does.
type Conduct int

// The conducts.
const (
	Acts       Conduct = iota // anything, to the outside world and to its arguments
	Computes                  // it reads its arguments, and calls those that are functions
	ReadsFiles                // it also reads the file system
	Changes                   // it also changes what one argument refers to
	Writes                    // it also writes to one argument, a buffer or a stream
	Outputs                   // it also writes to standard output, or waits
	Aborts                    // it ends the goroutine or the process
	Locks
	Unlocks
)

type conductRow struct {
	conduct Conduct
	names   func() *regexp.Regexp // "Func" or "Type.Method"
	target  int                   // the argument that it changes
}

func row(conduct Conduct, names string) conductRow {
	return conductRow{conduct: conduct, names: lazyregexp.New(`^(?:` + names + `)$`)}
}

var (
	allCompute  = []conductRow{row(Computes, `.*`)}
	hashPackage = []conductRow{row(Computes, `New\w*|Sum\w*|Checksum\w*|\w+\.(Sum\d*|Size|BlockSize)`)}
	textPackage = []conductRow{
		row(Computes, `\w+|(Buffer|Builder)\.(Bytes|Cap|Len|String)|Replacer\.Replace`),
		row(Changes, `(Buffer|Builder)\.(Grow|Reset|Truncate)`),
	}
)

// conducts has the rows of each package. The first that matches counts.
var conducts = map[string][]conductRow{
	"":                allCompute, // error.Error
	"bytes":           textPackage,
	"cmp":             allCompute,
	"context":         {row(Computes, `Background|Cause|TODO|With\w+|Context\.\w+`)},
	"crypto/md5":      hashPackage,
	"crypto/sha1":     hashPackage,
	"crypto/sha256":   hashPackage,
	"crypto/sha512":   hashPackage,
	"encoding/base64": {row(Computes, `Encoding\.(DecodeString|EncodeToString)`)},
	"encoding/hex":    {row(Computes, `DecodeString|EncodeToString`)},
	"encoding/json":   {row(Computes, `Marshal|MarshalIndent|Valid`), {Changes, lazyregexp.New(`^Unmarshal$`), 1}},
	"errors":          {row(Computes, `AsType|Is|Join|New|Unwrap`), {Changes, lazyregexp.New(`^As$`), 1}},
	"fmt":             {row(Computes, `Errorf|Sprint\w*|Stringer\.String`), row(Outputs, `Print\w*`)},
	"hash":            hashPackage,
	"hash/crc32":      hashPackage,
	"hash/fnv":        hashPackage,
	"html":            allCompute,
	"io/fs":           {row(Computes, `(DirEntry|FileInfo|FileMode)\.\w+`), row(ReadsFiles, `Glob|ReadDir|ReadFile|Stat`)},
	"log":             {row(Aborts, `(Logger\.)?(Fatal|Panic)\w*`)},
	"maps":            {row(Changes, `Clear|Copy|DeleteFunc|Insert`), row(Computes, `.*`)},
	"math":            allCompute,
	"math/bits":       allCompute,
	"net":             {row(Computes, `JoinHostPort|Parse\w+|SplitHostPort|IP\.(Equal|Is\w+|String|To\d+)|IPNet\.(Contains|String)`)},
	"net/http":        {row(Computes, `CanonicalHeaderKey|StatusText|Header\.(Clone|Get|Values)`), row(Changes, `Header\.(Add|Del|Set)`)},
	"net/netip":       {row(Changes, `\w+\.Unmarshal\w+`), row(Computes, `.*`)},
	"net/textproto":   {row(Computes, `CanonicalMIMEHeaderKey`)},
	"net/url":         {row(Computes, `\w+|URL\.(Hostname|Port|Query|String)|Values\.(Encode|Get|Has)`), row(Changes, `Values\.\w+`)},
	"os":              {row(Computes, `Getenv|Is\w+|LookupEnv`), row(ReadsFiles, `Lstat|ReadDir|Readlink|Stat`), row(Aborts, `Exit`)},
	"path":            allCompute,
	"path/filepath":   {row(ReadsFiles, `Abs|EvalSymlinks|Glob|Walk\w*`), row(Computes, `.*`)},
	"reflect":         {row(Computes, `DeepEqual|TypeFor|TypeOf|ValueOf|Type\.\w+|Value\.(Bool|Float|Int|Is\w+|Kind|String|Type|Uint)`)},
	"regexp":          {row(Computes, `(Must)?Compile|MatchString|QuoteMeta|Regexp\.((Find|Match)(All)?(String)?(Submatch)?(Index)?|ReplaceAll\w*|Split|String)`)},
	"runtime":         {row(Aborts, `Goexit`)},
	"slices":          {row(Changes, `Append\w+|Compact\w*|Delete\w*|Insert|Replace|Reverse|Sort|Sort(Stable)?Func`), row(Computes, `.*`)},
	"sort":            {row(Changes, `Float64s|Ints|Slice|SliceStable|Strings`), row(Computes, `Search\w*`)},
	"strconv":         {row(Changes, `Append\w+`), row(Computes, `.*`)},
	"strings":         textPackage,
	"sync":            {row(Locks, `\w+\.R?Lock`), row(Unlocks, `\w+\.R?Unlock`), row(Computes, `Map\.(Load|Range)`), row(Changes, `Map\.\w+`)},
	"sync/atomic":     {row(Computes, `(\w+\.)?Load\w*`), row(Changes, `.*`)},
	"testing":         {row(Aborts, `\w+\.(FailNow|Fatalf?|Skip\w*)`), row(Computes, `\w+\.(Helper|Name)`)},
	"time":            {row(Outputs, `Sleep`), row(Changes, `Time\.(GobDecode|Unmarshal\w+)`), row(Computes, `Date|Now|Parse\w*|Since|Unix\w*|Until|(Duration|Month|Time|Weekday)\.\w+`)},
	"unicode":         allCompute,
	"unicode/utf8":    {row(Changes, `AppendRune|EncodeRune`), row(Computes, `.*`)},
}

// ConductOf returns the conduct of the function with the given [Name], and the
// argument that it changes.
func ConductOf(name string) (conduct Conduct, target int) {
	if host, _, ok := strings.Cut(name, "/"); ok && strings.Contains(host, ".") && Renders(name) {
		return Computes, 0
	}
	dir := strings.LastIndexByte(name, '/') + 1
	base, member, ok := strings.Cut(name[dir:], ".")
	if !ok {
		return Acts, 0
	}
	for _, row := range conducts[name[:dir+len(base)]] {
		if row.names().MatchString(member) {
			return row.conduct, row.target
		}
	}
	return Acts, 0
}

// MayPanic reports whether the named function, which Computes, panics on some arguments.
func MayPanic(name string) bool { return !neverPanics().MatchString(name) }

var neverPanics = lazyregexp.New(`^(cmp|errors|fmt|math|path|path/filepath|unicode)\.\w+$|^strconv\.(Atoi|Itoa|Quote)$|Canonical\w+Key$` +
	`|^strings\.(Contains|Cut|Equal|Fields|Has|Index|Join|LastIndex|Replace|Split|To|Trim)\w*$`)

// Synchronises reports whether the named function can hand memory over to another goroutine.
func Synchronises(name string) bool {
	conduct, _ := ConductOf(name)
	return strings.HasPrefix(name, "sync") && conduct != Locks
}

// Allocates reports whether the result of the named function is new memory.
func Allocates(name string) bool { return allocators().MatchString(name) }

var allocators = lazyregexp.New(`^(maps|slices)\.(Clone|Collect|Sorted\w*)$|^strings\.(Fields|Split)\w*$|^(crypto/\w+|hash/\w+)\.New\w*$`)

// CallsByName reports whether fn runs a template, which calls whatever it names.
func CallsByName(fn *types.Func) bool { return packagePath(fn.Pkg()) == "text/template" }

// IsBuffer reports whether writing to a value of type t only changes that value.
func IsBuffer(t types.Type) bool { return buffers[TypeName(t)] }

var buffers = setOf("", "bytes.Buffer strings.Builder")

// IsStream reports whether a value of type t is there to be read from or written
// to, so that what is given one consumes input or produces output.
func IsStream(t types.Type) bool {
	if t == nil {
		return false
	}
	if _, isChannel := t.Underlying().(*types.Chan); isChannel {
		return true
	}
	return streams[TypeName(t)] || transfersBytes(t, "Read") || transfersBytes(t, "Write")
}

var streams = setOf("", "bufio.Scanner database/sql.Rows text/scanner.Scanner", "encoding/", "csv.Reader gob.Decoder json.Decoder xml.Decoder")

// transfersBytes reports whether t has a method of the given name that takes a []byte.
func transfersBytes(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, ok := found.(*types.Func)
	if !ok || method.Signature().Params().Len() != 1 {
		return false
	}
	return types.Identical(method.Signature().Params().At(0).Type(), types.NewSlice(types.Typ[types.Byte]))
}

// InLibrary is like [IsStandard], but is false for a module whose path has no dot.
func InLibrary(pkg *types.Package) bool {
	first, _, _ := strings.Cut(packagePath(pkg), "/")
	return pkg == nil || libraryRoots[first] || strings.HasPrefix(pkg.Path(), "vendor/")
}

var libraryRoots = setOf("", "archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag "+
	"fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp runtime slices sort strconv "+
	"strings structs sync syscall testing text time unicode unique unsafe weak")
