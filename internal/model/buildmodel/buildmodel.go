// Package buildmodel provides the analyzer that all checks build on. It exports,
// as facts, what each exported function deletes, stores, sorts and returns in
// map order, and its result is the model that the checks' rules look at.
//
// On a dependency that is all the work there is. The rest of a package is
// analysed only when a check asks.
package buildmodel

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/leftover"
	"github.com/mapmutcheck/mapmutcheck/internal/model/literal"
	"github.com/mapmutcheck/mapmutcheck/internal/model/loop"
	"github.com/mapmutcheck/mapmutcheck/internal/model/order"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
)

// Analyzer exports the facts and builds the model.
var Analyzer = &analysis.Analyzer{
	Name:       "mapsummary",
	Doc:        "summarise what functions do with maps and map order",
	Run:        run,
	FactTypes:  []analysis.Fact{new(fact)},
	ResultType: reflect.TypeFor[*Model](),
}

// A Model describes one package. It is filled in as it is used, so
// checks, which run concurrently, take turns.
type Model struct {
	Program   *program.Program
	Literals  *literal.Reader
	Summaries *summary.Analysis
	Loops     []*loop.Loop
	Traces    []*flow.Trace
	Hazards   []*hazard.Hazard
	Cleared   []hazard.Cleared

	mu        sync.Mutex
	complete  bool
	isOwn     bool // it is no dependency
	imports   *imported
	loops     *loop.Analysis
	order     *order.Analysis
	leftovers *leftover.Analysis
	files     map[string]*token.File // stand-ins for those of other packages
}

func run(pass *analysis.Pass) (any, error) {
	imports := importFacts(pass)
	prog := program.New(pass, imports)
	p := &Model{Program: prog, Literals: literal.NewReader(prog), imports: imports}
	p.isOwn = pass.Module == nil && prog.Module != "std" || pass.Module != nil && pass.Module.Version == ""
	p.Summaries = summary.NewAnalysis(prog, imports)
	p.loops = loop.NewAnalysis(prog, p.Summaries, imports)
	traced := flow.Model{Prog: prog, Summaries: p.Summaries, Loops: p.loops, Literals: p.Literals}
	p.order, p.leftovers = order.NewAnalysis(traced, imports.Order), leftover.NewAnalysis(traced, imports.Leftovers)
	if err := p.export(pass); err != nil {
		return nil, err
	}
	return p, imports.err
}

func (p *Model) export(pass *analysis.Pass) error {
	facts := map[*types.TypeName]*strings.Builder{}
	var owners []*types.TypeName
	for fn, described := range p.functions {
		t := owner(fn)
		if facts[t] == nil {
			facts[t], owners = new(strings.Builder), append(owners, t)
		}
		if err := addLine(facts[t], fn.Name(), described); err != nil {
			return err
		}
	}
	for _, t := range owners {
		switch {
		case facts[t].Len() == 0:
		case t == nil:
			pass.ExportPackageFact(&fact{facts[t].String()})
		default:
			pass.ExportObjectFact(t, &fact{facts[t].String()})
		}
	}
	return nil
}

// functions describes those that other packages can call.
func (p *Model) functions(yield func(*types.Func, function) bool) {
	for _, d := range p.Program.Decls {
		if d.Object != nil && d.Object.Exported() && !isRunByGoTest(d) && !yield(d.Object, p.describe(d)) {
			return
		}
	}
	for method := range p.InterfaceMethods {
		if p.isOwn && !p.Program.IsUnordered(method) && !yield(method, function{Summary: p.Summaries.Behind(method)}) {
			return
		}
	}
	byName := func(a, b *types.Func) int { return strings.Compare(a.FullName(), b.FullName()) }
	for _, fn := range slices.SortedFunc(maps.Keys(p.Program.Declared.Unordered), byName) {
		isNamed := fn.Signature().Recv() == nil || owner(fn) != nil // unlike a method of an interface literal
		if p.Program.Decl(fn) == nil && fn.Exported() && isNamed && !yield(fn, function{Shape: program.Shape{Unordered: true}}) {
			return
		}
	}
}

