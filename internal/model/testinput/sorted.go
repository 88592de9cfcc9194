package testinput

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/model/literal"
)

// ExpectsUnsortedKeys reports whether the test expects something of one entry of
// its fixture before something of an entry with a smaller key.
func (a *Asserted) ExpectsUnsortedKeys() bool {
	switch {
	case !a.Sink.Mark.State.IsOrder() || a.Sink.Mark.Tied:
		return false
	case a.output != "":
		return a.whole.descends(strings.FieldsFunc(a.output, isSeparator))
	}
	return slices.ContainsFunc(a.expected(a.Sink.Path), func(v literal.Value) bool {
		return v.Expr != nil && a.inRow(v).descends(a.whole.wordsInOrder(v.Expr))
	})
}

// descends reports whether the entries of a map in s, each known by the words that
// no other has, turn up in expected in another order than that of their keys.
func (s scope) descends(expected []string) bool {
	return slices.ContainsFunc(s.maps(), func(lit *ast.CompositeLit) bool {
		owners := map[string][]ast.Expr{}
		for _, entry := range lit.Elts {
			for _, word := range s.words(entry) {
				owners[word] = append(owners[word], entry)
			}
		}
		var previous constant.Value
		for _, word := range expected {
			if len(owners[word]) != 1 {
				continue
			}
			key, _ := literal.Split(owners[word][0])
			next := s.literals.Constant(key)
			if isBefore(next, previous) {
				return true
			}
			previous = next
		}
		return false
	})
}

// isBefore is false unless x and y are two strings or two integers.
func isBefore(x, y constant.Value) bool {
	if x == nil || y == nil || x.Kind() != y.Kind() {
		return false
	}
	return (x.Kind() == constant.String || x.Kind() == constant.Int) && constant.Compare(x, token.LSS, y)
}
