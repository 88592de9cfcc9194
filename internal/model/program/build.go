package program

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// build returns the SSA form of d.
//
// go/ssa builds a package at a time. So each declaration is built as a new
// edition of its package that holds only the declaration and stubs of the
// members that it mentions. Callees and globals are therefore compared by
// their objects, never as SSA values.
func (p *Program) build(d *Decl) *ssa.Function {
	if p.ssa == nil {
		p.ssa = ssa.NewProgram(p.Fset, ssa.BareInits)
		p.ssa.SetNoReturn(func(fn *types.Func) bool { return p.Shape(fn.Origin()).NeverReturns })
		p.stubs = stubs(p.Files, p.Info)
	}

	file := &ast.File{Name: d.File.Name}
	info := *p.Info
	info.FileVersions = map[*ast.File]string{file: p.Info.FileVersions[d.File]}
	info.InitOrder = nil
	switch syntax := d.Syntax.(type) {
	case *ast.FuncDecl:
		file.Decls = append(file.Decls, syntax)
	case *ast.ValueSpec:
		file.Decls = append(file.Decls, varDecl(syntax))
		for _, init := range p.Info.InitOrder {
			if Encloses(syntax, init.Rhs.Pos()) {
				info.InitOrder = append(info.InitOrder, init)
			}
		}
	}
	for _, member := range d.Outline().members {
		switch {
		case member.Pkg() != p.Pkg:
			if p.ssa.Package(member.Pkg()) == nil {
				p.ssa.CreatePackage(member.Pkg(), nil, nil, true)
			}
		case !Encloses(d.Syntax, member.Pos()):
			file.Decls = append(file.Decls, p.stubs[member])
		}
	}

	edition := p.ssa.CreatePackage(p.Pkg, []*ast.File{file}, &info, false)
	edition.Build()
	if d.Object == nil {
		return edition.Func("init")
	}
	return p.ssa.FuncValue(d.Object)
}

func stubs(files []*ast.File, info *types.Info) map[types.Object]ast.Decl {
	stubs := map[types.Object]ast.Decl{}
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Recv == nil {
					stubs[info.Defs[decl.Name]] = &ast.FuncDecl{Name: decl.Name, Type: decl.Type}
				}
			case *ast.GenDecl:
				if decl.Tok != token.VAR {
					continue
				}
				for _, spec := range decl.Specs {
					for _, name := range spec.(*ast.ValueSpec).Names {
						stubs[info.Defs[name]] = varDecl(&ast.ValueSpec{Names: []*ast.Ident{name}})
					}
				}
			}
		}
	}
	return stubs
}

func varDecl(spec *ast.ValueSpec) *ast.GenDecl {
	return &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}
}
