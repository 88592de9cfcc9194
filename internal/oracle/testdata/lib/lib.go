// Package lib holds the helpers that the analyzer knows only through facts.
package lib

func Drop[K comparable](m map[K]int, k K) { delete(m, k) }

func Put[K comparable](m map[K]int, k K, v int) { m[k] = v }
