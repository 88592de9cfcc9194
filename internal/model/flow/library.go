package flow

import (
	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/assertion"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

func (t *tracer) builtin(call *program.Call, arg int, c carrier) {
	switch call.Builtin {
	case "append":
		if c.path.IsIndex() {
			_, rest := c.path.First()
			c.path = place.AnyElement + rest
		}
		c.mark.Mixed = c.mark.Mixed || c.mark.State == List && c.path == "" && !t.isEmptyList(call.Args[1-arg])
		t.mark(call.Result(0), c.path, c.mark)
	case "copy":
		if arg == 1 {
			t.add(t.f.Place(call.Args[0]).Join(c.path), c.mark, call.Instr)
		}
	case "len":
		if c.mark.State == Partial && c.mark.View == Whole && c.path == "" {
			c.mark.View = Length
			t.mark(call.Result(0), "", c.mark)
		}
	case "delete":
		if arg == 1 {
			t.key(call.Instr, c)
		}
	}
}

// spelled returns the mark of a text that spells out a marked value.
func spelled(mark Mark) Mark {
	if mark.State.IsOrder() {
		return Mark{State: Text, Caveats: mark.Caveats}
	}
	return mark
}

// knownCall handles the functions that package known describes, and reports
// whether call is of one.
func (t *tracer) knownCall(call *program.Call, arg int, c carrier) bool {
	f, fn, name := t.f, call.Callee, call.Name
	if row, ok := known.SinkOf(fn, name); ok {
		t.sinkCall(call, row, arg, c)
		return true
	}
	if row, ok := known.Sorts[name]; ok {
		mark, left := c.mark, true
		if row.Copy && mark.State == List && c.path == "" {
			mark, left = t.sorted(mark, effect.ComparisonOf(f, call, row), call.Instr)
		}
		if row.Copy && left && arg == 0 {
			t.mark(call.Result(0), c.path, mark)
		}
		return true
	}
	c.mark.Doubtful = c.mark.Doubtful || known.IsFormatting(fn) && t.formatsItself(c)
	c.mark.Doubtful = c.mark.Doubtful || known.Encodes(fn) && isUnexported(c.path)
	if writer, ok := known.WritesTo(fn, name); ok {
		if arg != writer {
			mark := spelled(c.mark)
			// A template may leave the list out, or go through it only to pick from it.
			mark.Doubtful = mark.Doubtful || known.Templates[name]
			t.add(f.Place(call.Args[writer]), mark, call.Instr)
		}
		return true
	}
	_, lists := known.Listings[name]
	switch {
	case known.Prints[name]:
		mark := spelled(c.mark)
		mark.Lines = c.mark.Lines
		t.add(t.prog.Global(known.Stdout), mark, call.Instr)
	case known.Renders(name):
		t.mark(call.Result(0), "", spelled(c.mark))
	case known.IsCopy(fn, name), lists && (c.mark.State == Partial || c.path.IsIndex()):
		t.mark(call.Result(0), c.path, c.mark)
	case known.Splits[name]:
		if c.mark.State == Text {
			t.mark(call.Result(0), "", Mark{State: List, Caveats: Caveats{Doubtful: true}})
		}
	case known.OrderBlind[name]:
		if result := call.Result(0); c.mark.State == Partial && result != nil && program.IsBool(result.Type()) {
			c.mark.View = Presence
			t.mark(result, "", c.mark)
		}
	default:
		return known.IsLog(fn) || known.InAssertionLibrary(fn) || known.NeverReturns(fn) || known.IsReset(fn, name) ||
			known.IsSynchronisation(fn, name)
	}
	return true
}

func (t *tracer) sinkCall(call *program.Call, row known.SinkRow, arg int, c carrier) {
	switch {
	case row.Sink == known.Replacer && (c.path != "" || c.mark.State != List):
		t.escapes(c.mark, call.Instr.Pos()) // only the order of the pairs sets priorities
	case row.Sink == known.CacheKey && arg == row.From:
		t.key(call.Instr, c)
	case row.From <= arg && arg <= row.To:
		if row.Sink == known.Comparison {
			c.mark.Doubtful = c.mark.Doubtful || assertion.IsLenient(t.f, call) || t.comparesHarmlessly(c, call.Args[row.From+row.To-arg])
		}
		t.sink(t.byFileName(row.Sink, call.Args[0]), call.Instr, c.path, c.mark)
	case known.MapStores[call.Name]:
		t.escapes(c.mark, call.Instr.Pos())
	}
}
