package flow

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// maxSeeds bounds the work of one trace.
const maxSeeds = 200

// A seed says that a place has a mark from some point on, until it is sorted
// or overwritten.
type seed struct {
	at   place.Place
	mark Mark
	from ssa.Instruction // nil for the start of the body
	// loop is the loop that is still making the mark, if any. What its own
	// iterations do with the value is the loop model's business.
	loop *loop.Loop
}

// A tracer spreads marks through one body and the literals in it.
type tracer struct {
	*Analysis
	f     *program.Func
	body  *ssa.Function
	given place.Place     // what a query marks at the start
	start ssa.Instruction // the loop or call that brings the order, unless this is a query

	seen     map[seed]bool
	pending  []seed
	pairings []pairing
	compared []ssa.Value // the results of comparisons of marked values that are not assertions
	requests bool        // a marked list is passed on within a message, or to unknown code for a result
	flow     Flow
}

func (a *Analysis) newTracer(f *program.Func, body *ssa.Function) *tracer {
	return &tracer{Analysis: a, f: f, body: body, seen: map[seed]bool{}}
}

func (t *tracer) add(at place.Place, mark Mark, from ssa.Instruction) {
	t.push(seed{at, mark, from, nil})
}

// mark marks the part at path of the value that an instruction gives.
func (t *tracer) mark(v ssa.Value, path place.Path, mark Mark) {
	if instr, ok := v.(ssa.Instruction); ok {
		t.add(t.f.Place(v).Join(path), mark, instr)
	}
}

func (t *tracer) push(s seed) {
	s.at.Path = s.at.Path.General()
	switch {
	case t.seen[s]:
	case s.at.Path.Len() > maxPathSteps || s.at.Path.IsRecursive() || len(t.seen) >= maxSeeds:
		t.escapes(s.mark, t.body.Pos())
	default:
		t.seen[s] = true
		t.pending = append(t.pending, s)
	}
}

func (t *tracer) run() *Flow {
	for len(t.pending) > 0 {
		s := t.pending[0]
		t.pending = t.pending[1:]
		if !t.absorbedByWriter(s) {
			t.spread(s)
		}
	}
	t.finishPairings()
	t.excuseConditionalAssertions()
	t.findBypasses()
	return &t.flow
}

// escapes records that order goes where it cannot be followed.
func (t *tracer) escapes(mark Mark, pos token.Pos) {
	if mark.State.IsOrder() && !t.flow.Escapes {
		t.flow.Escapes, t.flow.escape = true, pos
		if !pos.IsValid() {
			t.flow.escape = namePos(t.f.Decl)
		}
	}
}

func (t *tracer) output(at place.Ref, mark Mark) {
	if o := (Output{at, mark}); mark.State != Element && !slices.Contains(t.flow.Outputs, o) {
		t.flow.Outputs = append(t.flow.Outputs, o)
	}
}

// absorbedByWriter records the sink that s is if its place is a hash, a file or
// a standard stream, and reports whether the trace ends there.
func (t *tracer) absorbedByWriter(s seed) bool {
	if s.mark.State != Text || s.from == nil {
		return false
	}
	if known.StandardStreams[t.prog.GlobalName(s.at.Root)] {
		t.sink(known.Printed, s.from, "", s.mark)
		return t.prog.GlobalName(s.at.Root) != known.Stdout // an Example may check that one
	}
	if written := t.f.TypeAt(s.at); written != nil && known.WriterSink(written) != known.NoSink {
		kind := t.byFileName(known.WriterSink(written), s.at.Root)
		if made := t.f.CallOf(s.at.Root); made != nil && known.NewChecksums[made.Name] {
			kind = known.Checksum
		}
		t.sink(kind, s.from, "", s.mark)
		return true
	}
	return false
}

// A sorting is a sort of a marked list, with the mark that it leaves.
type sorting struct {
	instr ssa.Instruction
	mark  Mark
	left  bool // some order is left
	after *program.Reach
}

func (t *tracer) spread(s seed) {
	f := t.f
	uses := slices.DeleteFunc(slices.Clone(f.Uses(s.at.Root)), func(use program.Use) bool {
		at := place.Place{Root: s.at.Root, Path: use.Path}
		return !at.Holds(s.at) && !s.at.Holds(at) || s.loop != nil && s.loop.Repeats(use.Instr)
	})
	barriers, sorts := t.barriers(s, uses)

	// All the uses of a value come after its definition.
	var reach *program.Reach
	definition, _ := s.at.Root.(ssa.Instruction)
	formal, isFormal := f.Formal(t.body, s.at)
	if s.from != definition || len(barriers) > 0 {
		if definition != nil {
			barriers = append(barriers, definition)
		}
		if s.from == nil {
			reach = f.From(t.body.Blocks[0], barriers...)
		} else {
			reach = f.After(s.from, barriers...)
		}
	}
	sorts = slices.DeleteFunc(sorts, func(sort sorting) bool { return !reach.Has(sort.instr) })
	for i, sort := range sorts {
		sorts[i].after = f.After(sort.instr)
		if sort.left {
			t.add(s.at, sort.mark, sort.instr)
		}
	}

	for _, use := range uses {
		// Another call that changes the map starts afresh from whatever it finds.
		if reach != nil && !reach.HasUse(use) || s.mark.State == Partial && slices.Contains(barriers, use.Instr) {
			continue
		}
		if mark, ok := t.markAtUse(s.mark, use, sorts); ok {
			mark.Bypassed = mark.Bypassed || t.canSkip(s, use.Instr)
			t.visit(use, s.at, mark)
		}
	}

	if s.from == nil || s.at == t.given && s.mark.State == List || reach != nil && !reach.Returns(t.body) {
		return
	}
	mark := s.mark
	mark.Doubtful = mark.Doubtful || slices.ContainsFunc(sorts, func(sort sorting) bool { return !sort.mark.Tied })
	if isFormal {
		mark.Bypassed = mark.Bypassed ||
			slices.ContainsFunc(program.Returns(t.body), func(ret *ssa.Return) bool { return !t.fails(ret) && t.canSkip(s, ret) })
		t.output(formal, mark)
		t.leavesMarshaller(mark, s.from)
	} else if s.from != definition && s.at.Path != "" && mayBeShared(s.at.Root) {
		t.escapes(mark, s.from.Pos())
	}
}

