package loop

import (
	"go/token"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// Opposites returns the exits, x perhaps among them, at which another entry can
// make the function answer false where x makes it answer true.
func (x *Exit) Opposites() []*Exit {
	if canBeTrue, _ := x.answers(); !canBeTrue {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(x.loop.Exits), func(other *Exit) bool {
		_, canBeFalse := other.answers()
		return !canBeFalse || x.excludes(other)
	})
}

// excludes reports whether a flag that the loop leaves alone rules out either x
// or other, as in a loop that answers both "any" and "all".
func (x *Exit) excludes(other *Exit) bool {
	l := x.loop
	return x.Always(func(c program.Cond) bool {
		return l.Dependence(c.Value) == 0 && other.Always(func(d program.Cond) bool {
			return c.True != d.True && sameExpression(l.Func, c.Value, d.Value) || l.wantOtherConstants(c, d)
		})
	})
}

// wantOtherConstants matches mode == "any" and mode == "all".
func (l *Loop) wantOtherConstants(c, d program.Cond) bool {
	a, _ := c.Relation()
	b, _ := d.Relation()
	return a.Op == token.EQL && b.Op == token.EQL && sameExpression(l.Func, a.X, b.X) &&
		program.Constant(a.Y) != nil && program.Constant(b.Y) != nil && !program.SameValue(a.Y, b.Y)
}

// answers says which values the first result of a deciding exit can have, if it is a boolean.
func (x *Exit) answers() (canBeTrue, canBeFalse bool) {
	if len(x.Results) == 0 || !program.IsBool(x.Results[0].Type()) || !x.Decides() {
		return false, false
	}
	l, result := x.loop, x.Results[0]
	if value, ok := program.Bool(result); ok {
		return value, !value
	}
	for _, truth := range []bool{true, false} {
		// if ok := test(v); !ok { return ok }
		if want := l.Func.Cond(result, truth); x.Always(func(c program.Cond) bool { return c == want }) {
			return truth, !truth
		}
	}
	// if answer != usual { return answer } gives the same for every entry.
	varies := l.Dependence(result).OnEntry() && !x.Always(func(c program.Cond) bool {
		r, ok := c.Relation()
		return ok && (r.X == result && l.Dependence(r.Y) == 0 || r.Y == result && l.Dependence(r.X) == 0)
	})
	return varies, varies
}
