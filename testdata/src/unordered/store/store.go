// Package store says of its results that they are in no order.
package store

import (
	"crypto/sha256"
	"iter"
	"slices"
	"strings"
)

type Page struct {
	Cursor string
	Names  []string
}

type Store interface {
	//mapmutcheck:unordered
	Names() ([]string, error)
	All() iter.Seq[string]             //mapmutcheck:unordered
	Each(visit func(name string) bool) //mapmutcheck:unordered
	Page() *Page                       //mapmutcheck:unordered
	Sorted() []string
}

type Lister[T any] interface {
	//mapmutcheck:unordered
	List() []T
}

// Set implements Lister, so its loop needs no directive.
type Set map[string]bool

func (s Set) List() (names []string) {
	for name := range s {
		names = append(names, name)
	}
	return names
}

// Tree implements it too, and has an order.
type Tree []string

func (t Tree) List() []string { return slices.Clone(t) }

// Keys returns the keys of m.
//
//mapmutcheck:unordered
func Keys(m map[string]int) (keys []string) {
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}

// Gather has no map loop at all.
//
//mapmutcheck:unordered the workers finish when they like
func Gather(results chan string) (all []string) {
	for r := range results {
		all = append(all, r)
	}
	return all
}

//mapmutcheck:unordered
func Any(m map[int]bool) int {
	for k := range m {
		return k
	}
	return 0
}

// Drain does harm that is no matter of its result.
//
//mapmutcheck:unordered
func Drain(m map[string]bool) (drained []string) {
	for k, done := range m { // want `loop deletes from m`
		if !done {
			return drained
		}
		delete(m, k)
		drained = append(drained, k)
	}
	return drained
}

func Sum(m map[string]int) [32]byte {
	return sha256.Sum256([]byte(strings.Join(Keys(m), ","))) // want `the result of Keys is hashed`
}
