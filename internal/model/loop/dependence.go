package loop

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// A Dependence is the set of things, varying between iterations, that a value
// is computed from: the entry, and each variable that the loop changes.
type Dependence uint64

// The parts of the entry. The remaining bits stand for variables.
const (
	OnKey Dependence = 1 << iota
	OnValue
	onPosition // in a loop over a list
	firstVariable
)

// OnEntry reports whether d includes the current key or value.
func (d Dependence) OnEntry() bool { return d&(OnKey|OnValue) != 0 }

// Carried returns the part of d that earlier iterations may have changed.
func (d Dependence) Carried() Dependence { return d &^ (firstVariable - 1) }

// dependences holds the results of findDependences.
type dependences struct {
	values    map[ssa.Value]Dependence
	contents  map[ssa.Value]Dependence // of memory that an iteration allocates, by root
	variables map[place.Place]Dependence
	written   map[ssa.Value][]*Effect // by the root of their target
	changed   bool
}

// Dependence returns what v is computed from.
func (l *Loop) Dependence(v ssa.Value) Dependence {
	if v == nil {
		return 0
	}
	if part, ok := l.parts[v]; ok {
		return part
	}
	if l.index != nil && v == l.Func.Source(l.index) {
		return onPosition
	}
	at := l.Func.Place(v)
	d := l.flow.values[v] | l.flow.contents[at.Root]
	switch {
	case at.Root == l.key.Root:
		d |= OnKey
	case l.inValue(at):
		d |= OnValue
	}
	return d
}

// inValue reports whether at is the current entry's value or a part of it.
func (l *Loop) inValue(at place.Place) bool {
	n := len(l.value.Path)
	return at.Root == l.value.Root && len(at.Path) >= n && at.Path[:n] == l.value.Path
}

func (l *Loop) dependenceOfAll(values []ssa.Value) Dependence {
	var d Dependence
	for _, v := range values {
		d |= l.Dependence(v)
	}
	return d
}

// variable returns the bit for the memory at a place. Loops that change more
// variables than there are bits share the last.
func (l *Loop) variable(at place.Place) Dependence {
	at.Path = at.Path.General()
	bit, ok := l.flow.variables[at]
	if !ok {
		bit = firstVariable << min(len(l.flow.variables), 60)
		l.flow.variables[at] = bit
	}
	return bit
}

func (l *Loop) findDependences() {
	l.flow = dependences{
		values:    map[ssa.Value]Dependence{},
		contents:  map[ssa.Value]Dependence{},
		variables: map[place.Place]Dependence{},
		written:   map[ssa.Value][]*Effect{},
	}
	for _, e := range l.Effects {
		if e.Target.Root == nil {
			continue
		}
		e.Variable = l.variable(e.Target)
		switch {
		case !e.Repeats:
		case e.isRegister():
			l.flow.values[e.Target.Root] = e.Variable
		case !slices.ContainsFunc(l.flow.written[e.Target.Root], func(other *Effect) bool { return other.Slot == e.Slot }):
			l.flow.written[e.Target.Root] = append(l.flow.written[e.Target.Root], e)
		}
	}

	blocks := slices.Clone(l.blocks)
	for _, body := range program.Nested(l.entry.Parent()) {
		if l.encloses(body) {
			blocks = append(blocks, body.Blocks...)
		}
	}
	for l.flow.changed = true; l.flow.changed; {
		l.flow.changed = false
		for _, block := range blocks {
			for _, instr := range block.Instrs {
				l.propagate(instr)
			}
		}
	}
}

func (l *Loop) add(to map[ssa.Value]Dependence, v ssa.Value, d Dependence) {
	if to[v]|d != to[v] {
		to[v] |= d
		l.flow.changed = true
	}
}

// fill records that the memory at v, if it is the iteration's own, now depends on d.
func (l *Loop) fill(v ssa.Value, d Dependence, block *ssa.BasicBlock) {
	if root := l.Func.Place(v).Root; l.allocates(root) {
		if made := root.(ssa.Instruction).Block(); made != block {
			d |= l.branchesBetween(made, block)
		}
		l.add(l.flow.contents, root, d)
	}
}

// allocates reports whether root is memory that an iteration makes for itself.
func (l *Loop) allocates(root ssa.Value) bool {
	switch root := root.(type) {
	case *ssa.Alloc:
		return l.Contains(root) || l.isRangeVariable(root)
	case *ssa.MakeMap, *ssa.MakeSlice, *ssa.MakeChan:
		return l.Contains(root.(ssa.Instruction))
	}
	return false
}

// isRangeVariable matches a variable that the loop statement declares. Before
// Go 1.22 it is allocated once, but each iteration starts by overwriting it.
func (l *Loop) isRangeVariable(v *ssa.Alloc) bool {
	return l.header != nil && l.Syntax.Pos() <= v.Pos() && v.Pos() < l.body.Pos()
}

func (l *Loop) propagate(instr ssa.Instruction) {
	var d Dependence
	var space [8]*ssa.Value
	for _, operand := range instr.Operands(space[:0]) {
		d |= l.Dependence(*operand)
	}
	switch instr := instr.(type) {
	case *ssa.Extract:
		if instr.Tuple == l.key.Root {
			return // the key and the value are known by their places
		}
	case *ssa.Store:
		l.fill(instr.Addr, d, instr.Block())
		// After v := table[k], v has the place of its value, which is not the iteration's own.
		if l.Func.Declares(instr) {
			l.add(l.flow.values, instr.Addr, d)
		}
	case *ssa.MapUpdate:
		l.fill(instr.Map, d, instr.Block())
	case *ssa.Phi:
		if instr.Block() == l.header {
			return
		}
		d |= l.branchesBetween(instr.Block().Idom(), instr.Block())
	case *ssa.UnOp:
		if instr.Op == token.MUL {
			if source := l.Func.Source(instr); source != instr && l.definesValue(source) {
				d = l.Dependence(source)
			} else {
				d |= l.reads(l.Func.Place(instr), !program.IsReference(instr.Type()))
			}
		}
	case *ssa.Lookup:
		d |= l.reads(l.Func.Place(instr), false)
	case *ssa.Range:
		d |= l.reads(l.Func.Place(instr.X), true)
	case *ssa.Call:
		d |= l.readByCall(l.Func.Call(instr))
		l.fillArguments(l.Func.Call(instr), d)
	}
	if v, ok := instr.(ssa.Value); ok {
		l.add(l.flow.values, v, d)
	}
}

