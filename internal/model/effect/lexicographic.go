package effect

import (
	"cmp"
	"go/constant"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file finds out whether a comparator is a lexicographic order. It runs the
// comparator for each way in which the keys of two elements can compare. In such an
// order one key decides whenever it differs, another decides among the rest, and so on.

// maxKeys bounds the runs, which grow threefold with each key.
const maxKeys = 7

// A comparator is func(a, b T) or func(i, j int), with the keys that its runs have met.
type comparator struct {
	f          *program.Func
	body       *ssa.Function
	args       []term
	slice      string // the shape of the slice that i and j index
	stringKeys bool   // the elements are reflect.Values of strings

	keys       []term
	current    []pair // the values of the keys in this run
	consulted  int    // how many of the first of those decide it
	unreadable bool
	trusted    bool // a comparison that cannot be read is taken to be an ordering
}

// A pair holds what a key is for the two elements: 0 or 1.
type pair [2]int

func (p pair) sign() int { return cmp.Compare(p[0], p[1]) }

// A run is one pair for each key, and whether the first element then comes first.
type run struct {
	pairs []pair
	less  bool
}

func (c *comparator) giveUp() term {
	c.unreadable = true
	return term{shape: "?", of: both}
}

// pairOf returns the values of key in this run. A new key starts out equal.
func (c *comparator) pairOf(key term) pair {
	i := slices.IndexFunc(c.keys, func(other term) bool { return other.shape == key.shape })
	if i < 0 {
		c.keys = append(c.keys, key)
	}
	if i < 0 || i >= len(c.current) {
		return pair{}
	}
	c.consulted = max(c.consulted, i+1)
	return c.current[i]
}

// sign compares two terms that oppose each other.
func (c *comparator) sign(x, y term) int64 {
	p := c.pairOf(x)
	return int64(cmp.Compare(p[x.of-first], p[y.of-first]))
}

// truth returns the value of a boolean. One that is about neither element is a
// setting, such as "descending", and the comparator has to be right for both its values.
func (c *comparator) truth(t term) bool {
	switch {
	case t.value != nil && t.value.Kind() == constant.Bool:
		return constant.BoolVal(t.value)
	case t.value != nil || t.of == both:
		c.giveUp()
		return false
	}
	t.key.Scale = Flag
	return c.pairOf(t)[t.of/second] == 1
}

func pairsOf(key term) []pair {
	switch {
	case key.of == 0:
		return []pair{{0, 0}, {1, 1}}
	case key.key.Scale == Flag:
		return []pair{{0, 0}, {0, 1}, {1, 0}, {1, 1}}
	}
	return []pair{{0, 0}, {0, 1}, {1, 0}}
}

// runs returns a run for each possible combination of pairs. It starts again
// for as long as that turns up new keys.
func (c *comparator) runs() []run {
	for {
		runs, known := []run{{}}, len(c.keys)
		for _, key := range c.keys {
			var longer []run
			for _, r := range runs {
				for _, p := range pairsOf(key) {
					longer = append(longer, run{pairs: append(slices.Clip(r.pairs), p)})
				}
			}
			runs = longer
		}
		runs = slices.DeleteFunc(runs, c.isImpossible)
		for i, r := range runs {
			if i > 0 && slices.Equal(r.pairs[:c.consulted], c.current[:c.consulted]) {
				runs[i].less = runs[i-1].less // it would take the same path
				continue
			}
			c.current, c.consulted = r.pairs, 0
			runs[i].less = c.isLess(c.call(c.f, c.body, c.args, 0))
		}
		c.unreadable = c.unreadable || len(c.keys) > maxKeys
		if c.unreadable || len(c.keys) == known {
			return runs
		}
	}
}

func (c *comparator) isLess(result term) bool {
	if result.value != nil && result.value.Kind() == constant.Int {
		return constant.Sign(result.value) < 0
	}
	if !program.IsBool(c.body.Signature.Results().At(0).Type()) {
		c.giveUp()
		return false
	}
	return c.truth(result)
}

// isImpossible matches a run in which a.name == "main" and b.name == "main", yet the names differ.
func (c *comparator) isImpossible(r run) bool {
	for i, pin := range c.keys {
		if !pin.pins || r.pairs[i] != (pair{1, 1}) {
			continue
		}
		for j, key := range c.keys {
			if key.role == part && key.key.Path == pin.key.Path && r.pairs[j].sign() != 0 {
				return true
			}
		}
	}
	return false
}

// read returns the comparison that c makes.
func (c *comparator) read() *Comparison {
	runs := c.runs()
	if c.unreadable || slices.ContainsFunc(c.keys, func(key term) bool { return key.role == displaced }) {
		return c.unordered(false)
	}
	if slices.ContainsFunc(c.keys, func(key term) bool { return key.role == position }) {
		return c.unordered(true) // i < j
	}
	var result *Comparison
	for _, group := range c.bySettings(runs) {
		keys, ok := c.precedence(group)
		switch {
		case !ok:
			return c.unordered(c.contradicts(group))
		case result == nil:
			result = &Comparison{Keys: keys, Unknown: c.trusted}
		default:
			// Only what is compared under every setting tells elements apart.
			other := &Comparison{Keys: keys}
			for i, key := range result.Keys {
				result.Keys[i].Computed = key.Computed || !other.Compares(key.Path)
			}
			result.Unknown = true
		}
	}
	return result
}

// unordered returns the comparison of a comparator that is not known to be an order.
func (c *comparator) unordered(inconsistent bool) *Comparison {
	result := &Comparison{Inconsistent: inconsistent, Unknown: !inconsistent}
	for _, key := range c.keys {
		if key.of != 0 && key.role != position {
			key.key.Computed = true
			result.Keys = append(result.Keys, key.key)
		}
	}
	return result
}

// bySettings groups the runs that agree in what is about neither element.
func (c *comparator) bySettings(runs []run) [][]run {
	groups := make([][]run, 1<<len(c.keys))
	for _, r := range runs {
		settings := 0
		for i, key := range c.keys {
			if key.of == 0 {
				settings |= r.pairs[i][0] << i
			}
		}
		groups[settings] = append(groups[settings], r)
	}
	return slices.DeleteFunc(groups, func(group []run) bool { return group == nil })
}

// precedence returns the keys in the order in which they decide, if the runs are
// those of a lexicographic order.
func (c *comparator) precedence(runs []run) ([]SortKey, bool) {
	var keys []SortKey
	for i := 0; i < len(c.keys); i++ {
		ascends, descends := decides(runs, i, -1), decides(runs, i, +1)
		if ascends == descends {
			continue // it does not decide, or has had its turn
		}
		key := c.keys[i].key
		key.Computed, key.Descending = c.keys[i].role != part, descends
		keys = append(keys, key)
		runs = slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return r.pairs[i].sign() != 0 })
		i = -1
	}
	// What is left has to be ties. To say "less" of them all, as <= does, is as good.
	return keys, !slices.ContainsFunc(runs, func(r run) bool { return r.less != runs[0].less && !isEqual(r) })
}

// decides reports whether, of two elements that differ in a key, the first comes
// first exactly if the key compares with the given sign.
func decides(runs []run, key, sign int) bool {
	return !slices.ContainsFunc(runs, func(r run) bool {
		return r.pairs[key].sign() != 0 && r.less != (r.pairs[key].sign() == sign)
	})
}

func isEqual(r run) bool {
	return !slices.ContainsFunc(r.pairs, func(p pair) bool { return p.sign() != 0 })
}

// contradicts reports whether two elements can each come before the other:
//
//	return a.rank > b.rank || a.name < b.name
//
// Keys that are computed may be linked in ways that rule such a run out.
func (c *comparator) contradicts(runs []run) bool {
	if slices.ContainsFunc(c.keys, func(key term) bool { return key.role != part && !key.isLookup }) {
		return false
	}
	mirrors := func(p, q pair) bool { return p == pair{q[1], q[0]} }
	return slices.ContainsFunc(runs, func(r run) bool {
		return r.less && !isEqual(r) && slices.ContainsFunc(runs, func(other run) bool {
			return other.less && slices.EqualFunc(r.pairs, other.pairs, mirrors)
		})
	})
}
