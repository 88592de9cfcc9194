package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file follows what is written to one writer into those behind it.

// writeThrough marks the writers behind that of s, if s is something written.
func (t *tracer) writeThrough(s seed) {
	definition, _ := s.at.Root.(ssa.Instruction)
	if s.mark.State != Text || s.from == nil || s.from == definition {
		return
	}
	written := t.f.TypeAt(s.at)
	if written == nil || !known.IsWriter(written) {
		return
	}
	behind := writersBehind(t.f, s.at)
	made := t.f.CallOf(s.at.Root)
	switch {
	case made == nil:
	case t.holdsHash(made, s.at):
		t.sink(s.from, Sink{Kind: known.Hash, Mark: s.mark})
	case s.at.Path != "" || known.IsBuffer(written):
	case len(behind) == 0:
		t.escapes(s.mark, t.posOf(s.from), "written to a writer that other code can reach")
	case made.Callee == nil || !known.WrapsFaithfully(made.Callee):
		s.mark = s.mark.after(Step{Kind: Assumed, Detail: "a writer that stands for another", Pos: t.posOf(made.Instr)})
	}
	for _, s.at = range behind {
		t.push(s)
	}
}

// writersBehind returns the writers that the one at a place can be, or can pass on to:
//
//	w = a; if buffered { w = b }
//	w := io.MultiWriter(a, b)
//	w.Reset(a)
//	d.w = a
func writersBehind(f *program.Func, at place.Place) []place.Place {
	var candidates []ssa.Value
	if phi, ok := at.Root.(*ssa.Phi); ok && at.Path == "" {
		candidates = slices.Clone(phi.Edges)
	}
	if made := f.CallOf(at.Root); made != nil && at.Path == "" {
		for _, arg := range made.Args {
			candidates = append(candidates, f.Spread(arg)...)
		}
	}
	for _, use := range f.Uses(at.Root) {
		if use.Path != at.Path {
			continue
		}
		switch instr := use.Instr.(type) {
		case *ssa.Store:
			if instr.Addr == use.Operand && program.IsReference(instr.Val.Type()) {
				candidates = append(candidates, instr.Val)
			}
		case *ssa.Call:
			if call := f.Call(instr); known.Redirects[call.Name] && call.Args[0] == use.Operand {
				candidates = append(candidates, call.Args[1])
			}
		}
	}
	var behind []place.Place
	for _, v := range candidates {
		if !program.IsNil(v) && known.IsWriter(v.Type()) && f.Place(v) != at {
			behind = append(behind, f.Place(v))
		}
	}
	return behind
}

// holdsHash reports whether the constructor that made calls puts a hash behind
// the writer at a place in its result.
func (t *tracer) holdsHash(made *program.Call, at place.Place) bool {
	callee, body := t.f.Body(made)
	if body == nil || at.Root != made.Result(0) {
		return false
	}
	return slices.ContainsFunc(program.Returns(body), func(ret *ssa.Return) bool {
		return slices.ContainsFunc(writersBehind(callee, callee.Place(callee.Results(ret)[0]).Join(at.Path)), func(inner place.Place) bool {
			written := callee.TypeAt(inner)
			return written != nil && known.WriterSink(written) == known.Hash && !makesChecksum(callee, inner)
		})
	})
}

func makesChecksum(f *program.Func, at place.Place) bool {
	made := f.CallOf(at.Root)
	return made != nil && known.NewChecksums[made.Name]
}

// writerName returns the name of the field or variable at a place, if it holds some io.Writer.
func (t *tracer) writerName(at place.Place) string {
	if held := t.f.TypeAt(at); held == nil || known.TypeName(held) != "io.Writer" {
		return ""
	}
	return HolderName(t.f, at)
}
