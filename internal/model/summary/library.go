package summary

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file summarises the functions that package known has a row for.

// calleeName returns the known.Name of the function that x calls, or "".
func (a *Analysis) calleeName(x ast.Expr) string {
	if call, ok := ast.Unparen(x).(*ast.CallExpr); ok {
		return a.prog.NameOf(a.prog.Callee(call))
	}
	return ""
}

// IsLog reports whether call, its operands aside, only writes to a log.
func (a *Analysis) IsLog(call *ast.CallExpr) bool {
	if name := a.builtin(call); name != "" {
		return name == "print" || name == "println"
	}
	fn := a.prog.Callee(call)
	return fn != nil && known.IsLog(fn) && !known.NeverReturns(fn)
}

// callLibrary adds a call of fn, and reports true, if package known says what it does.
func (w *walker) callLibrary(fn *types.Func, s site) bool {
	name := w.prog.NameOf(fn)
	conduct, target := w.prog.ConductOf(fn)
	switch conduct {
	case known.Unknown:
		return false
	case known.Logs:
		w.Logs = true
		return true
	case known.Locks:
		w.locks, w.Panics = true, true
		return true
	case known.Unlocks:
		w.unlocks, w.Yields, w.Panics = true, true, true
		return true
	}
	w.Panics = w.Panics || conduct != known.Computes || known.MayPanic(name)
	w.Yields = w.Yields || known.Synchronises(name)

	changed := s.param(target + 1)
	if row, ok := known.ConcurrentMapOp(name); ok {
		w.useConcurrentMap(row, s)
		return true
	}
	for i, o := range s.operands {
		// What a function changes, it reads only for its result: n.Add(1).
		if i != target || !conduct.HasTarget() || s.uses && conduct == known.Changes && program.HasData(fn.Signature().Results()) {
			w.readAll(o)
		}
		if known.IsFormatting(fn) {
			w.callImplicitly(o, "String", "Error")
		}
	}
	switch conduct {
	case known.ReadsFiles:
		w.add(Access{Class: effect.Class{Kind: effect.Files}, Action: reading})
	case known.Changes:
		w.change(fn, changed, s)
	case known.Writes:
		w.write(changed, false)
		if known.Templates[name] {
			w.unread(fn.Name(), nil) // it calls whatever the template names
		}
	case known.PrintsOut:
		w.write(operand{at: place.Ref{Kind: place.Global, Global: known.Stdout}}, false)
	case known.Waits:
		w.communicates("calls " + displayName(fn))
	case known.Aborts:
		w.Aborts = true
	case known.Reports:
		w.Reports = true
	}
	// Any type can have a method called Write. If its code is here, that counts too.
	return w.prog.Decl(fn) == nil || known.IsStandard(fn.Pkg())
}

// useConcurrentMap gives a method of sync.Map, or its like, the access of a plain map.
func (w *walker) useConcurrentMap(op known.MapOp, s site) {
	entry := Access{Class: effect.Class{Kind: effect.Entry, Type: "concurrent map"}, Base: s.param(1).base, At: s.param(1).at}
	if op.HasKey() {
		entry.Key = s.param(2).key
	}
	switch op {
	case known.StoresEntry:
		entry.Op = effect.Insert
	case known.DeletesEntry:
		entry.Op = effect.Delete
	case known.ClearsEntries:
		entry.Op = effect.Clear
	default:
		entry.Op = effect.Read
	}
	if w.add(entry); s.uses { // LoadOrStore
		entry.Op = effect.Read
		w.add(entry)
	}
}

// change adds what fn does to the operand that its row names.
func (w *walker) change(fn *types.Func, changed operand, s site) {
	name := w.prog.NameOf(fn)
	// Most of these change only a part of it, and so replace nothing.
	action := effect.Action{Op: effect.Assign, Maybe: true}
	switch _, sorts := known.Sorts[name]; {
	case sorts:
		action = w.sorting(changed, s)
	case known.Empties(fn, name):
		action = effect.Action{Op: effect.Clear}
	case name == known.Truncate:
		action = effect.Action{Op: effect.Clear, Maybe: s.call == nil || !w.isZero(s.call.Args[0])}
	case name == known.MapsDeleteFunc:
		action = effect.Action{Op: effect.Delete, Maybe: true}
	case known.Counts(name):
		action = effect.Action{Fold: effect.Sum, Operator: token.ADD}
	case known.Pushes[name], known.Heaps[name] == known.HeapPush && program.IsList(program.Pointee(changed.typ)):
		action = effect.Action{Fold: effect.Append}
	}
	w.contents(changed, action, 0)
	// A decoder fills the maps and pointers that it finds in its target.
	if pointer, ok := program.Core(changed.typ).(*types.Pointer); ok && action.Fold == effect.Replace && action.Op == effect.Assign {
		w.beyond(pointer.Elem(), Access{Action: action, Base: changed.base, At: changed.at})
	}
}

func (a *Analysis) isZero(x ast.Expr) bool {
	value := a.info.Types[x].Value
	return value != nil && value.String() == "0"
}

// sorting returns the action of the sort at s. It reads the comparator only if
// the sorted slice is of interest to a caller, since that needs SSA.
func (w *walker) sorting(sorted operand, s site) effect.Action {
	if sorted.at.Kind == place.Nowhere || s.call == nil {
		return swapping
	}
	f := w.prog.DeclAt(s.call.Pos()).Func()
	if f == nil {
		return swapping
	}
	for instr := range f.Instructions() {
		if instr, ok := instr.(ssa.CallInstruction); ok && instr.Common().Pos() == s.call.Lparen {
			if row, ok := known.Sorts[f.Call(instr).Name]; ok {
				return effect.Action{Op: effect.Sort, Comparison: effect.ComparisonOf(f, f.Call(instr), row)}
			}
		}
	}
	return swapping
}

// write adds a write of text or bytes to writer.
func (w *walker) write(writer operand, maybe bool) {
	action := effect.Action{Fold: effect.Concat, Maybe: maybe}
	if writer.typ != nil && known.IsBuffer(writer.typ) {
		w.buffer(writer, action)
		return
	}
	// A writer that the scope has made may still pass everything on to one that it has not.
	w.add(Access{Class: effect.Class{Kind: effect.Stream}, Action: action, Base: max(writer.base, 0), At: writer.at})
	isPlain := writer.typ != nil && (known.WriterSink(writer.typ) == known.Hash || known.TypeName(writer.typ) == "os.File")
	w.Trusts = w.Trusts || writer.at.Global != known.Stdout && !isPlain
}

// callImplicitly adds the package's own methods that the library may call on o.
func (w *walker) callImplicitly(o operand, names ...string) {
	if _, basic := o.typ.(*types.Basic); basic || o.typ == nil {
		return
	}
	for _, name := range names {
		found, _, _ := types.LookupFieldOrMethod(o.typ, true, nil, name)
		method, ok := found.(*types.Func)
		switch {
		case !ok:
		case w.prog.Decl(method.Origin()) != nil:
			w.callFunc(method.Origin(), site{uses: true})
		case known.IsAbstract(method) && name == "String":
			w.callFunc(method.Origin(), site{uses: true})
		}
	}
}
