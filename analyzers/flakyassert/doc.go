// Package flakyassert defines an Analyzer that reports test assertions which pass
// or fail by map order.
//
// # Analyzer flakyassert
//
// flakyassert: report test assertions that pass or fail by map order
//
// A small map usually comes out in insertion order, so such a test passes most of
// the time. The check knows testify, gomega, go-cmp, gotest.tools, quicktest,
// gocheck, goconvey, go-test/deep, reflect.DeepEqual and a plain if around
// t.Error.
//
// At every level, it reports an assertion only if the test's data shows that it
// can fail. The exception is an assertion on a map after a partial sweep, which is
// reported unless the data shows that it cannot fail.
//
// # Rule map-state
//
// The test asserts on what a loop that deletes entries left behind when it
// stopped early. The loop itself may be fine, as when it stops at an error.
//
// Bad:
//
//	require.Error(t, queue.Drain())
//	assert.Len(t, queue.Items, 1)
//
// Remedy: Fix the loop, or assert only what holds in every order.
//
// Good:
//
//	require.Error(t, queue.Drain())
//	assert.Contains(t, queue.Items, "broken")
//
// # Rule ordered
//
// The test expects a slice or string from a map in one order.
//
// Bad:
//
//	assert.Equal(t, []string{"a", "b"}, names(map[string]int{"a": 1, "b": 2}))
//
// Remedy: Compare without regard to order, or sort first.
//
// Good:
//
//	assert.ElementsMatch(t, []string{"a", "b"}, names(map[string]int{"a": 1, "b": 2}))
//
// # Rule indexed
//
// The test expects a certain element at an index of such a slice.
//
// Bad:
//
//	assert.Equal(t, "b", names(map[string]int{"a": 1, "b": 2})[1])
//
// Remedy: Look the element up, or sort first.
//
// Good:
//
//	assert.Contains(t, names(map[string]int{"a": 1, "b": 2}), "b")
//
// # Rule exact-pick
//
// The test expects one result or error, but two entries could each end the loop.
//
// Bad:
//
//	assert.EqualError(t, validate(map[string]int{"a": -1, "b": -1}), "a is negative")
//
// Remedy: Accept either, or let only one entry qualify.
//
// Good:
//
//	assert.EqualError(t, validate(map[string]int{"a": -1, "b": 1}), "a is negative")
//
// # Rule example
//
// An Example function prints in map order.
//
// Bad:
//
//	for k := range m {
//		fmt.Println(k)
//	}
//	// Output:
//	// a
//	// b
//
// Remedy: Write "// Unordered output:", or range over sorted keys.
//
// Good:
//
//	for k := range m {
//		fmt.Println(k)
//	}
//	// Unordered output:
//	// a
//	// b
package flakyassert
