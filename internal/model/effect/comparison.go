package effect

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A Comparison describes how a sort tells elements apart.
type Comparison struct {
	Total        bool      `json:"total,omitempty"`        // only equal elements tie
	Keys         []SortKey `json:"keys,omitempty"`         // what it compares, first things first
	Inconsistent bool      `json:"inconsistent,omitempty"` // it is no ordering: each of two elements can come first
	Unknown      bool      `json:"unknown,omitempty"`      // some of it cannot be read
}

// A SortKey is one thing by which a sort compares elements.
type SortKey struct {
	Path       place.Path `json:"path,omitempty"`     // the part of an element that it is, or is computed from
	Computed   bool       `json:"computed,omitempty"` // so different parts can give equal keys
	Name       string     `json:"name,omitempty"`     // of the field, function or map that gives it
	Scale      Scale      `json:"scale,omitempty"`
	Descending bool       `json:"descending,omitempty"`
}

// A Scale is the kind of value that a SortKey has.
type Scale int

// The scales.
const (
	Other Scale = iota // a text, or something with a comparison of its own
	Integer
	Fraction
	Length // of a text
	Flag
	Time
	CoarseTime // in whole seconds, or less exact still
)

// Compares reports whether c is an ordering in which elements that differ at path cannot tie.
func (c *Comparison) Compares(path place.Path) bool {
	return !c.Inconsistent && slices.ContainsFunc(c.Keys, func(key SortKey) bool {
		_, holds := path.CutPrefix(key.Path)
		return holds && !key.Computed
	})
}

// ComparesLength reports whether c is an ordering in which texts at path cannot tie unless they have one length.
func (c *Comparison) ComparesLength(path place.Path) bool {
	return !c.Inconsistent && !c.Unknown && slices.ContainsFunc(c.Keys, func(key SortKey) bool { return key.Scale == Length && key.Path == path })
}

// Covers reports whether c compares all of a value of type t at path.
func (c *Comparison) Covers(path place.Path, t types.Type) bool {
	if c.Compares(path) {
		return true
	}
	fields, ok := program.Core(t).(*types.Struct)
	if !ok || fields.NumFields() == 0 {
		return false
	}
	for field := range fields.Fields() {
		if !c.Covers(path+place.Field(field.Name()), field.Type()) {
			return false
		}
	}
	return true
}

// ComparisonOf describes the comparator of a call to a sorting function.
func ComparisonOf(f *program.Func, call *program.Call, row known.Sort) *Comparison {
	list, reversed := unboxed(call.Args[0]), false
	if reverse := f.CallOf(list); reverse != nil && known.Views[reverse.Name] {
		list, reversed = unboxed(reverse.Args[0]), true
	}
	c := comparator{reversed: reversed, byIndex: row.Interface || call.Callee.Pkg().Path() == "sort"}
	switch {
	case row.Interface:
		obj, _, _ := types.LookupFieldOrMethod(list.Type(), true, nil, "Less")
		less, ok := obj.(*types.Func)
		if !ok || !program.IsList(program.Pointee(list.Type())) {
			break // a struct that sorts the lists in its fields
		}
		if less.Pkg().Path() == "sort" {
			return &Comparison{Total: true}
		}
		c.f, c.body = f.Body(&program.Call{Callee: less.Origin()})
	case row.Comparator > 0:
		if fn, ok := f.Source(call.Args[row.Comparator]).(*ssa.Function); ok && fn.Object() != nil && known.IsTotalOrder(fn.Object()) {
			return &Comparison{Total: true}
		}
		c.f, c.body = f.FuncBody(call.Args[row.Comparator])
	default:
		return &Comparison{Total: true}
	}
	if c.body == nil || len(c.body.Params) < 2 {
		return &Comparison{Unknown: true}
	}
	c.stringKeys = listsStringKeys(f, list)
	c.operands = [2]*ssa.Parameter(c.body.Params[len(c.body.Params)-2:])
	element := c.operands[0].Type()
	if elements, ok := program.Pointee(list.Type()).(*types.Slice); ok && c.byIndex {
		element = elements.Elem()
	}
	result := new(Comparison)
	c.read(result)
	result.Total = result.Covers("", element)
	return result
}

// listsStringKeys matches reflect.ValueOf(m).MapKeys(), where m has strings for keys.
func listsStringKeys(f *program.Func, list ssa.Value) bool {
	keys := f.CallOf(list)
	if keys == nil || keys.Name != "reflect.Value.MapKeys" {
		return false
	}
	reflected := f.CallOf(keys.Args[0])
	if reflected == nil || reflected.Name != "reflect.ValueOf" {
		return false
	}
	m, ok := program.Core(f.Source(reflected.Args[0]).Type()).(*types.Map)
	return ok && program.IsBasic(m.Key(), types.IsString)
}
