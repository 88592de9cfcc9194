package program

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
)

// A layout places function literals in the control flow of their declaration.
// A literal is taken to run wherever it is called or handed on.
type layout struct {
	returns    map[*ssa.Function][]*ssa.Return // filled in on demand
	blocks     int                             // in all bodies
	firstBlock map[*ssa.Function]int           // the number of each body's first block
	sites      map[*ssa.Function][]ssa.Instruction
	runs       map[*ssa.BasicBlock][]run
	repeats    map[ssa.Instruction]bool // filled in on demand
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
	f.layout.returns = map[*ssa.Function][]*ssa.Return{}
	f.layout.repeats = map[ssa.Instruction]bool{}
	f.layout.firstBlock = map[*ssa.Function]int{}
	for _, body := range f.Bodies {
		f.layout.firstBlock[body] = f.layout.blocks
		f.layout.blocks += len(body.Blocks)
	}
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

// A Reach is the set of instructions that can run after some starting point. It is
// explored only as far as a question needs, since most are about code close by.
type Reach struct {
	f        *Func
	barriers []point
	entered  []entry   // by block number: how its first instruction is reached
	resumed  []point   // the places within blocks where the walk starts
	pending  []pending // where it has yet to go on, nearest first
}

type pending struct {
	from point
	how  entry
}

// An entry is a set of flags.
type entry uint8

const (
	entered entry = 1 << iota
	// enteredLeaving says that the walk began in this body, so that its returns
	// lead to all of its sites. A body entered from a site returns only there.
	enteredLeaving
	hasBarrier
	hasResume
)

type point struct {
	block *ssa.BasicBlock
	index int
}

func (f *Func) pointOf(instr ssa.Instruction) point { return point{instr.Block(), f.Position(instr)} }

// After returns what can run after from, up to and including the barriers.
func (f *Func) After(from ssa.Instruction, barriers ...ssa.Instruction) *Reach {
	return f.reach(point{from.Block(), f.Position(from) + 1}, barriers)
}

// From is like After, but starts with the first instruction of block.
func (f *Func) From(block *ssa.BasicBlock, barriers ...ssa.Instruction) *Reach {
	return f.reach(point{block, 0}, barriers)
}

func (f *Func) reach(start point, barriers []ssa.Instruction) *Reach {
	r := &Reach{f: f, entered: make([]entry, f.getLayout().blocks)}
	for _, barrier := range barriers {
		r.barriers = append(r.barriers, f.pointOf(barrier))
		*r.flags(barrier.Block()) |= hasBarrier
	}
	r.resume(start)
	return r
}

func (r *Reach) flags(block *ssa.BasicBlock) *entry {
	if body := block.Parent(); body != r.f.Top {
		return &r.entered[r.f.layout.firstBlock[body]+block.Index]
	}
	return &r.entered[block.Index]
}

func (r *Reach) resume(from point) {
	if !slices.Contains(r.resumed, from) {
		r.resumed = append(r.resumed, from)
		*r.flags(from.block) |= hasResume
		r.pending = append(r.pending, pending{from, enteredLeaving})
	}
}

func (r *Reach) enter(block *ssa.BasicBlock, how entry) {
	if flags := r.flags(block); *flags&how == 0 {
		*flags |= how
		r.pending = append(r.pending, pending{point{block, 0}, how})
	}
}

// last returns the index of the last instruction that runs from a point on, and
// whether that is a barrier.
func (r *Reach) last(from point) (last int, stopped bool) {
	last = len(from.block.Instrs) - 1
	if *r.flags(from.block)&hasBarrier != 0 {
		for _, barrier := range r.barriers {
			if barrier.block == from.block && from.index <= barrier.index && barrier.index <= last {
				last, stopped = barrier.index, true
			}
		}
	}
	return last, stopped
}

func (r *Reach) walk(from point, how entry) {
	block := from.block
	last, stopped := r.last(from)
	for _, run := range r.f.layout.runs[block] {
		// A barrier's own literal, such as a sort's comparator, is behind it.
		if at := r.f.Position(run.site); from.index <= at && at <= last && (!stopped || at < last) {
			r.enter(run.body.Blocks[0], entered)
		}
	}
	if stopped {
		return
	}
	for _, succ := range block.Succs {
		r.enter(succ, how)
	}
	if _, returns := Terminator(block).(*ssa.Return); returns && how == enteredLeaving {
		for _, site := range r.f.Sites(block.Parent()) {
			r.resume(point{site.Block(), r.f.Position(site) + 1})
		}
	}
}

// Has reports whether instr is in r.
func (r *Reach) Has(instr ssa.Instruction) bool {
	for !r.hasSoFar(instr) {
		if len(r.pending) == 0 {
			return false
		}
		// Ask again only when there is news of the block.
		for flags := r.flags(instr.Block()); len(r.pending) > 0; {
			before, resumed, next := *flags, len(r.resumed), r.pending[0]
			r.pending = slices.Delete(r.pending, 0, 1)
			if r.walk(next.from, next.how); *flags != before || len(r.resumed) != resumed {
				break
			}
		}
	}
	return true
}

func (r *Reach) hasSoFar(instr ssa.Instruction) bool {
	block := instr.Block()
	covers := func(from point) bool {
		last, _ := r.last(from)
		at := r.f.Position(instr)
		return from.block == block && from.index <= at && at <= last
	}
	flags := *r.flags(block)
	return flags&(entered|enteredLeaving) != 0 && (flags&hasBarrier == 0 || covers(point{block, 0})) ||
		flags&hasResume != 0 && slices.ContainsFunc(r.resumed, covers)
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
	returns, ok := r.f.layout.returns[body]
	if !ok {
		returns = Returns(body)
		r.f.layout.returns[body] = returns
	}
	return slices.ContainsFunc(returns, func(ret *ssa.Return) bool { return r.Has(ret) })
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

// Aborts reports whether block ends in a panic, or in a call that ends the
// program or the test. go/ssa cannot see the latter behind an interface.
func Aborts(block *ssa.BasicBlock) bool { return Abort(block) != nil }

// Abort returns that call, or else that panic, or nil.
func Abort(block *ssa.BasicBlock) ssa.Instruction {
	last, panics := Terminator(block).(*ssa.Panic)
	for _, instr := range block.Instrs {
		call, ok := instr.(*ssa.Call)
		if !ok {
			continue
		}
		// go/ssa follows a call that does not return with a panic at the same position.
		if panics && call.Pos().IsValid() && call.Pos() == last.Pos() || call.Call.IsInvoke() && known.NeverReturns(call.Call.Method) {
			return call
		}
	}
	if panics {
		return last
	}
	return nil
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
	return f.Repeats(instr)
}

// Repeats reports whether instr can run again.
func (f *Func) Repeats(instr ssa.Instruction) bool {
	repeats, ok := f.getLayout().repeats[instr]
	if !ok {
		repeats = f.After(instr).Has(instr)
		f.layout.repeats[instr] = repeats
	}
	return repeats
}

// EndsRun reports whether block ends in a panic that the source has, or ends the
// process. A test that fails is not that: it has failed whatever came before.
func EndsRun(f *Func, block *ssa.BasicBlock) bool {
	abort := Abort(block)
	if call, ok := abort.(*ssa.Call); ok {
		callee := f.Call(call).Callee
		return callee == nil || !known.InTestingLibrary(callee)
	}
	return abort != nil && abort.Pos().IsValid()
}

// NamesLiteral reports whether site only gives a function literal a name: it
// assigns it to a local variable that gets no other value.
func (f *Func) NamesLiteral(site ssa.Instruction) bool {
	store, ok := site.(*ssa.Store)
	if !ok {
		return false
	}
	variable, _ := f.unbind(store.Addr).(*ssa.Alloc)
	return f.cells[variable] != nil && len(f.cells[variable].stores) == 1
}

// RunsLater reports whether the function literal body is deferred or kept, so that
// it may run after the code that follows it. A Reach has it run only where it is handed on.
func (f *Func) RunsLater(body *ssa.Function) bool {
	return !IsYield(body) && slices.ContainsFunc(f.Sites(body), func(site ssa.Instruction) bool {
		instr, isCall := site.(*ssa.Call)
		if !isCall {
			return !f.NamesLiteral(site)
		}
		call := f.Call(instr)
		return call.Closure != body && (call.Callee == nil || !known.CallsAtOnce(call.Callee, call.Name))
	})
}

// IsLoopHeader reports whether control comes back to block from a block that it dominates.
func IsLoopHeader(block *ssa.BasicBlock) bool {
	return slices.ContainsFunc(block.Preds, block.Dominates)
}
