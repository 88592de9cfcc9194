package leftover

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A visitor follows a mark through the uses of its value.
type visitor struct{ *flow.Tracer }

func (t visitor) visit(s flow.Seed, use program.Use) {
	if use.Operand == nil {
		t.readsVariable(t.Func.Call(use.Instr.(*ssa.Call)), s)
		return
	}
	c, holds := s.Carrier(use)
	if !holds && s.Mark.State == flow.Partial {
		part, _ := use.Path.CutPrefix(s.At.Path)
		field := t.Func.TypeAt(place.Place{Root: s.At.Root, Path: use.Path})
		switch isInEntry := c.Mark.View == flow.Presence || part.IsIndex() && part.Len() > 1; {
		case isInEntry && !c.Mark.Done:
			c.Mark.View = flow.Member
		case part.IsIndex():
			c.Mark.View = flow.Presence
		case c.Mark.View == flow.Whole && field != nil && !program.IsReference(field):
			return // another field of the object that has the map
		}
	}
	if t.Asserts(c) || t.Copy(c) {
		return
	}
	switch instr := c.Instr.(type) {
	case *ssa.Lookup:
		t.lookup(instr, c)
	case *ssa.Range:
		t.goesThrough(instr, c)
	case *ssa.If:
		t.decides(instr, c)
	case *ssa.BinOp:
		t.computes(instr, c)
	case *ssa.UnOp:
		if instr.Op == token.NOT {
			c.Mark = negated(c.Mark)
		}
		t.Mark(instr, "", c.Mark)
	case *ssa.MakeClosure:
		t.binds(instr, c)
	case ssa.CallInstruction:
		t.goesThrough(instr, c)
		for i, arg := range t.Func.Call(instr).Args {
			if arg == c.Operand {
				t.call(t.Func.Call(instr), i, c)
			}
		}
	}
}

// lookup handles _, ok := m[k].
func (t visitor) lookup(instr *ssa.Lookup, c flow.Carrier) {
	if instr.X != c.Operand || c.At != "" || c.Mark.State != flow.Partial || !instr.CommaOk {
		return
	}
	c.Mark.View = flow.Presence
	for _, user := range *instr.Referrers() {
		if found, ok := user.(*ssa.Extract); ok && found.Index == 1 {
			t.Mark(found, "", c.Mark)
		}
	}
}

// goesThrough marks what is made by a loop over the marked map that starts at instr.
func (t visitor) goesThrough(instr ssa.Instruction, c flow.Carrier) {
	if c.Mark.State != flow.Partial || c.Mark.View != flow.Whole {
		return
	}
	for _, l := range t.Loops.Loops(t.Func.Decl) {
		if l.Start() != instr || l.Map != t.Func.Place(c.Operand).Join(c.At) {
			continue
		}
		for _, e := range l.Effects {
			mark := c.Mark
			switch {
			case !e.Repeats || len(e.Conditions) > 0:
			case e.Op == effect.Insert || e.Fold == effect.Append || e.Fold == effect.Concat:
				t.PlantEffect(l, e, e.Target, mark)
			case e.Fold == effect.Sum:
				if mark.View = flow.Length; e.Uses().OnEntry() {
					mark.View = flow.Figure
				}
				t.PlantEffect(l, e, e.Target, mark)
			}
		}
	}
}

func negated(mark flow.Mark) flow.Mark {
	switch mark.View {
	case flow.Presence:
		mark.View = flow.Missing
	case flow.Missing:
		mark.View = flow.Presence
	}
	return mark
}

// decides matches a result that a branch on the marked value settles:
//
//	if _, ok := m[k]; !ok { return errNotFound }
func (t visitor) decides(branch *ssa.If, c flow.Carrier) {
	if c.Mark.State != flow.Partial {
		return
	}
	for i, taken := range branch.Block().Succs {
		ret, returns := program.Terminator(taken).(*ssa.Return)
		if !returns || len(taken.Preds) > 1 {
			continue
		}
		for j, result := range t.Func.Results(ret) {
			if truth, ok := truthOf(t.Func, result, taken); ok && truth == (i == 0) {
				t.Return(ret.Parent(), j, "", c.Mark, ret.Pos())
			} else if ok {
				t.Return(ret.Parent(), j, "", negated(c.Mark), ret.Pos())
			}
		}
	}
}

// computes handles total - len(m) and, outside a test, len(m) >= limit.
func (t visitor) computes(op *ssa.BinOp, c flow.Carrier) {
	r, compares := program.Cond{Value: op, True: true}.Relation()
	isConstant := program.Constant(op.X) != nil || program.Constant(op.Y) != nil
	switch {
	case c.Mark.State == flow.Pick:
		if !compares {
			t.Mark(op, "", c.Mark)
		}
	case c.Mark.View != flow.Length && c.Mark.View != flow.Figure:
	case compares && t.Func.Decl.InTest: // a test that only sets bounds holds in any order
	case compares && program.IsInt(r.Y, 0): // whether anything is left does not depend on order
	case isConstant && t.Func.Repeats(op): // the step of a counter
	case op.Op == token.ADD && !isConstant && t.Func.Decl.InTest: // done + left == total holds in any order
	default:
		c.Mark.View = flow.Figure
		t.Mark(op, "", c.Mark)
	}
}

// binds matches Eventually(x.Pending), where the getter shows something of the marked state.
func (t visitor) binds(bound *ssa.MakeClosure, c flow.Carrier) {
	method, _ := bound.Fn.(*ssa.Function).Object().(*types.Func)
	if method == nil || c.Mark.State != flow.Partial || !t.Func.Decl.InTest {
		return
	}
	through := t.FlowThrough(method.Origin(), place.Ref{Kind: place.Param, Path: c.At}, c.Mark)
	if through == nil {
		return
	}
	for _, o := range through.Outputs {
		if o.At == (place.Ref{Kind: place.Result}) {
			o.Mark.Trail = c.Mark.Trail
			t.Mark(bound, "", o.Mark)
		}
	}
}
