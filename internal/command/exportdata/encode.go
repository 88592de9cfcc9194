package exportdata

import (
	"encoding/binary"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
)

// Encode returns the data of pkg, which must be free of type errors.
func Encode(fset *token.FileSet, pkg *types.Package) Data {
	e := &encoder{
		fset:    fset,
		pkg:     pkg,
		types:   make(map[types.Type]int),
		strings: make(map[string]int),
		refs:    map[*types.Package]int{pkg: 0, nil: 0},
	}
	var plain, ofTests []types.Object
	for _, name := range pkg.Scope().Names() {
		switch obj := pkg.Scope().Lookup(name); {
		case !obj.Exported():
		case InTestFile(fset, obj):
			ofTests = append(ofTests, obj)
		default:
			plain = append(plain, obj)
		}
	}
	e.string(pkg.Name())
	e.objects(plain)
	e.PlainTypes, e.PlainRefs = len(e.Types), len(e.Refs)
	e.objects(ofTests)
	return e.Data
}

type encoder struct {
	Data
	fset *token.FileSet
	pkg  *types.Package

	types       map[types.Type]int
	numbered    int // more than len(types) if a cycle made one be spelled out twice
	strings     map[string]int
	refs        map[*types.Package]int // from 1, in Refs
	withMethods []*types.Named
}

func (e *encoder) objects(list []types.Object) {
	for _, obj := range list {
		e.object(obj)
	}
	// Methods come last, to keep the time short for which a type is incomplete.
	for ; len(e.withMethods) > 0; e.withMethods = e.withMethods[1:] {
		e.methods(e.withMethods[0])
	}
}

func (e *encoder) object(obj types.Object) {
	switch obj := obj.(type) {
	case *types.Const:
		e.tag(tagConst)
		e.name(obj)
		e.typ(obj.Type())
		e.value(obj.Val())
	case *types.Var:
		e.tag(tagVar)
		e.name(obj)
		e.typ(obj.Type())
	case *types.Func:
		e.tag(tagFunc)
		e.name(obj)
		e.signature(obj.Signature())
	case *types.TypeName:
		e.tag(tagTypeName)
		e.typ(obj.Type())
	}
}

func (e *encoder) methods(t *types.Named) {
	e.tag(tagMethods)
	e.typ(t)
	e.int(t.NumMethods())
	for method := range t.Methods() {
		e.name(method)
		e.typeParams(method.Signature().RecvTypeParams())
		e.variable(method.Signature().Recv())
		e.signature(method.Signature())
	}
}

func (e *encoder) typ(t types.Type) {
	if number, ok := e.types[t]; ok {
		e.tag(tagSeen)
		e.int(number)
		return
	}
	switch t := t.(type) {
	case *types.Basic:
		if types.Typ[t.Kind()] != t { // byte or rune
			e.tag(tagUniverse)
			e.string(t.Name())
			break
		}
		e.tag(tagBasic)
		e.int(int(t.Kind()))
	case *types.Named:
		if !e.reference(t.Obj(), t.Origin(), t.TypeArgs()) {
			e.named(t)
			return
		}
	case *types.Alias:
		if !e.reference(t.Obj(), t.Origin(), t.TypeArgs()) {
			e.tag(tagAlias)
			e.name(t.Obj())
			e.typeParams(t.TypeParams())
			e.typ(t.Rhs())
		}
	case *types.TypeParam:
		e.tag(tagTypeParam)
		e.number(t)
		e.name(t.Obj())
		e.typ(t.Constraint())
		return
	case *types.Pointer:
		e.tag(tagPointer)
		e.typ(t.Elem())
	case *types.Slice:
		e.tag(tagSlice)
		e.typ(t.Elem())
	case *types.Array:
		e.tag(tagArray)
		e.typ(t.Elem())
		e.uint(uint64(t.Len()))
	case *types.Chan:
		e.tag(tagChan)
		e.int(int(t.Dir()))
		e.typ(t.Elem())
	case *types.Map:
		e.tag(tagMap)
		e.typ(t.Key())
		e.typ(t.Elem())
	case *types.Signature:
		e.tag(tagSignature)
		e.signature(t)
	case *types.Struct:
		e.tag(tagStruct)
		e.int(t.NumFields())
		for i := range t.NumFields() {
			e.variable(t.Field(i))
			e.bool(t.Field(i).Embedded())
			e.string(t.Tag(i))
		}
	case *types.Interface:
		e.tag(tagInterface)
		e.iface(t)
	case *types.Union:
		e.tag(tagUnion)
		e.int(t.Len())
		for term := range t.Terms() {
			e.bool(term.Tilde())
			e.typ(term.Type())
		}
	default:
		panic(fmt.Sprintf("exportdata: cannot encode %s, a %T", t, t))
	}
	e.number(t)
}

