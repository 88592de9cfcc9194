package loop

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
	"github.com/mapmutcheck/mapmutcheck/internal/model/summary"
)

// Imports tells what other packages' functions do with the maps given to them.
type Imports interface {
	Loops(*types.Func) Summary
}

// An Analysis finds the map loops of one package, on demand.
type Analysis struct {
	prog      *program.Program
	summaries *summary.Analysis
	imports   Imports
	loops     map[*program.Decl][]*Loop
	walks     map[*program.Decl]*Walk
	unread    map[*program.Decl][]ast.Expr
	copies    map[*program.Decl]*Copy
	lists     map[listLoop]*Loop
	syntax    map[*program.Decl]map[token.Pos]ast.Stmt
}

type listLoop struct {
	start ssa.Instruction
	list  place.Place
}

// NewAnalysis returns an analysis of prog.
func NewAnalysis(prog *program.Program, summaries *summary.Analysis, imports Imports) *Analysis {
	return &Analysis{
		prog:      prog,
		summaries: summaries,
		imports:   imports,
		loops:     map[*program.Decl][]*Loop{},
		walks:     map[*program.Decl]*Walk{},
		unread:    map[*program.Decl][]ast.Expr{},
		copies:    map[*program.Decl]*Copy{},
		lists:     map[listLoop]*Loop{},
		syntax:    map[*program.Decl]map[token.Pos]ast.Stmt{},
	}
}

// MayLoop reports, without building d, whether it can hold a map loop.
func (a *Analysis) MayLoop(d *program.Decl) bool {
	o := d.Outline()
	return o.MapRanges > 0 || slices.ContainsFunc(o.Callees, func(callee program.Callee) bool {
		return callee.Name == known.MapIterNext || listsMap(callee.Func, callee.Name) || a.walkOf(callee.Func, callee.Name) != nil ||
			a.walkBehind(callee.Func) != nil
	}) || a.mayListMap(d)
}

// Loops returns the map loops of d in source order.
func (a *Analysis) Loops(d *program.Decl) []*Loop {
	loops, ok := a.loops[d]
	if ok {
		return loops
	}
	a.loops[d] = nil
	if !a.MayLoop(d) || d.Func() == nil {
		return nil
	}
	f := d.Func()
	var possible []*Loop
	var steps []*program.Call // of a reflect.MapIter, outside any loop
	for instr := range f.Instructions() {
		var l *Loop
		switch instr := instr.(type) {
		case *ssa.Next:
			l = a.rangeLoop(f, instr)
		case *ssa.IndexAddr:
			l = a.snapshotLoop(f, instr)
		case *ssa.Call:
			if call := f.Call(instr); call.Name == known.MapIterNext {
				if l = a.reflectLoop(f, call); l == nil {
					steps = append(steps, call)
				}
			} else if walk, walked := a.walkAt(f, call); walk != nil {
				if l = a.callbackLoop(f, call, walk, walked); l == nil && a.mayActInOrder(f, call, walk) {
					a.unread[d] = append(a.unread[d], f.Syntax(call))
				}
			} else if l := a.interfaceLoop(f, call); l != nil {
				possible = append(possible, a.model(l))
			}
		}
		if l != nil && !slices.ContainsFunc(loops, func(other *Loop) bool { return other.Syntax == l.Syntax }) {
			loops = append(loops, a.model(l))
		}
	}
	for _, step := range steps {
		if !slices.ContainsFunc(loops, func(l *Loop) bool { return l.Map == f.Place(step.Args[0]) }) && f.Syntax(step) != nil {
			a.unread[d] = append(a.unread[d], f.Syntax(step))
		}
	}
	a.loops[d] = loops
	for _, l := range loops {
		a.turnToOriginal(l)
		l.findLaterDeletes()
	}
	// Package flow follows the order of a list, and an interface may have no map behind
	// it. So these count as map loops only if they go on to delete from the map.
	loops = append(loops, slices.DeleteFunc(append(possible, a.listLoops(f)...), func(l *Loop) bool { return !l.sweeps() })...)
	slices.SortStableFunc(loops, func(x, y *Loop) int { return int(x.Pos() - y.Pos()) })
	a.loops[d] = loops
	return loops
}

