package effect_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/modeltest"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

func TestUpdate(t *testing.T) {
	for statement, want := range map[string]effect.Fold{
		"p.n = n":                              effect.Replace,
		"p.n = 1":                              effect.Constant,
		"p.n -= n":                             effect.Sum,
		"p.n = n - p.n":                        effect.Replace,
		"p.n = max(p.n, n)":                    effect.Extremum,
		"p.x += 0.5":                           effect.FloatSum,
		`p.s = p.s + "=" + s`:                  effect.Concat,
		`p.s = strings.ReplaceAll(p.s, s, "")`: effect.Rewrite,
		"p.list = append(p.list, more...)":     effect.Append,
	} {
		model := modeltest.Load(t, "func f(p *struct{ n int; x float64; s string; list []int }, n int, s string, more []int) { "+statement+" }")
		f := modeltest.Func(model)
		if got := model.Effects.Of(f, modeltest.First[*ssa.Store](t, f)); len(got) != 1 || got[0].Fold != want {
			t.Errorf("%s: got %+v, want the fold %d", statement, got, want)
		}
	}
}

func TestCalleeDeletesWhatItIsGiven(t *testing.T) {
	model := modeltest.Load(t, `func f(s *set, k int) { s.drop(k) }
		type set struct{ items map[int]bool }
		func (s *set) drop(k int) { delete(s.items, k) }`)
	f := modeltest.Func(model)
	got := model.Effects.Of(f, modeltest.First[*ssa.Call](t, f))
	if len(got) != 1 || got[0].Op != effect.Delete || got[0].Target.Path != "/items" || got[0].Key != f.Top.Params[1] {
		t.Errorf("got %+v, want a delete of k from s.items", got)
	}
}

func TestComparison(t *testing.T) {
	const less = "sort.Slice(x, func(i, j int) bool { return %s })"
	for call, want := range map[string]string{
		fmt.Sprintf(less, "x[i].n > x[j].n"):                        "-n",
		fmt.Sprintf(less, "x[j].n > x[i].n"):                        "n",
		fmt.Sprintf(less, "x[i].n < x[j].n || x[i].s < x[j].s"):     "n s inconsistent",
		fmt.Sprintf(less, "i < j"):                                  "inconsistent",
		fmt.Sprintf(less, "len(x[i].s) < len(x[j].s)"):              "len()",
		fmt.Sprintf(less, "before(x[j], x[i])"):                     "-n -s total",
		"slices.SortFunc(x, func(a, b T) int { return b.n - a.n })": "-n",
		"sort.Sort(sort.Reverse(byName(x)))":                        "-s",
		"sort.Sort(sort.StringSlice(names))":                        "total",
		"slices.SortFunc(x, given)":                                 "unknown",
	} {
		model := modeltest.Load(t, "func f(x []T, names []string, given func(a, b T) int) { "+call+` }
			type T struct { n int; s string }
			func before(a, b T) bool { if a.n != b.n { return a.n < b.n }; return a.s < b.s }
			type byName []T
			func (x byName) Len() int           { return len(x) }
			func (x byName) Less(i, j int) bool { return x[i].s < x[j].s }
			func (x byName) Swap(i, j int)      { x[i], x[j] = x[j], x[i] }`)
		f, got := modeltest.Func(model), ""
		for instr := range program.Instructions(f.Top) {
			for _, e := range model.Effects.Of(f, instr) {
				if e.Op == effect.Sort {
					got = describe(e.Comparison)
				}
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}

func describe(c *effect.Comparison) string {
	var words []string
	for _, key := range c.Keys {
		word := key.Name
		if key.Descending {
			word = "-" + word
		}
		if key.Computed {
			word += "()"
		}
		words = append(words, word)
	}
	switch {
	case c.Total:
		words = append(words, "total")
	case c.Inconsistent:
		words = append(words, "inconsistent")
	case c.Unknown:
		words = append(words, "unknown")
	}
	return strings.Join(words, " ")
}