// InterfaceMethods yields the exported methods that the package's exported interfaces declare.
func (p *Model) InterfaceMethods(yield func(*types.Func) bool) {
	scope := p.Program.Pkg.Scope()
	for _, name := range scope.Names() {
		t, isType := scope.Lookup(name).(*types.TypeName)
		if !isType || !t.Exported() || !types.IsInterface(t.Type()) || known.IsStandard(t.Pkg()) && p.Program.Module == "" {
			continue
		}
		for method := range t.Type().Underlying().(*types.Interface).ExplicitMethods() {
			if method.Exported() && owner(method) == t && !yield(method) {
				return
			}
		}
	}
}

func isRunByGoTest(d *program.Decl) bool {
	return d.InTest && slices.ContainsFunc([]string{"Test", "Benchmark", "Example", "Fuzz"}, func(prefix string) bool {
		return strings.HasPrefix(d.Object.Name(), prefix)
	})
}

func (p *Model) describe(d *program.Decl) function {
	fn := function{Shape: p.Program.Shape(d.Object), Summary: p.Summaries.Shared(d), Loops: p.loops.Summary(d.Object)}
	fn.Order, fn.Leftovers = p.order.Summary(d), p.leftovers.Summary(d)
	fn.Shape.Unordered = p.order.IsUnordered(d.Object)
	if !leadsToCollection(d, fn.Shape.Returns) {
		fn.Shape.Returns = place.Ref{}
	}
	// Whether importers can see an unexported type at all depends on the driver.
	if !token.IsExported(strings.TrimPrefix(fn.Shape.Makes, "*")) {
		fn.Shape.Makes = ""
	}
	return fn
}

// leadsToCollection reports whether it can matter that d returns what is at ref.
// Getters and builders are so many that the others would make up most facts.
func leadsToCollection(d *program.Decl, ref place.Ref) bool {
	switch {
	case ref.Kind != place.Param:
		return !d.Generated
	case ref.Path == "":
		return !d.Generated && !d.HasHiddenReceiver()
	}
	result := d.Object.Signature().Results().At(0).Type()
	return program.IsMap(result) || program.IsList(result)
}

// Use completes the model, and calls use with sole access to it.
func (p *Model) Use(use func()) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.complete {
		p.complete = true
		for _, d := range p.Program.Decls {
			if d.Generated {
				continue
			}
			p.Loops = append(p.Loops, p.loops.Loops(d)...)
		}
		p.Traces = slices.Concat(p.order.Traces(), p.leftovers.Traces())
		model := hazard.Model{Program: p.Program, Literals: p.Literals, Summaries: p.Summaries, Loops: p.loops, Order: p.order}
		p.Hazards, p.Cleared = hazard.Find(model, p.Loops, p.Traces)
	}
	use()
	return p.imports.err
}

// LoopsBeside returns those of p.Loops that are in the same declaration as l.
func (p *Model) LoopsBeside(l *loop.Loop) []*loop.Loop { return p.loops.Loops(l.Func.Decl) }

// SourcePos returns the position of s, also if it is in another package.
func (p *Model) SourcePos(s *flow.Source) token.Pos {
	if s.Pos.IsValid() {
		return s.Pos
	}
	return p.PosElsewhere(s.File, s.Line, s.Column)
}

// PosElsewhere returns a position in another package.
func (p *Model) PosElsewhere(name string, line, column int) token.Pos {
	// Drivers need only the name, line and column. A file of one byte, told
	// that it stands there, gives them without the real one being read.
	key := fmt.Sprint(name, ":", line, ":", column)
	file := p.files[key]
	if file == nil {
		file = p.Program.Fset.AddFile(name, -1, 1)
		file.AddLineColumnInfo(0, name, line, column)
		if p.files == nil {
			p.files = map[string]*token.File{}
		}
		p.files[key] = file
	}
	return file.Pos(0)
}
