package flakyassert

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/onsi/gomega"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/fixtures/flakyassert/store"
)

var two = map[string]int{"a": 1, "b": 2}

func TestOrdered(t *testing.T) {
	got, want := store.Names(two), []string{"a", "b"}
	assert.Equal(t, want, got)                            // want `flaky assertion: data that Names takes from m in map order is expected in one order`
	gomega.NewWithT(t).Expect(got).To(gomega.Equal(want)) // want `expected in one order`
	if !slices.Equal(got, want) {                         // want `expected in one order`
		t.Error(got)
	}
	checkNames(t, got, "a", "b") // want `expected in one order`

	assert.ElementsMatch(t, want, got)
	assert.NotEqual(t, []string{"x", "y"}, got)
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(func(a, b string) bool { return a < b })); diff != "" {
		t.Error(diff)
	}
	slices.Sort(got)
	assert.Equal(t, want, got)
}

func checkNames(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Error(got)
	}
}

func TestOneEntryInEachRow(t *testing.T) {
	for name, row := range map[string]struct {
		in   map[string]int
		want []string
	}{
		"none": {},
		"one":  {map[string]int{"a": 1}, []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, row.want, store.Names(row.in)) })
	}
}

// The two elements may well come from a map each.
func TestTwoSources(t *testing.T) {
	first, second := store.New(), store.New()
	fill(first, "a")
	fill(second, "b")
	assert.Equal(t, []string{"a", "b"}, store.Both(first.Items, second.Items))
}

var fill = func(s *store.Store, k string) { s.Put(k, 0) }

// Each loop lists one of the two entries.
func TestTwoLoops(t *testing.T) {
	s := &store.Store{Items: map[string]int{"a": -1, "b": 1}}
	assert.Equal(t, []string{"a", "b"}, s.BySign())
}

func TestText(t *testing.T) {
	s := &store.Store{Items: map[string]int{"a": 1, "b": 2}}
	assert.Equal(t, "a;b", s.Describe()) // want `expected in one order`
	assert.Contains(t, s.Describe(), "a")
}

// The second key is only a word of the message.
func TestKeyInMessage(t *testing.T) {
	assert.Equal(t, "a: bad is bad", store.Complaints(map[string]int{"a": -1, "bad": 1}))
}

func TestIndexed(t *testing.T) {
	items := store.List(two)
	require.Len(t, items, 2)
	assert.Equal(t, "a", items[0].Name) // want `is checked by position`
	assert.Equal(t, "b", items[1].Name) // want `is checked by position`

	// All items are of one kind.
	assert.Equal(t, "item", items[0].Kind)
	assert.Equal(t, "item", items[1].Kind)
}

func TestEitherPosition(t *testing.T) {
	names := store.Names(two)
	if names[1] != "a" && names[1] != "b" {
		t.Error(names)
	}
}

func TestEitherOrder(t *testing.T) {
	names := store.Names(two)
	if !slices.Equal(names, []string{"a", "b"}) && !slices.Equal(names, []string{"b", "a"}) {
		t.Error(names)
	}
}

// The kind is checked only once the item is known.
func TestWhicheverIsFirst(t *testing.T) {
	items := store.List(two)
	if items[0].Name == "a" && items[0].Kind != "first" {
		t.Error(items)
	}
	if items[1].Name == "b" {
		assert.Equal(t, "second", items[1].Kind)
	}
}

// Nothing shows that there is a second group.
func TestGroups(t *testing.T) {
	assert.Equal(t, []string{"a", "b"}, store.Members(store.Groups()))
	var members []string
	for _, group := range slices.Collect(maps.Values(store.Groups())) {
		members = append(members, group...)
	}
	assert.Equal(t, []string{"a", "b"}, members)
}

func TestGrouping(t *testing.T) {
	assert.Equal(t, []string{"a", "bb"}, store.ByLength("a", "bb")) // want `expected in one order`
}

// One link is from the map, and a later step adds the other.
func TestTwoSteps(t *testing.T) {
	var page store.Page
	page.Fill(store.Annotations())
	assert.Equal(t, []string{"link", "home"}, page.Links)
}

func TestSortedOnRequest(t *testing.T) {
	assert.Equal(t, "a;b", store.Format(two, true))
	assert.Equal(t, "b", store.Listing(two, true).Names[1])
}

// The fixture has no tie.
func TestRanked(t *testing.T) {
	ranked := store.Ranked(two)
	assert.Equal(t, "b", ranked[0].Name)
	assert.Equal(t, "a", ranked[1].Name)
}

// The first row is a heading.
func TestHeading(t *testing.T) {
	assert.Equal(t, "a", store.Table(store.Annotations())[1])
}

// No row expects two items.
func TestPairedWithOne(t *testing.T) {
	for _, row := range []struct {
		in   func() map[string]int
		want []store.Item
	}{{want: []store.Item{{Name: "a"}}}, {want: nil}, {}} {
		got := store.List(row.in())
		for i := range row.want {
			assert.Equal(t, row.want[i].Name, got[i].Name)
		}
	}
}

func TestSecondByID(t *testing.T) {
	jobs := store.Jobs()
	assert.Equal(t, "job-2", jobs[1].ID) // want `is checked by position`
	assert.Equal(t, "batch", jobs[1].Kind)
}

func TestBehindInterface(t *testing.T) {
	lister := store.NewLister(two)
	assert.Equal(t, []string{"a", "b"}, lister.List()) // want `expected in one order`

	either := store.NewEitherLister(two, true)
	assert.Equal(t, []string{"a", "b"}, either.List())
}

// The row with two names takes the way out that does not list the map.
func TestOtherWayOut(t *testing.T) {
	for _, row := range []struct {
		skip string
		want []string
	}{{"", []string{"a", "b"}}, {"a", []string{"b"}}} {
		assert.Equal(t, row.want, store.Without(two, []string{"a", "b"}, row.skip))
	}
}

func TestPaired(t *testing.T) {
	want := []string{"a", "b"}
	for i, item := range store.List(two) {
		assert.Equal(t, want[i], item.Name) // want `is checked by position`
	}
}

func TestExactError(t *testing.T) {
	assert.EqualError(t, store.Validate(map[string]int{"a": -1, "b": -2}), "a is negative") // want `the fixture has two`
	assert.ErrorContains(t, store.Validate(map[string]int{"a": -1, "b": -2}), "negative")
	assert.EqualError(t, store.Validate(map[string]int{"a": -1, "b": 2}), "a is negative")
}

func TestExactPick(t *testing.T) {
	assert.Equal(t, "acme", store.Vendor(map[string]int{"acme-1": 1, "zenith-1": 1})) // want `the fixture has two`
	assert.Equal(t, "acme", store.Vendor(map[string]int{"acme": 1, "acme2": 1}))
}

func Example_ordered() {
	for name := range two {
		fmt.Println(name)
	}
	// want +2 `flaky example: .* declare "Unordered output:"`

	// Output:
	// a
	// b
}

func Example_unordered() {
	for name := range two {
		fmt.Println(name)
	}
	// Unordered output:
	// a
	// b
}

// Both elements come from the one entry that qualifies.
func TestSurplus(t *testing.T) {
	assert.Equal(t, []int{2, 3}, store.Surplus(map[string][]int{"a": {1, 2, 3}, "b": {1}}, 1))
}
