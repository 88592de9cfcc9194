// Package set stands for a library that the other fixtures depend on.
package set

import (
	_ "cmp" // The fixes import these.
	"iter"
	"maps"
	"slices"
	_ "sort"

	_ "github.com/google/go-cmp/cmp/cmpopts"
)

type Set[T comparable] map[T]struct{}

func (s Set[T]) UnsortedList() []T { return Keys(s) }

func (s Set[T]) All() iter.Seq[T] { return maps.Keys(s) }

func Keys[M ~map[K]V, K comparable, V any](m M) []K {
	keys := make([]K, 0, len(m))
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}

func Flags(m map[string]string) (args []string) {
	for name, value := range m {
		args = append(args, "-"+name, value)
	}
	return args
}

type hidden string

func Hidden() map[hidden]int { return nil }

func (s Set[T]) Has(item T) bool {
	_, ok := s[item]
	return ok
}

type Source interface{ Grant(string) bool }

type bucket struct{ tokens int }

func (b *bucket) Grant(string) bool {
	b.tokens--
	return b.tokens >= 0
}

type Index struct {
	names  map[string]int
	cached []string
}

func (x *Index) Filled() []string {
	names := make([]string, len(x.names))
	i := 0
	for name := range x.names {
		names[i] = name
		i++
	}
	return names
}

func (x *Index) Cached() []string {
	x.cached = Keys(x.names)
	return x.cached
}

func (x *Index) Numbered() (names []string) {
	for name := range x.names {
		x.names[name] = len(names)
		names = append(names, name)
	}
	return names
}

func (x *Index) Ranked() []string {
	names := Keys(x.names)
	slices.SortFunc(names, func(a, b string) int { return x.names[b] - x.names[a] })
	return names
}

func (x *Index) Headed() []string {
	names := []string{"name"}
	for name := range x.names {
		names = append(names, name)
	}
	return names
}

func Matching(m map[string]int, accept func(int) bool) (names []string) {
	for name, n := range m {
		if accept(n) {
			names = append(names, name)
		}
	}
	return names
}
