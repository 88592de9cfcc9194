package fixes

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
)

func importPath(spec *ast.ImportSpec) string {
	p, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return p
}

// isStandard reports whether pkgPath has the form of a standard package's path.
func isStandard(pkgPath string) bool {
	first, _, _ := strings.Cut(pkgPath, "/")
	return !strings.Contains(first, ".")
}

// lookup returns what name means at pos.
func (e *editor) lookup(name string, pos token.Pos) types.Object {
	scope := e.info.Scopes[e.file]
	if inner := scope.Innermost(pos); inner != nil {
		scope = inner
	}
	_, obj := scope.LookupParent(name, pos)
	return obj
}

// spelling returns how code at pos can refer to a member of a package, and
// whether the package must be imported first. It returns "" if there is no way.
func (e *editor) spelling(pkgPath, member string, pos token.Pos) (text string, missing bool) {
	for _, spec := range e.file.Imports {
		name := e.info.PkgNameOf(spec)
		if name == nil || importPath(spec) != pkgPath {
			continue
		}
		if obj := e.lookup(member, pos); name.Name() == "." && obj != nil && obj.Pkg() == name.Imported() {
			return member, false
		}
		if e.lookup(name.Name(), pos) == name {
			return name.Name() + "." + member, false
		}
	}
	name := path.Base(pkgPath)
	if e.lookup(name, pos) != nil || e.declaredInIgnoredFile(name) || e.belowSort() {
		return "", false
	}
	return name + "." + member, true
}

// canUse reports whether [editor.use] would succeed.
func (e *editor) canUse(pkgPath, member string, pos token.Pos) bool {
	text, _ := e.spelling(pkgPath, member, pos)
	return text != ""
}

// use returns how code at pos refers to a member of a package, which it imports if need be.
func (e *editor) use(pkgPath, member string, pos token.Pos) string {
	text, missing := e.spelling(pkgPath, member, pos)
	if text == "" {
		e.decline("package " + path.Base(pkgPath) + " cannot be used here under that name; rename what hides it")
	}
	if missing && !slices.Contains(e.imports, pkgPath) {
		e.imports = append(e.imports, pkgPath)
	}
	return text
}

// belowSort reports whether the package is a part of the standard library that
// sort, slices or maps may depend on, so that importing them could make a cycle.
func (e *editor) belowSort() bool {
	first, _, _ := strings.Cut(e.Pass.Pkg.Path(), "/")
	return slices.Contains([]string{"cmp", "internal", "iter", "maps", "math", "runtime", "slices", "sort"}, first)
}

// declaredInIgnoredFile reports whether a file for another platform declares
// name in the package. An import of that name would break the build there.
// go vet does not show such files of an external test package.
func (e *editor) declaredInIgnoredFile(name string) bool {
	return slices.ContainsFunc(e.Pass.IgnoredFiles, func(filename string) bool {
		src, err := e.Pass.ReadFile(filename)
		if err != nil || !strings.HasSuffix(filename, ".go") || !strings.Contains(string(src), name) {
			return false
		}
		file, err := parser.ParseFile(token.NewFileSet(), filename, src, parser.SkipObjectResolution)
		if err != nil || file.Name.Name != e.file.Name.Name {
			return false
		}
		return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool { return declares(decl, name) })
	})
}

func declares(decl ast.Decl, name string) bool {
	named := func(id *ast.Ident) bool { return id.Name == name }
	if fn, ok := decl.(*ast.FuncDecl); ok {
		return fn.Recv == nil && named(fn.Name)
	}
	return contains(decl, func(spec *ast.TypeSpec) bool { return named(spec.Name) }) ||
		contains(decl, func(spec *ast.ValueSpec) bool { return slices.ContainsFunc(spec.Names, named) })
}

// A gap is the place between two lines where an import goes.
//
// Hosts merge identical edits reliably only if no other insertion is made at the
// same offset. So a gap has two offsets, packages that can meet in it take one
// each, and the edits that make room for them are replacements.
type gap struct {
	lineEnd   int    // of the line above
	lineStart int    // of the line below
	room      []edit // that open a block or a group
}

// importEdits returns the edits that add e.imports.
func (e *editor) importEdits() []edit {
	var edits []edit
	for _, pkgPath := range e.imports {
		g, ok := e.gapFor(pkgPath)
		if !ok {
			e.decline("the imports are laid out in a way that cannot be edited; put each on a line of its own")
			return nil
		}
		for _, ed := range g.room {
			if !slices.Contains(edits, ed) {
				edits = append(edits, ed)
			}
		}
		line := "\t" + strconv.Quote(pkgPath)
		switch {
		case pkgPath == "maps" && !e.fileImports("slices"):
			edits = append(edits, edit{g.lineEnd, g.lineEnd, "\n" + line})
		case pkgPath == "sort" && g.room == nil: // after slices
			edits = append(edits, e.wrapLine(g.lineStart, line+"\n", "")...)
		default:
			edits = append(edits, edit{g.lineStart, g.lineStart, line + "\n"})
		}
	}
	return edits
}

