// Package lib holds the helpers that the analyzer knows only through facts.
package lib

import (
	"cmp"
	"slices"
)

func Drop[K comparable](m map[K]int, k K) { delete(m, k) }

func Put[K comparable](m map[K]int, k K, v int) { m[k] = v }

func Has[K comparable](m map[K]int, k K) bool {
	_, ok := m[k]
	return ok
}

// A Set lists its keys in several ways, of which only the first may be sorted afterwards.
type Set[K cmp.Ordered] struct {
	Scores   map[K]int
	Cached   []K
	position map[K]int
}

func (s *Set[K]) Keys() []K {
	var keys []K
	for k := range s.Scores {
		keys = append(keys, k)
	}
	return keys
}

// List returns a slice that it keeps.
func (s *Set[K]) List() []K {
	if s.Cached != nil {
		return s.Cached
	}
	var keys []K
	for k := range s.Scores {
		keys = append(keys, k)
	}
	s.Cached = keys
	return keys
}

// Items returns the keys by their scores.
func (s *Set[K]) Items() []K {
	keys := s.Keys()
	slices.SortFunc(keys, func(a, b K) int { return s.Scores[b] - s.Scores[a] })
	return keys
}

// Members returns the keys, and remembers their order for Args.
func (s *Set[K]) Members() []K {
	keys := s.Keys()
	s.position = map[K]int{}
	for i, k := range keys {
		s.position[k] = i
	}
	return keys
}

// Args returns the score at the given place of the last result of Members.
func (s *Set[K]) Args(keys []K, place int) int {
	for _, k := range keys {
		if i, ok := s.position[k]; ok && i == place {
			return s.Scores[k]
		}
	}
	return -1
}

// Told returns the keys, and tells their scores in the same order.
func (s *Set[K]) Told(tell func(int)) []K {
	var keys []K
	for k, score := range s.Scores {
		keys = append(keys, k)
		tell(score)
	}
	return keys
}

// A Ledger has effects under the names of loggers, locks and getters.
type Ledger[K any] struct {
	Entries []K
	Owner   K
	Count   int
}

func (l *Ledger[K]) Log(k K)          { l.Entries = append(l.Entries, k) }
func (l *Ledger[K]) Info(k K)         { l.Owner = k }
func (l *Ledger[K]) Unlock()          { l.Log(l.Owner) }
func (l *Ledger[K]) Sink() *Ledger[K] { return l }
func (l *Ledger[K]) Emit(k K)         { l.Log(k) }

func (l *Ledger[K]) Next() int {
	l.Count++
	return l.Count
}

func (l *Ledger[K]) Try(k K) bool {
	l.Log(k)
	return true
}
