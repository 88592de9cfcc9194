package loop

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file says when what one iteration changes can be what another reads or changes.
//
// Memory that every iteration names alike, such as s.total or out, is compared by its
// place. So two names are two variables, unless the function makes them one. Memory
// that is reached in any other way, as through the entry or in a callee, can be any
// memory of its class.

// changes indexes the effects that a later iteration can see.
type changes struct {
	loop   *Loop
	byRoot map[ssa.Value][]*Effect
	// exposed holds those that other paths than their own can lead to.
	exposed []*Effect
}

// newChanges also gives each effect of l the bit for its variable.
func newChanges(l *Loop) *changes {
	const lastBit = 58 // loops that change more variables than there are bits share the last
	c := &changes{loop: l, byRoot: map[ssa.Value][]*Effect{}}
	bits := map[place.Place]Dependence{}
	for _, e := range l.Effects {
		if e.Target.Root == nil {
			continue
		}
		variable := place.Place{Root: e.Target.Root, Path: e.Target.Path.General()}
		if bits[variable] == 0 {
			bits[variable] = firstVariable << min(len(bits), lastBit)
		}
		if e.Variable = bits[variable]; !e.Repeats || e.IsRegister() {
			continue
		}
		c.byRoot[e.Target.Root] = append(c.byRoot[e.Target.Root], e)
		if len(e.Classes) > 0 && !e.isHidden() {
			c.exposed = append(c.exposed, e)
		}
	}
	return c
}

// seenBy returns the changes by other iterations that instr can read.
func (c *changes) seenBy(instr ssa.Instruction) Dependence {
	l := c.loop
	if len(c.byRoot) == 0 {
		return 0
	}
	var d Dependence
	call, isCall := instr.(ssa.CallInstruction)
	for _, read := range l.summaries.Reads(l.Func, instr) {
		at := c.placeOf(read, isCall)
		for _, e := range c.byRoot[at.Root] {
			d |= c.seenAt(at, read, e)
		}
		// A callee's fields are known by their last names alone, so it never names one for sure.
		isNamed := l.names(read) && (!isCall || read.Classes[0].Kind == effect.Entry)
		visible := c.exposed
		if isCall {
			// It can also see the variables that it is given.
			for _, arg := range l.Func.Call(call).Args {
				visible = slices.Concat(visible, c.byRoot[l.Func.Place(arg).Root])
			}
		}
		for _, e := range visible {
			if l.mayAlias(e, read, isNamed) {
				d |= onAlias
				// In if s.Full() { ... }, it is no mere possibility.
				if isCall && c.isGivenOnly(l.Func.Call(call), e.Target) {
					d |= e.Variable
				}
			}
		}
	}
	return d
}

// placeOf returns the place that is read, as far as that is known.
func (c *changes) placeOf(read effect.Memory, inCallee bool) place.Place {
	if read.In == nil || len(read.Classes) == 0 {
		return place.Place{}
	}
	f := c.loop.Func
	switch at, class := f.Place(read.In), read.Classes[0]; {
	case read.Key != nil:
		return at.Join(f.Step(read.Key))
	case class.Kind == effect.Entry, inCallee && class.Name == effect.Element:
		return at.Join(place.AnyElement)
	case inCallee && class.Name != "":
		return at.Join(place.Field(class.Name))
	default:
		return at
	}
}

// seenAt returns what a read of the place at can see of e, which has the same root.
func (c *changes) seenAt(at place.Place, read effect.Memory, e *Effect) Dependence {
	l := c.loop
	// To copy a struct is to read its fields, but not what a pointer in it refers to.
	overlaps := e.Slot.Holds(at) || at.Holds(e.Slot) && read.Overlaps(e.Memory)
	switch {
	case !overlaps, l.haveOneOwner(e.Memory, read):
		return 0
	case e.Op == effect.Delete && e.Target == l.Map && l.Snapshot == nil && l.inValue(at):
		return 0 // an entry that has been deleted gets no turn
	case e.isIndirect(at):
		return 0 // it is left to mayAlias
	}
	return e.Variable
}

