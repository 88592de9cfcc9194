package main

// This file is what the generated programs have in common. Key is int or string.

import (
	"errors"
	"io"

	"oracle/lib"
)

// A state is a program's input, and all that it can change.
type state struct {
	m     map[Key]int // the loop's map, unless that is the parameter or the global
	tags  map[Key]int // or this, which nothing assigns to by name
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

	set     *lib.Set[Key]
	memo    map[string]int
	digest  *digest
	journal io.Writer      // an evicter
	in      io.ByteReader  // a user's answers
	ui      prompter       // a terminal
	take    func(Key) bool // a visitor, which must not be called once it has said stop
	policy  policy         // a query, whose calls are no part of the outcome

	ledger   *ledger
	informer informer // the ledger
	remote   *lib.Ledger[Key]
	port     port
	ticket   func() int

	// Programs only read these.
	allowed map[Key]bool
	rename  map[Key]Key
	want    Key
	extra   Key
	limit   int
	order   []Key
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

func must(v int) {
	if v == broken {
		panic(errBroken)
	}
}

func probe(v int) (bool, error) { return ready(v), check(v) }

type notReady struct{ key Key }

func (notReady) Error() string { return "not ready" }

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

func (s *state) isAwaited(k Key) bool { return has(s.m, s.rename[k]) }

// restart replaces the map without naming its field.
func (s *state) restart() {
	*s = state{
		out: s.out, index: s.index, list: s.list, text: s.text, emit: s.emit, logf: s.logf, set: s.set, memo: s.memo, digest: s.digest,
		journal: s.journal, in: s.in, ui: s.ui, take: s.take, policy: s.policy, allowed: s.allowed, rename: s.rename,
		ledger: s.ledger, informer: s.informer, remote: s.remote, port: s.port, ticket: s.ticket,
	}
}

type policy interface{ allows(v int) bool }

type prompter interface{ agrees(Key) bool }

type terminal struct{ in io.ByteReader }

func (t terminal) agrees(k Key) bool { return confirm(t.in, k) }

func confirm(in io.ByteReader, _ Key) bool {
	answer, _ := in.ReadByte()
	return answer == 'y'
}

// An evicter is a writer that takes an entry away.
type evicter struct{ s *state }

func (e evicter) Write(p []byte) (int, error) {
	e.s.emit(int(p[0]))
	delete(e.s.m, e.s.want)
	return len(p), nil
}

// A digest is a hash that keeps its input.
type digest struct{ input []byte }

func (d *digest) Write(p []byte) (int, error) {
	d.input = append(d.input, p...)
	return len(p), nil
}

func (d *digest) Sum(b []byte) []byte { return append(b, d.input...) }

// A ledger has effects under the names of loggers, locks and getters.
type ledger struct {
	entries []Key
	owner   Key
	count   int
}

func (l *ledger) Log(k Key)       { l.entries = append(l.entries, k) }
func (l *ledger) Info(k Key)      { l.owner = k }
func (l *ledger) Lock()           { l.count++ }
func (l *ledger) Unlock()         { l.Log(l.owner) }
func (l *ledger) appendKey(k Key) { l.Log(k) }
func (l *ledger) Sink() *ledger   { return l }
func (l *ledger) Emit(k Key)      { l.Log(k) }

func (l *ledger) Next() int {
	l.count++
	return l.count
}

func (l *ledger) Try(k Key) bool {
	l.Log(k)
	return true
}

type informer interface{ Info(Key) }

// A port has no implementation in view.
type port interface {
	Emit(Key)
	Next() int
	Sink() port
}

func debugf(s *state, k Key) { s.key = k }

func counter() func() int {
	count := 0
	return func() int {
		count++
		return count
	}
}

func appendFront(list []Key, k Key) []Key { return append([]Key{k}, list...) }

func appendOnly(list []Key, k Key) []Key { return append(list[:0], k) }

func appendAndTell(list []Key, k Key, s *state) []Key {
	s.key = k
	return append(list, k)
}
