package order

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// positions handles the uses that pick from a slice or a string by position.
type positions struct {
	*flow.Tracer
	pairings []pairing
}

// A pairing is a read of a marked slice and of another slice at the same position.
type pairing struct {
	element ssa.Instruction
	other   place.Place
	mark    flow.Mark
}

// An instruction is one that has a value.
type instruction interface {
	ssa.Instruction
	ssa.Value
}

// index handles c.Operand[index].
func (t *positions) index(element instruction, index ssa.Value, c flow.Carrier) {
	if c.At != "" || c.Operand == index {
		return // the mark is on an element, whose uses are visited
	}
	if c.Mark.State != flow.Slice {
		t.Escape(c.Mark, element.Pos(), "read character by character")
		return
	}
	slice := t.Func.Place(c.Operand)
	if isOnlyStoredTo(element) && t.isFillCounter(index) {
		return // it adds an element, as append would
	}
	l := t.Loops.OverList(t.Func, c.Operand, index)
	switch _, isConstant := program.Int(index); {
	case l != nil:
		if !t.countsThrough(slice, index) {
			t.Escape(c.Mark, element.Pos(), "gone through only in part")
		}
		t.loopInOrder(l, c.Mark)
		for _, other := range t.pairedWith(slice, index) {
			t.pairings = append(t.pairings, pairing{element, other, c.Mark})
		}
	case isOnlyStoredTo(element):
		t.Escape(c.Mark, element.Pos(), "overwritten by position")
	case isConstant:
		t.Sink(element, flow.Sink{Kind: known.Index, Mark: c.Mark})
	default:
		t.Escape(c.Mark, element.Pos(), "read at a position that is not known")
	}
}

func isOnlyStoredTo(addr ssa.Value) bool {
	return !slices.ContainsFunc(*addr.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.Store:
			return user.Addr != addr
		case *ssa.FieldAddr:
			return !isOnlyStoredTo(user)
		}
		return true
	})
}

// isFillCounter reports whether v is the n of a loop that fills a marked slice by out[n] = x; n++.
func (t *positions) isFillCounter(v ssa.Value) bool {
	for s := range t.Seeds {
		if s.Loop == nil {
			continue
		}
		for _, listing := range s.Loop.Listings() {
			if slices.ContainsFunc(t.Func.Indexes(listing.Effect.Slot.Path), func(n ssa.Value) bool { return t.Func.Place(n) == t.Func.Place(v) }) {
				return true
			}
		}
	}
	return false
}

// countsThrough reports whether the counter index takes each position of slice.
// Its bound may be the length of another slice that has an element for each entry.
func (t *positions) countsThrough(slice place.Place, index ssa.Value) bool {
	bound, ok := boundOf(t.Func, index)
	if !ok {
		return false
	}
	if n, isConstant := program.Int(bound); isConstant {
		array, isArray := program.Pointee(t.Func.TypeAt(slice)).(*types.Array)
		return isArray && array.Len() == n
	}
	measured := t.Func.LenOperand(bound)
	return t.isLength(bound, slice) || measured != nil && t.IsMarked(t.Func.Place(measured))
}

// isLength reports whether n is the number of elements that slice has been given.
func (t *positions) isLength(n ssa.Value, slice place.Place) bool {
	if measured := t.Func.LenOperand(n); measured != nil {
		return t.Func.Place(measured) == slice
	}
	return t.isFillCounter(n)
}

// boundOf returns n if a loop's counter takes each value in [0, n), upwards or downwards.
func boundOf(f *program.Func, index ssa.Value) (ssa.Value, bool) {
	index = f.Source(index)
	counter, isPhi := index.(*ssa.Phi)
	if next, ok := index.(*ssa.BinOp); ok {
		counter, isPhi = next.X.(*ssa.Phi) // a range loop starts at -1, and steps first
	}
	if !isPhi {
		return nil, false
	}
	header := counter.Block()
	entry := slices.IndexFunc(header.Preds, func(pred *ssa.BasicBlock) bool { return !header.Dominates(pred) })
	latch := slices.IndexFunc(header.Preds, header.Dominates)
	if entry < 0 || latch < 0 {
		return nil, false
	}
	initial, tested, test := counter.Edges[entry], index, header
	if header.Comment == "rangeint.body" {
		tested, test = counter.Edges[latch], header.Preds[latch] // for i := range n tests at its end
	}
	branch, ok := program.Terminator(test).(*ssa.If)
	if !ok {
		return nil, false
	}
	r, _ := f.Cond(branch.Cond, true).Relation()
	if r.Y == tested {
		r = r.Mirror()
	}
	last, startsAtLast := initial.(*ssa.BinOp)
	switch {
	case r.X != tested:
		return nil, false
	case r.Op == token.LSS && index == counter:
		return r.Y, program.IsInt(initial, 0)
	case r.Op == token.LSS:
		return r.Y, program.IsInt(initial, -1)
	case r.Op == token.GTR && program.IsInt(r.Y, -1) && startsAtLast:
		return last.X, last.Op == token.SUB && program.IsInt(last.Y, 1)
	}
	return nil, false
}

