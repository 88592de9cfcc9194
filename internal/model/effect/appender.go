package effect

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file recognises the helpers that stand for append:
//
//	func addOnce(list []string, s string) []string {
//		if slices.Contains(list, s) { return list }
//		return append(list, s)
//	}
//
// One that looks at the list in any other way, as to cap its length, is none.

// appendedTo returns the argument of call that its result extends, or -1.
func appendedTo(f *program.Func, call *program.Call) int {
	const maxNodes = 150
	result := call.Instr.Value().Type()
	if d := f.Prog.Decl(call.Callee); !program.IsList(result) || d != nil && d.Outline().Nodes > maxNodes {
		return -1
	}
	callee, body := f.Body(call)
	list := slices.IndexFunc(call.Args, func(arg ssa.Value) bool { return types.Identical(arg.Type(), result) })
	if body == nil || list < 0 {
		return -1
	}
	versions := []ssa.Value{body.Params[list]}
	for i := 0; i < len(versions); i++ {
		for _, user := range *versions[i].Referrers() {
			next, ok := extends(callee, user, versions[i])
			if !ok {
				return -1
			}
			if next != nil && !slices.Contains(versions, next) {
				versions = append(versions, next)
			}
		}
	}
	if slices.ContainsFunc(program.Returns(body), func(ret *ssa.Return) bool { return !slices.Contains(versions, ret.Results[0]) }) {
		return -1
	}
	return list
}

// extends reports whether user only extends, returns or searches list. It also
// returns the longer list, if there is one.
func extends(f *program.Func, user ssa.Instruction, list ssa.Value) (longer ssa.Value, ok bool) {
	switch user := user.(type) {
	case *ssa.Return:
		return nil, true
	case *ssa.Phi:
		return user, true
	case *ssa.IndexAddr:
		return nil, allUsers(user, func(load *ssa.UnOp) bool {
			return allUsers(load, func(test *ssa.BinOp) bool { return test.Op == token.EQL || test.Op == token.NEQ })
		})
	case *ssa.Call:
		switch call := f.Call(user); call.Builtin {
		case "append":
			return user, call.Args[0] == list
		case "len":
			return nil, allUsers(user, func(test *ssa.BinOp) bool { return test.Block().Comment == "rangeindex.loop" })
		default:
			return nil, known.Searches[call.Name]
		}
	}
	return nil, false
}

// allUsers reports whether each instruction that uses v is an I that ok accepts.
func allUsers[I ssa.Instruction](v ssa.Value, ok func(I) bool) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		instr, is := user.(I)
		return !is || !ok(instr)
	})
}
