package order

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/proof"
)

// A visitor follows a mark through the uses of its value.
type visitor struct {
	*flow.Tracer
	analysis  *Analysis
	positions positions
}

// spread visits the uses that see the mark of s, and hands on what is left of it at the end.
func (t *visitor) spread(s flow.Seed) {
	life := newLifetime(t.Tracer, s)
	s = life.seed
	for _, use := range life.uses {
		if life.has(use) {
			t.visit(s, use, life.sortsOfPlace())
		}
	}
	if s.From == nil {
		return // the mark came with the call, so the caller has it too
	}
	if s.IsWrite() {
		(&aliases{life, t}).follow()
	} else if _, isFormal := t.Func.Formal(t.Body, s.At); !isFormal {
		return // a new value leaves only through its uses
	}
	if !life.outlivesCall() {
		life.checkCallees()
		return
	}
	isSort := func(e effect.Effect) bool { return e.Op == effect.Sort }
	if s.At == t.Given && slices.ContainsFunc(t.Summaries.Effects(t.Func, s.From), isSort) {
		return // the caller knows of a sort from the effects of the call
	}
	switch {
	case t.Output(s):
		if resultSink(t.Tracer) == known.Marshalled {
			t.Sink(s.From, flow.Sink{Kind: known.Marshalled, Mark: s.Mark})
		}
	case s.IsWrite() && s.At.Path != "" && !isPrivate(t.Func, s.At):
		t.Escape(s.Mark, s.From.Pos(), sharedObject)
	}
}

// visit handles a use of the marked place, of something that holds it, or of a part of it.
func (t *visitor) visit(s flow.Seed, use program.Use, sorts []ssa.Instruction) {
	c, holds := s.Carrier(use)
	c.Until = sorts
	switch isSlice := holds && c.At == "" && c.Mark.State == flow.Slice; {
	case isSlice && t.isKnownShort(s, use):
		t.Clear(proof.SingleEntry, use.Instr.Pos())
	case holds, c.Mark.State == flow.Element:
		t.transfer(c)
	case c.Mark.State == flow.Slice && t.Func.Decl.InTest:
		// The instruction that picks the element is a use by itself. A test's claims about it are followed besides.
		if part, _ := use.Path.CutPrefix(s.At.Path); t.positions.isByPosition(s.At, part) {
			c.Mark = c.Mark.As(flow.Element)
			c.Mark.Part = part.General()
			t.transfer(c)
		}
	}
}

// isKnownShort matches if len(x) <= 1 { use }, unless x is filled under that condition.
func (t *visitor) isKnownShort(s flow.Seed, use program.Use) bool {
	at := t.Func.Place(use.Operand)
	isFilledSince := s.From != nil && t.Func.AtMostOne(at, s.From.Block())
	return !s.Mark.Altered && !isFilledSince && t.Func.AtMostOne(at, use.Instr.Block())
}

func (t *visitor) transfer(c flow.Carrier) {
	// Places ignore type assertions, so a slice can be mistaken for what another case holds.
	if c.Mark.State == flow.Slice && program.IsBasic(c.Operand.Type(), types.IsOrdered|types.IsBoolean) {
		return
	}
	if t.Asserts(c) {
		return
	}
	switch instr := c.Instr.(type) {
	case *ssa.Phi, *ssa.Store:
		t.Copy(c) // a store to the place ends the mark, which its lifetime knows
	case *ssa.MapUpdate:
		if t.Copy(c); instr.Key == c.Operand {
			key(t.Tracer, instr.Map, c)
		}
	case *ssa.Return:
		t.returns(instr, c)
	case *ssa.Lookup:
		if instr.Index == c.Operand {
			key(t.Tracer, instr.X, c)
		} else if c.At == "" {
			t.positions.index(instr, instr.Index, c)
		}
	case *ssa.IndexAddr:
		t.positions.index(instr, instr.Index, c)
	case *ssa.Index:
		t.positions.index(instr, instr.Index, c)
	case *ssa.Slice:
		t.positions.slice(instr, c)
	case *ssa.Range:
		if c.At == "" { // otherwise the mark is on an element, whose uses are visited
			t.Escape(c.Mark, instr.Pos(), "read character by character")
		}
	case *ssa.BinOp:
		t.operator(instr, c)
	case ssa.CallInstruction:
		t.call(t.Func.Call(instr), c)
	default:
		if op, ok := instr.(*ssa.UnOp); ok && c.Mark.State == flow.Element {
			t.Mark(op, "", c.Mark)
		}
		t.Escape(c.Mark, instr.Pos(), describe(instr))
	}
}

// describe says what happens to a value that instr takes out of sight.
func describe(instr ssa.Instruction) string {
	switch instr := instr.(type) {
	case *ssa.Send, *ssa.Select:
		return "sent on a channel"
	case *ssa.MakeClosure:
		return "bound to a method value"
	case *ssa.Panic:
		return "the value of a panic"
	case *ssa.UnOp:
		if instr.Op == token.ARROW {
			return "received from a channel"
		}
	}
	return "used in a way that is not followed"
}

func (t *visitor) returns(ret *ssa.Return, c flow.Carrier) {
	if fn := t.Func.Decl.Object; fn != nil && known.IsErrorMethod(fn) {
		c.Mark = once(c.Mark, flow.InError, ret.Pos())
	}
	t.Copy(c)
	if kind := resultSink(t.Tracer); kind != known.NoSink && ret.Parent() == t.Body && !program.IsError(c.Operand.Type()) {
		t.Sink(ret, flow.Sink{Kind: kind, Mark: c.Mark})
	}
}

func (t *visitor) operator(op *ssa.BinOp, c flow.Carrier) {
	other := op.X
	if other == c.Operand {
		other = op.Y
	}
	text, isConstant := program.String(other)
	_, isPointer := program.Core(other.Type()).(*types.Pointer)
	switch _, compares := program.Negated[op.Op]; {
	case !compares:
		c.Mark.Lines, c.Mark.Separator = false, ""
		t.Mark(op, "", c.Mark)
	case program.IsNil(other), isPointer, program.IsError(other.Type()):
		t.Clear(proof.OrderBlind, op.Pos()) // addresses are equal or not, whatever is there
	case isConstant && text == "":
		blind(t.Tracer, c.Mark, op.Pos())
	case op.Op == token.EQL || op.Op == token.NEQ:
		compare(t.Tracer, c, other)
	default:
		t.Escape(c.Mark, op.Pos(), "ranked against another string")
	}
}

// blind records a use that is the same for the same elements in any order.
func blind(t *flow.Tracer, mark flow.Mark, pos token.Pos) {
	if mark.Altered {
		t.Escape(mark, pos, alteredFirst)
	} else if mark.State.IsOrder() {
		t.Clear(proof.OrderBlind, pos)
	}
}

const alteredFirst = "cut or rewritten in that order"

// once returns mark with a step of the given kind, if it has none yet.
func once(mark flow.Mark, kind flow.StepKind, pos token.Pos) flow.Mark {
	if mark.Trail.Has(kind) {
		return mark
	}
	return mark.After(flow.Step{Kind: kind, Pos: pos})
}
