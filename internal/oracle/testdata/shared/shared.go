package main

// This file is what the generated programs have in common. Key is int or string.

import "errors"

// A state is a program's input, and all that it can change.
type state struct {
	m     map[Key]int // the loop's map, unless that is the parameter or the global
	out   map[Key]int
	index map[int]Key
	list  []Key
	text  string
	count int
	last  int
	key   Key
	flag  bool
	emit  func(int)
	logf  func(format string, args ...any)

	// Programs only read these.
	allowed map[Key]bool
	rename  map[Key]Key
	want    Key
	extra   Key
	limit   int
}

var global map[Key]int

var (
	errBroken   = errors.New("broken")
	errNotReady = errors.New("not ready")
)

// broken is the only value for which a program takes an error exit.
const broken = 99

func check(v int) error {
	if v == broken {
		return errBroken
	}
	return nil
}

func ready(v int) bool { return v%2 == 0 }

func drop(m map[Key]int, k Key) { delete(m, k) }

func dropBoth(m map[Key]int, a, b Key) {
	delete(m, a)
	delete(m, b)
}

func put(m map[Key]int, k Key, v int) { m[k] = v }

func dropIfReady(m map[Key]int, k Key) bool {
	if !ready(m[k]) {
		return false
	}
	delete(m, k)
	return true
}

func has(m map[Key]int, k Key) bool {
	_, ok := m[k]
	return ok
}

func each(m map[Key]int, visit func(Key, int) bool) {
	for k, v := range m {
		if !visit(k, v) {
			return
		}
	}
}

func (s *state) drop(k Key)           { delete(s.m, k) }
func (s *state) entries() map[Key]int { return s.m }
func (s *state) add(n int)            { s.count += n }
func (s *state) remember(v int)       { s.last = v }
func (s *state) push(k Key)           { s.list = append(s.list, k) }
func (s *state) full() bool           { return s.count >= s.limit }
func (s *state) exceeds(v int) bool   { return v > s.count }

func (s *state) next() int {
	s.count++
	return s.count
}
