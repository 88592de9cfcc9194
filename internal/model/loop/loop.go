// Package loop models a loop whose iterations come in map order: its map,
// its exits, its effects, and what each of them depends on. It states facts, and
// has no opinion on what is likely.
//
// The model is built from control flow. The ways to write a map loop
// differ only in how the next iteration is reached:
//
//	for k, v := range m { ... }                  // a back edge
//	for k, v := range maps.All(m) { ... }        // the body is a function that returns true
//	m.Range(func(k, v any) bool { ... })         // likewise
//
// A loop over a list gets the same model when the list is in map order.
package loop

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A Loop visits the entries of a map, or the elements of a list, one by one.
type Loop struct {
	Func    *program.Func
	Syntax  ast.Node    // *ast.RangeStmt, *ast.ForStmt, or the *ast.CallExpr that takes the callback
	Map     place.Place // what it ranges over
	MapExpr ast.Expr    // as the source spells it; nil under reflection
	MapName string      // for messages
	MapType types.Type  // nil unless it is a plain map
	Exits   []*Exit     // panics and fatal calls aside
	Effects []*Effect   // those that outlive an iteration

	// Snapshot is the expression that lists or copies the map, if the loop ranges over
	// that. It then visits no entry that it adds, and every one that it deletes.
	Snapshot ast.Expr
	// Single says that the loop is known to run at most once.
	Single bool

	start   ssa.Instruction // the last instruction before the first iteration
	body    *ast.BlockStmt
	entry   *ssa.BasicBlock // the first block of an iteration
	header  *ssa.BasicBlock // where the back edges lead; nil if the body is a callback
	walk    *Walk           // that runs the callback
	key     place.Place
	value   place.Place
	index   ssa.Value // the position, in a loop over a list
	parts   map[ssa.Value]Dependence
	blocks  []*ssa.BasicBlock // those of one iteration, each before its successors
	order   map[*ssa.BasicBlock]int
	repeats map[*ssa.BasicBlock]bool // those that can reach the next iteration
	flow    dependences

	analysis *Analysis
	calls    []*Effect // the result of Calls
}

// Pos returns the position of the loop's for, or of its call.
func (l *Loop) Pos() token.Pos { return l.Syntax.Pos() }

// HeaderEnd returns the position where the loop's body starts.
func (l *Loop) HeaderEnd() token.Pos { return l.body.Lbrace }

// Start returns the last instruction before the first iteration.
func (l *Loop) Start() ssa.Instruction { return l.start }

// CanRepeat reports whether any path leads to a second iteration.
func (l *Loop) CanRepeat() bool { return l.repeats[l.entry] }

// IsKey reports whether v is the current entry's key.
func (l *Loop) IsKey(v ssa.Value) bool {
	if v == nil {
		return false
	}
	if call := l.Func.CallOf(v); call != nil && l.parts[call.Instr.Value()] == OnKey {
		return true
	}
	at := l.Func.Place(v)
	if l.inValue(at) && at != l.value {
		field := l.keyField()
		return field != "" && at == l.value.Join(field) && !l.Func.Narrows(v)
	}
	return at == l.key && !l.Func.Narrows(v)
}

// IsValue reports whether v is the current entry's value.
func (l *Loop) IsValue(v ssa.Value) bool { return v != nil && l.Func.Place(v) == l.value }

// Repeats reports whether instr is in the loop and can be followed by another
// iteration.
func (l *Loop) Repeats(instr ssa.Instruction) bool {
	block := l.blockOf(instr)
	return block != nil && (l.repeats[block] || block == l.header)
}

// Contains reports whether instr is part of the loop.
func (l *Loop) Contains(instr ssa.Instruction) bool { return l.blockOf(instr) != nil }

