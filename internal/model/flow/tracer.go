package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// These limits bound the work of tracing. Order that passes one counts as escaped.
const (
	maxSeeds     = 200
	MaxPathSteps = 7
	maxUses      = 250_000 // that all the traces through one declaration look at
)

// A Seed says that a place has a mark from some point on.
type Seed struct {
	At   place.Place
	Mark Mark
	// The mark is there after From, or else all through the body Within.
	From   ssa.Instruction
	Within *ssa.Function
	// Loop is the loop that is still making the mark, if any. What its own
	// iterations do with the value is the loop model's business.
	Loop *loop.Loop
	// Until holds instructions that end the mark by another name for the same memory.
	Until []ssa.Instruction
}

// IsWrite reports whether the mark is put into memory that was there before.
// Otherwise it comes with a new value, or with the call of the function.
func (s Seed) IsWrite() bool { return s.From != nil && s.From != s.definition() }

func (s Seed) definition() ssa.Instruction {
	instr, _ := s.At.Root.(ssa.Instruction)
	return instr
}

type seedKey struct {
	at     place.Place
	mark   Mark
	from   ssa.Instruction
	within *ssa.Function
	loop   *loop.Loop
}

// A Carrier is a use whose operand has a mark.
type Carrier struct {
	program.Use
	At    place.Path // of the mark within the operand
	Mark  Mark
	Until []ssa.Instruction // as in Seed, for what shares memory with the operand
}

// A Tracer holds the seeds of one trace through one body and the literals in it,
// and the flow that has been found from them.
type Tracer struct {
	*Analysis
	Flow
	Func *program.Func
	Body *ssa.Function
	// The mark is brought by the loop or call Start, or else it is at Given when Body is called.
	Start ssa.Instruction
	Given place.Place

	query    query
	seen     map[seedKey]bool
	seeds    []Seed
	compared []ssa.Value // the results of comparisons of marked values that are not assertions
}

func (a *Analysis) newTracer(f *program.Func, body *ssa.Function) *Tracer {
	return &Tracer{Analysis: a, Func: f, Body: body, seen: map[seedKey]bool{}}
}

func (t *Tracer) run() *Flow {
	t.rules.Spread(t)
	t.markConditionalAssertions()
	return &t.Flow
}

// Seeds yields the seeds of t, including those that are planted meanwhile.
func (t *Tracer) Seeds(yield func(Seed) bool) {
	for i := 0; i < len(t.seeds) && yield(t.seeds[i]); {
		i++
	}
}

// Plant adds a seed.
func (t *Tracer) Plant(s Seed) {
	key := seedKey{s.At, s.Mark.bare(), s.From, s.Within, s.Loop}
	switch {
	case t.seen[key]:
	case s.At.Path.Len() > MaxPathSteps || s.At.Path.IsRecursive() || len(t.seeds) >= maxSeeds || t.uses[t.Func] > maxUses:
		t.Escape(s.Mark, t.Body.Pos(), overBudget)
	default:
		t.seen[key], t.seeds = true, append(t.seeds, s)
	}
}

// Add marks a place from an instruction on.
func (t *Tracer) Add(at place.Place, mark Mark, from ssa.Instruction) {
	t.Plant(Seed{At: at, Mark: mark, From: from})
}

// Mark marks the part at path of v, which is the value of an instruction, or nil for a result that is dropped.
func (t *Tracer) Mark(v ssa.Value, path place.Path, mark Mark) {
	if instr, ok := v.(ssa.Instruction); ok {
		t.Add(t.Func.Place(v).Join(path), mark, instr)
	}
}

// PlantEffect marks what an effect of l changes, for the code after the loop.
func (t *Tracer) PlantEffect(l *loop.Loop, e *loop.Effect, at place.Place, mark Mark) {
	if len(e.Versions) == 0 {
		t.Plant(Seed{At: at, Mark: mark, From: e.Instr, Loop: l})
	}
	for _, version := range e.Versions {
		t.Plant(Seed{At: t.Func.Place(version), Mark: mark, From: version.(ssa.Instruction), Loop: l})
	}
}

// IsMarked reports whether some seed so far is at the given place.
func (t *Tracer) IsMarked(at place.Place) bool {
	return slices.ContainsFunc(t.seeds, func(s Seed) bool { return s.At.Root == at.Root && s.At.Path.General() == at.Path.General() })
}

// Uses returns the uses of the place of s, of what holds it, and of its parts.
func (t *Tracer) Uses(s Seed) []program.Use {
	t.uses[t.Func] += len(t.Func.Uses(s.At.Root))
	return slices.DeleteFunc(slices.Clone(t.Func.Uses(s.At.Root)), func(use program.Use) bool {
		at := place.Place{Root: s.At.Root, Path: use.Path}
		isElsewhere := s.Within != nil && !program.Within(use.Instr.Parent(), s.Within)
		return isElsewhere || !at.Holds(s.At) && !s.At.Holds(at)
	})
}

// A Span is the code that runs while a seed holds.
type Span struct {
	seed  Seed
	reach *program.Reach // nil for all the uses of a value
}