// mayBeShared reports whether root refers to memory that was not made here.
func mayBeShared(root ssa.Value) bool {
	switch root.(type) {
	case *ssa.Call, *ssa.Extract, *ssa.Parameter:
		return program.IsReference(root.Type())
	}
	return false
}

// markAtUse allows for the sorts that only some ways to a use go through, and
// for a list that is stored first and sorted afterwards.
func (t *tracer) markAtUse(mark Mark, use program.Use, sorts []sorting) (Mark, bool) {
	for _, sort := range sorts {
		switch use.Instr.(type) {
		case *ssa.Store, *ssa.MapUpdate:
			if t.f.After(use.Instr).Has(sort.instr) {
				return sort.mark, sort.left
			}
		}
		if use.Instr != sort.instr && !sort.mark.Tied && sort.after.Has(use.Instr) {
			mark.Doubtful = true
		}
	}
	return mark, true
}

// barriers returns the instructions that end s, and among them the sorts.
func (t *tracer) barriers(s seed, uses []program.Use) (barriers []ssa.Instruction, sorts []sorting) {
	for _, use := range uses {
		for _, e := range t.effects.Of(t.f, use.Instr) {
			slot := e.Slot(t.f)
			switch {
			case e.Op == effect.Sort && s.mark.State == List && e.Target.Holds(s.at) && (e.Comparison.Unknown || s.at.Holds(e.Target)):
				mark, left := t.sorted(s.mark, e.Comparison, use.Instr)
				if e.Maybe && !left {
					mark, left = s.mark, true
					mark.Doubtful = true
				}
				sorts = append(sorts, sorting{instr: use.Instr, mark: mark, left: left})
				barriers = append(barriers, use.Instr)
				if test := t.lengthTest(use.Instr.Block(), e.Target); test != nil && !left {
					barriers = append(barriers, test)
				}
			case s.mark.State == Partial && e.Target.Root != nil && e.Target.Holds(s.at) && s.at.Holds(e.Target) && e.Op != effect.Sort,
				e.Op == effect.Clear && e.Target.Holds(s.at),
				(e.Op == effect.Assign || e.Op == effect.Insert) && (e.Fold == effect.Replace || e.Fold == effect.Constant) &&
					slot.Holds(s.at) && (slot.Path.IsDefinite() || t.isReplacedBySorted(e)):
				barriers = append(barriers, use.Instr)
			case swapsElements(t.f, e, s):
				mark := s.mark
				mark.Doubtful = true
				sorts, barriers = append(sorts, sorting{instr: use.Instr, mark: mark, left: true}), append(barriers, use.Instr)
			}
		}
	}
	return barriers, sorts
}

func (t *tracer) isReplacedBySorted(e effect.Effect) bool {
	call := t.f.CallOf(e.Value)
	return call != nil && call.Callee != nil && known.SoundsLikeSort(call.Callee)
}

// swapsElements matches a sort that is written out: x[i], x[j] = x[j], x[i].
func swapsElements(f *program.Func, e effect.Effect, s seed) bool {
	return s.mark.State == List && f.Decl.Outline().Swaps && e.Op == effect.Assign && e.Value != nil &&
		e.Target.Path.Len() == s.at.Path.Len()+1 && s.at.Holds(e.Target) && s.at.Holds(f.Place(e.Value))
}

// lengthTest returns the branch of if len(list) > 1 { block }, or nil.
func (t *tracer) lengthTest(block *ssa.BasicBlock, list place.Place) ssa.Instruction {
	if len(block.Preds) != 1 {
		return nil
	}
	if c, ok := t.f.Edge(block.Preds[0], block); ok && t.f.LimitsToOne(program.Cond{Value: c.Value, True: !c.True}, list) {
		return program.Terminator(block.Preds[0])
	}
	return nil
}

// sorted returns the mark that is left on a list after a sort, if one is.
func (t *tracer) sorted(mark Mark, by *effect.Comparison, at ssa.Instruction) (Mark, bool) {
	comparesKey := mark.HasKey && slices.Contains(by.Paths, mark.Key)
	switch {
	case by.Total, comparesKey && !by.Inconsistent:
		return Mark{}, false
	case by.Inconsistent, by.Measures, by.Ranks && mark.HasKey:
		mark.Tied = true
		if call, ok := at.(ssa.CallInstruction); ok {
			t.flow.tiedSort = t.f.Syntax(t.f.Call(call))
		}
	default:
		// Most likely it compares a name or an ID that no two entries share.
		mark.Doubtful, mark.Tied = true, false
	}
	return mark, true
}
