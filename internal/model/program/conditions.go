package program

import (
	"go/constant"
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
)

// A Cond says that a boolean value is true or false.
type Cond struct {
	Value ssa.Value
	True  bool
}

// Cond returns the condition that v equals truth, with negations removed.
func (f *Func) Cond(v ssa.Value, truth bool) Cond {
	for {
		v = f.Source(v)
		if not, ok := v.(*ssa.UnOp); ok && not.Op == token.NOT {
			v, truth = not.X, !truth
			continue
		}
		if op, ok := v.(*ssa.BinOp); ok && (op.Op == token.EQL || op.Op == token.NEQ) {
			if literal, ok := Bool(op.Y); ok {
				v, truth = op.X, truth == (literal == (op.Op == token.EQL))
				continue
			}
		}
		return Cond{v, truth}
	}
}

// Edge returns the condition for going from a block to its successor, if the
// block has a choice.
func (f *Func) Edge(from, to *ssa.BasicBlock) (Cond, bool) {
	branch, ok := Terminator(from).(*ssa.If)
	if !ok || from.Succs[0] == from.Succs[1] {
		return Cond{}, false
	}
	return f.Cond(branch.Cond, from.Succs[0] == to), true
}

var (
	// Negated maps each comparison to its opposite.
	Negated = map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL,
		token.LSS: token.GEQ, token.GEQ: token.LSS,
		token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
	mirrored = map[token.Token]token.Token{
		token.EQL: token.EQL, token.NEQ: token.NEQ,
		token.LSS: token.GTR, token.GTR: token.LSS,
		token.LEQ: token.GEQ, token.GEQ: token.LEQ,
	}
)

// A Relation says that X Op Y holds.
type Relation struct {
	X  ssa.Value
	Op token.Token
	Y  ssa.Value
}

// Relation returns c as a comparison that holds, with any constant on the right,
// and in one spelling for all that mean the same.
func (c Cond) Relation() (Relation, bool) {
	op, ok := c.Value.(*ssa.BinOp)
	if !ok || Negated[op.Op] == token.ILLEGAL {
		return Relation{}, false
	}
	r := Relation{op.X, op.Op, op.Y}
	if !c.True {
		r.Op = Negated[r.Op]
	}
	if _, isConst := r.X.(*ssa.Const); isConst {
		r = r.Mirror()
	}
	return r.canonical(), true
}

// canonical gives one spelling to the tests of an integer that mean the same:
// n <= 2 becomes n < 3, and len(x) < 1 becomes len(x) == 0.
func (r Relation) canonical() Relation {
	bound, ok := Int(r.Y)
	if !ok || !IsInteger(r.X.Type()) || bound == math.MaxInt64 || bound == math.MinInt64 {
		return r
	}
	switch r.Op {
	case token.LEQ:
		r.Op, bound = token.LSS, bound+1
	case token.GEQ:
		r.Op, bound = token.GTR, bound-1
	}
	switch {
	case isLen(r.X) && r.Op == token.LSS && bound == 1:
		r.Op, bound = token.EQL, 0
	case isLen(r.X) && r.Op == token.GTR && bound == 0:
		r.Op = token.NEQ
	}
	if !IsInt(r.Y, bound) {
		r.Y = ssa.NewConst(constant.MakeInt64(bound), r.Y.Type())
	}
	return r
}

func isLen(v ssa.Value) bool {
	call, ok := v.(*ssa.Call)
	if !ok {
		return false
	}
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return ok && builtin.Name() == "len"
}

// Mirror returns r with its operands exchanged.
func (r Relation) Mirror() Relation { return Relation{r.Y, mirrored[r.Op], r.X} }

// IsOrdering reports whether r is one of <, <=, > and >=.
func (r Relation) IsOrdering() bool { return r.Op != token.EQL && r.Op != token.NEQ }

// Guards returns the conditions that hold whenever block runs.
func (f *Func) Guards(block *ssa.BasicBlock) []Cond {
	var guards []Cond
	for ; block != nil; block = block.Idom() {
		guards = append(guards, f.entryConditions(block)...)
	}
	return guards
}

// entryConditions returns what the branch into block, if there is just one, implies.
func (f *Func) entryConditions(block *ssa.BasicBlock) []Cond {
	if len(block.Preds) == 1 {
		if c, ok := f.Edge(block.Preds[0], block); ok {
			return f.Implied(c)
		}
	}
	return nil
}

