// Package summary says what code does: all that it reads, changes and calls, and
// whether that list is complete. Proofs and fixes rest on it.
//
// A summary errs towards too much. A call whose code cannot be read makes it
// incomplete, and so does a size limit. Nothing is taken from a function's name.
//
// It is read from syntax, since it is needed for every dependency, and takes all the
// code that it is shown to run, so it needs no control flow. [Analysis.Effects]
// restates it for an instruction.
package summary

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A Summary holds all that some code can do, apart from using memory that it has
// allocated itself.
type Summary struct {
	Accesses []Access `json:"m,omitempty"`
	// Action is something that it does beyond memory, such as "sends on a channel".
	Action string `json:"a,omitempty"`

	// Unread names a call whose code is not statically known. The rest of the
	// summary covers those of its implementations that are.
	Unread string `json:"u,omitempty"`
	// Commands says that it makes such a call for its effect alone.
	Commands bool `json:"c,omitempty"`
	// Unbounded says that it can do anything at all. Action then tells why.
	Unbounded bool `json:"x,omitempty"`

	// Logs says that it calls a logging library, and Reports a testing library.
	Logs    bool `json:"-"`
	Reports bool `json:"e,omitempty"`
	// Trusts says that it writes to a writer which may be anyone's. That is taken to do
	// only what its interface promises.
	Trusts bool `json:"t,omitempty"`

	// Yields says that it can let another goroutine at the memory that it uses.
	Yields bool `json:"y,omitempty"`
	// Unlocks says that it does so by releasing a lock.
	Unlocks bool `json:"r,omitempty"`
	// KeepsLock says that it takes a lock and releases none, or the reverse.
	KeepsLock bool `json:"l,omitempty"`

	// Aborts says that it calls panic, or a function that ends the process.
	Aborts bool `json:"q,omitempty"`
	// Panics says that it can do that or, say, dereference nil.
	Panics bool `json:"p,omitempty"`

	// Allocates says that the first result of a function is always new memory, or nil.
	Allocates bool `json:"n,omitempty"`

	recursive []*types.Func // callees whose own summaries were unfinished
}

// An Access is a use of memory.
type Access struct {
	effect.Class
	effect.Action
	// These count a function's parameters from 1, receiver first. For a [Scope],
	// they are 1 for the key and 2 for the value.
	Base int `json:"b,omitempty"` // the pointer, slice or map that the memory is directly in
	Key  int `json:"i,omitempty"` // the key of an entry
	// At is the [effect.Effect] Target of a change, if a function's callers can name it.
	At place.Ref `json:"at,omitzero"`
}

// The parameters of a [Scope].
const (
	loopKey   = 1
	loopValue = 2
)

// Changes reports whether a is anything but a read.
func (a Access) Changes() bool { return a.Op != effect.Read }

// Removes reports whether a can take an entry out of a map.
func (a Access) Removes() bool { return a.Op == effect.Delete || a.Op == effect.Clear }

// AtOwnKey reports whether a, in the summary of a loop's body, is at the loop's key.
func (a Access) AtOwnKey() bool { return a.Key == loopKey }

func (a Access) isPlaced() bool { return a.At.Kind != place.Nowhere }

// IsComplete reports whether all the code behind s has been read.
func (s Summary) IsComplete() bool { return !s.Unbounded && s.Unread == "" }

// IsPure reports whether s is known to do nothing but read and log.
func (s Summary) IsPure() bool { return s.IsComplete() && s.Effect() == "" && !s.Aborts }

// Effect words something that s changes or does, or returns "" if it does
// nothing but read and log. It does not vouch for what is Unread.
func (s Summary) Effect() string {
	switch i := slices.IndexFunc(s.Accesses, Access.Changes); {
	case s.Action != "":
		return s.Action
	case i >= 0 && s.Accesses[i].Kind == effect.Stream:
		return "writes to a stream"
	case i >= 0:
		return "changes " + s.Accesses[i].String()
	case s.KeepsLock:
		return "takes or releases a lock"
	case s.Reports:
		return "reports to a test"
	}
	return ""
}