func (e *editor) fileImports(pkgPath string) bool {
	return slices.ContainsFunc(e.file.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == pkgPath && spec.Name == nil })
}

func (e *editor) gapFor(pkgPath string) (gap, bool) {
	var last *ast.GenDecl
	for _, decl := range e.file.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.IMPORT {
			if gen.Lparen.IsValid() && len(gen.Specs) > 0 {
				return e.gapInBlock(gen, pkgPath)
			}
			last = gen
		}
	}
	switch {
	case last == nil:
		return e.gapInNewBlock(e.file.Package, e.file.Name)
	case last.Lparen.IsValid() || !isStandard(pkgPath):
		return e.gapInNewBlock(last.Pos(), last)
	}
	return e.gapBesideLoneImport(last, pkgPath)
}

// gapBelow returns the gap under the line that holds offset.
func (e *editor) gapBelow(offset int) gap {
	return gap{lineEnd: e.lineEnd(offset), lineStart: e.nextLine(offset)}
}

// gapInBlock finds the sorted place for pkgPath in the group of imports that suits it best.
func (e *editor) gapInBlock(block *ast.GenDecl, pkgPath string) (gap, bool) {
	var groups [][]*ast.ImportSpec
	var best, bestScore int
	above := e.line(block.Lparen)
	for _, s := range block.Specs {
		spec, ok := s.(*ast.ImportSpec)
		if !ok || e.line(spec.Pos()) == above || e.line(spec.End()) == e.line(block.Rparen) {
			return gap{}, false
		}
		// gofmt sorts each run of adjacent lines.
		if len(groups) == 0 || e.line(spec.Pos()) > above+1 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], spec)
		if score := likeness(importPath(spec), pkgPath); score > bestScore {
			best, bestScore = len(groups)-1, score
		}
		above = e.line(spec.End())
	}
	group := groups[best]
	i := slices.IndexFunc(group, func(spec *ast.ImportSpec) bool { return importPath(spec) >= pkgPath })
	// A line between two trailing comments would break the column that gofmt has put them in.
	if bestScore == 0 && isStandard(pkgPath) || i > 0 && group[i-1].Comment != nil && group[i].Comment != nil {
		g := e.gapBelow(e.offset(block.Lparen))
		g.room = e.wrapLine(g.lineStart, "\n", "")
		return g, true
	}
	if i < 0 {
		i = len(group)
	}
	if i > 0 {
		return e.gapBelow(e.offset(group[i-1].Pos())), true
	}
	first := group[0].Pos()
	if doc := group[0].Doc; doc != nil {
		first = doc.Pos()
	}
	return e.gapBelow(e.lineStart(e.lineStart(e.offset(first)) - 1)), true
}

// likeness is higher for import paths that belong in the same group.
func likeness(a, b string) int {
	switch {
	case isStandard(a) != isStandard(b):
		return 0
	case !isStandard(a) && strings.HasPrefix(b, a):
		return 2
	}
	return 1
}

// wrapLine puts text before and after the rest of the line that starts at offset.
func (e *editor) wrapLine(offset int, before, after string) []edit {
	end := e.lineEnd(offset)
	return []edit{{offset, end, before + string(e.src[offset:end]) + after}}
}

// closeBlock ends an import block at the blank line under n.
func (e *editor) closeBlock(n ast.Node) (edit, bool) {
	start := e.nextLine(e.end(n))
	end := e.nextLine(start)
	return edit{start, end, ")\n\n"}, e.blank(start, end) && e.onlyCommentFollows(e.end(n))
}

// gapInNewBlock opens an import block under the line that runs from start to the end of n.
func (e *editor) gapInNewBlock(start token.Pos, n ast.Node) (gap, bool) {
	g := e.gapBelow(e.end(n))
	closing, ok := e.closeBlock(n)
	g.room = append(e.wrapLine(e.offset(start), "", "\n\nimport ("), closing)
	return g, ok && e.line(start) == e.line(n.End())
}

// gapBesideLoneImport turns import "p" into a block.
func (e *editor) gapBesideLoneImport(decl *ast.GenDecl, pkgPath string) (gap, bool) {
	spec, isImport := decl.Specs[0].(*ast.ImportSpec)
	closing, ok := e.closeBlock(decl)
	if !ok || !isImport || e.line(decl.Pos()) != e.line(decl.End()) {
		return gap{}, false
	}
	keyword := e.offset(decl.Pos())
	g := gap{lineEnd: keyword + len("import"), lineStart: e.offset(spec.Pos())}
	indent := "\t"
	if !isStandard(importPath(spec)) {
		indent = "\n\t"
	}
	room := append(e.wrapLine(g.lineStart, indent, ""), closing,
		edit{keyword, g.lineEnd, "import ("}, edit{g.lineEnd, g.lineStart, "\n"})
	ok = g.lineEnd < g.lineStart && e.blank(g.lineEnd, g.lineStart)
	if isStandard(importPath(spec)) && importPath(spec) < pkgPath {
		g = e.gapBelow(e.end(spec))
	}
	g.room = room
	return g, ok
}
