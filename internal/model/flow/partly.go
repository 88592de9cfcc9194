package flow

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/proof"
)

// This file is about the library functions that are blind to order only on a condition.

// conditionalCall handles those functions, and reports whether that is all there is to call.
func (t *tracer) conditionalCall(call *program.Call, arg int, c carrier) bool {
	pos := t.posOf(call.Instr)
	isList := c.mark.State == List && c.path == "" && arg == 0
	switch name := call.Name; {
	case known.Decodes[name] && c.mark.Members:
		t.clears(proof.OrderBlind, pos)
	case known.TextSearches[name] && c.mark.State == Text && (arg == 1 || t.maySpanParts(call)):
		t.escapes(c.mark, pos, "searched for a text that can span two of its parts")
	case known.Compacts[name] && isList && !hasNoRepeats(call, c.mark):
		t.escapes(c.mark, pos, "compacted, which drops only the repeats that happen to be neighbours")
		return false
	case known.Heaps[name] != known.NoHeapOp && isList && t.isHeap(c.Operand):
		if known.Heaps[name] == known.HeapPop {
			t.pops(call, c.mark)
		}
	default:
		return false
	}
	return true
}

func hasNoRepeats(compact *program.Call, mark Mark) bool {
	return len(compact.Args) == 1 && mark.HasKey && !mark.Mixed
}

// maySpanParts reports whether what search looks for in a text can lie across
// two of its parts. If what stands between them is not in view, one word cannot.
func (t *tracer) maySpanParts(search *program.Call) bool {
	needle, isConstant := program.String(t.f.Place(search.Args[1]).Root)
	if isConstant && len(needle) <= 1 {
		return false
	}
	if join := t.f.CallOf(t.f.Place(search.Args[0]).Root); join != nil && known.Joins[join.Name] {
		separator, isKnown := program.String(t.f.Place(join.Args[1]).Root)
		return !isConstant || !isKnown || overlaps(needle, separator)
	}
	if t.f.Decl.InTest {
		return false // it is the claim known.Includes, written out
	}
	return !isConstant || strings.ContainsFunc(needle, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

// overlaps reports whether some text can hold a and b in places that overlap.
func overlaps(a, b string) bool {
	for n := 1; n <= min(len(a), len(b)); n++ {
		if strings.HasSuffix(a, b[:n]) || strings.HasSuffix(b, a[:n]) {
			return true
		}
	}
	return strings.Contains(a, b) || strings.Contains(b, a)
}

// isHeap reports whether the function makes a heap of list. That does not sort it.
func (t *tracer) isHeap(list ssa.Value) bool {
	at := t.f.Place(list)
	return slices.ContainsFunc(t.f.Uses(at.Root), func(use program.Use) bool {
		call, ok := use.Instr.(*ssa.Call)
		return ok && use.Path == at.Path && (known.Heaps[t.f.Call(call).Name] == known.HeapInit || known.Heaps[t.f.Call(call).Name] == known.HeapPush)
	})
}

// pops handles heap.Pop, which gives the elements as a sort would have them.
func (t *tracer) pops(call *program.Call, mark Mark) {
	if sort := t.sorted(mark, effect.ComparisonOf(t.f, call, known.Sort{Interface: true}), call.Instr); sort.left {
		t.escapes(sort.mark, t.posOf(call.Instr), "popped from a heap")
	} else {
		t.clears(proof.Sorted, t.posOf(call.Instr))
	}
}
