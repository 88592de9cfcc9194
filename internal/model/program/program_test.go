package program_test

import (
	"fmt"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/modeltest"
	"github.com/mapmutcheck/mapmutcheck/internal/model/place"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

func TestEquivalentComparisonsAreSpelledAlike(t *testing.T) {
	for want, spellings := range map[string][]string{
		"== 0": {"len(m) == 0", "0 == len(m)", "len(m) < 1", "len(m) <= 0", "1 > len(m)", "!(len(m) > 0)"},
		"!= 0": {"len(m) != 0", "len(m) > 0", "len(m) >= 1", "!(len(m) < 1)"},
		"< 3":  {"n < 3", "n <= 2", "2 >= n", "!(n > 2)"},
		"< 1":  {"n < 1", "n <= 0"},
	} {
		for _, spelling := range spellings {
			f := modeltest.Func(modeltest.Load(t, "func f(m map[int]int, n int) bool { return "+spelling+" }"))
			r, ok := f.Cond(modeltest.First[*ssa.Return](t, f).Results[0], true).Relation()
			if got := fmt.Sprint(r.Op, " ", program.Constant(r.Y)); !ok || got != want {
				t.Errorf("%s is %q, want %q", spelling, got, want)
			}
		}
	}
}

func TestPlaceSeesThroughAliasesAndGetters(t *testing.T) {
	for body, want := range map[string]place.Path{
		"return s.inner.items":              "/inner/items",
		"in := s.inner; return (*in).items": "/inner/items",
		"return s.inner.get()":              "/inner/items",
		`return s.byName["a"].items`:        `/byName/[="a"]/items`,
	} {
		f := modeltest.Func(modeltest.Load(t, "func f(s *T) map[int]int { "+body+` }
			type T struct { inner *T; items map[int]int; byName map[string]*T }
			func (s *T) get() map[int]int { return s.items }`))
		if got := f.Place(modeltest.First[*ssa.Return](t, f).Results[0]); got.Root != f.Top.Params[0] || got.Path != want {
			t.Errorf("%s: got %v, want s%s", body, got, want)
		}
	}
}

func TestReachStopsAtBarriers(t *testing.T) {
	f := modeltest.Func(modeltest.Load(t, "func f(m map[int]int, c chan int, p *int) { m[0] = 1; c <- 1; *p = 1 }"))
	update, send, store := modeltest.First[*ssa.MapUpdate](t, f), modeltest.First[*ssa.Send](t, f), modeltest.First[*ssa.Store](t, f)
	if !f.After(update).Has(store) || f.After(update, send).Has(store) || f.After(store).Has(update) {
		t.Error("want the store to follow the update, only by way of the send")
	}
}
