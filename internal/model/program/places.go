package program

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
)

// Place returns the place that v is read from or points to. A value that is
// computed, not read, is a place of its own.
func (f *Func) Place(v ssa.Value) place.Place {
	at, ok := f.places[v]
	if !ok {
		f.places[v] = place.Place{Root: v} // in case v is part of a cycle
		at = f.resolve(v)
		f.places[v] = at
	}
	return at
}

func (f *Func) resolve(v ssa.Value) place.Place {
	if x := viewed(v); x != nil {
		return f.Place(x)
	}
	switch v := v.(type) {
	case *ssa.Global:
		if v.Object() != nil {
			return f.Prog.Global(globalName(v.Object()))
		}
	case *ssa.FreeVar:
		if outer := f.bindings[v]; outer != nil {
			return f.Place(outer)
		}
	case *ssa.Alloc:
		if store := f.initialStore(v); store != nil {
			return f.Place(store.Val)
		}
	case *ssa.FieldAddr:
		return f.field(v.X, v.Field)
	case *ssa.Field:
		return f.field(v.X, v.Field)
	case *ssa.IndexAddr:
		return f.Place(v.X).Join(f.Step(v.Index))
	case *ssa.Index:
		return f.Place(v.X).Join(f.Step(v.Index))
	case *ssa.Lookup:
		return f.Place(v.X).Join(f.Step(v.Index))
	case *ssa.Slice:
		if !IsInt(v.High, 0) {
			return f.Place(v.X)
		}
	case *ssa.Extract:
		return f.extracted(v)
	case *ssa.Call:
		return f.returned(v)
	}
	return place.Place{Root: v}
}

// viewed returns the operand of v if v is only another view of it.
func viewed(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return v.X
		}
	case *ssa.ChangeType:
		return v.X
	case *ssa.Convert:
		return v.X
	case *ssa.MultiConvert:
		return v.X
	case *ssa.ChangeInterface:
		return v.X
	case *ssa.MakeInterface:
		return v.X
	case *ssa.TypeAssert:
		return v.X
	}
	return nil
}

func (f *Func) field(x ssa.Value, index int) place.Place {
	field := Pointee(x.Type()).(*types.Struct).Field(index)
	return f.Place(x).Join(place.Field(field.Name()))
}

func (f *Func) extracted(v *ssa.Extract) place.Place {
	switch tuple := v.Tuple.(type) {
	case *ssa.Lookup, *ssa.TypeAssert:
		if v.Index == 0 {
			return f.Place(tuple)
		}
	case *ssa.Call:
		if call := f.Call(tuple); v.Index == 0 && known.Members[call.Name] {
			return f.Place(call.Args[0])
		}
	case *ssa.Next:
		// The iteration stands for its key, and its value is the element there.
		switch v.Index {
		case 1:
			return place.Place{Root: tuple}
		case 2:
			return f.Place(tuple.Iter.(*ssa.Range).X).Join(f.Step(tuple))
		}
	}
	return place.Place{Root: v}
}

func (f *Func) returned(v *ssa.Call) place.Place {
	call := f.Call(v)
	if known.Views[call.Name] {
		return f.Place(call.Args[0])
	}
	if call.Callee != nil {
		if at := f.Actual(call, f.Prog.Shape(call.Callee).Returns); at.Root != nil {
			return at
		}
	}
	return place.Place{Root: v}
}

// Step returns the step to the element at index.
func (f *Func) Step(index ssa.Value) place.Path {
	at := f.Place(index)
	if c, ok := at.Root.(*ssa.Const); ok && c.Value != nil {
		return place.ConstantIndex(c.Value.ExactString())
	}
	if f.Narrows(index) {
		at = place.Place{Root: f.Source(index)}
	}
	step, ok := f.steps[at]
	if !ok {
		step = place.VariableIndex(len(f.steps))
		f.steps[at], f.indexes[step] = step, index
	}
	return step
}

