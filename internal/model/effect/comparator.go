package effect

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A comparator is func(a, b T), or with byIndex, func(i, j int).
type comparator struct {
	f        *program.Func
	body     *ssa.Function
	operands [2]*ssa.Parameter
	byIndex  bool
	reversed bool // the sort, or the caller, exchanges the operands

	stringKeys bool // the elements are reflect.Values of strings

	prefix place.Path // the part of an element that a helper is given
	depth  int        // of helpers
}

// read adds what c compares to result.
func (c comparator) read(result *Comparison) {
	var tests []*ssa.BinOp
	for instr := range program.Instructions(c.body) {
		switch instr := instr.(type) {
		case *ssa.BinOp:
			if c.opposes(instr.X, instr.Y) {
				tests = append(tests, instr)
				c.readOperator(instr, result)
			}
		case *ssa.Call:
			call := c.f.Call(instr)
			if n := len(call.Args); n >= 2 && c.opposes(call.Args[n-2], call.Args[n-1]) {
				c.readCall(call, result)
			}
		}
	}
	result.Inconsistent = result.Inconsistent || slices.ContainsFunc(tests, func(test *ssa.BinOp) bool { return c.fallsThrough(test, tests) })
}

// opposes reports whether x and y come from one element each.
func (c comparator) opposes(x, y ssa.Value) bool {
	a, b := c.side(x, 0), c.side(y, 0)
	return a >= 0 && b >= 0 && a != b
}

func (c comparator) readOperator(op *ssa.BinOp, result *Comparison) {
	if (op.Op == token.EQL || op.Op == token.NEQ) && !program.IsBool(op.X.Type()) {
		return // it only tells when to go on to the next key
	}
	if c.byIndex && slices.Contains(c.operands[:], parameter(c.f, op.X)) {
		result.Inconsistent = true // i < j
		return
	}
	c.add(op.X, op.Y, (op.Op == token.GTR || op.Op == token.GEQ) != isTurned(op), false, result)
}

// isTurned matches -cmp.Compare(a, b), and if a < b { return 1 }.
func isTurned(comparison ssa.Value) bool {
	return slices.ContainsFunc(*comparison.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.UnOp:
			return true
		case *ssa.If:
			ret, ok := program.Terminator(user.Block().Succs[0]).(*ssa.Return)
			if !ok || len(ret.Results) != 1 {
				return false
			}
			first, isBool := program.Bool(ret.Results[0])
			return isBool && !first || program.IsInt(ret.Results[0], 1)
		}
		return false
	})
}

func parameter(f *program.Func, v ssa.Value) *ssa.Parameter {
	param, _ := f.Source(v).(*ssa.Parameter)
	return param
}

func (c comparator) readCall(call *program.Call, result *Comparison) {
	const maxDepth = 3
	x, y := call.Args[len(call.Args)-2], call.Args[len(call.Args)-1]
	if call.Callee != nil && known.IsTotalOrder(call.Callee) {
		c.add(x, y, (call.Callee.Name() == "After") != isTurned(call.Instr.Value()), false, result)
		return
	}
	path, isPart := c.samePart(x, y)
	helper := comparator{prefix: c.prefix + path, depth: c.depth + 1, reversed: c.reversed != (c.side(x, 0) == 1)}
	if isPart && c.depth < maxDepth {
		helper.f, helper.body = c.f.Body(call)
	}
	if helper.body == nil || len(helper.body.Params) < 2 {
		result.Unknown = true
		c.add(x, y, false, true, result)
		return
	}
	helper.operands = [2]*ssa.Parameter(helper.body.Params[len(helper.body.Params)-2:])
	helper.read(result)
}

// add records the key that x and y are the two values of.
func (c comparator) add(x, y ssa.Value, greater, lossy bool, result *Comparison) {
	path, isPart := c.samePart(x, y)
	key := SortKey{Path: c.prefix + path, Computed: !isPart || lossy, Name: c.name(x), Scale: c.scale(x)}
	if key.Scale == Length {
		if path, isPart = c.samePart(c.f.LenOperand(x), cmp.Or(c.f.LenOperand(y), y)); isPart {
			key.Path = c.prefix + path
		} else {
			key.Scale = Other
		}
	}
	key.Descending = greater != (c.side(x, 0) == 1) != c.reversed
	repeats := func(earlier SortKey) bool {
		return earlier.Path == key.Path && earlier.Name == key.Name && earlier.Computed == key.Computed
	}
	if !slices.ContainsFunc(result.Keys, repeats) {
		result.Keys = append(result.Keys, key)
	}
}

func (c comparator) scale(v ssa.Value) Scale {
	call := c.f.CallOf(v)
	switch t := v.Type(); {
	case call != nil && known.CoarseTimes[call.Name]:
		return CoarseTime
	case known.TypeName(t) == "time.Duration":
		return Fraction
	case known.IsTime(t), call != nil && len(call.Args) == 1 && known.IsTime(call.Args[0].Type()):
		return Time
	case c.f.LenOperand(v) != nil && program.IsText(c.f.LenOperand(v).Type()):
		return Length
	case program.IsBool(t):
		return Flag
	case program.IsInteger(t):
		return Integer
	case program.IsBasic(t, types.IsNumeric):
		return Fraction
	}
	return Other
}

// name returns the field, function or map that gives v, or "".
func (c comparator) name(v ssa.Value) string {
	if call := c.f.CallOf(v); call != nil && call.Callee != nil {
		return call.Callee.Name()
	} else if call != nil {
		return call.Builtin
	}
	name := c.prefix.Last().FieldName()
	for step := range c.f.Place(v).Path.Steps() {
		name = cmp.Or(step.FieldName(), name)
	}
	return name
}

// samePart returns the path of x and y, if they are the same part of their elements, with nothing lost.
func (c comparator) samePart(x, y ssa.Value) (place.Path, bool) {
	path, a := c.part(x)
	other, b := c.part(y)
	return path, a >= 0 && b >= 0 && path == other && path.IsDefinite() && !c.f.Narrows(x)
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
	if side := slices.Index(c.operands[:], parameter(c.f, v)); side >= 0 {
		return side
	}
	at := c.f.Place(v)
	from := c.f.Indexes(at.Path)
	if call := c.f.CallOf(at.Root); call != nil {
		from = append(from, call.Args...)
	} else if op, ok := at.Root.(*ssa.BinOp); ok {
		from = append(from, op.X, op.Y)
	}
	found := -1
	for _, input := range from {
		switch side := c.side(input, depth+1); {
		case found < 0:
			found = side
		case side >= 0 && side != found:
			return -1 // it is made of both
		}
	}
	return found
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