// Unread returns the code in d that goes through a map in a way that is no Loop.
func (a *Analysis) Unread(d *program.Decl) []ast.Expr {
	a.Loops(d)
	return slices.Concat(a.unread[d], a.listersAsValues(d))
}

// listersAsValues returns the places where d hands on a function such as maps.Keys, and does not call it.
func (a *Analysis) listersAsValues(d *program.Decl) []ast.Expr {
	if !slices.ContainsFunc(d.Outline().Callees, func(callee program.Callee) bool { return listsMap(callee.Func, callee.Name) }) {
		return nil
	}
	var values []ast.Expr
	called := map[types.Object]int{}
	for n := range ast.Preorder(d.Syntax) {
		switch n := n.(type) {
		case *ast.CallExpr:
			called[a.prog.Callee(n)]++
		case *ast.Ident:
			// The name of a callee comes straight after its call.
			if fn, ok := a.prog.Info.Uses[n].(*types.Func); ok && listsMap(fn, a.prog.NameOf(fn)) {
				if called[fn.Origin()]--; called[fn.Origin()] < 0 {
					values, called[fn.Origin()] = append(values, n), 0
				}
			}
		}
	}
	return values
}

// mayActInOrder reports whether the callback that call hands to another module's
// walk, and that is no function literal, can do more than read.
func (a *Analysis) mayActInOrder(f *program.Func, call *program.Call, walk *Walk) bool {
	syntax := f.Syntax(call)
	if syntax == nil || call.Callee != nil && a.prog.InModule(call.Callee.Pkg()) {
		return false // the loop itself is reported, for calling a function that it does not know
	}
	callback := a.prog.Argument(syntax, walk.Callback)
	return callback == nil || !a.summaries.OfValue(callback).IsPure()
}

func (a *Analysis) model(l *Loop) *Loop {
	l.summaries = a.summaries
	l.Single = l.Func.AtMostOne(l.Map, l.start.Block())
	l.findBlocks()
	l.findClosures()
	l.findEffects()
	l.Dependences = findDependences(l)
	l.findExits()
	l.guardEffects()
	a.findHandBacks(l)
	return l
}

// rangeLoop matches for k, v := range m.
func (a *Analysis) rangeLoop(f *program.Func, next *ssa.Next) *Loop {
	iterator := next.Iter.(*ssa.Range)
	stmt, ok := a.statements(f.Decl)[iterator.Pos()].(*ast.RangeStmt)
	if next.IsString || !ok || len(next.Block().Succs) != 2 {
		return nil
	}
	l := newLoop(&Body{Func: f, Syntax: stmt, block: stmt.Body, start: iterator, header: next.Block(), first: next.Block().Succs[0]}, f.Place(iterator.X))
	l.MapExpr, l.MapName, l.MapType = stmt.X, Name(stmt.X), iterator.X.Type()
	l.key = place.Place{Root: next}
	l.value = l.Map.Join(f.Step(next))
	if !l.hasBody() {
		return nil
	}
	return l
}

// hasBody reports whether an iteration has a block of its own. An empty body,
// or a lone break, has none, and does nothing that order could affect.
func (b *Body) hasBody() bool {
	return b.first != b.header && len(b.first.Preds) > 0 && b.first != b.header.Succs[1] &&
		!slices.ContainsFunc(b.first.Preds, func(pred *ssa.BasicBlock) bool { return pred != b.header && !b.first.Dominates(pred) })
}

// reflectLoop matches a for statement that advances a reflect.MapIter:
//
//	for it := v.MapRange(); it.Next(); { it.Key() }
//	for { it.Key(); if !it.Next() { break } }
func (a *Analysis) reflectLoop(f *program.Func, next *program.Call) *Loop {
	stmt, isFor := a.innermost(f.Decl, next.Instr.Pos()).(*ast.ForStmt)
	header := next.Instr.Block()
	for header != nil && !program.IsLoopHeader(header) {
		header = header.Idom()
	}
	branch, ok := program.Terminator(next.Instr.Block()).(*ssa.If)
	isCondition := isFor && ok && branch.Cond == next.Result(0) && !program.Encloses(stmt.Body, next.Instr.Pos())
	if isCondition {
		header = next.Instr.Block() // even if the body always leaves
	}
	if !isFor || header == nil || header.Idom() == nil {
		return nil
	}
	l := newLoop(&Body{Func: f, Syntax: stmt, block: stmt.Body, start: program.Terminator(header.Idom()), header: header, first: header}, f.Place(next.Args[0]))
	l.MapName = "a reflected map"
	for _, use := range f.Uses(l.Map.Root) {
		if call, ok := use.Instr.(*ssa.Call); ok && use.Path == l.Map.Path {
			switch f.Call(call).Name {
			case known.MapIterKey:
				l.parts[call] = OnKey
			case known.MapIterValue:
				l.parts[call] = OnValue
			}
		}
	}
	if isCondition {
		if l.first = header.Succs[0]; !l.hasBody() {
			return nil
		}
	}
	return l
}

