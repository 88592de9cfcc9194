package sorting

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.com/current/set"
)

func CollectedKeys(m map[string]int) []string {
	return slices.Collect(maps.Keys(m)) // want SortResult
}

func CollectedValues(m map[string]int) []int {
	return slices.Collect( /* this */ maps.Values(m)) // want SortResult
}

func Appended(m map[string]int) []string {
	return slices.AppendSeq([]string{"z"}, maps.Keys(m)) // want SortResult
}

func Ranged(m map[string]int) (text string) {
	for k := range maps.Keys(m) { // want SortResult
		text += k
	}
	return text
}

func Assigned(m map[string]int) []string {
	keys := set.Keys(m) // want SortResult
	return keys
}

func InExpressions(m map[string]int) (text string) {
	for _, k := range set.Keys(m) { // want SortResult
		text += k
	}
	return text + strings.Join( /* this */ set.Keys(m), ",") // want SortResult
}

func Reflected(m map[string]int) string {
	keys := reflect.ValueOf(m).MapKeys() // want SortResult
	return fmt.Sprint(keys)
}

func method(s, t set.Set[int], out *struct{ IDs []int }) []int {
	out.IDs = s.UnsortedList() // want SortResult

	return slices.Collect(t.All()) // want SortResult
}

func filledByIndex(x *set.Index) []string {
	return x.Filled() // want SortResult
}

func notJustListed(a, b, c, d *set.Index) {
	fmt.Println( /* this */ a.Cached())   // want SortResult: the list may be shared, ordered in part, or matched by position with another; sort it where it is made
	fmt.Println( /* this */ b.Numbered()) // want SortResult: the list may be shared, ordered in part, or matched by position with another; sort it where it is made
	fmt.Println( /* this */ c.Ranked())   // want SortResult: the list may be shared, ordered in part, or matched by position with another; sort it where it is made
	fmt.Println( /* this */ d.Headed())   // want SortResult: the list may be shared, ordered in part, or matched by position with another; sort it where it is made
}

func keysAndValues(m map[string]int) ([]string, []int) {
	keys := slices.Collect(maps.Keys(m)) // want SortResult: the map is listed twice, and the lists may belong together; sort the keys, and look up each value
	return keys, slices.Collect(maps.Values(m))
}

func partlyOrdered(m map[string]string) []string {
	return set.Flags(m) // want SortResult: the list may be shared, ordered in part, or matched by position with another; sort it where it is made
}

func structs(s set.Set[[2]int]) [][2]int {
	return s.UnsortedList() // want SortResult: the elements are not strings or integers; sort them by something that tells them apart
}

func lazy(m map[string]int) iter.Seq[string] {
	return maps.Keys(m) // want SortResult: the iterator is used later, when the map may have changed; sort where it is consumed
}

func unknownKeys(v reflect.Value) []reflect.Value {
	return v.MapKeys() // want SortResult: the keys are not known to be strings or integers; sort them by something that tells them apart
}

func conditional(s *set.Set[int]) bool {
	// want SortResult: the call cannot be moved to a statement of its own; put its result in a variable, and sort that
	return s != nil && s.UnsortedList()[0] > 0
}

func afterEffect(s set.Set[int], fill func() int) {
	// want SortResult: the call cannot be moved to a statement of its own; put its result in a variable, and sort that
	fmt.Println(fill(), len( /* this */ s.UnsortedList()))
}

func Filtered(m map[string]int) []string {
	return set.Matching(m, func(n int) bool { return n > 1 }) // want SortResult
}

func pairedByCallback(m map[string]int) (names []string, values []int) {
	// want SortResult: the list may be shared, ordered in part, or matched by position with another; sort it where it is made
	names = set.Matching(m, func(n int) bool {
		values = append(values, n)
		return true
	})
	return names, values
}

func SortedWithTies(m map[string]int) []string {
	return slices.SortedFunc( /* this */ maps.Keys(m), func(a, b string) int { // want SortResult
		return m[b] - m[a]
	})
}

func sortedByOthers(m map[string]int, compare func(a, b string) int) []string {
	return slices.SortedFunc( /* this */ maps.Keys(m), compare) // want SortResult
}

func valuesWithoutOrder(m map[string][]int) [][]int {
	lists := slices.Collect(maps.Values(m)) // want SortResult
	return lists
}
