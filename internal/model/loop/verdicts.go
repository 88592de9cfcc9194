package loop

import (
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// Verdicts returns an exit that can answer yes and one, perhaps the same, that
// another entry can take to answer no. It returns nil if there are none.
func (l *Loop) Verdicts() (yes, no *Exit) {
	// The false that a failure leads to is no answer about the entry.
	failed := func(c program.Cond) bool { return failedError(l.Func, c) != nil }
	exits := slices.DeleteFunc(l.DecidingExits(), func(x *Exit) bool {
		return !x.Returns || (x.IsLookup() || x.Always(failed)) && l.CanRepeat()
	})
	if len(exits) == 0 {
		return nil, nil
	}
	for i, result := range exits[0].Results {
		// Failing for one entry and succeeding for another is what a search
		// with an error case does, unless it never gets to a second entry. A
		// test that checks only one entry knows that its map has no other.
		byError := program.IsError(result.Type())
		if byError && (l.CanRepeat() || l.Func.Decl.InTest) {
			continue
		}
		// In return v, ok the boolean is about what a search has found.
		if !byError && i > 0 {
			continue
		}
		var yeses, noes []*Exit
		for _, x := range slices.Backward(exits) {
			if len(x.Results) <= i || !byError && x.GivesError() {
				continue
			}
			canBeTrue, canBeFalse := x.answers(i)
			if canBeTrue {
				yeses = append(yeses, x)
			}
			if canBeFalse {
				noes = append(noes, x)
			}
		}
		for _, yes := range yeses {
			if j := slices.IndexFunc(noes, func(no *Exit) bool { return !yes.excludes(no) }); j >= 0 {
				return yes, noes[j]
			}
		}
	}
	return nil, nil
}

// excludes reports whether a flag that the loop leaves alone rules out either x
// or other, as in a loop that answers both "any" and "all".
func (x *Exit) excludes(other *Exit) bool {
	l := x.loop
	return x.Always(func(c program.Cond) bool {
		return l.Dependence(c.Value) == 0 && other.Always(func(d program.Cond) bool {
			return c.True != d.True && sameExpression(l.Func, c.Value, d.Value)
		})
	})
}

// answers says which values the ith result of x can have, taking a nil error
// for true. It reports neither if the result is not a boolean or an error.
func (x *Exit) answers(i int) (canBeTrue, canBeFalse bool) {
	l, result := x.loop, x.Results[i]
	if value, ok := program.Bool(result); ok {
		return value, !value
	}
	if program.IsError(result.Type()) {
		return program.IsNil(result), isCertainError(l.Func, result, x.Block) && x.judgesEntry()
	}
	if !program.IsBool(result.Type()) || !l.Dependence(result).OnEntry() || x.Always(l.namesKey) {
		return false, false
	}
	for _, truth := range []bool{true, false} {
		// if ok := test(v); !ok { return ok }
		if want := l.Func.Cond(result, truth); x.Always(func(c program.Cond) bool { return c == want }) {
			return truth, !truth
		}
	}
	// if answer != usual { return answer } gives the same for every entry.
	varies := !x.Always(func(c program.Cond) bool {
		r, ok := c.Relation()
		return ok && (r.X == result && l.Dependence(r.Y) == 0 || r.Y == result && l.Dependence(r.X) == 0)
	})
	return varies, varies
}

// namesKey matches strings.HasSuffix(k, "/owner"), which looks an entry up by a
// part of its name.
func (l *Loop) namesKey(c program.Cond) bool {
	call := l.Func.CallOf(c.Value)
	if call == nil || !c.True {
		return false
	}
	row, ok := known.Patterns[call.Name]
	return ok && program.Constant(call.Args[row.Arg]) != nil && slices.ContainsFunc(call.Args, l.IsKey)
}

// judgesEntry reports whether x is taken for what the entry is, as opposed to how
// the work on it went: it follows a comparison, and not one with nil.
func (x *Exit) judgesEntry() bool {
	r, ok := x.lastTest().Relation()
	return ok && !program.IsNil(r.Y)
}
