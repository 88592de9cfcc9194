package main

// This file runs the generated programs, and prints what it finds as JSON.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"oracle/lib"
	"oracle/ordered"
)

// A subject is a generated function, and what the fixes have made of it.
type subject struct {
	name         string
	hasErrorExit bool
	panics       bool
	original     any
	fixed        []fixed
}

type fixed struct {
	name  string
	fn    any
	sorts bool // the fix goes through sorted keys
}

// An evidence gives an example of each thing that was seen of a function.
type evidence struct {
	Varies  string `json:",omitempty"` // one input has several outcomes
	Foreign string `json:",omitempty"` // it has an outcome that the original cannot give
	Costly  string `json:",omitempty"` // it sorts a large map, of which the original looks at little
	Cut     bool   `json:",omitempty"` // some input has more orders than were tried
}

// maxRuns bounds the orders tried for one input. Only a loop that adds entries can
// have more than the 24*24 of four entries that it goes through twice.
const maxRuns = 600

// maxNew bounds the new entries that one loop visits.
const maxNew = 3

// cut records that outcomes has stopped at maxRuns.
var cut bool

func main() {
	inputs := makeInputs()
	found := map[string]evidence{}
	for _, s := range subjects {
		cut = false
		// A panic is no exit for the analyzer to report, but a fix must not make it worse.
		example := varies(s.original, slices.DeleteFunc(slices.Clone(inputs), func(in input) bool { return s.panics && in.isBroken() }))
		found[s.name] = evidence{Varies: example, Cut: cut}
		sound := slices.DeleteFunc(slices.Clone(inputs), func(in input) bool { return (s.hasErrorExit || s.panics) && in.isBroken() })
		for _, f := range s.fixed {
			seen := evidence{Varies: varies(f.fn, sound), Foreign: foreign(f.fn, s.original, inputs)}
			if f.sorts {
				seen.Costly = costly(f.fn, s.original, inputs[0])
			}
			found[f.name] = seen
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(found); err != nil {
		log.Fatal(err)
	}
}

func varies(fn any, inputs []input) string {
	for _, in := range inputs {
		first := ""
		for outcome := range outcomes(fn, in, maxNew) {
			if first = cmp.Or(first, outcome); outcome != first {
				return fmt.Sprintf("%v gives\n\t%s\n\t%s", in, first, outcome)
			}
		}
	}
	return ""
}

func foreign(fixed, original any, inputs []input) string {
	for _, in := range inputs {
		unmatched := map[string]bool{}
		for outcome := range outcomes(fixed, in, maxNew) {
			unmatched[outcome] = true
		}
		// The orders that skip all new entries are few, and the likeliest to match.
		for newVisits := 0; newVisits <= maxNew && len(unmatched) > 0; newVisits++ {
			for outcome := range outcomes(original, in, newVisits) {
				if delete(unmatched, outcome); len(unmatched) == 0 {
					break
				}
			}
		}
		if len(unmatched) > 0 {
			return fmt.Sprintf("%v gives\n\t%s", in, slices.Min(slices.Collect(maps.Keys(unmatched))))
		}
	}
	return ""
}

// costly runs both functions once on a large map, with the rest of in.
func costly(fixed, original any, in input) string {
	const size = 40
	in.entries = map[Key]int{}
	for i := range size {
		var key Key
		fmt.Sscan(strconv.Itoa(i), &key)
		in.entries[key] = i % 5
	}
	steps := func(fn any) (int, string) {
		ordered.Steps = 0
		for outcome := range outcomes(fn, in, 0) {
			return ordered.Steps, outcome
		}
		panic("no outcome")
	}
	before, outcome := steps(original)
	// What a failure costs does not matter.
	if after, _ := steps(fixed); before <= size/4 && after >= size && !strings.Contains(outcome, errNotReady.Error()) {
		return fmt.Sprintf("on %d entries it takes %d steps, up from %d", size, after, before)
	}
	return ""
}

type input struct {
	entries map[Key]int
	given   state // the fields that programs only read
	cached  []Key // what an earlier call has left in the set
}

func (in input) isBroken() bool {
	return slices.Contains(slices.Collect(maps.Values(in.entries)), broken)
}

func (in input) String() string {
	g := in.given
	return fmt.Sprintf("%v with allowed=%v rename=%v want=%v extra=%#v limit=%d", in.entries, g.allowed, g.rename, g.want, g.extra, g.limit)
}

// makeInputs returns maps of one to four entries. They are drawn from so few keys
// and values that ties, collisions, chains and swaps are common.
func makeInputs() []input {
	random := rand.New(rand.NewPCG(1, 1))
	key := func() Key { return someKeys[random.IntN(len(someKeys))] }
	var inputs []input
	for size, count := range []int{1: 2, 2: 36, 3: 18, 4: 1} {
		for i := range count {
			in := input{entries: map[Key]int{}, given: state{allowed: map[Key]bool{}, rename: map[Key]Key{}, want: key(), limit: 1 + random.IntN(3)}}
			for len(in.entries) < size {
				k := key()
				in.entries[k] = random.IntN(5)
				if i%6 == 5 && random.IntN(2) == 0 {
					in.entries[k] = broken
				}
			}
			for _, k := range someKeys {
				in.given.allowed[k], in.given.rename[k] = random.IntN(2) == 0, key()
			}
			in.given.order = slices.Sorted(maps.Keys(in.entries))
			if slices.Reverse(in.given.order); i%2 == 0 {
				in.cached = in.given.order
			}
			if i%3 > 0 {
				in.given.extra = key()
			}
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// outcomes yields what fn returns and leaves behind, logs aside, in each order.
func outcomes(fn any, in input, newVisits int) iter.Seq[string] {
	return func(yield func(string) bool) {
		ordered.MaxNew = newVisits
		runs := 0
		for range ordered.Runs {
			if runs++; runs > maxRuns && newVisits > 0 {
				cut = true
				return
			}
			s, m := in.given, maps.Clone(in.entries)
			s.m, s.tags, global = maps.Clone(m), maps.Clone(m), maps.Clone(m)
			s.out, s.index = map[Key]int{}, map[int]Key{}
			var emitted []int
			s.emit, s.logf = func(n int) { emitted = append(emitted, n) }, func(string, ...any) {}
			stopped, ignored := false, false
			s.take = func(k Key) bool {
				ignored, stopped = ignored || stopped, !ready(in.entries[k])
				return !stopped
			}
			input := new(answers)
			s.in, s.ui, s.policy, s.journal = input, terminal{input}, evenPolicy{}, evicter{&s}
			s.set = &lib.Set[Key]{Scores: in.entries, Cached: slices.Clone(in.cached)}
			s.memo, s.digest = map[string]int{}, new(digest)
			s.ledger, s.remote = new(ledger), new(lib.Ledger[Key])
			s.informer, s.port, s.ticket = s.ledger, hiddenPort{s.ledger}, s.ledger.Next

			text := append(make([]byte, 0, 256), call(fn, m, &s)...)
			text = appendAll(append(text, " asked="...), int(*input))
			text = appendAll(append(text, " went on after stop="...), strconv.FormatBool(ignored))
			text = appendMap(append(text, " tags="...), s.tags)
			text = appendMap(append(text, " memo="...), s.memo)
			text = s.digest.Sum(append(text, " hashed="...))
			text = appendAll(appendAll(appendAll(append(text, " ledger="...), s.ledger.entries...), s.ledger.owner), s.ledger.count)
			text = appendAll(appendAll(appendAll(append(text, " remote="...), s.remote.Entries...), s.remote.Owner), s.remote.Count)
			text = appendMap(append(text, " m="...), m)
			text = appendMap(append(text, " s.m="...), s.m)
			text = appendMap(append(text, " global="...), global)
			text = appendMap(append(text, " out="...), s.out)
			text = appendMap(append(text, " index="...), s.index)
			text = appendAll(append(text, " list="...), s.list...)
			text = appendAll(append(text, " emitted="...), emitted...)
			text = appendAll(append(text, " count,last="...), s.count, s.last)
			text = appendAll(append(text, " key="...), s.key)
			text = appendAll(append(text, " text,flag="...), s.text, strconv.FormatBool(s.flag))
			if !yield(string(text)) {
				return
			}
		}
	}
}

// answers counts the questions, and says no to the second.
type answers int

func (a *answers) ReadByte() (byte, error) {
	if *a++; *a == 2 {
		return 'n', nil
	}
	return 'y', nil
}

type hiddenPort struct{ *ledger }

func (p hiddenPort) Sink() port { return p }

type evenPolicy struct{}

func (evenPolicy) allows(v int) bool { return ready(v) }

func describe(err error) string {
	if blocked, ok := err.(notReady); ok {
		return fmt.Sprint(err, " ", blocked.key)
	}
	return fmt.Sprint(err)
}

func call(fn any, m map[Key]int, s *state) (result string) {
	defer func() {
		if problem := recover(); problem != nil {
			result = fmt.Sprint("panic: ", problem)
		}
	}()
	switch fn := fn.(type) {
	case func(map[Key]int, *state):
		fn(m, s)
		return ""
	case func(map[Key]int, *state) bool:
		return strconv.FormatBool(fn(m, s))
	case func(map[Key]int, *state) int:
		return strconv.Itoa(fn(m, s))
	case func(map[Key]int, *state) error:
		return describe(fn(m, s))
	case func(map[Key]int, *state) (bool, error):
		ok, err := fn(m, s)
		return strconv.FormatBool(ok) + " " + describe(err)
	}
	panic(fmt.Sprintf("no way to call a %T", fn))
}

func appendMap[K, V cmp.Ordered](text []byte, m map[K]V) []byte {
	keys := make([]K, 0, 8)
	for k := range m {
		keys = append(keys, k)
	}
	slices.Sort(keys)
	for _, k := range keys {
		text = appendAll(append(appendAll(text, k), '>'), m[k])
	}
	return text
}

// appendAll is several times as fast as package fmt.
func appendAll[T cmp.Ordered](text []byte, values ...T) []byte {
	for _, value := range values {
		switch value := any(value).(type) {
		case int:
			text = strconv.AppendInt(text, int64(value), 10)
		case string:
			text = append(text, value...)
		}
		text = append(text, ';')
	}
	return text
}
