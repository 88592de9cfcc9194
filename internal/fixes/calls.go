package fixes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
)

// isPureCall reports whether call, its operands aside, is known to have no effect.
func (e *editor) isPureCall(call *ast.CallExpr) bool {
	pkgPath, name := e.callee(call)
	if e.info.Types[call.Fun].IsType() || known.IsPure(pkgPath, name) {
		return true
	}
	if e.receiver(call) != nil && len(call.Args) == 0 && slices.Contains([]string{"Err", "Error", "String"}, name) {
		return true
	}
	// A test on an error, such as os.IsNotExist.
	if strings.HasPrefix(name, "Is") && len(call.Args) == 1 && isError(e.info.TypeOf(call.Args[0])) {
		return true
	}
	return e.isAccessor(typeutil.StaticCallee(e.info, call))
}

// isAccessor reports whether fn is a function of this package that returns an
// expression of its own parameters, with no call but to builtins and the library.
func (e *editor) isAccessor(fn *types.Func) bool {
	decl := e.declOf(fn)
	if decl == nil || decl.Body == nil || len(decl.Body.List) != 1 {
		return false
	}
	ret, ok := decl.Body.List[0].(*ast.ReturnStmt)
	return ok && !contains(ret, func(n ast.Expr) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			pkgPath, _ := e.callee(n)
			return pkgPath == e.pass.Pkg.Path() || !e.isPureCall(n)
		case *ast.Ident:
			v := e.variable(n)
			return v != nil && v.Kind() == types.PackageVar
		}
		return isReceive(n)
	})
}

// declOf returns the declaration of fn if this package has it, or nil.
func (e *editor) declOf(fn *types.Func) *ast.FuncDecl {
	if fn == nil || fn.Pkg() != e.pass.Pkg {
		return nil
	}
	for _, file := range e.pass.Files {
		for _, d := range file.Decls {
			if decl, ok := d.(*ast.FuncDecl); ok && e.info.Defs[decl.Name] == fn.Origin() {
				return decl
			}
		}
	}
	return nil
}

func isReceive(x ast.Expr) bool {
	op, ok := x.(*ast.UnaryExpr)
	return ok && op.Op == token.ARROW
}

// isPure reports whether evaluating x is known to have no effect.
func (e *editor) isPure(x ast.Node) bool {
	return !contains(x, func(n ast.Expr) bool {
		call, ok := n.(*ast.CallExpr)
		return isReceive(n) || ok && !e.isPureCall(call)
	})
}

// isLogCall reports whether call, its operands aside, only writes to a log.
func (e *editor) isLogCall(call *ast.CallExpr) bool {
	pkgPath, name := e.callee(call)
	switch pkgPath {
	case "":
		return name == "print" || name == "println"
	case "testing":
		return name == "Log" || name == "Logf"
	case "fmt":
		// Standard output may be the program's product.
		if !strings.HasPrefix(name, "Fprint") {
			return false
		}
		p := e.path(call.Args[0])
		return len(p) == 1 && p[0].Name() == "Stderr" && p[0].Pkg().Path() == "os"
	}
	if !known.IsLogVerb(name) {
		return false
	}
	fn := typeutil.Callee(e.info, call)
	if recv := e.receiver(call); recv != nil && known.IsLoggerType(e.info.TypeOf(recv)) {
		return true
	}
	return fn.Pkg() != nil && known.IsLogPackageName(fn.Pkg().Name())
}

// isLogging reports whether n is a statement that only logs.
func (e *editor) isLogging(n ast.Node) bool {
	call := callIn(n)
	return call != nil && e.isLogCall(call) && !contains(call, func(x ast.Expr) bool {
		inner, ok := x.(*ast.CallExpr)
		return isReceive(x) || ok && !e.isLogCall(inner) && !e.isPureCall(inner) && !e.isGetter(inner)
	})
}

// isGetter reports whether call is named like a method that reads a property.
func (e *editor) isGetter(call *ast.CallExpr) bool {
	_, name := e.callee(call)
	return e.receiver(call) != nil && len(call.Args) == 0 &&
		(strings.HasPrefix(name, "Get") || slices.Contains([]string{"ID", "Len", "Name", "Size"}, name))
}

// isYield reports whether call hands an element to the caller of an iterator,
// which answers whether it wants more. Going on after a "no" panics.
func (e *editor) isYield(call *ast.CallExpr) bool {
	callee := e.variable(call.Fun)
	if callee == nil || callee.Kind() != types.ParamVar || !isBasic(e.info.TypeOf(call), types.IsBoolean) {
		return false
	}
	for n := range e.ancestors(call) {
		switch fn := n.(type) {
		case *ast.FuncLit:
			if within(callee.Pos(), fn.Type) {
				return fn.Type.Results == nil
			}
		case *ast.FuncDecl:
			return callee.Name() == "yield" || e.isIterator(fn) || fn.Type.Results == nil && known.IsVisitorName(fn.Name.Name)
		}
	}
	return false
}

// isIterator reports whether n is a function that a range statement can call,
// whatever its name.
func (e *editor) isIterator(n ast.Node) bool {
	var t types.Type
	switch fn := n.(type) {
	case *ast.FuncDecl:
		t = e.info.TypeOf(fn.Name)
	case *ast.FuncLit:
		t = e.info.TypeOf(fn)
	}
	sig, ok := t.(*types.Signature)
	if !ok || sig.Params().Len() != 1 || sig.Results().Len() != 0 {
		return false
	}
	yield, ok := underlying[*types.Signature](sig.Params().At(0).Type())
	return ok && yield.Params().Len() <= 2 && yield.Results().Len() == 1 && isBasic(yield.Results().At(0).Type(), types.IsBoolean)
}

// neverReturns reports whether stmt panics or ends the goroutine or the process.
func (e *editor) neverReturns(stmt ast.Stmt) bool {
	call := callIn(stmt)
	return call != nil && known.SurelyNeverReturns(e.callee(call))
}
