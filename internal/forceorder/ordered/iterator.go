//go:build go1.21

package ordered

import (
	"reflect"
	"sync"
)

// A table is a built-in map, a sync.Map or a map seen through reflection.
type table[K comparable, V any] interface {
	snapshot() ([]K, []V)
	lookup(key K) (V, bool)
	reflected() reflect.Value // invalid for a sync.Map
}

// An Iterator steps through a map as a range statement does: an entry deleted
// before it is reached is not visited, and a value is read when it is reached.
// Keys are not read again: after a store to -0.0 it still yields the equal key 0.0,
// where Go would yield -0.0.
type Iterator[K comparable, V any] struct {
	Key   K
	Value V

	loop        string
	table       table[K, V]
	keys        []K // every key taken on so far
	values      []V // their values at that time
	batch       int // where the keys that pending refers to begin
	pending     []rank
	keySet      uint64
	rounds      int // how many more times to look for added entries
	initialSize int
	// looksForAdded says that the loop has an order to choose only if it adds an entry,
	// and that a trace is to show it.
	looksForAdded bool
}

// A loop that adds an entry for each one that it visits ends in Go because it
// skips some. Here it ends because added entries are taken on only this many
// times, and only until the map has grown this much.
const (
	maxRounds = 8
	maxGrowth = 64
)

func start[K comparable, V any](loop string, t table[K, V]) *Iterator[K, V] {
	it := &Iterator[K, V]{loop: loop, table: t}
	it.keys, it.values = t.snapshot()
	if it.initialSize = len(it.keys); it.initialSize == 0 {
		return it
	}
	e := it.entries()
	a := arrange(loop, e)
	trace(loop, e, a, a.keySet, false)
	it.pending, it.keySet = a.ranks, a.keySet
	if a.visitsAdded {
		it.rounds = maxRounds
	} else {
		it.looksForAdded = it.initialSize == 1 && current.TestedBy != 0
	}
	return it
}

func (it *Iterator[K, V]) entries() entries {
	keys, values := reflect.ValueOf(it.keys[it.batch:]), reflect.ValueOf(it.values[it.batch:])
	return entries{len: keys.Len(), key: keys.Index, value: values.Index, from: it.table.reflected()}
}

// Next moves to the next entry, and reports whether there is one.
func (it *Iterator[K, V]) Next() bool {
	for len(it.pending) > 0 || it.takeOnAdded() {
		i := it.batch + it.pending[0].index
		it.pending = it.pending[1:]
		it.Key = it.keys[i]
		var present bool
		if isNaN(it.Key) {
			it.Value, present = it.values[i], it.holdsNaN(it.Key, it.values[i])
		} else {
			it.Value, present = it.table.lookup(it.Key)
		}
		if present {
			return true
		}
	}
	if it.looksForAdded {
		it.looksForAdded = false
		if keys, _ := it.table.snapshot(); len(keys) > it.countPresent() {
			meet(entries{len: 1})
		}
	}
	return false
}

// isNaN reports whether key is or contains a NaN, so that no lookup finds it.
func isNaN[K comparable](key K) bool {
	same := key
	return key != same
}

// holdsNaN reports whether an entry with a NaN key is still there. Nothing can
// update or delete it, but clear removes it.
func (it *Iterator[K, V]) holdsNaN(key K, value V) bool {
	identify := func(key K, value V) string {
		return sortable(reflect.ValueOf(&key).Elem(), true) + sortable(reflect.ValueOf(&value).Elem(), true)
	}
	want := identify(key, value)
	keys, values := it.table.snapshot()
	for i, k := range keys {
		if isNaN(k) && identify(k, values[i]) == want {
			return true
		}
	}
	return false
}

