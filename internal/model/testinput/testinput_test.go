package testinput_test

import (
	"slices"
	"testing"

	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/modeltest"
	"github.com/mapmutcheck/mapmutcheck/internal/model/testinput"
)

func TestEntries(t *testing.T) {
	for setup, want := range map[string]testinput.Count{
		`m := map[string]int{"a": 1}`:             testinput.AtMostOne,
		`m := map[string]int{"a": 1, "b": 2}`:     testinput.Several,
		`m := map[string]int{"a": 1}; m["b"] = 2`: testinput.Several,
		`m := load()`: testinput.Unknown,
	} {
		model := modeltest.Load(t, "func TestKeys(t *testing.T) { "+setup+`
				if !slices.Equal(keys(m), []string{"a", "b"}) { t.Fail() }
			}
			func keys(m map[string]int) []string { return slices.Collect(maps.Keys(m)) }
			var load func() map[string]int`)
		i := slices.IndexFunc(model.Hazards, func(h *hazard.Hazard) bool { return h.Kind == hazard.Ordered })
		if i < 0 || model.Hazards[i].Asserted.Entries() != want {
			t.Errorf("%s: want an assertion with the count %d", setup, want)
		}
	}
}

func TestExpectedValueIsFoundByItsKey(t *testing.T) {
	for want, isFlaky := range map[string]bool{`"keys": {"a", "b"}`: true, `"keys": {"a"}, "other": {"a", "b"}`: false} {
		model := modeltest.Load(t, `func TestKeys(t *testing.T) {
				got := map[string][]string{"keys": slices.Collect(maps.Keys(load()))}
				if !reflect.DeepEqual(got, map[string][]string{`+want+`}) { t.Fail() }
			}
			var load func() map[string]int`)
		got := slices.ContainsFunc(model.Hazards, func(h *hazard.Hazard) bool { return h.Kind == hazard.Ordered && h.Asserted.ExpectsOneOrder() })
		if got != isFlaky {
			t.Errorf("%s: got %t", want, got)
		}
	}
}

func TestUpdateByAnotherCallIsNoEntry(t *testing.T) {
	model := modeltest.Load(t, `func TestTake(t *testing.T) {
			m := map[string]int{"a": 2}
			take(m)
			take(m)
			if _, ok := m["a"]; ok { t.Fail() }
		}
		func take(m map[string]int) {
			for k, n := range m {
				if n > 9 { return }
				if n < 2 { delete(m, k); continue }
				m[k] = n - 1
			}
		}`)
	i := slices.IndexFunc(model.Hazards, func(h *hazard.Hazard) bool { return h.Kind == hazard.MapState })
	if i < 0 || model.Hazards[i].Asserted.Entries() != testinput.AtMostOne {
		t.Error("want an assertion on a map of one entry")
	}
}