// callbackLoop matches a function literal, or the body of a range over a
// function, that call runs for each entry of walked.
func (a *Analysis) callbackLoop(f *program.Func, call *program.Call, walk *Walk, walked place.Place) *Loop {
	if walk.Callback >= len(call.Args) {
		return nil
	}
	callback := f.Closure(call.Args[walk.Callback])
	if callback == nil {
		return nil
	}
	l := newLoop(&Body{Func: f, start: call.Instr, first: callback.Blocks[0], walk: walk}, walked)
	switch syntax := callback.Syntax().(type) {
	case *ast.RangeStmt:
		l.Syntax, l.block, l.walk, l.MapExpr = syntax, syntax.Body, &Walk{Stop: OnFalse}, Walked(syntax.X, f.Prog.Info)
	case *ast.FuncLit:
		site := f.Syntax(call)
		if site == nil {
			return nil
		}
		l.Syntax, l.block, l.MapExpr = site, syntax.Body, Walked(site, f.Prog.Info)
	}
	l.MapName = Name(l.MapExpr)
	if listing := f.CallOf(call.Instr.Common().Value); listing != nil && len(listing.Args) == 1 &&
		program.IsMap(listing.Args[0].Type()) && f.Place(listing.Args[0]) == walked {
		l.MapType = listing.Args[0].Type()
	}
	for i, param := range callback.Params {
		l.parts[param] = OnValue
		switch i + 1 {
		case walk.Key:
			l.key, l.parts[param] = f.Place(param), OnKey
		case walk.Value:
			l.value = f.Place(param)
		}
	}
	return l
}

// Name returns the map e as a message gives it.
func Name(e ast.Expr) string {
	const maxLength = 60
	name := types.ExprString(e)
	if _, literal := ast.Unparen(e).(*ast.CompositeLit); literal || len(name) > maxLength {
		return "a map"
	}
	return name
}

// Walked returns m for maps.All(m), m.All() and m.Range(f).
func Walked(e ast.Expr, info *types.Info) ast.Expr {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if ok {
		e = call.Fun
	}
	if selector, ok := e.(*ast.SelectorExpr); ok && info.Selections[selector] != nil && info.Selections[selector].Kind() == types.MethodVal {
		return selector.X
	}
	if ok && len(call.Args) > 0 && !program.IsFunc(info.TypeOf(call.Args[0])) {
		return call.Args[0]
	}
	return e
}

// statements returns the loop statements of d by the position of their for.
func (a *Analysis) statements(d *program.Decl) map[token.Pos]ast.Stmt {
	statements := a.syntax[d]
	if statements == nil {
		statements = map[token.Pos]ast.Stmt{}
		for n := range ast.Preorder(d.Syntax) {
			switch n := n.(type) {
			case *ast.RangeStmt, *ast.ForStmt:
				statements[n.Pos()] = n.(ast.Stmt)
			}
		}
		a.syntax[d] = statements
	}
	return statements
}

// innermost returns the innermost loop statement of d around pos, or nil.
func (a *Analysis) innermost(d *program.Decl, pos token.Pos) ast.Stmt {
	var found ast.Stmt
	ast.Inspect(d.Syntax, func(n ast.Node) bool {
		if n == nil || !program.Encloses(n, pos) {
			return false
		}
		switch n := n.(type) {
		case *ast.RangeStmt, *ast.ForStmt:
			found = n.(ast.Stmt)
		}
		return true
	})
	return found
}