func (e *encoder) number(t types.Type) {
	e.types[t] = e.numbered
	e.numbered++
}

// reference writes a type that has a name, unless this package has to declare it.
func (e *encoder) reference(obj *types.TypeName, origin types.Type, args *types.TypeList) bool {
	switch {
	case args.Len() > 0:
		e.tag(tagInstance)
		e.typ(origin)
		e.int(args.Len())
		for arg := range args.Types() {
			e.typ(arg)
		}
	case obj.Pkg() == nil:
		e.tag(tagUniverse)
		e.string(obj.Name())
	case obj.Pkg() != e.pkg:
		e.tag(tagImported)
		e.ref(obj.Pkg())
		e.string(obj.Name())
	default:
		return false
	}
	return true
}

func (e *encoder) named(t *types.Named) {
	e.tag(tagNamed)
	e.number(t)
	e.name(t.Obj())
	e.typeParams(t.TypeParams())
	// An interface is never shared, because its methods name t as their receiver.
	iface, isInterface := t.Underlying().(*types.Interface)
	e.bool(isInterface)
	if isInterface {
		e.iface(iface)
	} else {
		e.typ(t.Underlying())
	}
	if t.NumMethods() > 0 {
		e.withMethods = append(e.withMethods, t)
	}
}

var comparableType = types.Universe.Lookup("comparable").Type()

func (e *encoder) iface(t *types.Interface) {
	if t == comparableType.Underlying() { // it has no elements to show what it is
		t = types.NewInterfaceType(nil, []types.Type{comparableType})
	}
	e.bool(t.IsImplicit())
	e.int(t.NumEmbeddeds())
	for embedded := range t.EmbeddedTypes() {
		e.typ(embedded)
	}
	e.int(t.NumExplicitMethods())
	for method := range t.ExplicitMethods() {
		e.name(method)
		e.signature(method.Signature())
	}
}

// signature leaves out the receiver.
func (e *encoder) signature(sig *types.Signature) {
	e.typeParams(sig.TypeParams())
	for _, tuple := range [...]*types.Tuple{sig.Params(), sig.Results()} {
		e.int(tuple.Len())
		for v := range tuple.Variables() {
			e.variable(v)
		}
	}
	e.bool(sig.Variadic())
}

func (e *encoder) typeParams(list *types.TypeParamList) {
	e.int(list.Len())
	for param := range list.TypeParams() {
		e.typ(param)
	}
}

func (e *encoder) variable(v *types.Var) {
	e.name(v)
	e.typ(v.Type())
}

// name writes the position, package and name of obj.
func (e *encoder) name(obj types.Object) {
	position := e.fset.Position(obj.Pos())
	if position.Line < 1 || position.Line > maxLine {
		position.Line = 1
	}
	e.string(position.Filename)
	e.Lines = binary.AppendUvarint(e.Lines, uint64(position.Line))
	e.ref(obj.Pkg())
	e.string(obj.Name())
}

func (e *encoder) ref(pkg *types.Package) {
	number, ok := e.refs[pkg]
	if !ok {
		e.Refs = append(e.Refs, pkg.Path())
		number = len(e.Refs)
		e.refs[pkg] = number
	}
	e.int(number)
}

func (e *encoder) value(v constant.Value) {
	if v.Kind() == constant.Complex {
		e.tag(tagComplex)
		e.value(constant.Real(v))
		e.value(constant.Imag(v))
		return
	}
	switch x := constant.Val(v).(type) {
	case bool:
		e.tag(tagBool)
		e.bool(x)
	case string:
		e.tag(tagString)
		e.string(x)
	case int64, *big.Int:
		e.tag(tagInt)
		e.string(v.ExactString())
	case *big.Rat:
		e.tag(tagRat)
		e.string(x.String())
	case *big.Float:
		e.tag(tagFloat)
		exact, _ := x.GobEncode() // it never fails
		e.string(string(exact))
	default:
		e.tag(tagUnknown)
	}
}

// string writes the number of s, and then s itself if the number is new.
func (e *encoder) string(s string) {
	if number, ok := e.strings[s]; ok {
		e.int(number)
		return
	}
	e.int(len(e.strings))
	e.strings[s] = len(e.strings)
	e.int(len(s))
	e.Types = append(e.Types, s...)
}

func (e *encoder) bool(b bool) {
	if b {
		e.int(1)
	} else {
		e.int(0)
	}
}

func (e *encoder) tag(t tag)     { e.uint(uint64(t)) }
func (e *encoder) int(n int)     { e.uint(uint64(n)) }
func (e *encoder) uint(n uint64) { e.Types = binary.AppendUvarint(e.Types, n) }
