//go:build go1.21

//nolint:intrange // this file must compile as Go 1.21
package ordered

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

func sortable(v reflect.Value, addresses bool) string {
	return string(appendSortable(nil, v, addresses))
}

// appendSortable encodes v so that bytewise order is the natural order of values.
// It never follows a pointer: the program may be writing to what is behind it.
func appendSortable(buf []byte, v reflect.Value, addresses bool) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return appendBool(buf, v.Bool())
	case v.CanInt():
		return binary.BigEndian.AppendUint64(buf, unsigned(v.Int()))
	case v.CanUint():
		return binary.BigEndian.AppendUint64(buf, v.Uint())
	case v.CanFloat():
		return appendFloat(buf, v.Float())
	case v.CanComplex():
		return appendFloat(appendFloat(buf, real(v.Complex())), imag(v.Complex()))
	case kind == reflect.String:
		return appendString(buf, v.String())
	case kind == reflect.Array:
		for i := 0; i < v.Len(); i++ {
			buf = appendSortable(buf, v.Index(i), addresses)
		}
	case kind == reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			buf = appendSortable(buf, v.Field(i), addresses)
		}
	case kind == reflect.Interface:
		if buf = appendBool(buf, !v.IsNil()); !v.IsNil() {
			t := v.Elem().Type()
			buf = appendSortable(appendString(appendString(buf, t.String()), t.PkgPath()), v.Elem(), addresses)
		}
	case isAddress(kind):
		if buf = appendBool(buf, !v.IsNil()); addresses {
			buf = binary.BigEndian.AppendUint64(buf, uint64(v.Pointer()))
		}
	}
	return buf
}

func isAddress(kind reflect.Kind) bool {
	return kind == reflect.Pointer || kind == reflect.Chan || kind == reflect.UnsafePointer
}

// unsigned maps the signed integers onto the unsigned ones, keeping their order.
func unsigned(n int64) uint64 { return uint64(n) ^ 1<<63 }

func appendBool(buf []byte, b bool) []byte {
	if b {
		return append(buf, 1)
	}
	return append(buf, 0)
}

// appendString ends s with two zeros, which escaping keeps out of s itself.
func appendString(buf []byte, s string) []byte {
	return append(append(buf, strings.ReplaceAll(s, "\x00", "\x00\x01")...), 0, 0)
}

// appendFloat puts NaN first.
func appendFloat(buf []byte, f float64) []byte {
	bits := math.Float64bits(f)
	switch {
	case math.IsNaN(f):
		bits = 0
	case f < 0:
		bits = ^bits
	default:
		bits |= 1 << 63
	}
	return binary.BigEndian.AppendUint64(buf, bits)
}

// describe prints a key without calling its methods, which may lock or count.
func describe(v reflect.Value) string {
	var parts []string
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return strconv.Quote(v.String())
	case kind == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	case kind == reflect.Array:
		for i := 0; i < v.Len(); i++ {
			parts = append(parts, describe(v.Index(i)))
		}
	case kind == reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			parts = append(parts, describe(v.Field(i)))
		}
	case v.IsNil():
		return "nil"
	case kind == reflect.Interface:
		return describe(v.Elem())
	default:
		return fmt.Sprintf("(%s)(%#x)", v.Type(), v.Pointer())
	}
	return "{" + strings.Join(parts, " ") + "}"
}