// definesValue reports whether v is a constant or is computed in this iteration.
func (l *Loop) definesValue(v ssa.Value) bool {
	instr, ok := v.(ssa.Instruction)
	return !ok || l.Contains(instr)
}

// fillArguments lets a call store what it is given in the memory that it is given.
func (l *Loop) fillArguments(call *program.Call, d Dependence) {
	if call.Builtin != "" && call.Builtin != "copy" {
		return
	}
	for _, arg := range call.Args {
		if closure, ok := arg.(*ssa.MakeClosure); ok {
			for _, param := range closure.Fn.(*ssa.Function).Params {
				l.add(l.flow.values, param, d)
			}
			for _, captured := range closure.Bindings {
				l.fill(captured, d, call.Instr.Block())
			}
		}
		if !program.IsReference(arg.Type()) {
			continue
		}
		l.fill(arg, d, call.Instr.Block())
		// h := sha256.New(); h.Write(k)
		if made, ok := l.Func.Place(arg).Root.(*ssa.Call); ok && l.Contains(made) {
			l.add(l.flow.contents, made, d)
		}
	}
	if call.Closure != nil && l.encloses(call.Closure) {
		for i, param := range call.Closure.Params {
			l.add(l.flow.values, param, l.Dependence(call.Args[i]))
		}
	}
}

// reads returns the variables that reading at can see. With whole, that
// includes its parts. The current entry's own slot is no such variable.
func (l *Loop) reads(at place.Place, whole bool) Dependence {
	var d Dependence
	for _, e := range l.flow.written[at.Root] {
		if e.Op == effect.Sort || e.PerEntry && l.isPerEntry(at) && l.sameOwner(e.Slot, at) {
			continue
		}
		if e.Op == effect.Delete && e.Target == l.Map && l.Snapshot == nil && l.inValue(at) {
			continue // an entry that has been deleted gets no turn
		}
		if e.Slot.Holds(at) || whole && at.Holds(e.Slot) {
			d |= e.Variable
		}
	}
	return d
}

// readByCall returns the variables that call can see through its arguments.
// Unless its code shows otherwise, a call that is given the entry is taken to be
// about the entry: s.Ready(k) seldom looks at what the loop has done to the rest of s.
func (l *Loop) readByCall(call *program.Call) Dependence {
	var d Dependence
	if call.Closure != nil && !l.encloses(call.Closure) {
		for instr := range program.Instructions(call.Closure) {
			if load, ok := instr.(*ssa.UnOp); ok && load.Op == token.MUL && !program.IsMap(load.Type()) {
				d |= l.reads(l.Func.Place(load), false)
			}
		}
	}
	aboutEntry := l.dependenceOfAll(call.Args).OnEntry()
	aboutKey := slices.ContainsFunc(call.Args, func(arg ssa.Value) bool { return slices.ContainsFunc(l.Func.Spread(arg), l.IsKey) })
	for _, arg := range call.Args {
		isCollection := program.IsMap(arg.Type()) || known.MapLookups[call.Name]
		if program.IsReference(arg.Type()) && (!aboutEntry || isCollection && !aboutKey) {
			d |= l.reads(l.Func.Place(arg), true)
		}
	}
	if aboutEntry {
		d |= l.readByPredicate(call)
	}
	return d
}

// readByPredicate returns the variables that call loads, if it is of a small
// function of this package that changes nothing.
func (l *Loop) readByPredicate(call *program.Call) Dependence {
	const maxNodes = 100
	d := l.Func.Prog.Decl(call.Callee)
	if d == nil || d.Outline().Nodes > maxNodes || d.Outline().Assigns || d.Outline().ChangesMap ||
		!slices.ContainsFunc(call.Args, func(arg ssa.Value) bool { return l.reads(l.Func.Place(arg), true) != 0 }) {
		return 0
	}
	var read Dependence
	callee := d.Func()
	for instr := range callee.Instructions() {
		if load, ok := instr.(*ssa.UnOp); ok && load.Op == token.MUL && !program.IsReference(load.Type()) {
			if ref, ok := callee.Formal(callee.Top, callee.Place(load)); ok && ref.Path.IsDefinite() {
				read |= l.reads(l.Func.Actual(call, ref), false)
			}
		}
	}
	return read
}

// branchesBetween returns what the branches on the ways from top to block depend on.
func (l *Loop) branchesBetween(top, block *ssa.BasicBlock) Dependence {
	var d Dependence
	seen := map[*ssa.BasicBlock]bool{}
	for pending := slices.Clone(block.Preds); len(pending) > 0; {
		pred := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[pred] || pred == l.header && pred != l.entry {
			continue
		}
		seen[pred] = true
		if branch, ok := program.Terminator(pred).(*ssa.If); ok {
			d |= l.Dependence(branch.Cond)
		}
		if pred != top && pred != l.entry {
			pending = append(pending, pred.Preds...)
		}
	}
	return d
}