// headerOverAll returns the block that starts each iteration of a loop in which
// index takes each key or position of the map or slice at a place, or nil.
func headerOverAll(f *program.Func, all place.Place, index ssa.Value) *ssa.BasicBlock {
	if next, ok := f.Place(index).Root.(*ssa.Next); ok && f.Place(next.Iter.(*ssa.Range).X) == all {
		return next.Block()
	}
	bound, ok := boundOf(f, index)
	if !ok || f.LenOperand(bound) == nil || f.Place(f.LenOperand(bound)) != all {
		return nil
	}
	if header := f.Source(index).(ssa.Instruction).Block(); header.Comment != "rangeint.body" {
		return header
	}
	return nil
}

// loopInOrder treats a loop over a marked slice as the map loop that it amounts to.
func (t *positions) loopInOrder(l *loop.Loop, mark flow.Mark) {
	for _, listing := range l.Listings() {
		derived := mark.As(flow.Slice)
		derived.Mixed, derived.KeyRepeats = derived.Mixed || listing.Spreads, mark.KeyRepeats
		if mark.HasKey {
			derived.Key, derived.HasKey = l.PartPath(listing.Element, mark.Key)
		}
		plantListing(t.Tracer, l, listing, derived)
	}
	switch {
	case l.OrderMatters():
		t.Record(flow.Sink{Kind: known.Unseen, Mark: mark, Detail: "gone through by a loop to which order matters", Pos: l.Pos(), Loop: l})
	case mark.Altered || len(l.Listings()) == 0:
		blind(t.Tracer, mark, l.Pos())
	}
}

// pairedWith returns the other slices that are read at index.
func (t *positions) pairedWith(slice place.Place, index ssa.Value) []place.Place {
	var others []place.Place
	for _, use := range t.Func.Uses(t.Func.Place(index).Root) {
		element, ok := use.Instr.(*ssa.IndexAddr)
		if !ok || element.Index != use.Operand || isOnlyStoredTo(element) {
			continue
		}
		other := t.Func.Place(element.X)
		// A slice that was made to fit is being filled, not matched.
		if _, made := other.Root.(*ssa.MakeSlice); other != slice && !made {
			others = append(others, other)
		}
	}
	return others
}

// finish records the pairings whose other slice is not in the same order.
func (t *positions) finish() {
	for _, p := range t.pairings {
		if t.IsMarked(p.other) {
			continue
		}
		_, global := p.other.Root.(*ssa.Global)
		_, given := p.other.Root.(*ssa.Parameter)
		t.Sink(p.element, flow.Sink{Kind: known.Pairing, Mark: p.mark, Kept: global || given && p.other.Path != ""})
	}
}

// isByPosition reports whether part picks an element of slice by a constant, or
// by an index that also picks from another slice.
func (t *positions) isByPosition(slice place.Place, part place.Path) bool {
	step, _ := part.First()
	indexes := t.Func.Indexes(step)
	if len(indexes) == 0 {
		return step.IsIndex() && step.IsDefinite()
	}
	return slices.ContainsFunc(t.pairedWith(slice, indexes[0]), func(other place.Place) bool { return !slice.Holds(other) })
}

// slice handles c.Operand[low:high].
func (t *positions) slice(cut *ssa.Slice, c flow.Carrier) {
	if cut.X != c.Operand || c.At != "" || program.IsInt(cut.High, 0) {
		return // the mark is on an element, or nothing is kept
	}
	at := t.Func.Place(cut.X)
	keepsStart, keepsEnd := cut.Low == nil || program.IsInt(cut.Low, 0), cut.High == nil || t.isLength(cut.High, at)
	if keepsStart && keepsEnd {
		return // all is kept, in the same place
	}
	if c.Mark.State != flow.Slice {
		// The part has the place of the whole, so its uses are visited. None of them is blind any more.
		t.Add(at, c.Mark.Alter(), cut)
		return
	}
	_, isParameter := at.Root.(*ssa.Parameter)
	isStored := isParameter && at.Path != ""
	isCutOnce := !isStored && !t.Repeats(cut)
	isPage := isCutOnce && !keepsEnd && t.isGiven(cut.Low, 0)
	t.Sink(cut, flow.Sink{Kind: known.Window, Mark: c.Mark, Page: isPage})
}

// isGiven reports whether the number v is computed from a parameter, or a field of one.
func (t *positions) isGiven(v ssa.Value, depth int) bool {
	const maxDepth = 5
	if v == nil || depth > maxDepth || t.Func.LenOperand(v) != nil {
		return false
	}
	var inputs []ssa.Value
	switch root := t.Func.Place(v).Root.(type) {
	case *ssa.Parameter:
		return root.Parent() == t.Body
	case *ssa.Phi:
		if !program.IsLoopHeader(root.Block()) {
			inputs = root.Edges
		}
	case *ssa.BinOp:
		inputs = []ssa.Value{root.X, root.Y}
	default:
		if call := t.Func.CallOf(root); call != nil {
			inputs = call.Args
		}
	}
	return slices.ContainsFunc(inputs, func(input ssa.Value) bool { return t.isGiven(input, depth+1) })
}
