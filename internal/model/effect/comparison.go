package effect

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A Comparison describes how a sort tells elements apart.
type Comparison struct {
	Total        bool         `json:"total,omitempty"`        // only equal elements tie
	Paths        []place.Path `json:"paths,omitempty"`        // the parts of an element that it compares as they are
	Ranks        bool         `json:"ranks,omitempty"`        // it compares nothing but numbers, largest first
	Measures     bool         `json:"measures,omitempty"`     // it compares nothing but flags and fields named like "weight"
	Inconsistent bool         `json:"inconsistent,omitempty"` // each of two elements can come first
	Unknown      bool         `json:"unknown,omitempty"`      // some of it cannot be read
}

// ComparisonOf describes the comparator of a call to a sorting function.
func ComparisonOf(f *program.Func, call *program.Call, row known.Sort) *Comparison {
	list := f.Source(call.Args[0])
	if reversed := f.CallOf(list); reversed != nil && known.Views[reversed.Name] {
		list = f.Source(reversed.Args[0])
	}
	var owner *program.Func
	var body *ssa.Function
	switch {
	case row.Interface:
		obj, _, _ := types.LookupFieldOrMethod(list.Type(), true, nil, "Less")
		less, ok := obj.(*types.Func)
		if !ok || !program.IsList(list.Type()) {
			break // a struct that sorts the lists in its fields
		}
		if less.Pkg().Path() == "sort" {
			return &Comparison{Total: true}
		}
		owner, body = f.Body(&program.Call{Callee: less.Origin()})
	case row.Comparator > 0:
		comparator := call.Args[row.Comparator]
		if fn, ok := f.Source(comparator).(*ssa.Function); ok && fn.Object() != nil && fn.Object().Name() == "Compare" {
			// Another project's Compare is meant to tell all values apart, but may not.
			total := known.IsStandard(fn.Object().Pkg())
			return &Comparison{Total: total, Unknown: !total}
		}
		owner, body = f.FuncBody(comparator)
	default:
		return &Comparison{Total: true}
	}
	if body == nil || len(body.Params) < 2 {
		return &Comparison{Unknown: true}
	}
	c := comparator{f: owner, body: body, operands: body.Params[len(body.Params)-2:]}
	c.byIndex = row.Interface || call.Callee.Pkg().Path() == "sort"
	c.stringKeys = listsStringKeys(f, list)
	element := c.operands[0].Type()
	if elements, ok := program.Core(list.Type()).(*types.Slice); ok && c.byIndex {
		element = elements.Elem()
	}
	return c.read(element)
}

