package loop

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A Dependence is the set of things, varying between iterations, that a value
// is computed from: the entry, and each variable that the loop changes.
type Dependence uint64

// The parts of the entry come first. The bits from firstVariable on stand for variables.
const (
	OnKey Dependence = 1 << iota
	OnValue
	onPosition // in a loop over a slice
	onInner    // the progress of an inner loop
	onAlias    // memory that the loop may have changed by another path
	firstVariable
)

// OnEntry reports whether d includes the current key or value.
func (d Dependence) OnEntry() bool { return d&(OnKey|OnValue) != 0 }

// Carried returns the variables in d, which earlier iterations may have changed.
func (d Dependence) Carried() Dependence { return d &^ (firstVariable - 1) }

// IsOnlyAlias reports whether d owes nothing to the order unless two paths lead to the same memory.
func (d Dependence) IsOnlyAlias() bool { return d.onOrder() == onAlias }

// VariesWithOrder reports whether a value can differ, for one entry, from one order to another.
func (d Dependence) VariesWithOrder() bool { return d.onOrder() != 0 }

// onOrder returns all of d that can differ, for one entry, from one order to another.
func (d Dependence) onOrder() Dependence { return d &^ (OnKey | OnValue | onInner) }

// under returns d for a value that is used only where the given conditions hold. They
// then choose among the elements of an inner loop, as they do for rule in
//
//	for _, rule := range rules { if rule.Matches(v) { return rule } }
func (d Dependence) under(conditions Dependence) Dependence {
	if d&onInner != 0 {
		d |= conditions & (OnKey | OnValue)
	}
	return d &^ onInner
}

// Dependences tells what the values of a loop are computed from.
type Dependences struct {
	body    *Body
	entry   *Entry
	changes *changes

	values   map[ssa.Value]Dependence
	contents map[ssa.Value]Dependence       // of memory that an iteration allocates, by root
	reads    map[ssa.Instruction]Dependence // the changes that each one sees
	callees  map[ssa.Instruction]Dependence // what the code behind each call looks at
	grew     bool
}

// Dependence returns what the values are computed from.
func (ds *Dependences) Dependence(values ...ssa.Value) Dependence {
	var d Dependence
	for _, v := range values {
		if v != nil {
			d |= ds.of(v)
		}
	}
	return d
}

func (ds *Dependences) of(v ssa.Value) Dependence {
	f, entry := ds.body.Func, ds.entry
	if part, ok := entry.parts[v]; ok {
		return part
	}
	if entry.index != nil && v == f.Source(entry.index) {
		return onPosition
	}
	at := f.Place(v)
	d := ds.values[v] | ds.contents[at.Root]
	switch {
	case at.Root == entry.key.Root:
		d |= OnKey
	case entry.inValue(at):
		d |= OnValue
	}
	return d
}

// findDependences propagates dependences through the loop until none grows.
func findDependences(l *Loop) *Dependences {
	ds := &Dependences{
		body: l.Body, entry: l.Entry, changes: newChanges(l),
		values:   map[ssa.Value]Dependence{},
		contents: map[ssa.Value]Dependence{},
		reads:    map[ssa.Instruction]Dependence{},
		callees:  map[ssa.Instruction]Dependence{},
	}
	for _, e := range l.Effects {
		if e.Repeats && e.IsRegister() {
			ds.values[e.Target.Root] = e.Variable
		}
	}
	for instr := range l.Instructions {
		if seen := ds.changes.seenBy(instr); seen != 0 {
			ds.reads[instr] = seen
		}
	}
	for ds.grew = true; ds.grew; {
		ds.grew = false
		for instr := range l.Instructions {
			ds.propagate(instr)
		}
	}
	return ds
}

func grow[K comparable](ds *Dependences, table map[K]Dependence, key K, d Dependence) {
	if table[key]|d != table[key] {
		table[key] |= d
		ds.grew = true
	}
}

