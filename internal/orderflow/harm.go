package orderflow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/place"
	"github.com/mapmutcheck/mapmutcheck/internal/program"
)

// This file weighs a sink by its other operand: what order is compared with,
// or the file that it is written to.

// comparesHarmlessly reports whether order is unlikely to matter when the marked
// operand of c is compared with other.
func (t *tracer) comparesHarmlessly(c carrier, other ssa.Value) bool {
	if c.path != "" {
		return t.leavesOut(other, c.path)
	}
	return c.mark.State == Text && (t.isFixedText(other) || t.isMessage(other) || t.isMessage(c.Operand))
}

// leavesOut matches a literal that has nothing at path, as in the test for an
// empty value reflect.DeepEqual(config, &Config{}).
func (t *tracer) leavesOut(v ssa.Value, path place.Path) bool {
	if !t.isLiteral(v) {
		_, zero := t.f.Source(v).(*ssa.Const)
		return zero
	}
	field, _ := path.First()
	return !slices.ContainsFunc(t.f.Uses(t.f.Place(v).Root), func(use program.Use) bool {
		if use.Path == "" {
			return t.f.Source(use.Operand) == t.f.Source(v) && len(t.effects.Of(t.f, use.Instr)) > 0
		}
		_, within := use.Path.CutPrefix(field)
		return within
	})
}

// isLiteral reports whether v is a composite literal.
func (t *tracer) isLiteral(v ssa.Value) bool {
	root, ok := t.f.Place(v).Root.(*ssa.Alloc)
	return ok && root.Comment == "complit"
}

// isFixedText matches a constant, or a package-level variable that stands in for
// one. A text that is made of several parts is seldom what is compared with it.
func (t *tracer) isFixedText(v ssa.Value) bool {
	at := t.f.Place(v)
	if at.Path != "" || t.prog.GlobalName(at.Root) == "" {
		return program.Constant(t.f.Source(v)) != nil
	}
	return !slices.ContainsFunc(t.f.Uses(at.Root), func(use program.Use) bool {
		store, ok := use.Instr.(*ssa.Store)
		return ok && store.Addr == use.Operand
	})
}

// isMessage matches status.Message. A message that only seems new costs no more
// than a line in a log or an update of the status.
func (t *tracer) isMessage(v ssa.Value) bool {
	return known.IsMessage(t.f.Place(v).Path.Last().FieldName())
}

// byFileName tells generated source from other files. The value is a file's
// name, or the file that was opened by it.
func (t *tracer) byFileName(kind known.Sink, file ssa.Value) known.Sink {
	if kind == known.File && known.NamesSourceFile(t.constantEnd(file, 0)) {
		return known.Generated
	}
	return kind
}

// constantEnd returns the constant that a file's name ends with, if any:
//
//	os.Create(filepath.Join(dir, name+".go"))
func (t *tracer) constantEnd(name ssa.Value, depth int) string {
	const maxDepth = 4
	name = t.f.Source(name)
	if text, ok := program.String(name); ok || depth > maxDepth {
		return text
	}
	if sum, ok := name.(*ssa.BinOp); ok {
		return t.constantEnd(sum.Y, depth+1)
	}
	call := t.f.CallOf(name)
	if call == nil || len(call.Args) == 0 {
		return ""
	}
	// Join takes a list of parts. Create and Sprintf take a name or a format first.
	parts := t.f.Spread(call.Args[0])
	if len(parts) == 0 {
		return ""
	}
	return t.constantEnd(parts[len(parts)-1], depth+1)
}
