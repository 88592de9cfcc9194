package summary

import (
	"go/ast"
	"go/types"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file turns expressions into accesses.

// access records that x is read or assigned.
func (w *walker) access(x ast.Expr, action effect.Action) {
	if x == nil {
		return
	}
	a, ok := w.locate(x)
	if !ok || a.Base == private {
		return
	}
	a.Action = action
	switch {
	case a.Kind == effect.Entry && a.Changes():
		m := ast.Unparen(x).(*ast.IndexExpr).X
		a.Op, a.At = effect.Insert, w.ref(m, 0)
		w.add(a)
		w.Panics = w.Panics || !w.isNonNil(m)
	case a.Kind == effect.Entry:
		w.add(a)
	default:
		if a.Changes() {
			a.At = w.ref(x, 0)
		}
		w.variable(a, w.info.TypeOf(x))
	}
}

type namedType struct {
	name string
	typ  types.Type
}

// variable adds a, which is to a variable of type t, as an access to each of its parts.
func (w *walker) variable(a Access, t types.Type) {
	v := namedType{a.Name, t}
	parts, ok := w.parts[v]
	if !ok {
		parts = effect.PartsOf(a.Name, t)
		w.parts[v] = parts
	}
	for _, a.Class = range parts {
		w.add(a)
	}
}

// locate returns the memory that x stands for, if any, and walks the operands that lead there.
func (w *walker) locate(x ast.Expr) (a Access, ok bool) {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		v, ok := w.info.Uses[x].(*types.Var)
		if !ok || v.IsField() { // the key of a struct literal
			return a, false
		}
		if w.isTemporary(v) {
			a.Base = private
		}
		a.Name = v.Name()
		return a, true
	case *ast.SelectorExpr:
		return w.locateField(x)
	case *ast.StarExpr:
		if w.info.Types[x].IsType() {
			return a, false
		}
		return Access{Base: w.follow(x.X)}, true
	case *ast.IndexExpr:
		return w.locateElement(x)
	default:
		w.walk(x)
		return a, false
	}
}

func (w *walker) locateField(x *ast.SelectorExpr) (a Access, ok bool) {
	selection := w.info.Selections[x]
	switch {
	case selection == nil: // a member of a package
		return w.locate(x.Sel)
	case selection.Kind() != types.FieldVal:
		w.walk(x.X)
		return a, false
	case throughEmbeddedPointer(selection):
		w.walk(x.X)
		w.Panics = true
	case selection.Indirect():
		a.Base = w.follow(x.X)
	default:
		if a, ok = w.locate(x.X); !ok || a.Kind == effect.Entry {
			return w.copyOf(a, ok)
		}
	}
	a.Name = x.Sel.Name
	return a, true
}

// copyOf handles the m[k] in m[k].f, whose parts cannot be assigned.
func (w *walker) copyOf(entry Access, ok bool) (Access, bool) {
	if ok {
		entry.Action = reading
		w.add(entry)
	}
	return Access{}, false
}

func throughEmbeddedPointer(selection *types.Selection) bool {
	t := selection.Recv()
	for _, i := range selection.Index()[:len(selection.Index())-1] {
		fields, ok := program.Pointee(t).(*types.Struct)
		if !ok {
			return true
		}
		t = fields.Field(i).Type()
		if _, isPointer := t.Underlying().(*types.Pointer); isPointer {
			return true
		}
	}
	return false
}

func (w *walker) locateElement(x *ast.IndexExpr) (a Access, ok bool) {
	w.walk(x.Index)
	switch t := w.underlying(x.X).(type) {
	case *types.Map:
		w.walk(x.X)
		w.Panics = w.Panics || w.mayNotCompare(x.Index)
		return Access{Class: effect.EntryOf(t), Base: w.base(x.X), Key: w.key(x.Index)}, true
	case *types.Signature, nil: // an instance of a generic function or type
		return a, false
	case *types.Array:
		if a, ok = w.locate(x.X); !ok || a.Kind == effect.Entry {
			a, ok = w.copyOf(a, ok)
		}
	case *types.Basic:
		w.walk(x.X)
	default:
		a.Base, ok = w.follow(x.X), true
	}
	a.Name, w.Panics = effect.Element, true
	return a, ok
}

