package flakyassert

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/fixtures/flakyassert/store"
)

// The test supplies the list, so the map is not read.
func TestGivenList(t *testing.T) {
	assert.Equal(t, []string{"a", "b"}, store.Pick(two, []string{"a", "b"}))

	r := &store.Route{Peers: two, Via: []string{"a", "b"}}
	r.Complete()
	assert.Equal(t, []string{"a", "b"}, r.Via)
}

func TestRefreshed(t *testing.T) {
	r := &store.Route{Peers: two}
	assert.NoError(t, r.Refresh())
	assert.Equal(t, []string{"a", "b"}, r.Via) // want `expected in one order`
}

// The rows with two names are checked in another way, or not at all.
func TestRowsTakeBranches(t *testing.T) {
	for _, row := range []struct {
		in        map[string]int
		want, alt []string
		anyOrder  bool
		skip      string
	}{
		{in: map[string]int{"a": 1}, want: []string{"a"}},
		{in: two, want: []string{"a", "b"}, anyOrder: true},
		{in: two, want: []string{"a", "b"}, alt: []string{"b", "a"}},
		{in: two, want: []string{"a", "b"}, skip: "slow"},
	} {
		if row.skip != "" {
			continue
		}
		got := store.Names(row.in)
		if !row.anyOrder && row.alt == nil {
			assert.Equal(t, row.want, got)
		} else {
			assert.Equal(t, row.want, got) // want `expected in one order`
		}
	}
}

// By the second assertion only one job is expected.
func TestExpectationReplaced(t *testing.T) {
	want := []store.Job{{ID: "1"}, {ID: "2"}}
	assert.ElementsMatch(t, want, store.Jobs())
	want = []store.Job{{ID: "1"}}
	assert.Equal(t, want, store.Jobs())
}

// The loop passes over one of the two keys.
func TestFilteredText(t *testing.T) {
	assert.Equal(t, "a,b", store.Columns(two, "b"))
}

// The map with two bad entries is not the one that is validated.
func TestUnrelatedMap(t *testing.T) {
	t.Log(map[string]int{"a": -1, "b": -2})
	s := store.New()
	s.Put("a", -1)
	assert.EqualError(t, store.Validate(s.Copy()), "a is negative")
}
