// Package set hides a map behind methods, in another package.
package set

import "iter"

type Of[T comparable] map[T]struct{}

func (s Of[T]) Remove(items ...T) {
	for _, item := range items {
		delete(s, item)
	}
}

func (s Of[T]) Add(item T) { s[item] = struct{}{} }

// Guarded keeps its map in a field.
type Guarded[T comparable] struct{ items map[T]bool }

func (g *Guarded[T]) Items() map[T]bool { return g.items }
func (g *Guarded[T]) Remove(item T)     { delete(g.items, item) }

func (g *Guarded[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for item := range g.items {
			if !yield(item) {
				return
			}
		}
	}
}

func (g *Guarded[T]) Each(visit func(T) (stop bool)) {
	for item := range g.items {
		if visit(item) {
			break
		}
	}
}
