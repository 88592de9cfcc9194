package program

import (
	"go/constant"

	"golang.org/x/tools/go/ssa"
)

// Constant returns the value of v if it is a constant other than nil or a zero struct.
func Constant(v ssa.Value) constant.Value {
	if c, ok := v.(*ssa.Const); ok {
		return c.Value
	}
	return nil
}

// Int returns the value of v if it is an integer constant.
func Int(v ssa.Value) (int64, bool) {
	if c := Constant(v); c != nil && c.Kind() == constant.Int {
		return constant.Int64Val(c)
	}
	return 0, false
}

// IsInt reports whether v is the constant n.
func IsInt(v ssa.Value, n int64) bool {
	have, ok := Int(v)
	return ok && have == n
}

// Bool returns the value of v if it is a boolean constant.
func Bool(v ssa.Value) (value, ok bool) {
	if c := Constant(v); c != nil && c.Kind() == constant.Bool {
		return constant.BoolVal(c), true
	}
	return false, false
}

// String returns the value of v if it is a string constant.
func String(v ssa.Value) (string, bool) {
	if c := Constant(v); c != nil && c.Kind() == constant.String {
		return constant.StringVal(c), true
	}
	return "", false
}

// IsNil reports whether v is the constant nil.
func IsNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

// SameValue reports whether a and b are one value or equal constants.
func SameValue(a, b ssa.Value) bool {
	x, ok1 := a.(*ssa.Const)
	y, ok2 := b.(*ssa.Const)
	if !ok1 || !ok2 {
		return a == b
	}
	if x.Value == nil || y.Value == nil {
		return x.Value == y.Value
	}
	return x.Value.ExactString() == y.Value.ExactString()
}
