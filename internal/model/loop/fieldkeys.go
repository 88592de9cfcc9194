package loop

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// PresumedKey returns the field or getter of the value by which the loop deletes,
// if that is its only change to the map and all in view says that it is the key:
//
//	for _, job := range jobs { delete(jobs, job.ID) }
//
// It returns "" for delete(nodes, node.Parent), where a node has an ID too.
func (l *Loop) PresumedKey() string {
	e := l.OtherEntryChange()
	isAnother := func(other *Effect) bool { return other != e && other.ChangesMap() }
	if e == nil || e.Op != effect.Delete || slices.ContainsFunc(l.Effects, isAnother) {
		return ""
	}
	if getter := l.Func.CallOf(e.Key); getter != nil && getter.Callee != nil {
		if len(getter.Args) == 1 && l.IsValue(getter.Args[0]) && known.NamesItsOwner(getter.Callee.Name()) {
			return getter.Callee.Name()
		}
		return ""
	}
	at := e.KeyAt
	if e.Key != nil && !l.Func.Narrows(e.Key) {
		at = l.Func.Place(e.Key)
	}
	if at.Root == nil || !l.inValue(at) || at.Path.Len() != l.value.Path.Len()+1 || l.MapType == nil {
		return ""
	}
	fields, ok := program.Pointee(program.Core(l.MapType).(*types.Map).Elem()).(*types.Struct)
	if name := at.Path.Last().FieldName(); ok && l.isKeyField(fields, name) {
		return name
	}
	return ""
}

// isKeyField goes by the package's stores of the form m[v.field] = v. If it has
// none, no earlier field of the same type may be named like a key.
func (l *Loop) isKeyField(fields *types.Struct, name string) bool {
	all := slices.Collect(fields.Fields())
	i := slices.IndexFunc(all, func(field *types.Var) bool { return field.Name() == name })
	if i < 0 {
		return false
	}
	if used := l.fieldsStoredBy(all); len(used) > 0 {
		return slices.Contains(used, all[i].Origin())
	}
	return !slices.ContainsFunc(all[:i], func(rival *types.Var) bool {
		return known.NamesItsOwner(rival.Name()) && types.Identical(rival.Type(), all[i].Type())
	})
}

// fieldsStoredBy returns those of the fields that the package uses as a key when it
// stores into a map of the loop's type.
func (l *Loop) fieldsStoredBy(fields []*types.Var) []*types.Var {
	prog := l.Func.Prog
	var used []*types.Var
	for _, d := range prog.Decls {
		if d.InTest || !d.Outline().ChangesMap && !d.Outline().FillsMap {
			continue
		}
		for n := range ast.Preorder(d.Syntax) {
			stmt, ok := n.(*ast.AssignStmt)
			if !ok {
				continue
			}
			if slot, ok := stmt.Lhs[0].(*ast.IndexExpr); ok && types.Identical(prog.Info.TypeOf(slot.X), l.MapType) {
				if key := prog.Var(slot.Index); slices.ContainsFunc(fields, func(field *types.Var) bool { return field.Origin() == key }) {
					used = append(used, key)
				}
			}
		}
	}
	return used
}
