package buildmodel

import (
	"encoding/json"
	"fmt"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
)

// A function holds all that other packages know about one function.
type function struct {
	Shape     program.Shape    `json:"shape,omitzero"`
	Summary   *summary.Summary `json:"does,omitempty"`
	Loops     loop.Summary     `json:"loops,omitzero"`
	Order     flow.Summary     `json:"order,omitzero"`
	Leftovers flow.Summary     `json:"leftovers,omitzero"`
}

// A fact describes a package's functions, or a type's methods: one line each,
// with a name, a space and a function in JSON.
//
// Drivers decode every fact of every import, and pass those about methods on to
// all importers, although a package looks at very few. So facts are few, and
// stay text until they are needed.
type fact struct{ Lines string }

func (*fact) AFact() {}

func (f *fact) String() string { return f.Lines }

func addLine(lines *strings.Builder, name string, described function) error {
	text, err := json.Marshal(described)
	if err != nil {
		return fmt.Errorf("encoding the summary of %s: %w", name, err)
	}
	if string(text) != "{}" {
		fmt.Fprintf(lines, "\n%s %s", name, text)
	}
	return nil
}

// owner returns the type whose fact describes fn, or nil if fn is no method.
func owner(fn *types.Func) *types.TypeName {
	recv := fn.Signature().Recv()
	if recv == nil {
		return nil
	}
	t := types.Unalias(recv.Type())
	if ptr, ok := t.(*types.Pointer); ok {
		t = types.Unalias(ptr.Elem())
	}
	if named, ok := t.(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

// imported answers questions about other packages from their facts.
type imported struct {
	pkg       *types.Package
	packages  map[*types.Package]string // the lines of each fact
	types     map[types.Object]string
	functions map[*types.Func]*function
	err       error // the first fact that could not be decoded
}

// importFacts takes the text of all facts, since a driver need not answer for a
// pass once its Run has returned.
func importFacts(pass *analysis.Pass) *imported {
	objectFacts := pass.AllObjectFacts()
	im := &imported{
		pkg:       pass.Pkg,
		packages:  map[*types.Package]string{},
		types:     make(map[types.Object]string, len(objectFacts)),
		functions: map[*types.Func]*function{},
	}
	for _, f := range pass.AllPackageFacts() {
		if own, ok := f.Fact.(*fact); ok {
			im.packages[f.Package] = own.Lines
		}
	}
	for _, f := range objectFacts {
		if own, ok := f.Fact.(*fact); ok {
			im.types[f.Object] = own.Lines
		}
	}
	return im
}

func (im *imported) lookup(fn *types.Func) *function {
	described := im.functions[fn]
	if described != nil {
		return described
	}
	described = new(function)
	im.functions[fn] = described
	if fn.Pkg() == nil || fn.Pkg() == im.pkg {
		return described
	}
	var lines string
	if t := owner(fn); t != nil {
		lines = im.types[t]
	} else if fn.Signature().Recv() == nil {
		lines = im.packages[fn.Pkg()]
	}
	if _, rest, ok := strings.Cut(lines, "\n"+fn.Name()+" "); ok {
		line, _, _ := strings.Cut(rest, "\n")
		if err := json.Unmarshal([]byte(line), described); err != nil && im.err == nil {
			im.err = fmt.Errorf("decoding the summary of %s: %w", fn.FullName(), err)
		}
	}
	return described
}

func (im *imported) Shape(fn *types.Func) program.Shape      { return im.lookup(fn).Shape }
func (im *imported) Summary(fn *types.Func) *summary.Summary { return im.lookup(fn).Summary }
func (im *imported) Loops(fn *types.Func) loop.Summary       { return im.lookup(fn).Loops }
func (im *imported) Order(fn *types.Func) flow.Summary       { return im.lookup(fn).Order }
func (im *imported) Leftovers(fn *types.Func) flow.Summary   { return im.lookup(fn).Leftovers }
