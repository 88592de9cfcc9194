package fixes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mapmutcheck/mapmutcheck/internal/base/lazyregexp"
)

// fresh returns base, or base with a number, such that the declaration does not
// mention it yet. It passes over the first skip such names.
func (e *editor) fresh(base string, skip int) string {
	taken := map[string]bool{"cmp": true, "maps": true, "slices": true, "sort": true}
	for id := range all[*ast.Ident](e.decl) {
		// Fields, methods and the members of other packages are not in any scope here.
		sel, isSelector := e.parent[id].(*ast.SelectorExpr)
		if v, ok := e.info.Uses[id].(*types.Var); (!ok || !v.IsField()) && (!isSelector || sel.Sel != id) {
			taken[id.Name] = true
		}
	}
	for n := 1; ; n++ {
		name := base
		if n > 1 {
			name += strconv.Itoa(n)
		}
		_, isType := e.pass.Pkg.Scope().Lookup(name).(*types.TypeName) // which a fix may need to name
		if taken[name] || isType || token.IsKeyword(name) || types.Universe.Lookup(name) != nil || e.info.Scopes[e.file].Lookup(name) != nil {
			continue
		}
		if skip--; skip < 0 && !slices.Contains(e.names, name) {
			e.names = append(e.names, name)
			return name
		}
	}
}

// The names that a fix may declare before any loop.
const (
	pendingName = "pending"
	allDoneName = "allDone"
	rekeyedName = "rekeyed"
	foundName   = "found"
)

// sortedName is the name of a sorted result, which no fix of a loop may choose.
const sortedName = "sorted"

// declare returns the name for a variable that the fix declares just before l.
// Fixes do not know of each other, so it leaves a name to each earlier loop whose
// own fix could declare one like it in a scope that reaches l.
func (l *loopSyntax) declare(base string) string {
	if l.jumpedOver(l.stmt) {
		l.decline("a goto would jump over a new variable")
	}
	skip := 0
	for _, other := range l.earlierLoops() {
		if within(l.node.Pos(), l.parent[other.stmt]) && other.mayDeclare(base) {
			skip++
		}
	}
	return l.fresh(base, skip)
}

// mayDeclare reports whether some fix of l could declare a variable named after base.
func (l *loopSyntax) mayDeclare(base string) bool {
	switch base {
	case l.keysName(), l.mapName():
		return true
	case pendingName, allDoneName:
		return len(l.exits()) > 0
	case rekeyedName:
		return contains(l.body, func(index *ast.IndexExpr) bool { return l.isMap(index.X) && l.isStore(index) })
	case foundName:
		return contains(l.body, func(*ast.IfStmt) bool { return true })
	}
	return false
}

// newLabel returns a label for l that no fix of another loop can choose.
func (l *loopSyntax) newLabel() string {
	skip := 0
	for _, other := range l.earlierLoops() {
		if contains(other.body, func(n ast.Stmt) bool { return isLoop(n) }) {
			skip++
		}
	}
	return l.fresh("nextEntry", skip)
}

// earlierLoops returns the loops of the declaration that start before l and could have a fix.
func (l *loopSyntax) earlierLoops() []*loopSyntax {
	var loops []*loopSyntax
	for n := range ast.Preorder(l.decl) {
		if n.Pos() >= l.node.Pos() {
			continue
		}
		if other := l.loopAt(n); other != nil {
			loops = append(loops, other)
		}
	}
	return loops
}

// jumpedOver reports whether a goto would miss a declaration put just before stmt.
func (e *editor) jumpedOver(stmt ast.Stmt) bool {
	return contains(e.decl, func(jump *ast.BranchStmt) bool {
		if jump.Tok != token.GOTO {
			return false
		}
		target := e.target(jump)
		if target == nil {
			return true
		}
		target = e.withLabels(target)
		return target == stmt || e.parent[target] == e.parent[stmt] && jump.Pos() < stmt.Pos() && stmt.Pos() < target.Pos()
	})
}

// keysName suggests a name for the slice of l's keys: ids for id.
func (l *loopSyntax) keysName() string {
	if l.key == nil {
		return "keys"
	}
	name := strings.TrimRight(l.key.Name(), "0123456789")
	if len(name) < 3 && name != "id" || strings.ContainsAny(name[len(name)-1:], "hsxyz") ||
		contains(l.decl, func(id *ast.Ident) bool { return id.Name == name+"s" }) {
		return "keys"
	}
	return name + "s"
}

// mapName suggests a name for a variable that holds l's map: labels for obj.GetLabels().
func (l *loopSyntax) mapName() string {
	x := ast.Unparen(l.mapExpr)
	if call, ok := x.(*ast.CallExpr); ok {
		x = call.Fun
	}
	if sel, ok := x.(*ast.SelectorExpr); ok {
		name := strings.TrimRight(strings.TrimPrefix(sel.Sel.Name, "Get"), "0123456789")
		first, size := utf8.DecodeRuneInString(name)
		if rest := name[size:]; unicode.IsLetter(first) && rest != strings.ToUpper(rest) && !strings.EqualFold(name, sortedName) {
			return string(unicode.ToLower(first)) + rest
		}
	}
	return "entries"
}

// needBuiltins declines if any of the predeclared names means something else at pos.
func (e *editor) needBuiltins(pos token.Pos, names ...string) {
	for _, name := range names {
		if e.lookup(name, pos) != types.Universe.Lookup(name) {
			e.decline("the name " + name + " is redeclared")
		}
	}
}

// typeText returns an expression that denotes t at pos, or declines.
func (e *editor) typeText(t types.Type, pos token.Pos) string {
	text := types.TypeString(t, func(pkg *types.Package) string {
		for _, spec := range e.file.Imports {
			if name := e.info.PkgNameOf(spec); name != nil && name.Imported() == pkg && name.Name() != "_" {
				return strings.TrimPrefix(name.Name(), ".")
			}
		}
		return ""
	})
	if !e.goAtLeast("go1.18") {
		text = anyWord().ReplaceAllString(text, "${1}interface{}")
	}
	if tv, err := types.Eval(e.pass.Fset, e.pass.Pkg, pos, text); err != nil || !tv.IsType() || !types.Identical(tv.Type, t) {
		e.decline("the type " + text + " cannot be named here")
	}
	return text
}

var anyWord = lazyregexp.New(`(^|[^\w.])any\b`)
