// Package flakyassert defines an Analyzer that reports assertions on something
// that map order decides.
//
// # Analyzer flakyassert
//
// flakyassert: report test assertions that pass or fail by map order
//
// A small map comes out in the order of insertion most of the time, so such a
// test passes review and then fails one run in ten. The check knows testify,
// gomega, go-cmp, gotest.tools, reflect.DeepEqual and a plain if around t.Error.
// It reads the test's fixture, and is silent where that has only one order.
//
//   - map-state: the test asserts on a map, its length, a key or a getter's view
//     of it, after a loop that stops half way. That includes loops that are fine
//     by themselves, such as one that stops at an error or evicts any entry.
//   - ordered: the test expects a list or text from a map in one order. The fix
//     switches to the library's order-free assertion.
//   - indexed: the test expects a certain element at a position of such a list.
//   - exact-pick: the test expects one result or error, and its fixture holds two
//     entries that could supply it.
//   - example: an Example prints in map order. The fix is "Unordered output:".
//
// The check has no further rules under -strict.
//
// Bad:
//
//	names := slices.Collect(maps.Keys(map[string]int{"a": 1, "b": 2}))
//	assert.Equal(t, []string{"a", "b"}, names)
//
// Good:
//
//	names := slices.Collect(maps.Keys(map[string]int{"a": 1, "b": 2}))
//	assert.ElementsMatch(t, []string{"a", "b"}, names)
package flakyassert
