package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/assertion"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// asserts records the sink that c is if it is an assertion, and reports whether it is.
func (t *tracer) asserts(c carrier) bool {
	if a := assertion.Of(t.f, c.Instr, c.Operand); a != nil {
		var isOperand bool
		if c.path, isOperand = c.path.CutPrefix(a.Within); !isOperand {
			return true // it is part of the message
		}
		if a.Within != "" {
			c.Operand = t.f.Spread(c.Operand)[0]
		}
		if c, seen := t.asRead(c, a.Reading); seen && t.isAboutActs(a) {
			t.flow.record(Sink{Kind: known.Assertion, Mark: c.mark, Path: c.path, Pos: a.Syntax.Pos(), End: a.Syntax.End(), Assertion: a})
		}
		return true
	}
	if v, ok := c.Instr.(ssa.Value); ok && program.IsBool(v.Type()) && !assertion.IsDemanded(t.f, v) {
		if r, _ := (program.Cond{Value: v}).Relation(); !program.IsNil(r.Y) {
			t.compared = append(t.compared, v)
		}
	}
	return false
}

// markConditionalAssertions marks the assertions that a test makes
// only once it has seen which way the order went:
//
//	if got != "a,b" && got != "b,a" { t.Error(got) }
//	if got[0].Name == "a" { assert.Equal(t, 1, got[0].Size) }
func (t *tracer) markConditionalAssertions() {
	for i, s := range t.flow.Sinks {
		if s.Assertion != nil && s.Assertion.Func == t.f &&
			slices.ContainsFunc(t.f.Guards(s.Assertion.Instr.Block()), func(c program.Cond) bool { return slices.Contains(t.compared, c.Value) }) {
			t.flow.Sinks[i].Conditional = true
		}
	}
}

// liftAssertion restates an assertion in a test's helper as one at the call of
// the helper, if the helper is told what to expect.
func (t *tracer) liftAssertion(call *program.Call, s *Sink) bool {
	syntax := t.f.Syntax(call)
	if call.Callee == nil || syntax == nil || s.Assertion.Expected == nil {
		return false
	}
	param := slices.Index(program.Params(call.Callee), t.prog.Var(s.Assertion.Expected))
	if param < 0 {
		return false
	}
	lifted := *s.Assertion
	lifted.Func, lifted.Instr, lifted.Syntax, lifted.Expected = t.f, call.Instr, syntax, t.prog.Argument(syntax, param)
	if call.Callee.Signature().Variadic() && param == len(call.Args)-1 && !syntax.Ellipsis.IsValid() {
		first := slices.Index(syntax.Args, lifted.Expected)
		if lifted.Expected = nil; first >= 0 {
			lifted.Elements = syntax.Args[first:]
		}
	}
	s.Assertion = &lifted
	return true
}

// asHelperAssertion turns a comparison into an assertion if a test calls for it
// and ignores the result: check.Equal(t, got, want).
func (t *tracer) asHelperAssertion(call *program.Call, c carrier, s *Sink) {
	if call.Callee == nil || !call.ForEffect() || t.f.Syntax(call) == nil {
		return
	}
	for i, arg := range call.Args {
		if arg != c.Operand && t.f.Source(arg).Type().String() == t.f.Source(c.Operand).Type().String() {
			syntax := t.f.Syntax(call)
			s.Kind, s.Path = known.Assertion, c.path
			s.Assertion = &assertion.Assertion{
				Claim: known.Equals, Syntax: syntax, Expected: t.prog.Argument(syntax, i), Func: t.f, Instr: call.Instr,
			}
			return
		}
	}
}
