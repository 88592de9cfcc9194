package exportdata

import (
	"encoding/binary"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"sync"
)

// Decode returns the package that data describes, given those that data.Refs
// names. It adds files to fset, and returns them, to give the objects their
// lines. Their columns are all 1.
//
// The data must be as [Encode] returned it: checking that is the caller's job.
func Decode(fset *token.FileSet, path string, data Data, refs []*types.Package) (*types.Package, []*token.File) {
	d := &decoder{Data: data, fset: fset, files: make(map[string]*token.File)}
	for lines := data.Lines; len(lines) > 0; {
		d.lastLine = max(d.lastLine, int(next(&lines)))
	}
	d.pkg = types.NewPackage(path, d.string())
	d.pkg.SetImports(refs)
	for len(d.Types) > 0 {
		d.object()
	}
	// These look into types, which are only now complete.
	for _, c := range d.constraints {
		c.param.SetConstraint(c.constraint)
	}
	for _, t := range d.mayBeInterfaces {
		if iface, ok := t.Underlying().(*types.Interface); ok {
			iface.Complete() // or else it is not safe for concurrent use
		}
	}
	d.pkg.MarkComplete()
	return d.pkg, d.added
}

type decoder struct {
	Data // what is left to read
	fset *token.FileSet
	pkg  *types.Package

	types    []types.Type
	strings  []string
	files    map[string]*token.File
	added    []*token.File
	lastLine int // in any file

	constraints     []constrained
	mayBeInterfaces []types.Type
}

type constrained struct {
	param      *types.TypeParam
	constraint types.Type
}

func (d *decoder) object() {
	switch tag := d.tag(); tag {
	case tagConst:
		pos, pkg, name := d.name()
		d.pkg.Scope().Insert(types.NewConst(pos, pkg, name, d.typ(), d.value()))
	case tagVar:
		d.pkg.Scope().Insert(d.variable(types.PackageVar))
	case tagFunc:
		pos, pkg, name := d.name()
		d.pkg.Scope().Insert(types.NewFunc(pos, pkg, name, d.signature(nil, nil)))
	case tagTypeName:
		d.typ()
	case tagMethods:
		t := d.typ().(*types.Named)
		for range d.int() {
			pos, pkg, name := d.name()
			params := d.typeParams()
			t.AddMethod(types.NewFunc(pos, pkg, name, d.signature(d.variable(types.RecvVar), params)))
		}
	default:
		panic(fmt.Sprintf("exportdata: tag %d where an object should be", tag))
	}
}

func (d *decoder) typ() types.Type {
	var t types.Type
	switch tag := d.tag(); tag {
	case tagSeen:
		return d.types[d.int()]
	case tagNamed:
		return d.named()
	case tagTypeParam:
		return d.typeParam()
	case tagBasic:
		t = types.Typ[d.int()]
	case tagUniverse:
		t = types.Universe.Lookup(d.string()).Type()
	case tagImported:
		t = d.ref().Scope().Lookup(d.string()).Type()
	case tagInstance:
		t = d.instance()
	case tagAlias:
		t = d.alias()
	case tagPointer:
		t = types.NewPointer(d.typ())
	case tagSlice:
		t = types.NewSlice(d.typ())
	case tagArray:
		t = types.NewArray(d.typ(), int64(next(&d.Types)))
	case tagChan:
		t = types.NewChan(types.ChanDir(d.int()), d.typ())
	case tagMap:
		t = types.NewMap(d.typ(), d.typ())
	case tagSignature:
		t = d.signature(nil, nil)
	case tagStruct:
		t = d.structure()
	case tagInterface:
		t = d.iface(nil)
	case tagUnion:
		t = types.NewUnion(list(d, func() *types.Term { return types.NewTerm(d.bool(), d.typ()) }))
	default:
		panic(fmt.Sprintf("exportdata: tag %d where a type should be", tag))
	}
	d.types = append(d.types, t)
	return t
}

func (d *decoder) named() *types.Named {
	t := types.NewNamed(d.typeName(), nil, nil)
	d.types = append(d.types, t)
	d.pkg.Scope().Insert(t.Obj())
	if params := d.typeParams(); params != nil {
		t.SetTypeParams(params)
	}
	if d.bool() {
		t.SetUnderlying(d.iface(t))
	} else {
		t.SetUnderlying(d.typ())
	}
	return t
}

func (d *decoder) alias() types.Type {
	obj, params, rhs := d.typeName(), d.typeParams(), d.typ()
	if declared := d.pkg.Scope().Insert(obj); declared != nil {
		return declared.Type() // rhs led back to the alias, through a defined type
	}
	t := types.NewAlias(obj, rhs)
	t.SetTypeParams(params)
	return t
}

func (d *decoder) typeParam() *types.TypeParam {
	t := types.NewTypeParam(d.typeName(), nil)
	d.types = append(d.types, t)
	constraint := d.typ()
	d.constraints = append(d.constraints, constrained{t, constraint})
	return t
}

