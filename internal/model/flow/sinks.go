package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/proof"
)

// This file records where order ends.

// maxEscapes bounds how many ways out of sight one flow keeps.
const maxEscapes = 8

func (f *Flow) record(s Sink) {
	escapes := 0
	for _, earlier := range f.Sinks {
		if earlier.Pos == s.Pos && earlier.End == s.End && earlier.Kind == s.Kind && earlier.Mark.bare() == s.Mark.bare() && earlier.Path == s.Path {
			return
		}
		if earlier.Kind == known.Unseen {
			escapes++
		}
	}
	if s.Kind != known.Unseen || escapes < maxEscapes {
		f.Sinks = append(f.Sinks, s)
	}
}

// sink records that instr is sensitive to the order that it is given.
func (t *tracer) sink(instr ssa.Instruction, s Sink) {
	if s.Mark.State.IsOrder() {
		s.Pos, s.End = t.extent(instr)
		t.flow.record(s)
	}
}

// escapes records that order goes where it cannot be followed.
func (t *tracer) escapes(mark Mark, pos token.Pos, detail string) {
	if mark.State.IsOrder() {
		t.flow.record(Sink{Kind: known.Unseen, Mark: mark, Detail: detail, Pos: cmp.Or(pos, namePos(t.f.Decl))})
	}
}

// clears records that order comes to no harm at pos.
func (t *tracer) clears(why proof.Proof, pos token.Pos) {
	if applied := (proof.Applied{Proof: why, Pos: pos}); !slices.Contains(t.flow.Proofs, applied) {
		t.flow.Proofs = append(t.flow.Proofs, applied)
	}
}

// resultSink returns the kind of sink that a framework takes the traced body's result to.
func (t *tracer) resultSink() known.Sink {
	if fn := t.f.Decl.Object; t.given.Root == nil && fn != nil {
		return known.ResultSink(fn)
	}
	return known.NoSink
}

// key records that c is a key of table.
func (t *tracer) key(instr ssa.Instruction, table ssa.Value, c carrier) {
	if _, pointer := program.Core(t.f.Source(c.Operand).Type()).(*types.Pointer); pointer || c.mark.State == List && c.path != "" {
		t.escapes(c.mark, instr.Pos(), "kept behind a pointer in a map key")
		return
	}
	// A map that is made once the order has been settled has all of its keys in that order.
	made, local := t.f.Place(table).Root.(*ssa.MakeMap)
	kept := !local || t.start == nil || t.f.After(made).Has(t.start)
	t.sink(instr, Sink{Kind: known.CacheKey, Mark: c.mark, Path: c.path, Kept: kept})
}

// compares records that instr compares c, in order, with other.
func (t *tracer) compares(instr ssa.Instruction, c carrier, other ssa.Value) {
	t.sink(instr, Sink{Kind: known.Comparison, Mark: c.mark, Path: c.path, Kept: t.replaces(instr, c.Operand, other)})
}

// replaces matches the code that looks for a change:
//
//	if !equal(fresh, kept) { kept = fresh }
func (t *tracer) replaces(comparison ssa.Instruction, fresh, kept ssa.Value) bool {
	at, after := t.f.Place(kept), t.f.After(comparison)
	return slices.ContainsFunc(t.f.Uses(at.Root), func(use program.Use) bool {
		store, ok := use.Instr.(*ssa.Store)
		return ok && t.f.Place(store.Addr).Holds(at) && t.f.Place(store.Val).Holds(t.f.Place(fresh)) && after.Has(store)
	})
}

// repeats reports whether instr can run more than once for one list.
func (t *tracer) repeats(instr ssa.Instruction) bool {
	return instr.Parent() != t.body || t.f.After(instr).Has(instr)
}

func (t *tracer) posOf(instr ssa.Instruction) token.Pos {
	pos, _ := t.extent(instr)
	return pos
}

// extent returns the source range of the expression or statement of instr.
func (t *tracer) extent(instr ssa.Instruction) (pos, end token.Pos) {
	if call, ok := instr.(ssa.CallInstruction); ok {
		if syntax := t.f.Syntax(t.f.Call(call)); syntax != nil {
			return syntax.Pos(), syntax.End()
		}
	}
	at := instr.Pos()
	if !at.IsValid() {
		return namePos(t.f.Decl), token.NoPos
	}
	ast.Inspect(t.f.Decl.Syntax, func(n ast.Node) bool {
		if n == nil || !program.Encloses(n, at) {
			return false
		}
		pos, end = n.Pos(), n.End()
		return true
	})
	return pos, end
}

// byFileName tells generated source from other files. The value is a file's
// name, or the file that was opened by it.
func (t *tracer) byFileName(kind known.Sink, file ssa.Value) known.Sink {
	if kind == known.File && known.NamesSourceFile(t.constantEnd(file, 0)) {
		return known.Generated
	}
	return kind
}

// constantEnd returns the constant that a file's name ends with, if any:
//
//	os.Create(filepath.Join(dir, name+".go"))
func (t *tracer) constantEnd(name ssa.Value, depth int) string {
	const maxDepth = 4
	name = t.f.Source(name)
	if text, ok := program.String(name); ok || depth > maxDepth {
		return text
	}
	if sum, ok := name.(*ssa.BinOp); ok {
		return t.constantEnd(sum.Y, depth+1)
	}
	call := t.f.CallOf(name)
	if call == nil || len(call.Args) == 0 {
		return ""
	}
	// Join takes a list of parts. Create and Sprintf take a name or a format first.
	parts := t.f.Spread(call.Args[0])
	if len(parts) == 0 {
		return ""
	}
	return t.constantEnd(parts[len(parts)-1], depth+1)
}
