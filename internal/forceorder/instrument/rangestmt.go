package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"honnef.co/go/tools/go/types/typeutil"
)

// rangeOverMap turns a range over a map into a three-clause loop, and reports
// whether it was one. The body stays in place and in the same function, so labels,
// defer, recover and stack depth are as they were.
//
//	for k, v := range m { ... }
//
//	for it := Range(name, m); it.Next(); { k, v := it.Key, it.Value; { ... }}       since Go 1.22
//	for it, k, v := Range2(name, m); it.Next(); { k, v = it.Key, it.Value; { ... }}  before
func (r *rewriter) rangeOverMap(loop *ast.RangeStmt) bool {
	t := r.info.TypeOf(loop.X)
	if t == nil {
		return false
	}
	if _, ok := typeutil.CoreType(t).(*types.Map); !ok {
		return false
	}

	declared, constructor, assignment := iteratorName, "Range", ""
	lineBreaks := r.lineBreaks(loop.For, loop.X.Pos())
	if loop.Key != nil {
		last, values, count := loop.Key, iteratorName+".Key", "1"
		if loop.Value != nil {
			last, values, count = loop.Value, values+", "+iteratorName+".Value", "2"
		}
		variables, operator := string(r.text(loop.Key.Pos(), last.End())), loop.Tok
		if operator == token.DEFINE && r.olderThan("go1.22") {
			variables = types.ExprString(loop.Key)
			if loop.Value != nil {
				variables += ", " + types.ExprString(loop.Value)
			}
			declared, constructor, operator = declared+", "+variables, constructor+count, token.ASSIGN
		}
		assignment = fmt.Sprintf(" %s %s %s;", variables, operator, values)
		lineBreaks -= strings.Count(variables, "\n")
	}

	r.replace(loop.For, loop.X.Pos(), fmt.Sprintf("for %s := %s.%s(%s, %s",
		declared, orderedName, constructor, r.addLoop(loop.For), strings.Repeat("\n", lineBreaks)))
	r.insert(loop.X.End(), "); "+iteratorName+".Next();")
	r.insert(loop.Body.Lbrace, "{"+assignment+" ")
	r.replace(loop.Body.Rbrace, loop.Body.End(), "}}")
	return true
}
