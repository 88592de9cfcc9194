package flow

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/proof"
)

// A carrier is a use whose operand has a mark at path.
type carrier struct {
	program.Use
	path place.Path
	mark Mark
}

// visit handles a use of the marked place, of something that holds it, or of a part of it.
func (t *tracer) visit(use program.Use, marked place.Place, mark Mark) {
	if use.Path.NamesUnknownKey(marked.Path) && !mark.Trail.Has(Grouped) {
		mark = mark.after(Step{Kind: Assumed, Detail: "a map entry whose key is not known", Pos: use.Instr.Pos()})
	}
	if path, holds := marked.Path.CutPrefix(use.Path); holds {
		if mark.State == List && path == "" && t.f.AtMostOne(t.f.Place(use.Operand), use.Instr.Block()) {
			t.clears(proof.SingleEntry, use.Instr.Pos())
		} else {
			t.transfer(carrier{use, path, mark})
		}
		return
	}
	part, _ := use.Path.CutPrefix(marked.Path)
	switch mark.State {
	case Partial:
		if part.IsIndex() {
			mark.View = Presence
		} else if field := t.f.TypeAt(place.Place{Root: marked.Root, Path: use.Path}); mark.View == Whole && field != nil && !program.IsReference(field) {
			return // another field of the object that has the map
		}
	case List:
		if !t.f.Decl.InTest || !t.isPositional(marked, part) {
			return
		}
		mark = mark.as(Element)
		mark.Part = part.General()
	case Text:
		return
	}
	t.transfer(carrier{use, "", mark})
}

func (t *tracer) transfer(c carrier) {
	f := t.f
	// Places ignore type assertions, so a list can be mistaken for what another case holds.
	if c.mark.State == List && program.IsBasic(c.Operand.Type(), types.IsOrdered|types.IsBoolean) {
		return
	}
	if f.Decl.InTest && t.asserts(c) {
		return
	}
	switch instr := c.Instr.(type) {
	case *ssa.Phi:
		t.mark(instr, c.path, c.mark)
	case *ssa.Store:
		if instr.Val == c.Operand {
			t.add(f.Place(instr.Addr).Join(c.path), c.mark, instr)
		}
	case *ssa.MapUpdate:
		if instr.Value == c.Operand {
			t.add(f.Place(instr.Map).Join(f.Step(instr.Key)+c.path), c.mark, instr)
		}
		if instr.Key == c.Operand {
			t.key(instr, instr.Map, c)
		}
	case *ssa.Lookup:
		t.lookup(instr, c)
	case *ssa.IndexAddr:
		t.index(instr, instr.X, instr.Index, c)
	case *ssa.Slice:
		t.slice(instr, c)
	case *ssa.Range:
		t.goesThrough(instr, c)
	case *ssa.If:
		t.decides(instr, c)
	case *ssa.BinOp:
		t.operator(instr, c)
	case *ssa.UnOp:
		if instr.Op == token.NOT {
			c.mark = negated(c.mark)
		}
		if !c.mark.State.IsOrder() {
			t.mark(instr, "", c.mark)
		}
	case *ssa.Return:
		for i, result := range instr.Results {
			if result == c.Operand {
				if fn := f.Decl.Object; fn != nil && known.IsErrorMethod(fn) && !c.mark.Trail.Has(InError) {
					c.mark = c.mark.after(Step{Kind: InError, Pos: instr.Pos()})
				}
				t.returns(instr.Parent(), i, c.path, c.mark, instr.Pos())
				if instr.Parent() == t.body && !program.IsError(result.Type()) && t.resultSink() != known.NoSink {
					t.sink(instr, Sink{Kind: t.resultSink(), Mark: c.mark})
				}
			}
		}
	case ssa.CallInstruction:
		t.goesThrough(instr, c)
		t.call(f.Call(instr), c)
	case *ssa.Send, *ssa.Select:
		t.escapes(c.mark, instr.Pos(), "sent on a channel")
	case *ssa.MakeClosure:
		t.binds(instr, c)
		t.escapes(c.mark, instr.Pos(), "bound to a method value")
	}
}

// returns hands the ith result of body to those who call it.
func (t *tracer) returns(body *ssa.Function, i int, path place.Path, mark Mark, pos token.Pos) {
	for program.IsYield(body) {
		body = body.Parent()
	}
	if body == t.body {
		t.output(place.Ref{Kind: place.Result, Index: i, Path: path}, mark)
		return
	}
	for _, site := range t.f.Sites(body) {
		if call, ok := site.(ssa.CallInstruction); ok && t.f.Call(call).Closure == body {
			t.mark(t.f.Call(call).Result(i), path, mark)
		} else if _, named := site.(*ssa.Store); !named || len(t.f.Sites(body)) == 1 {
			t.escapes(mark, pos, "returned from a function literal")
		}
	}
}

func (t *tracer) lookup(instr *ssa.Lookup, c carrier) {
	if instr.Index == c.Operand {
		t.key(instr, instr.X, c)
	}
	if instr.X != c.Operand || c.mark.State != Partial || c.path != "" || !instr.CommaOk {
		return
	}
	c.mark.View = Presence
	for _, user := range *instr.Referrers() {
		if found, ok := user.(*ssa.Extract); ok && found.Index == 1 {
			t.mark(found, "", c.mark)
		}
	}
}

func (t *tracer) operator(op *ssa.BinOp, c carrier) {
	other := op.X
	if other == c.Operand {
		other = op.Y
	}
	switch _, compares := (program.Cond{Value: op}).Relation(); {
	case c.mark.State == Partial:
		t.computes(op, c, other)
	case !compares:
		c.mark.Lines = false
		t.mark(op, "", c.mark)
	case program.IsNil(other) || isEmptyString(other) || !program.IsText(other.Type()) && (c.path == "" || program.IsReference(other.Type())):
		t.clears(proof.OrderBlind, op.Pos()) // pointers are equal or not whatever they point to
	case op.Op == token.EQL || op.Op == token.NEQ:
		t.compares(op, c, other)
	default:
		t.escapes(c.mark, op.Pos(), "ranked against another text")
	}
}

func isEmptyString(v ssa.Value) bool {
	text, ok := program.String(v)
	return ok && text == ""
}
