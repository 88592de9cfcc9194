//go:build go1.23

package ordered

import (
	"iter"
	"reflect"
)

// All stands in for maps.All.
func All[M ~map[K]V, K comparable, V any](loop string, m M) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) { Range(loop, m).each(yield) }
}

// Keys stands in for maps.Keys.
func Keys[M ~map[K]V, K comparable, V any](loop string, m M) iter.Seq[K] {
	return func(yield func(K) bool) {
		Range(loop, m).each(func(key K, _ V) bool { return yield(key) })
	}
}

// Values stands in for maps.Values.
func Values[M ~map[K]V, K comparable, V any](loop string, m M) iter.Seq[V] {
	return func(yield func(V) bool) {
		Range(loop, m).each(func(_ K, value V) bool { return yield(value) })
	}
}

// Seq stands in for [reflect.Value.Seq].
func (l ValueLoop) Seq() iter.Seq[reflect.Value] {
	if l.v.Kind() != reflect.Map {
		return l.v.Seq()
	}
	return func(yield func(reflect.Value) bool) {
		l.Seq2()(func(key, _ reflect.Value) bool { return yield(key) })
	}
}

// Seq2 stands in for [reflect.Value.Seq2].
func (l ValueLoop) Seq2() iter.Seq2[reflect.Value, reflect.Value] {
	if l.v.Kind() != reflect.Map {
		return l.v.Seq2()
	}
	return func(yield func(key, value reflect.Value) bool) {
		it := l.MapRange()
		defer cursors.Delete(it)
		for MapIter(l.loop, it).Next() {
			if !yield(it.Key(), it.Value()) {
				return
			}
		}
	}
}
