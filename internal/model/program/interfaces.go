package program

import (
	"go/types"
	"iter"
	"slices"
)

// This file relates interfaces to their implementations, for the directives.

// IsUnordered reports whether a directive says that fn gives its result in no order.
func (p *Program) IsUnordered(fn *types.Func) bool {
	return fn != nil && (p.Declared.Unordered[fn] != nil || p.imports.Shape(fn).Unordered)
}

// ImplementsUnordered reports whether fn is the code behind an interface method in
// view that is declared to be unordered.
func (p *Program) ImplementsUnordered(fn *types.Func) bool {
	if fn == nil || fn.Signature().Recv() == nil {
		return false
	}
	return slices.ContainsFunc(p.interfaceMethods(fn.Name()), func(method *types.Func) bool {
		return p.IsUnordered(method) && Implementation(fn.Signature().Recv().Type(), method) == fn
	})
}

// interfaceMethods returns the methods of the given name that the interfaces in view declare.
func (p *Program) interfaceMethods(name string) []*types.Func {
	if p.abstract == nil {
		p.abstract = map[string][]*types.Func{}
		for t := range p.TypesInView() {
			if iface, ok := t.Underlying().(*types.Interface); ok {
				for method := range iface.ExplicitMethods() {
					p.abstract[method.Name()] = append(p.abstract[method.Name()], method)
				}
			}
		}
	}
	return p.abstract[name]
}

// TypesInView yields the types that the package declares or can name.
func (p *Program) TypesInView() iter.Seq[*types.Named] {
	return func(yield func(*types.Named) bool) {
		for _, pkg := range append([]*types.Package{p.Pkg}, p.Pkg.Imports()...) {
			for _, name := range pkg.Scope().Names() {
				obj, isType := pkg.Scope().Lookup(name).(*types.TypeName)
				if !isType || pkg != p.Pkg && !obj.Exported() {
					continue
				}
				if t, ok := obj.Type().(*types.Named); ok && !yield(t) {
					return
				}
			}
		}
	}
}

// Implementation returns the method by which t, or a pointer to it, implements an
// interface's method, or nil. Where either is generic, it is enough that t has
// methods of all the interface's names.
func Implementation(t types.Type, abstract *types.Func) *types.Func {
	if ptr, ok := t.(*types.Pointer); ok {
		t = ptr.Elem()
	}
	owner := abstract.Signature().Recv().Type()
	iface, ok := owner.Underlying().(*types.Interface)
	if !ok || types.IsInterface(t) {
		return nil
	}
	lookup := func(method *types.Func) *types.Func {
		obj, _, _ := types.LookupFieldOrMethod(t, true, method.Pkg(), method.Name())
		fn, _ := obj.(*types.Func)
		return fn
	}
	for method := range iface.Methods() {
		if lookup(method) == nil {
			return nil
		}
	}
	if !hasTypeParams(t) && !hasTypeParams(owner) && !types.Implements(types.NewPointer(t), iface) {
		return nil
	}
	return lookup(abstract).Origin()
}

func hasTypeParams(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.TypeParams().Len() > 0
}

// HasData reports whether a function with these results gives more than an error.
func HasData(results *types.Tuple) bool {
	return results.Len() > 1 || results.Len() == 1 && !IsError(results.At(0).Type())
}
