package unordered

import (
	"crypto/sha256"
	"slices"
	"strings"

	"example.com/fixtures/unordered/store"
)

func sum(names []string) [32]byte { return sha256.Sum256([]byte(strings.Join(names, ","))) }

func Hashed(s store.Store) [32]byte {
	names, _ := s.Names() // want `the result of s.Names is hashed`
	return sum(names)
}

func SortedFirst(s store.Store) [32]byte {
	names, _ := s.Names()
	slices.Sort(names)
	return sum(names)
}

func Counted(s store.Store) int {
	names, _ := s.Names()
	return len(names)
}

func NotDeclared(s store.Store) [32]byte { return sum(s.Sorted()) }

func Iterated(s store.Store) [32]byte {
	return sum(slices.Collect(s.All())) // want `the result of s.All is hashed`
}

func InField(s store.Store) [32]byte {
	return sum(s.Page().Names) // want `the result of s.Page is hashed`
}

func OtherField(s store.Store) [32]byte { return sha256.Sum256([]byte(s.Page().Cursor)) }

func Visited(s store.Store) [32]byte {
	var names []string
	s.Each(func(name string) bool { // want `is hashed`
		names = append(names, name)
		return true
	})
	return sum(names)
}

func Generic(l store.Lister[string]) [32]byte {
	return sum(l.List()) // want `the result of l.List is hashed`
}

func Implementation(s store.Set) []string {
	return s.List() // want `the result of s.List is left to callers`
}

func OrderedImplementation(t store.Tree) [32]byte { return sum(t.List()) }

func NoLoopInView(results chan string) [32]byte {
	return sum(store.Gather(results)) // want `the result of store.Gather is hashed`
}

func First(m map[string]int) string {
	for _, k := range store.Keys(m) { // want `the result of store.Keys is gone through by a loop to which order matters`
		if m[k] > 0 {
			return k
		}
	}
	return ""
}

func PassedOn(m map[string]int) []string {
	return store.Keys(m) // want `the result of store.Keys is left to callers`
}

//mapmutcheck:unordered
func PassedOnPurposely(m map[string]int) []string { return store.Keys(m) }