// A comparator is func(a, b T), or with byIndex, func(i, j int).
type comparator struct {
	f        *program.Func
	body     *ssa.Function
	operands []*ssa.Parameter
	byIndex  bool

	stringKeys bool // the elements are reflect.Values of strings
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

func (c comparator) read(element types.Type) *Comparison {
	result := &Comparison{}
	numbers, measures, descending, comparisons := true, true, false, 0
	var tests []*ssa.BinOp
	for instr := range program.Instructions(c.body) {
		x, y, ok := c.compared(instr)
		if !ok {
			continue
		}
		op, _ := instr.(*ssa.BinOp)
		if op != nil {
			tests = append(tests, op)
		}
		// Times seldom tie, nor do the lengths of the prefixes that match one text.
		numbers = numbers && program.IsBasic(x.Type(), types.IsNumeric) && !known.IsTime(x.Type()) && c.f.LenOperand(x) == nil
		measures, comparisons = measures && c.isMeasure(x), comparisons+1
		if op == nil || op.Op != token.EQL && op.Op != token.NEQ {
			firstIsLeft := c.side(x, 0) == 0
			descending = descending || firstIsLeft == (op != nil && (op.Op == token.GTR || op.Op == token.GEQ))
		}
		path, _ := c.part(x)
		other, side := c.part(y)
		switch {
		case side < 0 || path != other:
		case op == nil && path == "" && !program.IsBasic(x.Type(), types.IsOrdered) && !c.isCompareMethod(instr):
			result.Unknown = true // it hands both elements to another comparator
		case !slices.Contains(result.Paths, path):
			result.Paths = append(result.Paths, path)
		}
	}
	result.Inconsistent = slices.ContainsFunc(tests, func(test *ssa.BinOp) bool { return c.fallsThrough(test, tests) })
	result.Total = !result.Inconsistent && covers(result.Paths, "", element)
	result.Measures = measures && comparisons > 0 && !result.Unknown
	result.Ranks = numbers && descending && !result.Unknown
	return result
}

// compared returns the operands of instr if it sets one element against the other.
func (c comparator) compared(instr ssa.Instruction) (x, y ssa.Value, ok bool) {
	switch instr := instr.(type) {
	case *ssa.BinOp:
		x, y = instr.X, instr.Y
	case *ssa.Call:
		args := c.f.Call(instr).Args
		if len(args) < 2 {
			return nil, nil, false
		}
		x, y = args[len(args)-2], args[len(args)-1]
	default:
		return nil, nil, false
	}
	return x, y, c.side(x, 0)+c.side(y, 0) == 1 && c.side(x, 0) >= 0 && c.side(y, 0) >= 0
}

// isMeasure reports whether v is something that many elements have in common.
func (c comparator) isMeasure(v ssa.Value) bool {
	return program.IsBool(v.Type()) || program.IsBasic(v.Type(), types.IsNumeric) && known.IsMeasure(c.f.Place(v).Path.Last().FieldName())
}

func (c comparator) isCompareMethod(instr ssa.Instruction) bool {
	callee := c.f.Call(instr.(*ssa.Call)).Callee
	return callee != nil && known.IsThreeWay(callee)
}

// part returns which element, 0 or 1, v is a part of, and the path to it. The
// side is -1 if v is no such part.
func (c comparator) part(v ssa.Value) (path place.Path, side int) {
	// These give all of a reflect.Value. Int and Uint panic on any other kind, but String does not.
	if call := c.f.CallOf(v); call != nil {
		if call.Name == "reflect.Value.Int" || call.Name == "reflect.Value.Uint" || call.Name == "reflect.Value.String" && c.stringKeys {
			v = call.Args[0]
		}
	}
	at := c.f.Place(v)
	for side, operand := range c.operands {
		if !c.byIndex {
			if at.Root == operand {
				return at.Path.General(), side
			}
			continue
		}
		for step, rest := at.Path.First(); step != ""; step, rest = rest.First() {
			if step == c.f.Step(operand) {
				return rest.General(), side
			}
		}
	}
	return "", -1
}

// side returns which element v is read or computed from, or -1.
func (c comparator) side(v ssa.Value, depth int) int {
	const maxDepth = 4
	if _, side := c.part(v); side >= 0 || depth > maxDepth {
		return side
	}
	at := c.f.Place(v)
	from := c.f.Indexes(at.Path)
	if call := c.f.CallOf(at.Root); call != nil {
		from = append(from, call.Args...)
	}
	for _, input := range from {
		if side := c.side(input, depth+1); side >= 0 {
			return side
		}
	}
	return -1
}

// fallsThrough matches a first key that can decide only one way, so that the
// second key gets to overrule it:
//
//	if a.rank > b.rank { return true }
//	return a.name < b.name
func (c comparator) fallsThrough(test *ssa.BinOp, tests []*ssa.BinOp) bool {
	branch, ok := program.Terminator(test.Block()).(*ssa.If)
	path, side := c.part(test.X)
	if !ok || branch.Cond != test || side < 0 || test.Op != token.LSS && test.Op != token.GTR {
		return false
	}
	overruled := false
	for _, other := range tests {
		otherPath, otherSide := c.part(other.X)
		if other == test {
			continue
		}
		if otherSide < 0 || otherPath == path {
			return false
		}
		overruled = overruled || test.Block().Succs[1].Dominates(other.Block())
	}
	return overruled
}

// covers reports whether paths hold all of a value of type t at prefix.
func covers(paths []place.Path, prefix place.Path, t types.Type) bool {
	if slices.Contains(paths, prefix) {
		return true
	}
	fields, ok := program.Core(t).(*types.Struct)
	if !ok || fields.NumFields() == 0 {
		return false
	}
	for field := range fields.Fields() {
		if !covers(paths, prefix+place.Field(field.Name()), field.Type()) {
			return false
		}
	}
	return true
}