// Narrows matches the views of a value that lose some of it: k[:n], byte(k), and *k,
// since two pointers can lead to equal values.
func (f *Func) Narrows(v ssa.Value) bool {
	switch v := f.Source(v).(type) {
	case *ssa.Slice:
		return v.Low != nil || v.High != nil || f.Narrows(v.X)
	case *ssa.Convert:
		return !keepsValue(v.X.Type(), v.Type()) || f.Narrows(v.X)
	case *ssa.MultiConvert:
		return true
	case *ssa.Extract:
		// s, _ := k.(string) is "" for all other keys.
		assertion, ok := v.Tuple.(*ssa.TypeAssert)
		return ok && !slices.ContainsFunc(*assertion.Referrers(), func(user ssa.Instruction) bool {
			result, isResult := user.(*ssa.Extract)
			return isResult && result.Index == 1 && len(*result.Referrers()) > 0
		})
	case *ssa.UnOp:
		return v.Op == token.MUL && !isAddress(v.X)
	}
	return false
}

// IsWhole reports whether v is all of the value that user finds at a place. A place does
// not tell a pointer from its target, so *p is that only for a store through p.
func (f *Func) IsWhole(v ssa.Value, at place.Place, user ssa.Instruction) bool {
	if f.Place(v) != at {
		return false
	}
	load, isLoad := f.Source(v).(*ssa.UnOp)
	store, isStore := user.(*ssa.Store)
	return !f.Narrows(v) || isLoad && isStore && types.Identical(load.X.Type(), store.Addr.Type())
}

// Reads reports whether v is all of the value at a place, read anew each time that
// user runs. A copy that was made before a loop is not.
func (f *Func) Reads(v ssa.Value, at place.Place, user ssa.Instruction) bool {
	if !f.IsWhole(v, at, user) {
		return false
	}
	read, ok := f.Producer(v).(ssa.Instruction)
	return ok && read.Parent() == user.Parent() && (read.Block() == user.Block() || !f.After(user, read).Has(user))
}

// keepsValue reports whether a conversion gives distinct results for distinct values.
func keepsValue(from, to types.Type) bool {
	if IsText(from) && IsText(to) {
		return true
	}
	if !IsInteger(from) || !IsInteger(to) || types.IsInterface(Core(from)) || types.IsInterface(Core(to)) {
		return false
	}
	sizes := types.SizesFor("gc", "amd64")
	return sizes.Sizeof(Core(to)) >= sizes.Sizeof(Core(from))
}

// isAddress reports whether v is the address of a variable that the source names,
// and not a pointer that it dereferences.
func isAddress(v ssa.Value) bool {
	switch v.(type) {
	case *ssa.Alloc, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Global, *ssa.FreeVar:
		return true
	}
	return false
}

// Container returns the pointer, slice or map that the variable at addr lies directly
// in, and the indexes that lead from there to it. Unlike a place, it ends at the
// first pointer: it is n.parent for &n.parent.size, and n for &n.sizes[i] if that is an array.
func (f *Func) Container(addr ssa.Value) (container ssa.Value, indexes []ssa.Value) {
	for {
		switch v := f.unbind(f.Source(addr)).(type) {
		case *ssa.FieldAddr:
			addr = v.X
		case *ssa.IndexAddr:
			addr, indexes = v.X, append(indexes, v.Index)
		case *ssa.Slice:
			if v.Low != nil {
				indexes = nil // they count from elsewhere
			}
			addr = v.X
		default:
			return v, indexes
		}
	}
}