// Implied returns c and what follows from it. A flag, or the value of a && b,
// that can have come to be true in only one way implies that way's conditions.
func (f *Func) Implied(c Cond) []Cond {
	implied := []Cond{c}
	phi, ok := c.Value.(*ssa.Phi)
	if !ok {
		return implied
	}
	way := -1
	for i, edge := range phi.Edges {
		if literal, ok := Bool(edge); ok && literal != c.True || edge == phi {
			continue
		}
		if way >= 0 {
			return implied
		}
		way = i
	}
	if way < 0 {
		return implied
	}
	if Constant(phi.Edges[way]) == nil {
		implied = append(implied, f.Cond(phi.Edges[way], c.True))
	}
	for to, from := phi.Block(), phi.Block().Preds[way]; ; to, from = from, from.Preds[0] {
		if edge, ok := f.Edge(from, to); ok {
			implied = append(implied, edge)
		}
		if len(from.Preds) != 1 || from == phi.Block().Idom() {
			return implied
		}
	}
}

// AtMostOne reports whether the list or map at a place is known to have no
// second element whenever block runs.
func (f *Func) AtMostOne(at place.Place, block *ssa.BasicBlock) bool {
	if f.limited == nil {
		f.findLimits()
	}
	if slices.ContainsFunc(f.limited[at], func(limit *ssa.BasicBlock) bool {
		return limit.Parent() == block.Parent() && limit.Dominates(block) && !f.mayGrow(at, limit, block)
	}) {
		return true
	}
	sites := f.Sites(block.Parent())
	return len(sites) == 1 && sites[0].Parent() == block.Parent().Parent() && f.AtMostOne(at, sites[0].Block())
}

// mayGrow reports whether the code from one block up to another may add to the slice or map at a place.
func (f *Func) mayGrow(at place.Place, from, to *ssa.BasicBlock) bool {
	holds := func(v ssa.Value) bool { return f.Place(v).Holds(at) }
	for _, block := range from.Parent().Blocks {
		if !from.Dominates(block) || block != to && to.Dominates(block) {
			continue
		}
		for _, instr := range block.Instrs {
			grows := false
			switch instr := instr.(type) {
			case *ssa.MapUpdate:
				grows = holds(instr.Map)
			case *ssa.Store:
				grows = holds(instr.Addr) && !f.Declares(instr)
			case *ssa.Call:
				// A callee that is given a slice cannot change the caller's length.
				reaches := func(arg ssa.Value) bool { return holds(arg) && !IsList(arg.Type()) }
				call := f.Call(instr)
				seesIt := f.Prog.GlobalName(at.Root) != "" || call.Closure != nil || call.Callee == nil || slices.ContainsFunc(call.Args, reaches)
				grows = seesIt && f.mayAddEntries(call) && f.LenOperand(instr) == nil
			}
			if grows && (block == to || f.After(instr, from.Instrs[0]).Has(to.Instrs[0])) {
				return true
			}
		}
	}
	return false
}

func (f *Func) mayAddEntries(call *Call) bool {
	if call.Callee == nil {
		return call.Builtin == ""
	}
	conduct, _ := f.Prog.ConductOf(call.Callee)
	return conduct == known.Unknown || conduct == known.Changes
}

// findLimits sets f.limited.
func (f *Func) findLimits() {
	f.limited = map[place.Place][]*ssa.BasicBlock{}
	for _, body := range f.Bodies {
		for _, block := range body.Blocks {
			for _, c := range f.entryConditions(block) {
				if measured := f.limitedToOne(c); measured != nil {
					f.limited[f.Place(measured)] = append(f.limited[f.Place(measured)], block)
				}
			}
		}
	}
}

// LimitsToOne reports whether c implies that the length of at is 0 or 1.
func (f *Func) LimitsToOne(c Cond, at place.Place) bool {
	measured := f.limitedToOne(c)
	return measured != nil && f.Place(measured) == at
}

// limitedToOne returns x if c implies len(x) <= 1, or nil.
func (f *Func) limitedToOne(c Cond) ssa.Value {
	r, _ := c.Relation()
	if bound, ok := Int(r.Y); ok && (r.Op == token.EQL && bound <= 1 || r.Op == token.LSS && bound <= 2) {
		return f.LenOperand(r.X)
	}
	return nil
}

// FailedError returns err if c is err != nil, or nil.
func (f *Func) FailedError(c Cond) ssa.Value {
	if r, ok := c.Relation(); ok && r.Op == token.NEQ && IsNil(r.Y) && IsError(r.X.Type()) {
		return f.Source(r.X)
	}
	return nil
}

// Not returns the opposite of c.
func (c Cond) Not() Cond { return Cond{c.Value, !c.True} }
