package encoder

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A mapSearch looks for a map among the parts of a type that an encoder shows.
type mapSearch struct {
	*known.Encoder
	seen map[types.Type]bool
}

// in reports whether a value of type t has a map in it, and gives the map's type.
// A pointer in a field is a part that may be missing.
func (s mapSearch) in(t types.Type) (answer, types.Type) {
	if t == nil || s.seen[t] || s.encodesItself(t) {
		return no, nil
	}
	s.seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Map:
		return yes, t
	case *types.Pointer:
		return s.in(u.Elem())
	case *types.Slice:
		return s.in(u.Elem())
	case *types.Array:
		return s.in(u.Elem())
	case *types.Struct:
		return s.inFields(u)
	case *types.Interface:
		return s.inInterface(t, u), nil
	}
	return no, nil
}

func (s mapSearch) inFields(fields *types.Struct) (most answer, found types.Type) {
	for i := range fields.NumFields() {
		field := fields.Field(i)
		if !s.shows(field, reflect.StructTag(fields.Tag(i))) {
			continue
		}
		holds, m := s.in(field.Type())
		if _, optional := field.Type().Underlying().(*types.Pointer); optional {
			holds = min(holds, perhaps)
		}
		if holds > most {
			most, found = holds, m
		}
	}
	return most, found
}

// inInterface can rule a map out if only the interface's own package can implement
// it, as with a protobuf oneof.
func (s mapSearch) inInterface(t types.Type, methods *types.Interface) answer {
	if _, generic := t.(*types.TypeParam); generic && program.IsMap(t) {
		return yes
	}
	if methods.NumMethods() != 1 || methods.Method(0).Exported() {
		return perhaps
	}
	scope := methods.Method(0).Pkg().Scope()
	for _, name := range scope.Names() {
		declared, ok := scope.Lookup(name).(*types.TypeName)
		if !ok || !hasMethod(declared.Type(), methods.Method(0).Pkg(), methods.Method(0).Name()) {
			continue
		}
		if holds, _ := s.in(declared.Type()); holds != no {
			return perhaps
		}
	}
	return no
}

func (s mapSearch) shows(field *types.Var, tag reflect.StructTag) bool {
	return (s.Unexported || field.Exported() || field.Embedded()) && (s.Tag == "" || tag.Get(s.Tag) != "-")
}

func (s mapSearch) encodesItself(t types.Type) bool {
	return slices.ContainsFunc(s.Hooks, func(hook string) bool { return hasMethod(t, nil, hook) })
}

func hasMethod(t types.Type, pkg *types.Package, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, pkg, name)
	_, ok := found.(*types.Func)
	return ok
}