// follow walks the pointer or slice x, and returns the Base of what it refers to.
func (w *walker) follow(x ast.Expr) int {
	w.walk(x)
	base := w.base(x)
	w.Panics = w.Panics || !w.isNonNil(x)
	return base
}

func (w *walker) isNonNil(x ast.Expr) bool { return w.scope.NonNil != nil && w.scope.NonNil(x) }

// contents records an access to what o refers to directly: a map's entry, at the
// given parameter if that is not 0, a slice's elements, or a pointer's variable.
func (w *walker) contents(o operand, action effect.Action, key int) {
	if o.base == private {
		return
	}
	if o.typ != nil && known.IsBuffer(o.typ) {
		w.buffer(o, action)
		return
	}
	a := Access{Action: action, Base: o.base, At: o.at}
	switch t := program.Core(o.typ).(type) {
	case *types.Basic:
	case *types.Map:
		a.Class, a.Key = effect.EntryOf(t), key
		if a.Op == effect.Assign {
			a.Op = effect.Insert
		}
		w.add(a)
	case *types.Slice:
		if a.Name = effect.Element; a.Op == effect.Assign {
			a.At = a.At.Join(place.AnyElement)
		}
		w.variable(a, t.Elem())
	case *types.Pointer:
		a.Name = o.name
		w.variable(a, t.Elem())
	default:
		// An interface can hold any kind of reference.
		w.add(a)
		if a.Kind, a.At = effect.Entry, (place.Ref{}); a.Changes() {
			a.Op = effect.Clear
		}
		w.add(a)
	}
}

// readAll records a read of all that o leads to, as far as its type tells.
func (w *walker) readAll(o operand) {
	switch t := program.Core(o.typ).(type) {
	case nil:
	case *types.Pointer:
		w.contents(o, reading, 0)
		w.beyond(t.Elem(), Access{Action: reading})
	case *types.Slice:
		w.contents(o, reading, 0)
		w.beyond(t.Elem(), Access{Action: reading})
	case *types.Map:
		w.contents(o, reading, 0)
		w.beyond(t.Elem(), Access{Action: reading})
	case *types.Interface:
		// One with methods is read by calling them, which is accounted for where it happens.
		if t.Empty() {
			w.contents(o, reading, 0)
		} else if known.IsBuffer(o.typ) {
			w.buffer(o, reading)
		}
	default:
		w.beyond(o.typ, Access{Action: reading})
	}
}

// beyond records an access like a to all that a value of type t refers to.
func (w *walker) beyond(t types.Type, a Access) {
	const maxDepth = 3
	// A node of a tree may refer to its own type dozens of times.
	type step struct {
		fields *types.Struct
		depth  int
	}
	seen := map[step]bool{}
	var visit func(t types.Type, depth int)
	visit = func(t types.Type, depth int) {
		if depth > maxDepth {
			w.contents(operand{base: a.Base, at: a.At}, a.Action, 0)
			return
		}
		switch u := program.Core(t).(type) {
		case *types.Struct:
			if !known.IsStandardType(t) && !seen[step{u, depth}] {
				seen[step{u, depth}] = true
				for field := range u.Fields() {
					visit(field.Type(), depth)
				}
			}
		case *types.Map:
			entry := a
			entry.Class = effect.EntryOf(u)
			w.add(entry)
			visit(u.Elem(), depth+1)
		case *types.Pointer:
			w.variable(a, u.Elem())
			visit(u.Elem(), depth+1)
		case *types.Slice:
			element := a
			element.Name = effect.Element
			w.variable(element, u.Elem())
			visit(u.Elem(), depth+1)
		case *types.Array:
			visit(u.Elem(), depth)
		}
	}
	visit(t, 0)
}

// underlying returns the core type of the value x, or nil if x is no value.
func (a *Analysis) underlying(x ast.Expr) types.Type {
	if a.info.Types[x].IsType() {
		return nil
	}
	return program.Core(a.info.TypeOf(x))
}

// buffer records an access to the contents of a buffer or a hash.
func (w *walker) buffer(o operand, action effect.Action) {
	w.add(Access{Class: bufferClass, Action: action, Base: o.base, At: o.at})
}

// Most hashes are behind an interface, so all buffers are of one class.
var bufferClass = effect.Class{Name: "a buffer", Type: "a buffer"}