// Span returns the code that s gets to, up to and including the given instructions, which end it.
func (t *Tracer) Span(s Seed, ends ...ssa.Instruction) Span {
	ends = slices.Concat(ends, s.Until)
	if definition := s.definition(); s.From == definition && s.From != nil && len(ends) == 0 {
		return Span{seed: s}
	} else if definition != nil {
		ends = append(ends, definition) // when that runs again, the place is another
	}
	if s.From == nil {
		return Span{s, t.Func.From(s.Within.Blocks[0], ends...)}
	}
	return Span{s, t.Func.After(s.From, ends...)}
}

// Has reports whether use sees the mark.
func (s Span) Has(use program.Use) bool {
	if s.seed.Loop != nil && s.seed.Loop.Repeats(use.Instr) {
		return false
	}
	return s.reach == nil || s.reach.HasUse(use)
}

// Returns reports whether the mark can still be there when body returns.
func (s Span) Returns(body *ssa.Function) bool { return s.reach == nil || s.reach.Returns(body) }

// Carrier returns use as a carrier of the mark of s, if its operand holds all of the marked place.
func (s Seed) Carrier(use program.Use) (Carrier, bool) {
	marked, mark := s.At.Path.General(), s.Mark
	if use.Path.NamesUnknownKey(marked) && !mark.Trail.Has(Grouped) {
		mark = mark.After(Step{Kind: Assumed, Detail: "a map entry whose key is not known", Pos: use.Instr.Pos()})
	}
	path, holds := marked.CutPrefix(use.Path)
	return Carrier{Use: use, At: path, Mark: mark}, holds
}

// Copy follows c if its instruction only passes the operand on, and reports whether it does.
func (t *Tracer) Copy(c Carrier) bool {
	if to, ok := Destination(t.Func, c.Use); ok {
		t.Plant(Seed{At: to.Join(c.At), Mark: c.Mark, From: c.Instr, Until: c.Until})
		return true
	}
	ret, returns := c.Instr.(*ssa.Return)
	if !returns {
		return false
	}
	for i, result := range ret.Results {
		if result == c.Operand {
			t.Return(ret.Parent(), i, c.At, c.Mark, ret.Pos())
		}
	}
	return true
}

// Return hands a mark on the ith result of body to those who call it.
func (t *Tracer) Return(body *ssa.Function, i int, path place.Path, mark Mark, pos token.Pos) {
	for program.IsYield(body) {
		body = body.Parent()
	}
	if body == t.Body {
		t.output(place.Ref{Kind: place.Result, Index: i, Path: path}, mark)
		return
	}
	for _, site := range t.Func.Sites(body) {
		if call, ok := site.(ssa.CallInstruction); ok && t.Func.Call(call).Closure == body {
			t.Mark(t.Func.Call(call).Result(i), path, mark)
		} else if !t.Func.NamesLiteral(site) {
			t.Escape(mark, pos, "returned from a function literal")
		}
	}
}

// Output hands the mark of s to the callers of the traced body, if they know its place.
func (t *Tracer) Output(s Seed) bool {
	formal, isFormal := t.Func.Formal(t.Body, s.At)
	if isFormal {
		t.output(formal, s.Mark)
	}
	return isFormal
}

func (t *Tracer) output(at place.Ref, mark Mark) {
	if o := (Output{at, mark}); mark.State != Element && !slices.ContainsFunc(t.Outputs, o.same) {
		t.Outputs = append(t.Outputs, o)
	}
}

// Sink records that instr is sensitive to the order that it is given.
func (t *Tracer) Sink(instr ssa.Instruction, s Sink) {
	if s.Mark.State.IsOrder() {
		s.Pos, s.End = t.extent(instr)
		t.Record(s)
	}
}

// Escape records that order goes where it cannot be followed.
func (t *Tracer) Escape(mark Mark, pos token.Pos, detail string) {
	if mark.State.IsOrder() {
		t.Record(Sink{Kind: known.Unseen, Mark: mark, Detail: detail, Pos: cmp.Or(pos, namePos(t.Func.Decl))})
	}
}

// PosOf returns where the expression or statement of instr starts.
func (t *Tracer) PosOf(instr ssa.Instruction) token.Pos {
	pos, _ := t.extent(instr)
	return pos
}

// extent returns the source range of the expression or statement of instr.
func (t *Tracer) extent(instr ssa.Instruction) (pos, end token.Pos) {
	if call, ok := instr.(ssa.CallInstruction); ok {
		if syntax := t.Func.Syntax(t.Func.Call(call)); syntax != nil {
			return syntax.Pos(), syntax.End()
		}
	}
	at := instr.Pos()
	if !at.IsValid() {
		return namePos(t.Func.Decl), token.NoPos
	}
	ast.Inspect(t.Func.Decl.Syntax, func(n ast.Node) bool {
		if n == nil || !program.Encloses(n, at) {
			return false
		}
		pos, end = n.Pos(), n.End()
		return true
	})
	return pos, end
}