// Indexes returns the variable indexes in path.
func (f *Func) Indexes(path place.Path) []ssa.Value {
	var indexes []ssa.Value
	for step := range path.Steps() {
		if index := f.indexes[step]; index != nil {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// TypeAt returns the static type of the memory at a place, or nil.
func (f *Func) TypeAt(at place.Place) types.Type {
	if at.Root == nil {
		return nil
	}
	t := at.Root.Type()
	if alloc, ok := at.Root.(*ssa.Alloc); ok && IsReference(Pointee(alloc.Type())) {
		t = Core(t).(*types.Pointer).Elem()
	}
	return PathType(t, at.Path)
}

// PathType returns the type that path leads to from a value of type t, or nil.
func PathType(t types.Type, path place.Path) types.Type {
	for step := range path.Steps() {
		t = StepType(t, step)
	}
	return t
}

// CrossesReference reports whether path leads from a value of type t into memory that its copies share.
func CrossesReference(t types.Type, path place.Path) bool {
	for step := range path.Steps() {
		if t == nil || IsReference(t) {
			return true
		}
		t = StepType(t, step)
	}
	return false
}

// StepType returns the type that step leads to from a value of type t, or nil.
func StepType(t types.Type, step place.Path) types.Type {
	if field := FieldAt(t, step); field != nil {
		return field.Type()
	}
	if container, ok := Pointee(t).(interface{ Elem() types.Type }); ok && step.IsIndex() {
		return container.Elem()
	}
	return nil
}

// FieldAt returns the field that step leads to from a value of type t, or nil.
func FieldAt(t types.Type, step place.Path) *types.Var {
	if fields, ok := Pointee(t).(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Name() == step.FieldName() {
				return field
			}
		}
	}
	return nil
}

// Actual returns the place in f that the callee of call knows as ref.
func (f *Func) Actual(call *Call, ref place.Ref) place.Place {
	switch ref.Kind {
	case place.Param:
		if ref.Index < len(call.Args) {
			return f.Place(call.Args[ref.Index]).Join(ref.Path)
		}
	case place.Result:
		if result := call.Result(ref.Index); result != nil {
			return f.Place(result).Join(ref.Path)
		}
	case place.Global:
		return f.Prog.Global(ref.Global).Join(ref.Path)
	}
	return place.Place{}
}

// Formal returns the Ref by which body's callers know at, if they can.
func (f *Func) Formal(body *ssa.Function, at place.Place) (place.Ref, bool) {
	if name := f.Prog.GlobalName(at.Root); name != "" {
		return place.Ref{Kind: place.Global, Global: name, Path: at.Path.General()}, true
	}
	param, _ := at.Root.(*ssa.Parameter)
	index := slices.Index(body.Params, param)
	return place.Ref{Kind: place.Param, Index: index, Path: at.Path.General()}, index >= 0
}

// SameExpression reports whether a and b read the same place, or apply the same
// function or operator to such values.
func (f *Func) SameExpression(a, b ssa.Value) bool {
	if a != nil && b != nil && Unboxed(a) != a && Unboxed(b) != b && !types.Identical(Unboxed(a).Type(), Unboxed(b).Type()) {
		return false // an interface holds the type too
	}
	if f.Place(a) == f.Place(b) && !f.Narrows(a) && !f.Narrows(b) || SameValue(a, b) {
		return true
	}
	if x, ok := a.(*ssa.BinOp); ok {
		y, ok := b.(*ssa.BinOp)
		return ok && x.Op == y.Op && f.SameExpression(x.X, y.X) && f.SameExpression(x.Y, y.Y)
	}
	x, y := f.CallOf(a), f.CallOf(b)
	return x != nil && y != nil && isSameResult(a, b) && x.Callee == y.Callee && x.Builtin == y.Builtin && (x.Callee != nil || x.Builtin != "") &&
		slices.EqualFunc(x.Args, y.Args, func(a, b ssa.Value) bool { return f.SameExpression(a, b) })
}

// isSameResult reports whether a and b have the same position among the results of their calls.
func isSameResult(a, b ssa.Value) bool {
	x, isPartX := a.(*ssa.Extract)
	y, isPartY := b.(*ssa.Extract)
	return isPartX == isPartY && (!isPartX || x.Index == y.Index)
}

// Unboxed returns the value that the interface v is made from, or else v. Unlike
// Source, it keeps the type that a conversion gives.
func Unboxed(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.MakeInterface:
		return v.X
	case *ssa.ChangeInterface:
		return v.X
	}
	return v
}
