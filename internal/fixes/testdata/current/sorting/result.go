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

func method(s set.Set[int], out *struct{ IDs []int }) []int {
	out.IDs = s.UnsortedList() // want SortResult

	return slices.Collect(s.All()) // want SortResult
}

func partlyOrdered(m map[string]string) []string {
	return set.Flags(m) // want SortResult: the result is not known to be just the elements of a map
}

func structs(s set.Set[[2]int]) [][2]int {
	return s.UnsortedList() // want SortResult: the elements are not strings or integers
}

func lazy(m map[string]int) iter.Seq[string] {
	return maps.Keys(m) // want SortResult: the iterator is used later, when the map may have changed
}

func unknownKeys(v reflect.Value) []reflect.Value {
	return v.MapKeys() // want SortResult: the keys are not known to be strings or integers
}

func conditional(s *set.Set[int]) bool {
	// want SortResult: the call cannot be moved to a statement of its own
	return s != nil && s.UnsortedList()[0] > 0
}

func afterEffect(s set.Set[int], fill func() int) {
	// want SortResult: the call cannot be moved to a statement of its own
	fmt.Println(fill(), len( /* this */ s.UnsortedList()))
}
