package loop

import (
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/literal"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file shows that the keys of a constant table stay distinct when their case is folded.

// storesUnderOwnName matches header.Set(k, v), if no two keys come to one name.
func (l *Loop) storesUnderOwnName(e effect.Effect) bool {
	instr, ok := e.Instr.(*ssa.Call)
	if !ok {
		return false
	}
	call := l.Func.Call(instr)
	fold := known.FoldingStores[call.Name]
	return fold != nil && l.staysDistinct(call.Args[1], fold)
}

// staysDistinct reports whether fold(v) differs for each key of l's constant table.
func (l *Loop) staysDistinct(v ssa.Value, fold func(string) string) bool {
	table := l.fixedTable()
	if table == nil {
		return false
	}
	seen := map[string]bool{}
	for _, entry := range table.Elts {
		key, _ := literal.Split(entry)
		name, isConstant := l.analysis.literals.String(key)
		text, isKnown := l.textFor(v, name)
		if !isConstant || !isKnown || seen[fold(text)] {
			return false
		}
		seen[fold(text)] = true
	}
	return true
}

// textFor returns the value of v, such as "X-" + k, at the given key.
func (l *Loop) textFor(v ssa.Value, key string) (string, bool) {
	if sum, ok := l.Func.Source(v).(*ssa.BinOp); ok && sum.Op == token.ADD {
		x, xIsKnown := l.textFor(sum.X, key)
		y, yIsKnown := l.textFor(sum.Y, key)
		return x + y, xIsKnown && yIsKnown
	}
	if l.IsKey(v) && !l.Func.Narrows(v) {
		return key, true
	}
	return program.String(v)
}
