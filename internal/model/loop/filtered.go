package loop

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// isFilteredOut reports whether e stores a key that the loop is certain to
// ignore, so that it does not matter whether the loop comes to it:
//
//	if !strings.HasPrefix(k, "x-") { m["x-"+k] = v }
func (e *Effect) isFilteredOut() bool {
	l := e.loop
	sum, ok := e.Key.(*ssa.BinOp)
	if !ok || e.Op != effect.Insert || sum.Op != token.ADD || !l.IsKey(sum.Y) || len(l.NewKeys()) > 1 {
		return false
	}
	prefix, ok := program.String(sum.X)
	rejects := func(c program.Cond) bool { return rejectsPrefix(l.Func, c, l.IsKey, prefix, 0) }
	return ok && !slices.ContainsFunc(l.Effects, func(other *Effect) bool { return other.Op != effect.Log && !other.Always(rejects) }) &&
		!slices.ContainsFunc(l.Exits, func(x *Exit) bool { return !x.Always(rejects) })
}

// rejectsPrefix reports whether c fails for every key that starts with prefix.
func rejectsPrefix(f *program.Func, c program.Cond, isKey func(ssa.Value) bool, prefix string, depth int) bool {
	const maxDepth = 4
	if literal, ok := program.Bool(c.Value); ok || depth > maxDepth {
		return ok && literal != c.True
	}
	if r, ok := c.Relation(); ok {
		text, isText := program.String(r.Y)
		return r.Op == token.EQL && isKey(r.X) && isText && !strings.HasPrefix(text, prefix)
	}
	// Each way of coming to the value has to be out of the question.
	rejectsWay := func(f *program.Func, value ssa.Value, guards []program.Cond, isKey func(ssa.Value) bool) bool {
		return slices.ContainsFunc(append(guards, f.Cond(value, c.True)), func(each program.Cond) bool {
			return rejectsPrefix(f, each, isKey, prefix, depth+1)
		})
	}
	if phi, ok := c.Value.(*ssa.Phi); ok {
		for i, pred := range phi.Block().Preds {
			guards := f.Guards(pred)
			if edge, ok := f.Edge(pred, phi.Block()); ok {
				guards = append(guards, edge)
			}
			if !rejectsWay(f, phi.Edges[i], guards, isKey) {
				return false
			}
		}
		return true
	}

	call := f.CallOf(c.Value)
	if call == nil || call.Result(0) != c.Value {
		return false
	}
	if call.Name == "strings.HasPrefix" {
		text, ok := program.String(call.Args[1])
		if c.True {
			return ok && isKey(call.Args[0]) && !strings.HasPrefix(prefix, text) && !strings.HasPrefix(text, prefix)
		}
		return ok && isKey(call.Args[0]) && strings.HasPrefix(prefix, text)
	}
	arg := slices.IndexFunc(call.Args, isKey)
	if arg < 0 {
		return false
	}
	callee, body := f.Body(call)
	return body != nil && !slices.ContainsFunc(program.Returns(body), func(ret *ssa.Return) bool {
		isParam := func(v ssa.Value) bool { return callee.Source(v) == body.Params[arg] }
		return !rejectsWay(callee, callee.Results(ret)[0], callee.Guards(ret.Block()), isParam)
	})
}