// isIndirect reports whether the place at, which overlaps e's, is other memory in
// another iteration unless two pointers are equal: the entry picks both, or both go
// through a pointer in a variable of the iteration's own.
func (e *Effect) isIndirect(at place.Place) bool {
	_, isVariable := at.Root.(*ssa.Alloc)
	return isVariable && e.loop.defines(at.Root) || e.loop.haveOnePath(e.Slot, at)
}

// isGivenOnly reports whether call gets something that holds target, and nothing of the entry.
func (c *changes) isGivenOnly(call *program.Call, target place.Place) bool {
	l := c.loop
	return !slices.ContainsFunc(call.Args, func(arg ssa.Value) bool { return !l.isFixed(arg) }) &&
		slices.ContainsFunc(call.Args, func(arg ssa.Value) bool { return l.Func.Place(arg).Holds(target) })
}

// names reports whether every iteration reaches m through the same pointer, slice or map.
func (l *Loop) names(m effect.Memory) bool {
	if m.In == nil {
		return false
	}
	container, _ := l.Func.Container(m.In)
	return l.isNamed(l.Func.Place(container))
}

// isNamed is like Loop.names, and also knows the path by which a callee makes its change.
func (e *Effect) isNamed() bool {
	return e.IsRegister() || e.loop.names(e.Memory) || e.In == nil && e.loop.isNamed(e.Target)
}

// mayAlias reports whether another iteration's e can change m although their places differ.
func (l *Loop) mayAlias(e *Effect, m effect.Memory, isNamed bool) bool {
	if !e.Overlaps(m) || l.haveOneOwner(e.Memory, m) || l.isTemporary(m) {
		return false
	}
	return !isNamed || !e.isNamed() || l.mayBeOneContainer(e.Memory, m)
}

// mayBeOneContainer reports whether a and b, which lie in what two names refer to, may lie in the same.
func (l *Loop) mayBeOneContainer(a, b effect.Memory) bool {
	if a.In == nil || b.In == nil {
		return false
	}
	f := l.Func
	x, _ := f.Container(a.In)
	y, _ := f.Container(b.In)
	// An accessor can return what the function also reaches by another path.
	isLent := func(m effect.Memory, container ssa.Value) bool {
		return f.CallOf(container) != nil && !l.summaries.IsPrivate(f, m, func(ssa.Instruction) bool { return true })
	}
	return f.MayBeSame(f.Place(x), f.Place(y), l.first) || f.Place(x) != f.Place(y) && (isLent(a, x) || isLent(b, y))
}

// isTemporary reports whether the iteration has allocated m.
func (l *Loop) isTemporary(m effect.Memory) bool {
	return l.summaries.IsPrivate(l.Func, m, func(made ssa.Instruction) bool {
		v, isValue := made.(ssa.Value)
		_, isPhi := made.(*ssa.Phi)
		isCarried := isPhi && made.Block() == l.header
		return isValue && l.defines(v) && !isCarried
	})
}

// isLocal reports whether e changes memory that the loop's function has allocated, at the root of its place.
func (e *Effect) isLocal() bool {
	_, isPhi := e.Target.Root.(*ssa.Phi)
	return !isPhi && e.loop.summaries.IsPrivate(e.loop.Func, e.Memory, func(ssa.Instruction) bool { return true })
}

// isHidden reports whether only its own path leads to what e changes, while the loop runs.
func (e *Effect) isHidden() bool {
	l := e.loop
	return e.isLocal() && !slices.ContainsFunc(l.Func.Uses(e.Target.Root), func(use program.Use) bool {
		return adopts(use) || l.publishes(use) && (l.Repeats(use.Instr) || l.Func.After(use.Instr).Has(l.start))
	})
}

// adopts matches the use of config in config.Values = m, if m has other uses.
func adopts(use program.Use) bool {
	store, ok := use.Instr.(*ssa.Store)
	if !ok || store.Addr != use.Operand || use.Path == "" || !program.IsReference(store.Val.Type()) {
		return false
	}
	users := store.Val.Referrers()
	return users != nil && len(*users) > 1
}
