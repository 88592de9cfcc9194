package flow

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file weighs the harm at a sink: by where the order has been on its way,
// what it is compared with, or the file that it is written to.

// doubts reports whether order from source is unlikely to do harm at s, given
// all that the finished trace has seen.
func (t *tracer) doubts(source *Source, s Sink) bool {
	switch {
	case s.Mark.Bypassed:
		return true // code that is sensitive to order, and works, takes the way that has one
	case s.Kind == known.Assertion:
		// A test that passes most of the time has a fixture without ties.
		return s.Mark.Tied || source.Usually || t.isFaked(source) || t.sortsNamesake(s.Path)
	case s.Kind == known.Checksum && t.handsOn():
		return true // it travels with the data, and holds in any order
	case source.Usually:
		// Reconcilers hash and compare what they read from a cache. Tools ask the server.
		return s.Kind != known.Hash && s.Kind != known.Checksum && (s.Kind != known.Comparison || s.via != nil && !known.IsEquality(s.via))
	}
	// The other list may be the reply to a request that was made in the same order.
	return s.Kind == known.Pairing && t.requests
}

// doubtsInCallee reports whether s, to which call passes c, is unlikely to do the caller harm.
func (t *tracer) doubtsInCallee(call *program.Call, c carrier, s Sink) bool {
	const maxDepthInObject = 3
	switch {
	case c.path != "" && (s.Kind.IsPositional() || s.depth > maxDepthInObject):
		// An object that indexes a list of its own usually keeps it as a set or a
		// queue, and deep inside an object little is left of the connection.
		return true
	case s.Kind == known.Window:
		// A loop that asks for one page after another gets through them all.
		return t.f.After(call.Instr).Has(call.Instr)
	case s.Kind == known.Comparison && call.Callee != nil && t.prog.Decl(call.Callee) == nil:
		// What another package compares on its way to something else seldom decides that.
		return !known.IsEquality(call.Callee)
	}
	return false
}

// handsOn reports whether the marked data leaves the function.
func (t *tracer) handsOn() bool {
	return t.flow.Escapes || len(t.flow.Outputs) > 0 || slices.ContainsFunc(t.flow.Sinks, func(s Sink) bool { return s.Kind == known.File })
}

// sortsNamesake reports whether the function sorts a field with the name that path
// ends in. It may be the same list, reached by another way.
func (t *tracer) sortsNamesake(path place.Path) bool {
	field := path.Last().FieldName()
	for instr := range t.f.Instructions() {
		if field != "" && slices.ContainsFunc(t.effects.Of(t.f, instr), func(e effect.Effect) bool {
			return e.Op == effect.Sort && e.Target.Path.Last().FieldName() == field
		}) {
			return true
		}
	}
	return false
}

// isFaked reports whether the package's tests have a method of their own for the
// interface that source calls.
func (t *tracer) isFaked(source *Source) bool {
	return source.Method != "" && slices.ContainsFunc(t.prog.Decls, func(d *program.Decl) bool {
		return d.InTest && d.Object != nil && d.Object.Signature().Recv() != nil && d.Object.Name() == source.Method
	})
}

// keysInOneOrder reports whether use is of a map that is made after the order has
// been settled, so that all of its keys share that order.
func (t *tracer) keysInOneOrder(use ssa.Instruction) bool {
	var table ssa.Value
	switch use := use.(type) {
	case *ssa.Lookup:
		table = use.X
	case *ssa.MapUpdate:
		table = use.Map
	default:
		return false
	}
	made, ok := t.f.Place(table).Root.(*ssa.MakeMap)
	return ok && t.start != nil && !t.f.After(made).Has(t.start)
}

// comparesHarmlessly reports whether order is unlikely to matter when the marked
// operand of c is compared with other.
func (t *tracer) comparesHarmlessly(c carrier, other ssa.Value) bool {
	if c.path != "" {
		return t.leavesOut(other, c.path)
	}
	if c.mark.State == List {
		return t.isTooShortForOrder(other)
	}
	return c.mark.State == Text && (t.isFixedText(other) || t.isMessage(other) || t.isMessage(c.Operand))
}

// isTooShortForOrder matches []T{x}.
func (t *tracer) isTooShortForOrder(v ssa.Value) bool {
	root, ok := t.f.Place(v).Root.(*ssa.Alloc)
	if !ok || root.Comment != "slicelit" {
		return false
	}
	elements, ok := program.Pointee(root.Type()).(*types.Array)
	return ok && elements.Len() <= 1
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

// formatsItself reports whether the marked one among the operands of a fmt function
// has a method that decides what is shown of it.
func (t *tracer) formatsItself(c carrier) bool {
	for i, operand := range t.f.Spread(c.Operand) {
		if _, holds := c.path.CutPrefix(place.ConstantIndex(strconv.Itoa(i))); holds && known.IsStringer(t.f.Source(operand).Type()) {
			return c.mark.State == List
		}
	}
	return false
}

// isUnexported reports whether path goes through a field that encoders leave out,
// unless the type has a marshal method.
func isUnexported(path place.Path) bool {
	for step := range path.Steps() {
		if name := step.FieldName(); token.IsIdentifier(name) && !token.IsExported(name) {
			return true
		}
	}
	return false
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
