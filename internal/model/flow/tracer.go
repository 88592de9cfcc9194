package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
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

	acts []Act // those of the sweep that is traced through a test

	seen     map[seed]bool // with bare marks
	seeds    []seed        // in the order in which they were found
	pairings []pairing
	compared []ssa.Value // the results of comparisons of marked values that are not assertions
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
	if s.mark.State == Text && s.from != nil && !s.mark.Trail.Has(Written) && t.writerName(s.at) != "" {
		s.mark = s.mark.after(Step{Kind: Written, Detail: t.writerName(s.at), Pos: t.posOf(s.from)})
	}
	key := s
	key.mark = s.mark.bare()
	switch {
	case t.seen[key]:
	case s.at.Path.Len() > maxPathSteps || s.at.Path.IsRecursive() || len(t.seen) >= maxSeeds:
		t.escapes(s.mark, t.body.Pos(), overBudget)
	default:
		t.seen[key] = true
		t.seeds = append(t.seeds, s)
	}
}

func (t *tracer) run() *Flow {
	for i := 0; i < len(t.seeds); i++ { //nolint:intrange // the list grows
		if s := t.seeds[i]; !t.absorbedByWriter(s) {
			t.writeThrough(s)
			t.spread(s)
		}
	}
	t.finishPairings()
	t.markConditionalAssertions()
	t.noteOtherWays()
	return &t.flow
}

func (t *tracer) output(at place.Ref, mark Mark) {
	if o := (Output{at, mark}); mark.State != Element && !slices.ContainsFunc(t.flow.Outputs, o.same) {
		t.flow.Outputs = append(t.flow.Outputs, o)
	}
}

// absorbedByWriter records the sink that s is if its place is a hash, a file, a
// standard stream or another known writer, and reports whether the trace ends there.
func (t *tracer) absorbedByWriter(s seed) bool {
	if s.mark.State != Text || s.from == nil {
		return false
	}
	kind := t.writerAt(s.at)
	if kind != known.NoSink {
		t.sink(s.from, Sink{Kind: kind, Mark: s.mark})
	}
	return kind != known.NoSink && t.prog.GlobalName(s.at.Root) != known.Stdout // an Example may check that one
}

// writerAt returns the kind of sink that writing to a place is.
func (t *tracer) writerAt(at place.Place) known.Sink {
	name := t.prog.GlobalName(at.Root)
	if made := t.f.CallOf(at.Root); made != nil {
		name = made.Name
	}
	switch {
	case known.Streams[name] != known.NoSink:
		return known.Streams[name]
	case makesChecksum(t.f, at):
		return known.Checksum
	case t.f.TypeAt(at) == nil:
		return known.NoSink
	}
	return t.byFileName(known.WriterSink(t.f.TypeAt(at)), at.Root)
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
	for _, sort := range sorts {
		if t.noteSort(sort); sort.left {
			t.add(s.at, sort.mark, sort.instr)
		}
	}

	for _, use := range uses {
		if reach != nil && !reach.HasUse(use) || s.mark.State == Partial && t.sweepsAgain(use.Instr) {
			continue
		}
		if mark, ok := t.markAtUse(s.mark, use, sorts); ok {
			t.visit(use, s.at, mark)
		}
	}

	if s.from == nil || s.at == t.given && s.mark.State == List || reach != nil && !reach.Returns(t.body) {
		return
	}
	t.keeps(s)
	isWriter := s.mark.State == Text && t.f.CallOf(s.at.Root) != nil && types.IsInterface(s.at.Root.Type())
	if isFormal {
		t.output(formal, s.mark)
		if t.resultSink() == known.Marshalled {
			t.sink(s.from, Sink{Kind: known.Marshalled, Mark: s.mark})
		}
	} else if s.from != definition && (s.at.Path != "" || isWriter) && mayBeShared(s.at.Root) {
		t.escapes(s.mark, s.from.Pos(), "stored in an object that other code can reach")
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