func (d *decoder) instance() types.Type {
	t, err := types.Instantiate(nil, d.typ(), list(d, d.typ), false)
	if err != nil {
		panic(fmt.Sprintf("exportdata: %v", err))
	}
	d.mayBeInterfaces = append(d.mayBeInterfaces, t)
	return t
}

func (d *decoder) structure() *types.Struct {
	fields := make([]*types.Var, d.int())
	var tags []string // nil if there are none
	for i := range fields {
		pos, pkg, name := d.name()
		fields[i] = types.NewField(pos, pkg, name, d.typ(), d.bool())
		if tag := d.string(); tag != "" {
			if tags == nil {
				tags = make([]string, len(fields))
			}
			tags[i] = tag
		}
	}
	return types.NewStruct(fields, tags)
}

// iface reads an interface, which is the underlying type of owner unless that is nil.
func (d *decoder) iface(owner *types.Named) *types.Interface {
	implicit := d.bool()
	embedded := list(d, d.typ)
	methods := list(d, func() *types.Func {
		pos, pkg, name := d.name()
		var recv *types.Var
		if owner != nil {
			recv = types.NewVar(token.NoPos, pkg, "", owner)
			recv.SetKind(types.RecvVar)
		}
		return types.NewFunc(pos, pkg, name, d.signature(recv, nil))
	})
	t := types.NewInterfaceType(methods, embedded)
	if implicit {
		t.MarkImplicit()
	}
	d.mayBeInterfaces = append(d.mayBeInterfaces, t)
	return t
}

func (d *decoder) signature(recv *types.Var, recvParams []*types.TypeParam) *types.Signature {
	return types.NewSignatureType(recv, recvParams, d.typeParams(), d.tuple(types.ParamVar), d.tuple(types.ResultVar), d.bool())
}

func (d *decoder) tuple(kind types.VarKind) *types.Tuple {
	return types.NewTuple(list(d, func() *types.Var { return d.variable(kind) })...)
}

func (d *decoder) typeParams() []*types.TypeParam {
	return list(d, func() *types.TypeParam { return d.typ().(*types.TypeParam) })
}

func (d *decoder) variable(kind types.VarKind) *types.Var {
	pos, pkg, name := d.name()
	v := types.NewVar(pos, pkg, name, d.typ())
	v.SetKind(kind)
	return v
}

func (d *decoder) typeName() *types.TypeName {
	pos, pkg, name := d.name()
	return types.NewTypeName(pos, pkg, name, nil)
}

func (d *decoder) name() (token.Pos, *types.Package, string) {
	return d.pos(d.string(), int(next(&d.Lines))), d.ref(), d.string()
}

// lineStarts is the table of lines of every file: each line is one byte long.
var lineStarts = sync.OnceValue(func() []int {
	starts := make([]int, maxLine)
	for i := range starts {
		starts[i] = i
	}
	return starts
})

func (d *decoder) pos(filename string, line int) token.Pos {
	if filename == "" {
		return token.NoPos
	}
	file := d.files[filename]
	if file == nil {
		file = d.fset.AddFile(filename, -1, d.lastLine)
		file.SetLines(lineStarts()[:d.lastLine:d.lastLine])
		d.files[filename] = file
		d.added = append(d.added, file)
	}
	return file.Pos(line - 1)
}

func (d *decoder) ref() *types.Package {
	if number := d.int(); number > 0 {
		return d.pkg.Imports()[number-1]
	}
	return d.pkg
}

func (d *decoder) value() constant.Value {
	switch d.tag() {
	case tagBool:
		return constant.MakeBool(d.bool())
	case tagString:
		return constant.MakeString(d.string())
	case tagInt:
		x, _ := new(big.Int).SetString(d.string(), 10)
		return constant.Make(x)
	case tagRat:
		x, _ := new(big.Rat).SetString(d.string())
		return constant.Make(x)
	case tagFloat:
		x := new(big.Float)
		if err := x.GobDecode([]byte(d.string())); err == nil {
			return constant.Make(x)
		}
	case tagComplex:
		return constant.BinaryOp(d.value(), token.ADD, constant.MakeImag(d.value()))
	}
	return constant.MakeUnknown()
}

func (d *decoder) string() string {
	number := d.int()
	if number == len(d.strings) {
		size := d.int()
		d.strings = append(d.strings, string(d.Types[:size]))
		d.Types = d.Types[size:]
	}
	return d.strings[number]
}

func (d *decoder) tag() tag   { return tag(next(&d.Types)) }
func (d *decoder) int() int   { return int(next(&d.Types)) }
func (d *decoder) bool() bool { return next(&d.Types) != 0 }

// list reads a count, and that many items. An empty list is nil.
func list[T any](d *decoder, item func() T) []T {
	n := d.int()
	if n == 0 {
		return nil
	}
	items := make([]T, n)
	for i := range items {
		items[i] = item()
	}
	return items
}

// next takes a number from the front of data.
func next(data *[]byte) uint64 {
	n, size := binary.Uvarint(*data)
	*data = (*data)[size:]
	return n
}
