package leftover_test

import (
	"slices"
	"testing"

	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/modeltest"
)

const sweeps = `
	type pool struct { busy map[string]bool; ended int; name string }
	func (p *pool) drain() {
		for k, busy := range p.busy {
			if busy { return }
			delete(p.busy, k)
			p.ended++
		}
	}
	func (p *pool) size() int { return len(p.busy) }
	func (p *pool) trim() (n int) {
		for k := range maps.Keys(p.busy) {
			if p.busy[k] { break }
			delete(p.busy, k)
			n++
		}
		return n
	}
	func (p *pool) pick(ready func(string) bool) string {
		for k, busy := range p.busy {
			if !busy { delete(p.busy, k) }
			if ready(k) { return k }
		}
		return ""
	}
	var shared pool
	func drainShared() { shared.drain() }
	func sharedSize() int { return len(shared.busy) }`

func TestWhatAssertionsSee(t *testing.T) {
	type seen struct {
		view flow.View
		done bool
	}
	for statements, want := range map[string][]seen{
		`p.drain(); if len(p.busy) != 1 { t.Fail() }`:                         {{view: flow.Length}},
		`p.drain(); if p.size() != 1 { t.Fail() }`:                            {{view: flow.Length}},
		`p.drain(); if _, ok := p.busy["a"]; ok { t.Fail() }`:                 {{view: flow.Presence}},
		`p.drain(); if 3-p.size() != 1 { t.Fail() }`:                          {{view: flow.Figure}},
		`p.drain(); if p.ended != 1 { t.Fail() }`:                             {{view: flow.Length, done: true}},
		`if p.trim() != 1 { t.Fail() }`:                                       {{view: flow.Length, done: true}},
		`p.drain(); if p.ended+p.size() != 3 { t.Fail() }`:                    nil,
		`p.drain(); if p.size() != 3-p.ended { t.Fail() }`:                    nil,
		`p.pick(nil); if p.size() != 1 { t.Fail() }`:                          nil,
		`drainShared(); if sharedSize() != 1 { t.Fail() }`:                    {{view: flow.Length}},
		`p.drain(); if p.name != "a" { t.Fail() }`:                            nil,
		`if p.size() != 1 { t.Fail() }; p.drain()`:                            nil,
		`p.drain(); clear(p.busy); if p.size() != 1 { t.Fail() }`:             nil,
		`drainShared(); shared.busy = nil; if sharedSize() != 1 { t.Fail() }`: nil,
	} {
		var got []seen
		for _, trace := range modeltest.Load(t, "func check(t *testing.T, p *pool) { "+statements+" }"+sweeps).Traces {
			for _, s := range trace.Sinks {
				got = append(got, seen{s.Mark.View, s.Mark.Done})
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %+v, want %+v", statements, got, want)
		}
	}
}

func TestCauses(t *testing.T) {
	for body, want := range map[string]flow.Cause{
		`if v > 0 { return "", nil }; delete(m, k)`:                     flow.Sweeps,
		`if v > 0 { return k, nil }`:                                    flow.Picks,
		`if err := try(k); err != nil { return "", err }; delete(m, k)`: flow.Fails,
	} {
		model := modeltest.Load(t, "func F(m map[string]int, try func(string) error) (string, error) { for k, v := range m { _ = v; "+body+` }; return "none", nil }`)
		if !slices.ContainsFunc(model.Traces, func(t *flow.Trace) bool { return t.Source.Cause == want && len(t.Outputs) > 0 }) {
			t.Errorf("%s: no trace leaves anything for the cause %d", body, want)
		}
	}
}
