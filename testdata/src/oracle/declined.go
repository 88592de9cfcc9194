package oracle

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// No finding in this file has a fix: each would give a result that no order does,
// or would leave the fault in place.

func swaps(m map[int]string, last int) {
	for k, v := range m { // want `stores new keys in m`
		delete(m, k)
		m[last-k] = v
	}
}

func renames(m map[string]int, names map[string]string) {
	for k, v := range m { // want `stores new keys in m`
		delete(m, k)
		m[names[k]] = v
	}
}

func storesTwice(m map[int]string) {
	for k, v := range m { // want `stores new keys in m`
		m[k+1] = v
		m[k+2] = v
	}
}

type table struct{ rows map[int]int }

func (t *table) storesThroughPointer() {
	rows := &t.rows
	for k, v := range *rows { // want `stores new keys in \*rows`
		(*rows)[k*2] = v
		t.rows[k+1] = v
	}
}

// The moves would have the result of one order, and the calls that of another.
func movesAndEmits(m map[int]int, emit func(int)) {
	for k, v := range m { // want `stores new keys in m`
		delete(m, k)
		m[k+1] = v
		emit(v)
	}
}

// Likewise the winner and the calls.
func ranksAndEmits(m map[string]int, emit func(int)) (winner string) {
	most := 0
	for k, v := range m { // want `map order decides between entries that tie`
		if v > most {
			most, winner = v, k
		}
		emit(v)
	}
	return winner
}

// Visited last, an entry that blocks might be gone.
func deletesNeighbour(m map[int]int) bool {
	for k, v := range m { // want `deletes from m but can return early`
		if v < 0 {
			return false
		}
		delete(m, k)
		delete(m, k+1)
	}
	return true
}

func take(m map[string]int, k string) bool {
	if m[k] > 0 {
		return false
	}
	delete(m, k)
	return true
}

// The test itself deletes, and would do so for every entry that blocks.
func testDeletes(m, credits map[string]int) bool {
	for k := range m { // want `deletes from m but can return early`
		if take(credits, k) {
			return false
		}
		delete(m, k)
	}
	return true
}

// In a range over a function, go/ssa merges the jumps to one label. Removing
// only the first would leave the sweep partial.
func jumpsTwice(m map[string]int, finish func()) {
	for k, v := range maps.All(m) { // want `deletes from m but can stop early`
		if v < 0 {
			goto done
		}
		if k == "" || v > 9 {
			goto done
		}
		delete(m, k)
	}
	finish()
done:
}

// With the first exit mended, the quota would still leave arbitrary entries.
func sweepsSome(m map[string]int, limit int) {
	swept := 0
	for k, v := range m { // want `loop deletes from m but can return early`
		if v < 0 {
			return
		}
		delete(m, k)
		if swept++; swept == limit {
			break
		}
	}
}

var errFull = errors.New("full")

// Sorting all the keys would cost more than the few entries that fit.
func fillsBudget(m map[string]int, room int) error {
	for k := range m { // want `map order`
		if room -= len(k); room < 0 {
			return errFull
		}
		fmt.Println(k)
	}
	return nil
}

// A sort would settle for good which spelling wins.
func keepsOneSpelling(m map[string]string) (host string) {
	for k, v := range m { // want `map order`
		if fmt.Println(k); strings.EqualFold(k, "host") {
			host = v
		}
	}
	return host
}

// Two names can start at one place, and a sort would let the shorter win for good.
func replacesInTurn(m map[string]string, text string) string {
	var names []string
	for k := range m { // want `map order`
		names = append(names, k, k+"s")
	}
	slices.SortFunc(names, func(a, b string) int { return strings.Index(text, a) - strings.Index(text, b) })
	for _, name := range names {
		text = strings.Replace(text, name, m[name], 1)
	}
	return text
}

// The best entry would be that of one order, and the tickets those of another.
func bestWithTickets(m, tickets map[string]int, next func() int) (pick string) {
	best := 0
	for k, v := range m { // want `map order`
		if v > best {
			best, pick = v, k
		}
		tickets[k] = next()
	}
	return pick
}

// A test counts what is read before the error, and the bad key sorts first.
func ReadAll(m map[string]int) (read []string, err error) {
	for k, v := range m { // want `map order`
		if v < 0 {
			return read, errors.New("no answer")
		}
		read = append(read, k)
	}
	return read, nil
}