// takeOnAdded queues the entries added since the loop began, if the order visits
// them, and reports whether there are any.
func (it *Iterator[K, V]) takeOnAdded() bool {
	if it.rounds == 0 || len(it.keys) > it.initialSize*maxGrowth {
		return false
	}
	rounds := it.rounds
	it.rounds = 0
	keys, values := it.table.snapshot()
	if len(keys) == it.countPresent() {
		return false
	}
	known := make(map[K]bool, len(it.keys))
	for _, key := range it.keys {
		known[key] = true
	}
	it.batch = len(it.keys)
	for i, key := range keys {
		if !known[key] && !isNaN(key) {
			it.keys, it.values = append(it.keys, key), append(it.values, values[i])
		}
	}
	if it.batch == len(it.keys) {
		return false
	}
	e := it.entries()
	a := ascending(e)
	trace(it.loop, e, a, it.keySet, true)
	it.pending, it.rounds = a.ranks, rounds-1
	return true
}

func (it *Iterator[K, V]) countPresent() int {
	n := 0
	for _, key := range it.keys {
		if _, ok := it.table.lookup(key); ok {
			n++
		}
	}
	return n
}

// each calls yield for the remaining entries until it returns false.
func (it *Iterator[K, V]) each(yield func(K, V) bool) {
	for it.Next() {
		if !yield(it.Key, it.Value) {
			return
		}
	}
}

type builtinMap[K comparable, V any] map[K]V

func (m builtinMap[K, V]) snapshot() ([]K, []V) {
	keys, values := make([]K, 0, len(m)), make([]V, 0, len(m))
	for k, v := range m {
		keys, values = append(keys, k), append(values, v)
	}
	return keys, values
}

func (m builtinMap[K, V]) lookup(key K) (V, bool) {
	v, ok := m[key]
	return v, ok
}

func (m builtinMap[K, V]) reflected() reflect.Value { return reflect.ValueOf(m) }

// Comparable is comparable under a name that the caller's package cannot hide.
type Comparable interface{ comparable }

// Range starts a loop over m.
func Range[M ~map[K]V, K comparable, V any](loop string, m M) *Iterator[K, V] {
	return start[K, V](loop, builtinMap[K, V](m))
}

// Range1 is [Range] for a loop that declares one variable for all iterations.
func Range1[M ~map[K]V, K comparable, V any](loop string, m M) (it *Iterator[K, V], key K) {
	return Range(loop, m), key
}

// Range2 is [Range] for a loop that declares two variables for all iterations.
func Range2[M ~map[K]V, K comparable, V any](loop string, m M) (it *Iterator[K, V], key K, value V) {
	return Range(loop, m), key, value
}

// KeySlice stands in for Keys of golang.org/x/exp/maps.
func KeySlice[M ~map[K]V, K comparable, V any](loop string, m M) []K {
	keys := make([]K, 0, len(m))
	for it := Range(loop, m); it.Next(); {
		keys = append(keys, it.Key)
	}
	return keys
}

// ValueSlice stands in for Values of golang.org/x/exp/maps.
func ValueSlice[M ~map[K]V, K comparable, V any](loop string, m M) []V {
	values := make([]V, 0, len(m))
	for it := Range(loop, m); it.Next(); {
		values = append(values, it.Value)
	}
	return values
}

// DeleteFunc stands in for maps.DeleteFunc, whose callback sees map order.
func DeleteFunc[M ~map[K]V, K comparable, V any](loop string, m M, del func(K, V) bool) {
	for it := Range(loop, m); it.Next(); {
		if del(it.Key, it.Value) {
			delete(m, it.Key)
		}
	}
}

// A SyncMapLoop stands in for the receiver of [sync.Map.Range].
type SyncMapLoop struct {
	loop string
	m    *sync.Map
}

// SyncMap wraps the receiver of a call to Range.
func SyncMap(loop string, m *sync.Map) SyncMapLoop { return SyncMapLoop{loop, m} }

// Range stands in for [sync.Map.Range].
func (s SyncMapLoop) Range(f func(key, value any) bool) { start[any, any](s.loop, s).each(f) }

func (s SyncMapLoop) snapshot() (keys, values []any) {
	s.m.Range(func(k, v any) bool {
		keys, values = append(keys, k), append(values, v)
		return true
	})
	return keys, values
}

func (s SyncMapLoop) lookup(key any) (any, bool) { return s.m.Load(key) }

func (SyncMapLoop) reflected() reflect.Value { return reflect.Value{} }
