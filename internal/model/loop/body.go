package loop

import (
	"go/ast"
	"go/token"
	"math/big"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A Body is the control flow of one iteration.
type Body struct {
	Func   *program.Func
	Syntax ast.Node // *ast.RangeStmt, *ast.ForStmt, or the *ast.CallExpr that takes the callback

	block  *ast.BlockStmt
	start  ssa.Instruction // the last instruction before the first iteration
	first  *ssa.BasicBlock // the first block of an iteration
	header *ssa.BasicBlock // where the back edges lead; nil if the body is a callback
	walk   *Walk           // that runs the callback

	blocks   []*ssa.BasicBlock // each before its successors
	order    map[*ssa.BasicBlock]int
	repeats  map[*ssa.BasicBlock]bool // those that can reach the next iteration
	closures []*ssa.Function          // the function literals that are written in it, or that it runs

	// These sets of blocks are filled in on demand. Generated code has loops with a thousand blocks.
	unavoidable []*big.Int                   // by order: those on every path from a block to the end of the iteration
	led         map[*ssa.BasicBlock]*big.Int // those that a block Leads to
	without     map[program.Cond]*big.Int    // those that can be reached without passing a condition
}

// Pos returns the position of the loop's for, or of its call.
func (b *Body) Pos() token.Pos { return b.Syntax.Pos() }

// HeaderEnd returns the position where the loop's body starts.
func (b *Body) HeaderEnd() token.Pos { return b.block.Lbrace }

// Start returns the last instruction before the first iteration.
func (b *Body) Start() ssa.Instruction { return b.start }

// CanRepeat reports whether any path leads to a second iteration.
func (b *Body) CanRepeat() bool { return b.repeats[b.first] }

// Repeats reports whether instr is in the loop and can be followed by another
// iteration.
func (b *Body) Repeats(instr ssa.Instruction) bool {
	block := b.blockOf(instr)
	return block != nil && (b.repeats[block] || block == b.header)
}

// Contains reports whether instr is part of the loop.
func (b *Body) Contains(instr ssa.Instruction) bool { return b.blockOf(instr) != nil }

// blockOf returns the block of the loop in which instr runs, or nil. For an
// instruction of a function literal that is the block that makes the literal.
func (b *Body) blockOf(instr ssa.Instruction) *ssa.BasicBlock {
	block := instr.Block()
	for block.Parent() != b.first.Parent() {
		sites := b.Func.Sites(block.Parent())
		if len(sites) == 0 || !b.encloses(block.Parent()) || sites[0].Parent() != block.Parent().Parent() {
			return nil
		}
		instr = sites[0]
		block = instr.Block()
	}
	// With no second iteration, the header shares a block with the code before the loop.
	if block == b.start.Block() && b.Func.Position(instr) <= b.Func.Position(b.start) {
		return nil
	}
	if _, inside := b.order[block]; inside || block == b.header {
		return block
	}
	return nil
}

// encloses reports whether the function literal fn is written in the loop's body.
func (b *Body) encloses(fn *ssa.Function) bool {
	return fn.Syntax() != nil && fn != b.first.Parent() && program.Encloses(b.block, fn.Syntax().Pos())
}

// findBlocks sets blocks, order and repeats.
func (b *Body) findBlocks() {
	b.order, b.repeats = map[*ssa.BasicBlock]int{}, map[*ssa.BasicBlock]bool{}
	b.led, b.without = map[*ssa.BasicBlock]*big.Int{}, map[program.Cond]*big.Int{}
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		if _, seen := b.order[block]; seen || !b.belongs(block) {
			return
		}
		b.order[block] = 0
		for _, succ := range slices.Backward(successors(block)) {
			visit(succ)
		}
		b.blocks = append(b.blocks, block)
	}
	visit(b.first)
	slices.Reverse(b.blocks)

	var pending []*ssa.BasicBlock
	for i, block := range b.blocks {
		b.order[block] = i
		if b.endsIteration(block) {
			pending = append(pending, block)
		}
	}
	for len(pending) > 0 {
		block := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if _, inside := b.order[block]; inside && !b.repeats[block] && !program.Aborts(block) {
			b.repeats[block] = true
			pending = append(pending, block.Preds...)
		}
	}
}

