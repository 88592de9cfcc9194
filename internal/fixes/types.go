package fixes

import (
	"go/types"
	"slices"
)

// terms returns the underlying types that a value of type t may have, and maybe
// more. It returns nil if a type parameter allows any.
func terms(t types.Type) []types.Type {
	if t == nil {
		return nil
	}
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		return constraintTerms(t.Underlying())
	}
	return []types.Type{t.Underlying()}
}

func constraintTerms(t types.Type) []types.Type {
	switch t := t.Underlying().(type) {
	case *types.Interface:
		// The embedded types intersect, so any one of them is a bound.
		for embedded := range t.EmbeddedTypes() {
			if list := constraintTerms(embedded); list != nil {
				return list
			}
		}
		return nil
	case *types.Union:
		var list []types.Type
		for term := range t.Terms() {
			more := constraintTerms(term.Type())
			if more == nil {
				return nil
			}
			list = append(list, more...)
		}
		return list
	default:
		return []types.Type{t}
	}
}

// underlying returns the one underlying type of t, if it is a T.
func underlying[T types.Type](t types.Type) (T, bool) {
	if list := terms(t); len(list) == 1 {
		u, ok := list[0].(T)
		return u, ok
	}
	var zero T
	return zero, false
}

// isBasic reports whether every value of type t is of one of the given kinds.
func isBasic(t types.Type, kinds types.BasicInfo) bool {
	list := terms(t)
	return list != nil && !slices.ContainsFunc(list, func(u types.Type) bool {
		basic, ok := u.(*types.Basic)
		return !ok || basic.Info()&kinds == 0
	})
}

// isOrdered reports whether < puts all values of type t in one order.
// NaN rules out floats: it cannot be sorted, nor looked up in a map.
func isOrdered(t types.Type) bool { return isBasic(t, types.IsInteger|types.IsString) }

func isSlice(t types.Type) bool {
	_, ok := underlying[*types.Slice](t)
	return ok
}

func isPointer(t types.Type) bool {
	_, ok := underlying[*types.Pointer](t)
	return ok
}

func isError(t types.Type) bool {
	return t != nil && types.Identical(t, types.Universe.Lookup("error").Type())
}

// holdsLock reports whether a value of type t must not be copied.
func holdsLock(t types.Type) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		if path := named.Obj().Pkg().Path(); path == "sync" || path == "sync/atomic" {
			return !types.IsInterface(t)
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return holdsLock(field.Type()) })
	case *types.Array:
		return holdsLock(t.Elem())
	}
	return false
}