func (ds *Dependences) propagate(instr ssa.Instruction) {
	f := ds.body.Func
	d := ds.reads[instr]
	var space [8]*ssa.Value
	for _, operand := range instr.Operands(space[:0]) {
		d |= ds.Dependence(*operand)
	}
	switch instr := instr.(type) {
	case *ssa.Extract:
		if instr.Tuple == ds.entry.key.Root {
			return // the key and the value are known by their places
		}
	case *ssa.Next:
		if instr != ds.entry.key.Root {
			d |= onInner
		}
	case *ssa.IndexAddr:
		if at := f.Place(instr); at == ds.entry.value || at == ds.entry.key {
			d &^= onPosition // an element is what it is, wherever it stands
		}
	case *ssa.Store:
		ds.fill(instr.Addr, d, instr.Block())
		// After v := table[k], v has the place of its value, which is not the iteration's own.
		if f.Declares(instr) {
			grow(ds, ds.values, instr.Addr, d)
		}
	case *ssa.MapUpdate:
		ds.fill(instr.Map, d, instr.Block())
	case *ssa.Phi:
		if instr.Block() == ds.body.header {
			return
		}
		if d |= ds.branchesBetween(instr.Block().Idom(), instr.Block()); program.IsLoopHeader(instr.Block()) {
			d |= onInner
		}
	case *ssa.UnOp:
		// A variable that this iteration has just set carries nothing over.
		if source := f.Source(instr); instr.Op == token.MUL && source != instr && ds.isCurrent(source) {
			d = ds.Dependence(source)
		}
	case ssa.CallInstruction:
		call := f.Call(instr)
		decides, returns := ds.ofClosures(call)
		grow(ds, ds.callees, ssa.Instruction(instr), ds.reads[instr]|decides)
		d |= decides | returns
		ds.fillArguments(call, d)
	}
	if v, ok := instr.(ssa.Value); ok {
		grow(ds, ds.values, v, d)
	}
}

// isCurrent reports whether v is no instruction, or is computed in this iteration.
func (ds *Dependences) isCurrent(v ssa.Value) bool {
	_, isInstr := v.(ssa.Instruction)
	return !isInstr || ds.body.defines(v)
}

// ofClosures returns what the function literals that call runs branch on, and what they return.
func (ds *Dependences) ofClosures(call *program.Call) (decides, returns Dependence) {
	for instr := range program.Instructions(ds.body.Func.Closures(call)...) {
		switch instr := instr.(type) {
		case *ssa.If:
			decides |= ds.Dependence(instr.Cond)
		case *ssa.Return:
			returns |= ds.Dependence(instr.Results...)
		default:
			decides |= ds.callees[instr]
		}
	}
	return decides, returns
}

// fill records that the memory at v, if the iteration has made it, now depends on d.
func (ds *Dependences) fill(v ssa.Value, d Dependence, block *ssa.BasicBlock) {
	root := ds.body.Func.Place(v).Root
	made, ok := root.(ssa.Instruction)
	if !ok || root == ds.entry.key.Root || made.Block() == ds.body.header && made.Block() != ds.body.first || !ds.body.defines(root) {
		return
	}
	if made.Block() != block {
		d |= ds.branchesBetween(made.Block(), block)
	}
	grow(ds, ds.contents, root, d)
	// After p := &a.x; if c { p = &b.y }, a store through p may go to either.
	if merge, ok := root.(*ssa.Phi); ok {
		for _, edge := range merge.Edges {
			if target := ds.body.Func.Place(edge).Root; isFresh(target) && ds.body.defines(target) {
				grow(ds, ds.contents, target, d|ds.values[merge])
			}
		}
	}
}

// fillArguments lets a call store what it is given in the memory that it is given,
// and pass it to the function literals.
func (ds *Dependences) fillArguments(call *program.Call, d Dependence) {
	if call.Builtin != "" && call.Builtin != "copy" {
		return
	}
	for _, arg := range call.Args {
		if closure, ok := arg.(*ssa.MakeClosure); ok {
			for _, captured := range closure.Bindings {
				ds.fill(captured, d, call.Instr.Block())
			}
		}
		if program.IsReference(arg.Type()) {
			ds.fill(arg, d, call.Instr.Block())
		}
	}
	for _, closure := range ds.body.Func.Closures(call) {
		for i, param := range closure.Params {
			if closure == call.Closure {
				grow(ds, ds.values, ssa.Value(param), ds.Dependence(call.Args[i]))
			} else {
				grow(ds, ds.values, ssa.Value(param), d|onInner)
			}
		}
	}
}

// branchesBetween returns what the branches on the paths from top to block depend on.
func (ds *Dependences) branchesBetween(top, block *ssa.BasicBlock) Dependence {
	var d Dependence
	seen := map[*ssa.BasicBlock]bool{}
	for pending := slices.Clone(block.Preds); len(pending) > 0; {
		pred := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[pred] || pred == ds.body.header && pred != ds.body.first {
			continue
		}
		seen[pred] = true
		if branch, ok := program.Terminator(pred).(*ssa.If); ok {
			d |= ds.Dependence(branch.Cond)
		}
		if pred != top && pred != ds.body.first {
			pending = append(pending, pred.Preds...)
		}
	}
	return d
}