// belongs reports whether a block that an iteration leads to is part of it.
// Code after the loop that only a jump out of it reaches is not.
func (b *Body) belongs(block *ssa.BasicBlock) bool {
	if b.header == nil || block == b.first {
		return true
	}
	if block == b.header || !b.first.Dominates(block) {
		return false
	}
	for _, instr := range block.Instrs {
		if _, phi := instr.(*ssa.Phi); !phi && instr.Pos().IsValid() {
			return program.Encloses(b.Syntax, instr.Pos())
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
func (b *Body) endsIteration(block *ssa.BasicBlock) bool {
	if b.header != nil {
		return slices.Contains(successors(block), b.header)
	}
	ret, ok := program.Terminator(block).(*ssa.Return)
	if !ok {
		return false
	}
	_, goesOn := b.walk.outcomes(b.Func, ret)
	return goesOn
}

// Leads reports whether one iteration can run from and then to.
func (b *Body) Leads(from, to *ssa.BasicBlock) bool {
	if b.led[from] == nil {
		b.led[from] = b.reachable(from, func(_, _ *ssa.BasicBlock) bool { return false })
	}
	return from == to || b.has(b.led[from], to)
}

// has reports whether a set of blocks, with a bit for each in their order, holds block.
func (b *Body) has(set *big.Int, block *ssa.BasicBlock) bool {
	i, inside := b.order[block]
	return inside && set.Bit(i) == 1
}

// reachable returns the blocks of an iteration that from leads to, itself
// included, without taking the edges that are cut.
func (b *Body) reachable(from *ssa.BasicBlock, cut func(from, to *ssa.BasicBlock) bool) *big.Int {
	seen := new(big.Int)
	if i, inside := b.order[from]; inside {
		seen.SetBit(seen, i, 1)
	}
	for pending := []*ssa.BasicBlock{from}; len(pending) > 0; {
		block := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, succ := range successors(block) {
			if i, inside := b.order[succ]; inside && seen.Bit(i) == 0 && !cut(block, succ) {
				seen.SetBit(seen, i, 1)
				pending = append(pending, succ)
			}
		}
	}
	return seen
}

// Precedes reports whether one iteration can run from and then to, without going round an inner loop.
func (b *Body) Precedes(from, to *ssa.BasicBlock) bool {
	return b.order[from] <= b.order[to] && b.Leads(from, to)
}

// findClosures sets closures.
func (b *Body) findClosures() {
	b.closures = slices.DeleteFunc(program.Nested(b.first.Parent()), func(fn *ssa.Function) bool { return !b.encloses(fn) })
	if len(b.Func.Bodies) == 1 {
		return
	}
	for instr := range b.Instructions {
		if call, ok := instr.(ssa.CallInstruction); ok {
			for _, closure := range b.Func.Closures(b.Func.Call(call)) {
				if !slices.Contains(b.closures, closure) && !program.Within(b.first.Parent(), closure) {
					b.closures = append(b.closures, closure)
				}
			}
		}
	}
}

// Instructions yields all that an iteration can run, those of its closures too.
func (b *Body) Instructions(yield func(ssa.Instruction) bool) {
	for _, block := range b.blocks {
		for _, instr := range block.Instrs {
			if !yield(instr) {
				return
			}
		}
	}
	for i := 0; i < len(b.closures); i++ { //nolint:intrange // findClosures adds to the slice
		for instr := range program.Instructions(b.closures[i]) {
			if !yield(instr) {
				return
			}
		}
	}
}

// defines reports whether each iteration has a v of its own.
func (b *Body) defines(v ssa.Value) bool {
	if variable, ok := v.(*ssa.Alloc); ok && b.isRangeVariable(variable) {
		return true
	}
	instr, ok := v.(ssa.Instruction)
	return ok && b.Contains(instr) || v.Parent() != nil && slices.Contains(b.closures, v.Parent())
}

// isRangeVariable matches a variable that the loop statement declares. Before
// Go 1.22 it is allocated once, but each iteration starts by overwriting it.
func (b *Body) isRangeVariable(v *ssa.Alloc) bool {
	return b.header != nil && b.Syntax.Pos() <= v.Pos() && v.Pos() < b.block.Pos()
}

// ignoresEntries matches for range m.
func (b *Body) ignoresEntries() bool {
	stmt, ok := b.Syntax.(*ast.RangeStmt)
	return ok && stmt.Key == nil
}
