package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file makes the edits that put keys in order.

const (
	sortedKeys    = "Iterate over sorted keys"
	unorderedKeys = "the keys are not strings or integers; sort them by something that tells them apart"
)

// sortLoop makes l visit its map in the order of the keys.
//
//	for k, v := range m {    for _, k := range slices.Sorted(maps.Keys(m)) {
//		                         v := m[k]
//
// The loop skips the keys that are gone, unless none can be, and does not visit new ones.
func (l *loopSyntax) sortLoop() (*Fix, error) {
	switch {
	case l.mapExpr == nil:
		l.decline("the loop does not range directly over a map; collect its keys, sort them, and range over those")
	case l.key == nil && l.value == nil:
		l.decline("the loop uses neither keys nor values; loop len(m) times")
	case l.collectedKeys() != nil:
		keys := l.collectedKeys()
		l.insertLine(l.end(l.stmt), l.sortStatement(keys.Name(), keys.Type(), l.stmt.End()))
		return l.fix(SortsKeys, "Sort the keys")
	default:
		l.sortKeys(l.node.(*ast.RangeStmt), l.mayLoseOtherKeys() || l.value != nil && mayHoldNaN(l.mapType.Key()))
	}
	return l.fix(SortsKeys, sortedKeys)
}

// collectedKeys returns the slice below, if that is all that l does.
//
//	keys := make([]string, 0, len(m))
//	for k := range m { keys = append(keys, k) }
func (l *loopSyntax) collectedKeys() *types.Var {
	before, _, _ := l.siblings(l.stmt)
	if len(before) == 0 || len(l.body.List) != 1 {
		return nil
	}
	assign, ok := l.body.List[0].(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 {
		return nil
	}
	keys, call := l.variable(assign.Lhs[0]), l.callTo(assign.Rhs[0], "", "append")
	if call == nil || len(call.Args) != 2 || !l.is(call.Args[0], keys) || !l.is(call.Args[1], l.key) || !isOrdered(elementOf(keys.Type())) {
		return nil
	}
	declaration := before[len(before)-1]
	hasElements := func(a program.Assigned) bool {
		return within(a.Target.Pos(), declaration) && !l.isEmptySlice(a.Plain())
	}
	if !within(keys.Pos(), declaration) || call.Ellipsis.IsValid() || slices.ContainsFunc(l.model.Program.Assignments(keys), hasElements) {
		return nil
	}
	return keys
}

// isEmptySlice matches []T{} and make([]T, 0, n).
func (e *editor) isEmptySlice(x ast.Expr) bool {
	literal, isLiteral := x.(*ast.CompositeLit)
	made := e.callTo(x, "", "make")
	return isLiteral && len(literal.Elts) == 0 || made != nil && e.text(made.Args[1]) == "0"
}

// sortListing sorts the keys that call lists, if they are collected on the spot.
//
//	slices.Collect(maps.Keys(m))    slices.Sorted(maps.Keys(m))
func (e *editor) sortListing(call *ast.CallExpr) (*Fix, error) {
	if e.callTo(call, "slices", "AppendSeq", "Collect") != nil {
		if inner, ok := ast.Unparen(call.Args[len(call.Args)-1]).(*ast.CallExpr); ok {
			call = inner
		}
	}
	consumer, _ := e.parent(call).(ast.Expr)
	switch {
	case e.callTo(call, "maps", "Values") != nil:
		// In an order of their own, they would never again line up with the keys.
		e.decline("the values have no order but that of their keys; range over the sorted keys, and look up each value")
	case e.callTo(call, "maps", "Keys") == nil:
		e.decline(madeElsewhere)
	case !isOrdered(program.Core(e.info.TypeOf(call.Args[0])).(*types.Map).Key()):
		e.decline(unorderedKeys)
	case e.callTo(consumer, "slices", "Collect") != nil:
		e.renameCallee(consumer.(*ast.CallExpr), "Sorted")
	case e.callTo(consumer, "slices", "AppendSeq", "SortedFunc", "SortedStableFunc") != nil:
		e.insert(e.offset(call.Pos()), e.use("slices", "Values", call.Pos())+"("+e.use("slices", "Sorted", call.Pos())+"(")
		e.insert(e.end(call), "))")
	default:
		e.decline("the iterator is used later, when the map may have changed; sort where it is consumed")
	}
	return e.fix(SortsKeys, "Sort the keys")
}

// sortKeys rewrites the header of rng, and looks up the value at the top of the body.
func (l *loopSyntax) sortKeys(rng *ast.RangeStmt, skipMissing bool) {
	pos := l.stmt.Pos()
	oneLine := l.sortsInOneLine()
	if !oneLine && rng.X != l.mapExpr {
		// The call to package maps would go, and it may be the import's last use.
		l.decline("package slices cannot be used here under that name; rename what hides it")
	}
	var key string
	if l.key != nil {
		key = l.key.Name()
	} else {
		key = l.declareIn(l.node, "key", "k", "name")
	}

	m, indexed := l.text(l.mapExpr), l.operand(l.mapExpr)
	if evaluatedAgain := !oneLine || l.value != nil || skipMissing; evaluatedAgain && (!l.invariant(l.mapExpr) || l.hidesMap(key)) {
		name := l.declareBefore(l.stmt, l.mapNames()...)
		l.insertBefore(l.stmt, name+" := "+m)
		m, indexed = name, name
	}
	var keys string
	if oneLine {
		keys = fmt.Sprintf("%s(%s(%s))", l.use("slices", "Sorted", pos), l.use("maps", "Keys", pos), m)
	} else {
		keys = l.declareBefore(l.stmt, l.keysNames()...)
		l.needBuiltins(pos, "append", "len", "make")
		collected := key
		if key == "append" {
			collected = l.declareIn(l.node, "key")
		}
		l.insertBefore(l.stmt, fmt.Sprintf("%[1]s := make([]%[2]s, 0, len(%[3]s))\nfor %[4]s := range %[3]s {\n%[1]s = append(%[1]s, %[4]s)\n}\n%[5]s",
			keys, l.typeText(l.mapType.Key(), pos), m, collected, l.sortStatement(keys, types.NewSlice(l.mapType.Key()), pos)))
	}
	l.splice(l.offset(rng.For)+len("for"), l.end(rng.X), " _, "+key+" := range "+keys)
	l.lookUpEntry(indexed+"["+key+"]", skipMissing)
}

// sortsInOneLine reports whether slices.Sorted(maps.Keys(m)) can be written here.
func (l *loopSyntax) sortsInOneLine() bool {
	pos := l.stmt.Pos()
	return isOrdered(l.mapType.Key()) && l.goAtLeast("go1.23") && l.canUse("slices", "Sorted", pos) && l.canUse("maps", "Keys", pos)
}

// lookUpEntry starts the body with the statements that read entry, which is m[k].
func (l *loopSyntax) lookUpEntry(entry string, skipMissing bool) {
	top := l.offset(l.body.Lbrace) + 1
	if l.value == nil {
		if skipMissing {
			l.insertLine(top, "if _, ok := "+entry+"; !ok {\ncontinue\n}")
		}
		return
	}
	name := l.value.Name()
	if !l.goAtLeast("go1.22") && slices.ContainsFunc(l.uses(l.body, l.value), l.outlivesIteration) {
		l.decline("the iterations share the variable " + name + ", and the body keeps a reference to it; give each its own copy")
	}
	if l.info.Scopes[l.body].Lookup(name) != nil {
		if copied := l.copyOfValue(); copied != nil && !skipMissing {
			l.replace(copied, entry)
		} else {
			l.decline("the body declares " + name + " again; rename the inner one")
		}
		return
	}
	if skipMissing {
		l.insertLine(top, fmt.Sprintf("%s, %[2]s := %s\nif !%[2]s {\ncontinue\n}", name, l.declareIn(l.node, "ok", "found", "present"), entry))
	} else {
		l.insertLine(top, name+" := "+entry)
	}
}

// copyOfValue returns the second v in a "v := v" at the start of the body.
func (l *loopSyntax) copyOfValue() ast.Expr {
	uses := l.uses(l.body, l.value)
	for _, stmt := range l.body.List {
		assign, ok := stmt.(*ast.AssignStmt)
		if !ok || assign.Tok != token.DEFINE || len(assign.Lhs) != len(assign.Rhs) || len(uses) != 1 {
			return nil
		}
		for i, rhs := range assign.Rhs {
			if l.variable(rhs) == nil || l.text(rhs) != l.text(assign.Lhs[i]) {
				return nil
			}
		}
		if l.parent(uses[0]) == assign {
			return uses[0]
		}
	}
	return nil
}

// sortStatement returns the statement that sorts slice, of type t, in the file's Go version.
// Elements that have no order go by their printed form, which only a run can justify.
func (e *editor) sortStatement(slice string, t types.Type, pos token.Pos) string {
	compared := func(index string) string { return slice + "[" + index + "]" }
	switch {
	case !program.IsBasic(elementOf(t), types.IsOrdered):
		sprint := e.use("fmt", "Sprint", pos)
		compared = func(index string) string { return sprint + "(" + slice + "[" + index + "])" }
	case e.goAtLeast("go1.21") && e.canUse("slices", "Sort", pos):
		return e.use("slices", "Sort", pos) + "(" + slice + ")"
	case types.AssignableTo(t, types.NewSlice(types.Typ[types.String])):
		return e.use("sort", "Strings", pos) + "(" + slice + ")"
	case types.AssignableTo(t, types.NewSlice(types.Typ[types.Int])):
		return e.use("sort", "Ints", pos) + "(" + slice + ")"
	}
	e.needBuiltins(pos, "bool", "int")
	i, j := "i", "j"
	if slice == i || slice == j {
		i, j = "a", "b"
	}
	return fmt.Sprintf("%s(%s, func(%s, %s int) bool { return %s < %s })", e.use("sort", "Slice", pos), slice, i, j, compared(i), compared(j))
}
