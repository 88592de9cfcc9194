package program

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
)

// A layout places function literals in the control flow of their declaration.
// A literal is taken to run wherever it is called or handed on.
type layout struct {
	sites map[*ssa.Function][]ssa.Instruction
	runs  map[*ssa.BasicBlock][]run
}

type run struct {
	site ssa.Instruction
	body *ssa.Function
}

// Position returns the index of instr in its block.
func (f *Func) Position(instr ssa.Instruction) int {
	instrs := instr.Block().Instrs
	const shortBlock = 32
	if len(instrs) <= shortBlock {
		return slices.Index(instrs, instr)
	}
	position, ok := f.positions[instr]
	if !ok {
		for i, each := range instrs {
			f.positions[each] = i
		}
		position = f.positions[instr]
	}
	return position
}

// Sites returns the instructions that call the function literal body, or hand it on.
func (f *Func) Sites(body *ssa.Function) []ssa.Instruction { return f.getLayout().sites[body] }

func (f *Func) getLayout() *layout {
	if f.layout != nil {
		return f.layout
	}
	f.layout = &layout{sites: map[*ssa.Function][]ssa.Instruction{}, runs: map[*ssa.BasicBlock][]run{}}
	if len(f.Bodies) == 1 {
		return f.layout
	}
	var operands []*ssa.Value
	for instr := range f.Instructions() {
		if f.onlyNames(instr) {
			continue
		}
		operands = instr.Operands(operands[:0])
		for _, operand := range operands {
			if *operand == nil {
				continue
			}
			if body := f.Closure(*operand); body != nil {
				f.layout.sites[body] = append(f.layout.sites[body], instr)
				f.layout.runs[instr.Block()] = append(f.layout.runs[instr.Block()], run{instr, body})
			}
		}
	}
	return f.layout
}

// A Reach is the set of instructions that can run after some starting point.
type Reach struct {
	f        *Func
	barriers map[*ssa.BasicBlock][]int
	spans    map[*ssa.BasicBlock][]span
	pending  []point
}

type span struct{ first, last int }

type point struct {
	block *ssa.BasicBlock
	index int
	// leaves says that the walk began in this body, so that its returns lead to
	// all of its sites. A body entered from a site returns only there.
	leaves bool
}

// After returns what can run after from, up to and including the barriers.
func (f *Func) After(from ssa.Instruction, barriers ...ssa.Instruction) *Reach {
	return f.reach(point{from.Block(), f.Position(from) + 1, true}, barriers)
}

// From is like After, but starts with the first instruction of block.
func (f *Func) From(block *ssa.BasicBlock, barriers ...ssa.Instruction) *Reach {
	return f.reach(point{block, 0, true}, barriers)
}

func (f *Func) reach(start point, barriers []ssa.Instruction) *Reach {
	r := &Reach{f: f, barriers: map[*ssa.BasicBlock][]int{}, spans: map[*ssa.BasicBlock][]span{}}
	for _, barrier := range barriers {
		r.barriers[barrier.Block()] = append(r.barriers[barrier.Block()], f.Position(barrier))
	}
	seen := map[point]bool{}
	for r.pending = []point{start}; len(r.pending) > 0; {
		next := r.pending[len(r.pending)-1]
		r.pending = r.pending[:len(r.pending)-1]
		if !seen[next] {
			seen[next] = true
			r.walk(next)
		}
	}
	return r
}

func (r *Reach) walk(from point) {
	block := from.block
	last, stopped := len(block.Instrs)-1, false
	for _, barrier := range r.barriers[block] {
		if from.index <= barrier && barrier <= last {
			last, stopped = barrier, true
		}
	}
	r.spans[block] = append(r.spans[block], span{from.index, last})
	for _, run := range r.f.getLayout().runs[block] {
		// A barrier's own literal, such as a sort's comparator, is behind it.
		if at := r.f.Position(run.site); from.index <= at && at <= last && (!stopped || at < last) {
			r.pending = append(r.pending, point{run.body.Blocks[0], 0, false})
		}
	}
	if stopped {
		return
	}
	for _, succ := range block.Succs {
		r.pending = append(r.pending, point{succ, 0, from.leaves})
	}
	if _, returns := Terminator(block).(*ssa.Return); returns && from.leaves {
		for _, site := range r.f.Sites(block.Parent()) {
			r.pending = append(r.pending, point{site.Block(), r.f.Position(site) + 1, true})
		}
	}
}

// Has reports whether instr is in r.
func (r *Reach) Has(instr ssa.Instruction) bool {
	spans := r.spans[instr.Block()]
	if len(spans) == 0 {
		return false
	}
	at := r.f.Position(instr)
	return slices.ContainsFunc(spans, func(s span) bool { return s.first <= at && at <= s.last })
}

// HasUse reports whether use is in r. A phi uses a value on the edge that brings it.
func (r *Reach) HasUse(use Use) bool {
	phi, ok := use.Instr.(*ssa.Phi)
	if !ok {
		return r.Has(use.Instr)
	}
	for i, edge := range phi.Edges {
		if edge == use.Operand && r.Has(Terminator(phi.Block().Preds[i])) {
			return true
		}
	}
	return false
}

// Returns reports whether r holds a return from body.
func (r *Reach) Returns(body *ssa.Function) bool {
	return slices.ContainsFunc(Returns(body), func(ret *ssa.Return) bool { return r.Has(ret) })
}

// Returns returns the return instructions of body.
func Returns(body *ssa.Function) []*ssa.Return {
	var returns []*ssa.Return
	for _, block := range body.Blocks {
		if ret, ok := Terminator(block).(*ssa.Return); ok && block != body.Recover {
			returns = append(returns, ret)
		}
	}
	return returns
}

// Fails reports whether block ends in a panic, or in a call that ends the
// program or the test. go/ssa cannot see the latter behind an interface.
func Fails(block *ssa.BasicBlock) bool {
	if _, panics := Terminator(block).(*ssa.Panic); panics {
		return true
	}
	return slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool {
		call, ok := instr.(*ssa.Call)
		return ok && call.Call.IsInvoke() && known.NeverReturns(call.Call.Method)
	})
}

// RunsLiteral reports whether instr calls a function literal of f, or hands one on.
func (f *Func) RunsLiteral(instr ssa.Instruction) bool {
	return slices.ContainsFunc(f.getLayout().runs[instr.Block()], func(r run) bool { return r.site == instr })
}

// RepeatsFor reports whether instr can run again while root stays the same.
func (f *Func) RepeatsFor(instr ssa.Instruction, root ssa.Value) bool {
	if made, ok := root.(ssa.Instruction); ok {
		return f.After(instr, made).Has(instr)
	}
	return f.After(instr).Has(instr)
}
