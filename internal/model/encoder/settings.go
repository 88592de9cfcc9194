package encoder

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/literal"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// settings reads whether an encoder has been told to sort.
type settings struct {
	prog     *program.Program
	literals *literal.Reader
	row      known.Encoding
}

func (s settings) ofCall(call *ast.CallExpr, fn *types.Func) answer {
	switch {
	case s.row.Setting == "":
		return no
	case s.row.Options > 0:
		return s.ofOptions(argumentsFrom(s.prog, call, s.row.Options))
	case fn.Signature().Recv() != nil:
		return s.ofConfig(s.prog.Argument(call, 0))
	case s.row.Config == "":
		return no
	}
	sorts, _ := s.assigned(func(v *types.Var) bool { return known.VariableName(v) == s.row.Config })
	return sorts
}

// ofOptions matches Marshal(v, Deterministic(true)). The last option to speak counts.
func (s settings) ofOptions(options []ast.Expr) answer {
	sorts := no
	for _, option := range options {
		values := s.literals.Values(option, "")
		if len(values) != 1 {
			sorts = max(sorts, perhaps)
			continue
		}
		switch call, fn := s.callee(values[0].Expr); {
		case fn != nil && known.Presets[known.Name(fn)]:
			sorts = yes
		case fn == nil || !known.IsPlainOption(fn):
			sorts = max(sorts, perhaps)
		case fn.Name() == s.row.Setting:
			sorts = s.truth(call.Args[0])
		}
	}
	return sorts
}

func (s settings) ofConfig(config ast.Expr) answer {
	if v := s.prog.Var(config); v != nil {
		if sorts, ok := s.assigned(func(other *types.Var) bool { return other == v }); ok {
			return sorts
		}
	}
	return agreed(s.literals.Values(config, ""), s.ofValue)
}

func (s settings) ofValue(config ast.Expr) answer {
	if _, ok := config.(*ast.CompositeLit); ok {
		return agreed(s.literals.Values(config, place.Field(s.row.Setting)), s.truth)
	}
	name := known.VariableName(s.prog.Var(config))
	if call, fn := s.callee(config); fn != nil {
		if name = known.Name(fn); known.Configured[name] && !s.mentionsItself(call) {
			return s.ofConfig(s.prog.Argument(call, 0))
		}
	}
	if sorts, ok := known.Presets[name]; ok {
		return answerOf(sorts)
	}
	return perhaps
}

// mentionsItself reports whether call is among the sources of its own receiver.
func (s settings) mentionsItself(call *ast.CallExpr) bool {
	return slices.Contains(s.literals.Sources(s.prog.Argument(call, 0)), ast.Expr(call))
}

// assigned matches config.Setting = value, anywhere in the package.
func (s settings) assigned(isConfig func(*types.Var) bool) (sorts answer, found bool) {
	var values []literal.Value
	for _, file := range s.prog.Files {
		for n := range ast.Preorder(file) {
			stmt, ok := n.(*ast.AssignStmt)
			if !ok || len(stmt.Lhs) != len(stmt.Rhs) {
				continue
			}
			for i, lhs := range stmt.Lhs {
				field, ok := lhs.(*ast.SelectorExpr)
				if ok && field.Sel.Name == s.row.Setting && s.prog.Var(field.X) != nil && isConfig(s.prog.Var(field.X)) {
					values = append(values, literal.Value{Expr: stmt.Rhs[i]})
				}
			}
		}
	}
	if len(values) == 0 {
		return no, false
	}
	return agreed(values, s.truth), true
}

func (s settings) callee(e ast.Expr) (*ast.CallExpr, *types.Func) {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return nil, nil
	}
	fn, _ := typeutil.Callee(s.prog.Info, call).(*types.Func)
	return call, fn
}

// truth returns the value of a boolean, for which nil is a field that a literal leaves out.
func (s settings) truth(e ast.Expr) answer {
	switch c := s.literals.Constant(e); {
	case e == nil:
		return no
	case c == nil:
		return perhaps
	default:
		return answerOf(constant.BoolVal(c))
	}
}

// agreed returns the answer that all the values give, if there is one.
func agreed(values []literal.Value, read func(ast.Expr) answer) answer {
	common := perhaps
	for i, v := range values {
		next := read(v.Expr)
		if i > 0 && next != common {
			return perhaps
		}
		common = next
	}
	return common
}

func answerOf(b bool) answer {
	if b {
		return yes
	}
	return no
}
