package known

import (
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// This file bounds what libraries do. Any other function is summarised from its
// source, or is unknown.

// A Conduct is all that a library function does.
type Conduct int

// The conducts.
const (
	Unknown    Conduct = iota // it has no row
	Computes                  // it reads its arguments, and calls those that are functions
	ReadsFiles                // it also reads the file system
	Changes                   // it also changes what one argument refers to
	Writes                    // it also writes to one argument, a buffer or a stream
	PrintsOut                 // it also writes to standard output
	Waits                     // for the clock, or for other goroutines
	Aborts                    // it ends the goroutine or the process
	Logs
	Reports // it runs a test, or records its verdict
	Locks
	Unlocks
)

// HasTarget reports whether c changes one of the arguments.
func (c Conduct) HasTarget() bool { return c == Changes || c == Writes }

type conductRow struct {
	conduct Conduct
	names   *regexp.Regexp // "Func" or "Type.Method"
	target  int            // the argument that it changes
}

func row(conduct Conduct, names string) conductRow {
	return conductRow{conduct: conduct, names: regexp.MustCompile(`^(?:` + names + `)$`)}
}

var (
	allCompute  = []conductRow{row(Computes, `.*`)}
	hashPackage = []conductRow{row(Computes, `New\w*|Sum\w*|Checksum\w*|\w+\.(Sum\d*|Size|BlockSize)`)}
	textPackage = []conductRow{
		row(Computes, `\w+|(Buffer|Builder)\.(Bytes|Cap|Grow|Len|String)|Replacer\.Replace`),
		row(Changes, `(Buffer|Builder)\.(Reset|Truncate)`),
	}
)

// conducts has the rows of each package. The first that matches counts.
var conducts = map[string][]conductRow{
	"":                allCompute, // error.Error
	"bytes":           textPackage,
	"cmp":             allCompute,
	"container/heap":  {row(Changes, `.*`)},
	"container/list":  {row(Changes, `List\.Push(Back|Front)`)},
	"context":         {row(Computes, `Background|Cause|TODO|With\w+|Context\.\w+`)},
	"crypto/md5":      hashPackage,
	"crypto/sha1":     hashPackage,
	"crypto/sha256":   hashPackage,
	"crypto/sha512":   hashPackage,
	"encoding/base64": {row(Computes, `Encoding\.(DecodeString|EncodeToString)`)},
	"encoding/hex":    {row(Computes, `DecodeString|EncodeToString`)},
	"encoding/json":   {row(Computes, `Marshal|MarshalIndent|Valid`), {Changes, regexp.MustCompile(`^Unmarshal$`), 1}},
	"encoding/xml":    {row(Computes, `Marshal|MarshalIndent`)},
	"errors":          {row(Computes, `AsType|Is|Join|New|Unwrap`), {Changes, regexp.MustCompile(`^As$`), 1}},
	"fmt":             {row(Computes, `Errorf|Sprint\w*`)},
	"hash":            hashPackage,
	"hash/crc32":      hashPackage,
	"hash/fnv":        hashPackage,
	"hash/maphash":    hashPackage,
	"html":            allCompute,
	"io/fs":           {row(Computes, `(DirEntry|FileInfo|FileMode)\.\w+`), row(ReadsFiles, `Glob|ReadDir|ReadFile|Stat`)},
	"maps":            {row(Changes, `Clear|Copy|DeleteFunc|Insert`), row(Computes, `.*`)},
	"math":            allCompute,
	"math/bits":       allCompute,
	"net":             {row(Computes, `JoinHostPort|Parse\w+|SplitHostPort|IP\.(Equal|Is\w+|String|To\d+)|IPNet\.(Contains|String)`)},
	"net/http":        {row(Computes, `CanonicalHeaderKey|StatusText|Header\.(Clone|Get|Values)`)},
	"net/netip":       {row(Changes, `\w+\.Unmarshal\w+`), row(Computes, `.*`)},
	"net/textproto":   {row(Computes, `CanonicalMIMEHeaderKey`)},
	"net/url":         {row(Computes, `\w+|URL\.(Hostname|Port|Query|String)|Values\.(Encode|Get|Has)`)},
	"os":              {row(Computes, `Expand|ExpandEnv|Getenv|Is\w+|LookupEnv`), row(ReadsFiles, `Lstat|ReadDir|ReadFile|Readlink|Stat`)},
	"path":            allCompute,
	"path/filepath":   {row(ReadsFiles, `Abs|EvalSymlinks|Glob|Walk\w*`), row(Computes, `.*`)},
	"reflect":         {row(Computes, `DeepEqual|TypeFor|TypeOf|ValueOf|Type\.\w+|Indirect|Zero|MapIter\.(Key|Value)|Value\.(Bool|Can\w+|Elem|Field\w*|Float|Index|Int|Interface|Is\w+|Kind|Len|MapIndex|MapKeys|NumField|String|Type|Uint)`)},
	"regexp":          {row(Computes, `(Must)?Compile|MatchString|QuoteMeta|Regexp\.((Find|Match)(All)?(String)?(Submatch)?(Index)?|ReplaceAll\w*|Split|String)`)},
	"runtime":         {row(Computes, `Gosched|KeepAlive`)},
	"slices":          {row(Changes, `Compact\w*|Delete\w*|Insert|Replace|Reverse|Sort|Sort(Stable)?Func`), row(Computes, `.*`)},
	"sort":            {row(Changes, `Float64s|Ints|Slice|SliceStable|Sort|Stable|Strings|\w+Slice\.Sort`), row(Computes, `Search\w*`)},
	"strconv":         allCompute,
	"strings":         textPackage,
	"sync":            {row(Locks, `\w+\.R?Lock`), row(Unlocks, `\w+\.R?Unlock`), row(Changes, `WaitGroup\.(Add|Done)`), row(Waits, `WaitGroup\.Wait`)},
	"sync/atomic":     {row(Computes, `(\w+\.)?Load\w*`), row(Changes, `.*`)},
	"time":            {row(Waits, `Sleep`), row(Changes, `Time\.(GobDecode|Unmarshal\w+)`), row(Computes, `Date|Now|Parse\w*|Since|Unix\w*|Until|(Duration|Month|Time|Weekday)\.\w+`)},
	"unicode":         allCompute,
	"unicode/utf8":    {row(Changes, `EncodeRune`), row(Computes, `.*`)},
}

// ConductOf returns the conduct of fn, whose [Name] is name, and the argument that it changes.
func ConductOf(fn *types.Func, name string) (conduct Conduct, target int) {
	if writer, ok := WritesTo(fn, name); ok {
		return Writes, writer
	}
	path := packagePath(fn.Pkg())
	switch _, isMapOp := ConcurrentMapOp(name); {
	case IsLog(fn) && !NeverReturns(fn):
		return Logs, 0
	case InTestingLibrary(fn):
		return Reports, 0
	case NeverReturns(fn):
		return Aborts, 0
	case Prints[name]:
		return PrintsOut, 0
	case isMapOp, Empties(fn, name):
		return Changes, 0
	case Views[name], Renders(name) && !IsStandard(fn.Pkg()):
		return Computes, 0
	}
	for _, row := range conducts[path] {
		if row.names.MatchString(name[len(path)+1:]) {
			return row.conduct, row.target
		}
	}
	return Unknown, 0
}

// IsLowLevel reports whether pkg is a part of the standard library whose source
// says too little of what it does to be worth reading.
func IsLowLevel(pkg *types.Package) bool {
	first, _, _ := strings.Cut(pkg.Path(), "/")
	return IsStandard(pkg) && (lowLevel[first] || strings.Contains(pkg.Path(), "internal"))
}

var lowLevel = setOf("", "crypto os reflect runtime sync syscall testing vendor")

// MayPanic reports whether the named function, which Computes, panics on some arguments.
func MayPanic(name string) bool { return !neverPanics.MatchString(name) }

var neverPanics = regexp.MustCompile(`^(cmp|errors|fmt|math|path|path/filepath|unicode)\.\w+$|^strconv\.(Atoi|Itoa|Quote)$|Canonical\w+Key$` +
	`|^strings\.(Contains|Cut|Equal|Fields|Has|Index|Join|LastIndex|Replace|Split|To|Trim)\w*$`)

// Synchronises reports whether the named function, which is no lock's, can hand memory over to another goroutine.
func Synchronises(name string) bool {
	_, isMapOp := ConcurrentMapOp(name)
	return isMapOp || strings.HasPrefix(name, "sync.") || strings.HasPrefix(name, "sync/")
}

// Allocates reports whether the result of the named function is new memory.
func Allocates(name string) bool { return allocators.MatchString(name) }

var allocators = regexp.MustCompile(`^((maps|slices)\.(Clone|Collect|Sorted\w*)|strings\.(Fields|Split)\w*|bytes\.(Clone|NewBufferString)|(crypto/\w+|hash/\w+)\.New\w*)$`)

// IsBuffer reports whether writing to a value of type t only changes that value.
func IsBuffer(t types.Type) bool { return buffers[TypeName(t)] || isHash(t) }

func isHash(t types.Type) bool {
	// Most types have no name, and no methods to look through.
	return namedType(t) != nil && hasMethod(t, "Sum") && hasMethod(t, "Write")
}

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
	return streams[TypeName(t)] || transfersBytes(t, "Read") || transfersBytes(t, "Write") ||
		slices.ContainsFunc([]string{"ReadByte", "ReadRune", "WriteByte", "WriteString"}, func(name string) bool { return hasMethod(t, name) })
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

// HasRow reports whether ConductOf says what fn does.
func HasRow(fn *types.Func) bool {
	conduct, _ := ConductOf(fn, Name(fn))
	return conduct != Unknown
}

// IgnoresContents reports whether fn only locks its argument, or makes room in it.
func IgnoresContents(fn *types.Func, name string) bool {
	conduct, _ := ConductOf(fn, name)
	return conduct == Locks || conduct == Unlocks || name == "strings.Builder.Grow" || name == "bytes.Buffer.Grow"
}