// Sees returns something that s reads for one entry of a loop and that work can
// change for another, or "". Both are summaries within the loop's [Scope].
func (s Summary) Sees(work Summary) string {
	for _, read := range s.Accesses {
		ownValue := read.Base == loopValue
		if work.Unbounded && !ownValue && !read.AtOwnKey() {
			return read.String()
		}
		for _, change := range work.Accesses {
			sameEntry := read.AtOwnKey() && change.AtOwnKey() || ownValue && change.Base == loopValue
			if change.Changes() && read.Overlaps(change.Class) && !sameEntry {
				return read.String()
			}
		}
	}
	return ""
}

// Entries returns the accesses of s that may be to a map of type t.
func (s Summary) Entries(t types.Type) []Access {
	entry := effect.EntryOf(t)
	return slices.DeleteFunc(slices.Clone(s.Accesses), func(a Access) bool { return !a.Overlaps(entry) })
}

// Assigns reports whether the code that s has read can assign to the variable
// or field of the given name and type. The name is "" for what a pointer refers to.
func (s Summary) Assigns(name string, t types.Type) bool {
	variable := effect.Class{Name: name, Type: effect.TypeName(t)}
	return slices.ContainsFunc(s.Accesses, func(a Access) bool { return a.Changes() && a.Overlaps(variable) })
}

// Imports tells what the functions of other packages do.
type Imports interface {
	// Summary returns nil for a function of which nothing is known.
	Summary(*types.Func) *Summary
}

// An Analysis summarises the code of one package, on demand. It is not safe for concurrent use.
type Analysis struct {
	prog    *program.Program
	info    *types.Info
	imports Imports

	functions map[ast.Node]*Summary // nil while one is being worked out
	calls     map[*program.Call]*Summary
	effects   map[ssa.Instruction][]effect.Effect
	parts     map[namedType][]effect.Class
	spare     [][]Access // room that finished walkers have grown, for the next ones
}

// NewAnalysis returns an analysis of prog.
func NewAnalysis(prog *program.Program, imports Imports) *Analysis {
	return &Analysis{
		prog:      prog,
		info:      prog.Info,
		imports:   imports,
		functions: map[ast.Node]*Summary{},
		calls:     map[*program.Call]*Summary{},
		effects:   map[ssa.Instruction][]effect.Effect{},
		parts:     map[namedType][]effect.Class{},
	}
}

// A Scope is the code from whose outside a summary is seen.
type Scope struct {
	// Node declares the variables whose use leaves no trace.
	Node ast.Node
	// Key and Value are those of the loop whose body Node is, or nil.
	Key, Value *types.Var
	// Temporary accepts further variables to leave out. It may be nil.
	Temporary func(*types.Var) bool
	// Omit is code to leave out, or nil.
	Omit ast.Node
	// NonNil accepts the pointers and maps that are known not to be nil. It may be nil.
	NonNil func(ast.Expr) bool
	// Answers holds calls with the result that each is known to return. What such a
	// call does only on its path to the opposite result is left out.
	Answers map[*ast.CallExpr]bool
}

// Of returns the summary of code, which is in scope.
func (a *Analysis) Of(scope Scope, code ast.Node) Summary {
	w := a.newWalker(scope, []*types.Var{scope.Key, scope.Value})
	w.walk(code)
	return w.finish()
}

// OfFunc returns the summary of a call of fn, in terms of its parameters.
func (a *Analysis) OfFunc(fn *types.Func) Summary {
	w, s := a.newWalker(Scope{}, nil), site{uses: true}
	for i, param := range program.Params(fn) {
		s.params = append(s.params, nthOperand(i, param.Type()))
	}
	s.operands = s.params
	w.Allocates = w.callFunc(fn, s)
	return w.finish()
}

// OfValue returns the summary of a call of the function value x.
func (a *Analysis) OfValue(x ast.Expr) Summary {
	w := a.newWalker(Scope{Node: x}, nil)
	w.walk(x)
	w.callIfFunc(x)
	return w.finish()
}
