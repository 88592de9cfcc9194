package program

import "go/types"

// Core returns the underlying type of t. For a type parameter it is that of
// the constraint's first term: code that ranges over or indexes one compiles
// only if all terms agree.
func Core(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		if term := firstTerm(t); term != nil {
			return term
		}
	}
	return t.Underlying()
}

func firstTerm(t types.Type) types.Type {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			if term := firstTerm(embedded); term != nil {
				return term
			}
		}
		return nil
	case *types.Union:
		return firstTerm(u.Term(0).Type())
	default:
		return u
	}
}

// Pointee returns the core type of what t points to, or of t if it is no pointer.
func Pointee(t types.Type) types.Type {
	if ptr, ok := Core(t).(*types.Pointer); ok {
		return Core(ptr.Elem())
	}
	return Core(t)
}

// IsMap reports whether t is a map.
func IsMap(t types.Type) bool {
	_, ok := Core(t).(*types.Map)
	return ok
}

// IsList reports whether t is a slice of anything but bytes.
func IsList(t types.Type) bool {
	_, ok := Core(t).(*types.Slice)
	return ok && !IsText(t)
}

// IsText reports whether t is a string or a slice of bytes.
func IsText(t types.Type) bool {
	if list, ok := Core(t).(*types.Slice); ok {
		elem, ok := Core(list.Elem()).(*types.Basic)
		return ok && elem.Kind() == types.Byte
	}
	return IsBasic(t, types.IsString)
}

// IsBasic reports whether t is a basic type with one of the given properties.
func IsBasic(t types.Type, properties types.BasicInfo) bool {
	basic, ok := Core(t).(*types.Basic)
	return ok && basic.Info()&properties != 0
}

// IsFunc reports whether t is a function.
func IsFunc(t types.Type) bool {
	_, ok := Core(t).(*types.Signature)
	return ok
}

// IsIterator reports whether t has the form func(yield func(...) bool).
func IsIterator(t types.Type) bool {
	sig, ok := Core(t).(*types.Signature)
	return ok && sig.Results().Len() == 0 && sig.Params().Len() == 1 && IsFunc(sig.Params().At(0).Type())
}

// IsReference reports whether a copy of a value of type t shares memory with it.
func IsReference(t types.Type) bool {
	switch Core(t).(type) {
	case *types.Pointer, *types.Map, *types.Slice, *types.Chan, *types.Interface, *types.Signature:
		return true
	}
	return false
}

var errorType = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// IsError reports whether t implements error.
func IsError(t types.Type) bool {
	if _, tuple := t.(*types.Tuple); tuple || t == nil {
		return false
	}
	return types.Implements(t, errorType)
}

// Params returns the parameters of fn, with the receiver first.
func Params(fn *types.Func) []*types.Var {
	var params []*types.Var
	if recv := fn.Signature().Recv(); recv != nil {
		params = append(params, recv)
	}
	for param := range fn.Signature().Params().Variables() {
		params = append(params, param)
	}
	return params
}

// IsBool reports whether t is a boolean.
func IsBool(t types.Type) bool { return IsBasic(t, types.IsBoolean) }

// IsInteger reports whether t is an integer.
func IsInteger(t types.Type) bool { return IsBasic(t, types.IsInteger) }
