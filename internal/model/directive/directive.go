// Package directive reads the //mapmutcheck: comments.
package directive

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Prefix starts every directive.
const Prefix = "//mapmutcheck:"

// The words that can follow Prefix.
const (
	Ignore        = "ignore"
	Deterministic = "deterministic"
	Unordered     = "unordered"
)

// Verbs lists them.
var Verbs = []string{Ignore, Deterministic, Unordered}

// Cut returns what follows the verb, if comment is a directive with that verb.
func Cut(comment, verb string) (rest string, ok bool) {
	rest, hasPrefix := strings.CutPrefix(comment, Prefix)
	rest, hasVerb := strings.CutPrefix(rest, verb)
	if !hasPrefix || !hasVerb || rest != "" && strings.TrimLeftFunc(rest, unicode.IsSpace) == rest {
		return "", false
	}
	return strings.TrimSpace(rest), true
}

// Declarations holds the directives of a package that declare something, by what
// they stand on. One that is in none of the maps is misplaced.
type Declarations struct {
	Packages      map[*ast.File]*ast.Comment // deterministic, on the package clause
	Deterministic map[*types.Func]*ast.Comment
	Unordered     map[*types.Func]*ast.Comment
}

// Read returns the declarations in files.
func Read(files []*ast.File, info *types.Info) Declarations {
	d := Declarations{map[*ast.File]*ast.Comment{}, map[*types.Func]*ast.Comment{}, map[*types.Func]*ast.Comment{}}
	for _, file := range files {
		if find(Deterministic, file.Comments...) != nil || find(Unordered, file.Comments...) != nil {
			d.readFile(file, info)
		}
	}
	return d
}

func (d Declarations) readFile(file *ast.File, info *types.Info) {
	// The second place is the end of the clause's line, one space after the name.
	header := slices.DeleteFunc(slices.Clone(file.Comments), func(group *ast.CommentGroup) bool { return group.Pos() > file.Name.End()+1 })
	if comment := find(Deterministic, header...); comment != nil {
		d.Packages[file] = comment
	}
	declare := func(name *ast.Ident, in map[*types.Func]*ast.Comment, comment *ast.Comment) {
		if fn, ok := info.Defs[name].(*types.Func); ok && comment != nil {
			in[fn] = comment
		}
	}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			declare(n.Name, d.Deterministic, find(Deterministic, n.Doc))
			declare(n.Name, d.Unordered, find(Unordered, n.Doc))
		case *ast.InterfaceType:
			for _, method := range n.Methods.List {
				for _, name := range method.Names {
					declare(name, d.Unordered, find(Unordered, method.Doc, method.Comment))
				}
			}
		}
	}
}

// Has reports whether comment is one of the declarations.
func (d Declarations) Has(comment *ast.Comment) bool {
	return holds(d.Packages, comment) || holds(d.Deterministic, comment) || holds(d.Unordered, comment)
}

func holds[K comparable](declared map[K]*ast.Comment, comment *ast.Comment) bool {
	return slices.Contains(slices.Collect(maps.Values(declared)), comment)
}

func find(verb string, groups ...*ast.CommentGroup) *ast.Comment {
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			if _, ok := Cut(comment.Text, verb); ok {
				return comment
			}
		}
	}
	return nil
}