// blockOf returns the block of the loop in which instr runs, or nil. For an
// instruction of a function literal that is the block that makes the literal.
func (l *Loop) blockOf(instr ssa.Instruction) *ssa.BasicBlock {
	block := instr.Block()
	for block.Parent() != l.entry.Parent() {
		sites := l.Func.Sites(block.Parent())
		if len(sites) == 0 || !l.encloses(block.Parent()) || sites[0].Parent() != block.Parent().Parent() {
			return nil
		}
		instr = sites[0]
		block = instr.Block()
	}
	// With no second iteration, the header shares a block with the code before the loop.
	if block == l.start.Block() && l.Func.Position(instr) <= l.Func.Position(l.start) {
		return nil
	}
	if _, inside := l.order[block]; inside || block == l.header {
		return block
	}
	return nil
}

// encloses reports whether the function literal fn is written in the loop's body.
func (l *Loop) encloses(fn *ssa.Function) bool {
	return fn.Syntax() != nil && fn != l.entry.Parent() && program.Encloses(l.body, fn.Syntax().Pos())
}

// findBlocks sets blocks, order and repeats.
func (l *Loop) findBlocks() {
	l.order, l.repeats = map[*ssa.BasicBlock]int{}, map[*ssa.BasicBlock]bool{}
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		if _, seen := l.order[block]; seen || !l.belongs(block) {
			return
		}
		l.order[block] = 0
		for _, succ := range slices.Backward(successors(block)) {
			visit(succ)
		}
		l.blocks = append(l.blocks, block)
	}
	visit(l.entry)
	slices.Reverse(l.blocks)

	var pending []*ssa.BasicBlock
	for i, block := range l.blocks {
		l.order[block] = i
		if l.endsIteration(block) {
			pending = append(pending, block)
		}
	}
	for len(pending) > 0 {
		block := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if _, inside := l.order[block]; inside && !l.repeats[block] && !program.Aborts(block) {
			l.repeats[block] = true
			pending = append(pending, block.Preds...)
		}
	}
}

// belongs reports whether a block that an iteration leads to is part of it.
// Code after the loop that only a jump out of it reaches is not.
func (l *Loop) belongs(block *ssa.BasicBlock) bool {
	if l.header == nil || block == l.entry {
		return true
	}
	if block == l.header || !l.entry.Dominates(block) {
		return false
	}
	for _, instr := range block.Instrs {
		if _, phi := instr.(*ssa.Phi); !phi && instr.Pos().IsValid() {
			return program.Encloses(l.Syntax, instr.Pos())
		}
	}
	return true
}

func successors(block *ssa.BasicBlock) []*ssa.BasicBlock {
	if program.Aborts(block) {
		return nil
	}
	return block.Succs
}

// endsIteration reports whether block can go straight on to the next iteration.
func (l *Loop) endsIteration(block *ssa.BasicBlock) bool {
	if l.header != nil {
		return slices.Contains(successors(block), l.header)
	}
	ret, ok := program.Terminator(block).(*ssa.Return)
	if !ok {
		return false
	}
	_, goesOn := l.walk.outcomes(l.Func, ret)
	return goesOn
}

// forward returns the successors of block within one iteration, without the
// back edges of inner loops.
func (l *Loop) forward(block *ssa.BasicBlock) []*ssa.BasicBlock {
	var next []*ssa.BasicBlock
	for _, succ := range successors(block) {
		if i, inside := l.order[succ]; inside && i > l.order[block] {
			next = append(next, succ)
		}
	}
	return next
}

// Leads reports whether one iteration can run from and then to.
func (l *Loop) Leads(from, to *ssa.BasicBlock) bool {
	return l.reachable(from, func(_, _ *ssa.BasicBlock) bool { return false })[to]
}

// reachable returns the blocks of an iteration that from leads to, itself
// included, without taking the edges that are cut.
func (l *Loop) reachable(from *ssa.BasicBlock, cut func(from, to *ssa.BasicBlock) bool) map[*ssa.BasicBlock]bool {
	seen := map[*ssa.BasicBlock]bool{from: true}
	for pending := []*ssa.BasicBlock{from}; len(pending) > 0; {
		block := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, succ := range successors(block) {
			if _, inside := l.order[succ]; inside && !seen[succ] && !cut(block, succ) {
				seen[succ] = true
				pending = append(pending, succ)
			}
		}
	}
	return seen
}
