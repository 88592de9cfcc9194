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

// Visit reports whether visit has asked to stop.
func Visit[K comparable, V any](m map[K]V, visit func(K, V) bool) bool {
	for k, v := range m {
		if stop := visit(k, v); stop {
			return true
		}
	}
	return false
}

type Step int

const (
	Next Step = iota
	Halt
)

func (g *Guarded[T]) Walk(visit func(T) Step) {
	for item := range g.items {
		if visit(item) == Halt {
			return
		}
	}
}

func (g *Guarded[T]) Try(visit func(T) error) error {
	for item := range g.items {
		if err := visit(item); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guarded[T]) Scan(visit func(T) (more bool, err error)) error {
	for item := range g.items {
		if more, err := visit(item); err != nil || !more {
			return err
		}
	}
	return nil
}

func (g *Guarded[T]) List() (items []T) {
	for item := range g.items {
		items = append(items, item)
	}
	return items
}

// Range lets visit change the set.
func (g *Guarded[T]) Range(visit func(T) bool) {
	for _, item := range g.List() {
		if !visit(item) {
			return
		}
	}
}
