package flakyassert

import (
	"errors"
	"maps"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/onsi/gomega"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stretchr/testify/suite"
	gotest "gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"example.com/fixtures/flakyassert/store"
)

func TestEveryLibrary(t *testing.T) {
	s := store.New()
	s.Put("old", 1)
	s.Put("new", 9)
	want := map[string]int{"new": 9}
	assert.Len(t, s.Items, 2) // before the loop
	assert.False(t, s.Flush(5))

	assert.Equal(t, want, s.Items)             // want `flaky assertion: \(\*Store\).sweep leaves s.Items in a state that depends on map order`
	require.Equalf(t, 1, s.Len(), "size")      // want `flaky assertion`
	assert.New(t).NotContains(s.Copy(), "old") // want `flaky assertion`
	gotest.DeepEqual(t, s.Items, want)         // want `flaky assertion`
	gotest.Check(t, is.Len(s.Items, 1))        // want `flaky assertion`
	gotest.Assert(t, len(s.Items) == 1)        // want `flaky assertion`
	g := gomega.NewWithT(t)
	g.Expect(s.Items).To(gomega.Not(gomega.HaveKey("old"))) // want `flaky assertion`
	if diff := cmp.Diff(want, s.Items); diff != "" {        // want `flaky assertion`
		t.Error(diff)
	}
	if !reflect.DeepEqual(s.Items, want) { // want `flaky assertion`
		t.Error(s.Items)
	}
	if !maps.Equal(s.Copy(), want) { // want `flaky assertion`
		t.Error(s.Items)
	}
	if _, ok := s.Items["old"]; ok { // want `flaky assertion`
		t.Error("old is left")
	}

	// These hold in any order.
	assert.Contains(t, s.Items, "new")
	assert.NotEmpty(t, s.Items)
	assert.LessOrEqual(t, s.Len(), 2)
	if len(s.Items) == 0 {
		t.Error("nothing is left")
	}
}

func TestTable(t *testing.T) {
	for _, row := range []struct {
		items, left map[string]int
	}{
		{map[string]int{"a": 1}, nil},
		{map[string]int{"a": 1, "b": 9}, map[string]int{"b": 9}},
	} {
		t.Run("", func(t *testing.T) {
			s := &store.Store{Items: row.items}
			s.Flush(5)
			assert.Equal(t, row.left, s.Items) // want `flaky assertion`
		})
	}
}

type storeSuite struct {
	suite.Suite
	store *store.Store
}

func (s *storeSuite) TestFlush() {
	s.store.Flush(5)
	s.Require().Len(s.store.Items, 1) // want `flaky assertion`
}

func TestOneEntry(t *testing.T) {
	s := &store.Store{Items: map[string]int{"a": 9}}
	s.Flush(5)
	assert.Len(t, s.Items, 1)
}

func TestAllSwept(t *testing.T) {
	s := &store.Store{Items: map[string]int{"a": 1, "b": 2}}
	s.Flush(5)
	assert.Empty(t, s.Items)
	assert.Equal(t, 0, s.Len())
}

func TestErrorExit(t *testing.T) {
	s := &store.Store{Items: map[string]int{"good": 1, "bad": 2}}
	require.Error(t, s.Drain(func(k string) error {
		if k == "bad" {
			return errors.New(k)
		}
		return nil
	}))
	// reason: sweep-fails
	assert.Len(t, s.Items, 1) // want `flaky assertion: \(\*Store\).Drain stops half way through s.Items`
}

// After NoError the error exit cannot have been taken.
func TestNoErrorExit(t *testing.T) {
	s := &store.Store{Items: map[string]int{"a": 1, "b": 2}}
	require.NoError(t, s.Drain(func(string) error { return nil }))
	assert.NotContains(t, s.Items, "a")
}

func TestPopAll(t *testing.T) {
	s := &store.Store{Items: map[string]int{"a": 1, "b": 2}}
	s.Pop()
	s.Pop()
	_, ok := s.Pop()
	assert.False(t, ok)
}

// A deferred call has no result to follow.
func TestRestoredAfterwards(t *testing.T) {
	s := store.New()
	saved := s.Copy()
	s.Flush(1)
	defer maps.Insert(s.Items, maps.All(saved))
	defer maps.Insert(saved, maps.All(s.Items))
}

// The loop stops only when the test has failed anyway.
func TestStopsAtFailure(t *testing.T) {
	sizes, seen := map[string]int{"a": 1, "b": 2}, map[string]bool{}
	for name, size := range sizes {
		if !assert.Positive(t, size) {
			break
		}
		if size > 5 {
			t.Errorf("%s is too large", name)
			break
		}
		seen[name] = true
	}
	require.Len(t, seen, 2)
}

// Most entries are passed over, so there is no telling whether one would have gone before the error.
func TestFailsAmongOthers(t *testing.T) {
	labels := map[string]int{"mine": 1, "x-bad": -1}
	require.Error(t, store.TakeExtensions(labels, func(n int) error { return errors.New("bad") }))
	assert.Len(t, labels, 2)
}

// The test is about forgetting, and its map is far from full.
func TestForget(t *testing.T) {
	m := map[string]int{"a": 1, "b": 2}
	store.Forget(m, "a")
	assert.Contains(t, m, "b")
}
