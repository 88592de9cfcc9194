package loop

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/base/lazyregexp"
	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file says which values and places differ in every iteration, or in none.

// isPerEntry reports whether at is memory that no other iteration uses: a part
// of the entry, or the element of any map or list at its key or position.
func (l *Loop) isPerEntry(at place.Place) bool {
	if at.Root == l.key.Root || l.inValue(at) || l.parts[at.Root] != 0 {
		return true
	}
	return slices.ContainsFunc(l.Func.Indexes(at.Path), func(index ssa.Value) bool {
		return l.IsDistinct(index) || l.index != nil && l.Func.Place(index) == l.Func.Place(l.index)
	})
}

// IsDistinct reports whether v differs in every iteration, being the key or
// made from it without loss: prefix + k, k + 1, T{k}.
func (l *Loop) IsDistinct(v ssa.Value) bool {
	if v == nil {
		return false
	}
	if _, ok := l.KeyPath(v); ok || l.Func.Place(v) == l.key && !l.Func.Narrows(v) {
		return true
	}
	if l.IsValue(v) && !l.Func.Narrows(v) {
		return l.fixedTable() != nil && l.analysis.literals.HasDistinctValues(l.fixedTable())
	}
	switch v := l.Func.Source(v).(type) {
	case *ssa.BinOp:
		if program.IsBasic(v.Type(), types.IsFloat) {
			return false // it rounds
		}
		switch v.Op {
		case token.ADD, token.SUB, token.XOR:
			return l.IsDistinct(v.X) && l.isFixed(v.Y) || l.IsDistinct(v.Y) && l.isFixed(v.X)
		case token.MUL:
			factor, ok := program.Int(v.Y)
			return ok && factor != 0 && l.IsDistinct(v.X)
		}
	case *ssa.Call:
		call := l.Func.Call(v)
		if fold := known.Foldings[call.Name]; fold != nil {
			return l.staysDistinct(call.Args[0], fold)
		}
		return known.Injective[call.Name] && l.IsDistinct(call.Args[0]) || l.formatsKey(call)
	}
	return false
}

// formatsKey matches fmt.Sprintf("%s/%s", fixed, k), if the format spells out all of k.
func (l *Loop) formatsKey(call *program.Call) bool {
	if call.Name != "fmt.Sprintf" {
		return false
	}
	format, _ := program.String(call.Args[0])
	varying := slices.DeleteFunc(l.Func.Spread(call.Args[1]), l.isFixed)
	if len(varying) != 1 || !losslessFormat().MatchString(format) {
		return false
	}
	t := l.Func.Source(varying[0]).Type()
	return l.IsDistinct(varying[0]) && program.IsBasic(t, types.IsOrdered) && !known.IsStringer(t)
}

var losslessFormat = lazyregexp.New(`^([^%]|%%|%(0\d+)?[dqsvxX])+$`)

// isFixed reports whether v is the same in every iteration. It does not need
// the dependences, which build on it.
func (l *Loop) isFixed(v ssa.Value) bool {
	switch v := l.Func.Source(v).(type) {
	case *ssa.BinOp:
		return l.isFixed(v.X) && l.isFixed(v.Y)
	case *ssa.Const:
		return true
	}
	at := l.Func.Place(v)
	if at.Root == l.key.Root || l.inValue(at) || l.parts[at.Root] != 0 || !at.Path.IsDefinite() && l.definesValue(v) {
		return false
	}
	instr, ok := at.Root.(ssa.Instruction)
	return !ok || !l.Contains(instr)
}

// KeyPath returns where v holds the current key.
func (l *Loop) KeyPath(v ssa.Value) (place.Path, bool) {
	if path, ok := pathOf(l.Func, v, l.IsKey); ok {
		return path, true
	}
	if path, ok := pathOf(l.Func, v, l.IsValue); ok && l.keyField() != "" {
		return path + l.keyField(), true
	}
	return "", false
}

// PartPath returns where v holds the given part of the current value.
func (l *Loop) PartPath(v ssa.Value, part place.Path) (place.Path, bool) {
	if path, ok := pathOf(l.Func, v, l.IsValue); ok {
		return path + part, true
	}
	return pathOf(l.Func, v, func(v ssa.Value) bool { return l.Func.Place(v) == l.value.Join(part) && !l.Func.Narrows(v) })
}

// pathOf returns where v holds a value that is accepts. It looks into a composite
// literal, also one that a constructor returns.
func pathOf(f *program.Func, v ssa.Value, is func(ssa.Value) bool) (place.Path, bool) {
	if v == nil || is(v) {
		return "", v != nil
	}
	if call := f.CallOf(v); call != nil && call.Result(0) == f.Source(v) && slices.ContainsFunc(call.Args, is) {
		callee, body := f.Body(call)
		if body == nil || len(program.Returns(body)) != 1 {
			return "", false
		}
		param := body.Params[slices.IndexFunc(call.Args, is)]
		f, v = callee, callee.Results(program.Returns(body)[0])[0]
		is = func(v ssa.Value) bool { return callee.Source(v) == param }
	}
	parts := f.Parts(v)
	for _, part := range parts {
		at := f.Place(part.Addr)
		overwrites := func(other *ssa.Store) bool { return other != part && f.Place(other.Addr) == at }
		if is(part.Val) && !slices.ContainsFunc(parts, overwrites) {
			return at.Path, true
		}
	}
	return "", false
}

// keyField returns the field in which each value of the map holds its key, or "".
func (l *Loop) keyField() place.Path {
	if l.MapType == nil {
		return ""
	}
	return l.analysis.literals.KeyField(l.MapExpr)
}

// hasOneConstantEntry matches a range over a literal with one entry, or none.
func (l *Loop) hasOneConstantEntry() bool {
	return l.fixedTable() != nil && len(l.fixedTable().Elts) <= 1
}

// fixedTable returns the literal that the loop's map always is, or nil.
func (l *Loop) fixedTable() *ast.CompositeLit {
	if l.MapType == nil {
		return nil
	}
	return l.analysis.literals.FixedTable(l.MapExpr)
}
