package fixes

import (
	"go/ast"
	"go/token"
	"go/types"
	"sort"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/mapmutcheck/mapmutcheck/internal/model/buildmodel"
)

// A Fixer makes the fixes of one package. The caller must have sole access to the model.
type Fixer struct {
	*Package
	Model *buildmodel.Model
}

// A Package holds what the fixes of one pass share.
type Package struct {
	Pass *analysis.Pass

	root     inspector.Cursor
	cursors  map[ast.Node]inspector.Cursor // FindByPos would pass every earlier declaration of the file
	mentions map[*types.Var][]*ast.Ident   // of the variables and fields
	declared map[ast.Decl][]declaration    // by the fixes so far
}

// DeclAt returns the declaration that holds pos or follows it in its file, or nil.
func (p *Package) DeclAt(pos token.Pos) (*ast.File, ast.Decl) {
	for _, file := range p.Pass.Files {
		i := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > pos })
		if i < len(file.Decls) && file.FileStart <= pos {
			return file, file.Decls[i]
		}
	}
	return nil, nil
}

// index reads the package's syntax. Most packages need no fix, and are spared that.
func (p *Package) index() {
	if p.root.Valid() {
		return
	}
	p.root, p.mentions = inspector.New(p.Pass.Files).Root(), map[*types.Var][]*ast.Ident{}
	p.cursors, p.declared = map[ast.Node]inspector.Cursor{}, map[ast.Decl][]declaration{}
	for c := range p.root.Preorder() {
		p.cursors[c.Node()] = c
		if id, ok := c.Node().(*ast.Ident); ok {
			if v, ok := p.Pass.TypesInfo.Uses[id].(*types.Var); ok {
				p.mentions[v.Origin()] = append(p.mentions[v.Origin()], id)
			}
		}
	}
}
