package fixes

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file chooses the names that a fix declares.

// A declaration is a name that a fix declares, with the code in which it is visible.
type declaration struct {
	name     string
	from, to token.Pos
}

// declareBefore returns the name for a variable that is declared just before stmt.
func (e *editor) declareBefore(stmt ast.Stmt, candidates ...string) string {
	if e.jumpedOver(stmt) {
		e.decline("a goto would jump over a new variable; put the loop in a block of its own, and run again")
	}
	return e.declare(stmt.Pos(), e.parent(stmt).End(), candidates)
}

// declareIn returns the name for a variable or label that is visible in n alone.
func (e *editor) declareIn(n ast.Node, candidates ...string) string {
	return e.declare(n.Pos(), n.End(), candidates)
}

// declare takes the first candidate that is free. Numbers are the last resort.
func (e *editor) declare(from, to token.Pos, candidates []string) string {
	for n := 1; ; n++ {
		for _, name := range candidates {
			if n > 1 && name != "" {
				name += strconv.Itoa(n)
			}
			if d := (declaration{name, from, to}); e.isFree(d) {
				e.names = append(e.names, d)
				return name
			}
		}
	}
}

// isFree reports whether d would hide nothing, and clash with nothing.
func (e *editor) isFree(d declaration) bool {
	// Another fix may import these.
	if !token.IsIdentifier(d.name) || slices.Contains([]string{"cmpopts", "fmt", "maps", "slices", "sort"}, d.name) || e.lookup(d.name, d.from) != nil {
		return false
	}
	if slices.ContainsFunc(slices.Concat(e.declared[e.decl], e.names), func(other declaration) bool {
		return other.name == d.name && other.from < d.to && d.from < other.to
	}) {
		return false
	}
	return !contains(e.decl, func(id *ast.Ident) bool {
		obj, declares := e.info.Defs[id]
		v, _ := obj.(*types.Var)
		return declares && id.Name == d.name && d.from <= id.Pos() && id.Pos() < d.to && (v == nil || !v.IsField())
	})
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
		return target == stmt || e.parent(target) == e.parent(stmt) && jump.Pos() < stmt.Pos() && stmt.Pos() < target.Pos()
	})
}

// keysNames suggests names for the slice of l's keys: ids, keys or labelKeys.
func (l *loopSyntax) keysNames() []string {
	plural := "keys"
	if l.key != nil {
		if name := l.key.Name(); (len(name) > 2 || name == "id") && !strings.ContainsAny(name[len(name)-1:], "hsxyz0123456789") {
			plural = name + "s"
		}
	}
	subject, _ := lastNames(l.mapExpr)
	if !strings.HasSuffix(subject, "ss") && !strings.HasSuffix(subject, "es") {
		subject = strings.TrimSuffix(subject, "s")
	}
	return []string{plural, "keys", joinNames(subject, plural), joinNames("sorted", plural)}
}

// mapNames suggests names for a variable that holds l's map: labels or podLabels for pod.GetLabels().
func (l *loopSyntax) mapNames() []string {
	last, owner := lastNames(l.mapExpr)
	if len(owner) < 3 {
		owner = "" // a receiver says nothing of its map
	}
	return []string{last, joinNames(owner, last), "entries", "items"}
}

// lastNames returns the last two names in x as those of variables: labels and pod
// for s.pod.GetLabels(). They are "" where x has none.
func lastNames(x ast.Expr) (last, owner string) {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		for _, verb := range []string{"Get", "get"} {
			if noun, ok := strings.CutPrefix(x.Name, verb); ok && token.IsExported(noun) {
				return uncapitalised(noun), ""
			}
		}
		return uncapitalised(x.Name), ""
	case *ast.SelectorExpr:
		last, _ = lastNames(x.Sel)
		owner, _ = lastNames(x.X)
	case *ast.CallExpr:
		return lastNames(x.Fun)
	case *ast.StarExpr:
		return lastNames(x.X)
	}
	return last, owner
}

// joinNames returns blockedID for blocked and id, and "" if either is "".
func joinNames(first, second string) string {
	switch {
	case first == "" || second == "":
		return ""
	case second == "id", second == "url":
		return first + strings.ToUpper(second)
	case second == "ids":
		return first + "IDs"
	}
	initial, size := utf8.DecodeRuneInString(second)
	return first + string(unicode.ToUpper(initial)) + second[size:]
}

// uncapitalised returns labels for Labels, ids for IDs, and apiKeys for APIKeys.
func uncapitalised(name string) string {
	rest := strings.TrimLeftFunc(name, unicode.IsUpper)
	capitals := []rune(name[:len(name)-len(rest)])
	if last := len(capitals) - 1; last > 0 && len(rest) > 1 {
		capitals, rest = capitals[:last], string(capitals[last])+rest
	}
	return strings.ToLower(string(capitals)) + rest
}

// needBuiltins declines if any of the predeclared names means something else at pos.
func (e *editor) needBuiltins(pos token.Pos, names ...string) {
	for _, name := range names {
		if e.lookup(name, pos) != types.Universe.Lookup(name) {
			e.decline("the name " + name + " is redeclared; rename that declaration")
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
		text = anyWord.ReplaceAllString(text, "${1}interface{}")
	}
	if tv, err := types.Eval(e.Pass.Fset, e.Pass.Pkg, pos, text); err != nil || !tv.IsType() || !types.Identical(tv.Type, t) {
		e.decline("the type " + text + " cannot be named here; import its package, or change the loop by hand")
	}
	return text
}

var anyWord = regexp.MustCompile(`(^|[^\w.])any\b`)
