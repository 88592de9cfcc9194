package loops

import (
	"errors"
	"io"
	"log"
	"maps"
	"sync"
)

var logger = log.New(io.Discard, "", 0)

func even(n int) (bool, error) {
	if n < 0 {
		return false, errors.New("negative")
	}
	return n%2 == 0, nil
}

func Verdict(m map[string]int) (bool, error) {
	for k, n := range m { // want FinishSweep
		done, err := even(n)
		if err != nil {
			return false, err
		}
		if done {
			delete(m, k)
		} else {
			return false, nil // exit
		}
	}
	return true, nil
}

func OtherResultAfter(m map[string]int) (int, error) {
	removed := 0
	// This comment stays with the loop.
	for k, n := range m { // want FinishSweep
		if n%2 != 0 {
			logger.Printf("waiting for %s", k)
			return removed, errors.New("not ready") // exit
		}
		delete(m, k)
		removed++
	} // So does this one.
	return 0, nil
}

func Busy(m map[string]int) bool {
	for k := range maps.Keys(m) { // want FinishSweep
		if m[k] > 2 {
			return true // exit
		}
		delete(m, k)
	}
	return false
}

func LabelGoes(m map[string]int) (busy bool) {
scan:
	for k, n := range maps.All(m) { // want FinishSweep
		switch n {
		case 1, 2:
			delete(m, k)
		default:
			busy = true
			break scan // exit
		}
	}
	return busy
}

func LabelStays(m map[string]int) {
scan:
	for k, n := range m { // want FinishSweep
		switch n {
		case 1:
			continue scan
		case 2:
			break scan // exit
		}
		delete(m, k)
	}
}

func InnerLoop(m map[string]int) bool {
	for k, n := range m { // want FinishSweep
		for _, d := range []int{2, 3} {
			if n == d {
				return false // exit
			}
		}
		delete(m, k)
	}
	return true
}

func AgreeingExits(m map[string]int) bool {
	for k, n := range m { // want FinishSweep
		if n == 1 {
			return false // exit
		}
		if n == 2 {
			// Not yet.
			return false // exit
		}
		delete(m, k)
	}
	return len(m) == 0
}

func OnceAfterLoop(m map[string]int) (retries int) {
	var mu sync.Mutex
	mu.Lock()
	for k, n := range m { // want FinishSweep
		if n < 3 {
			logger.Println("retrying for", k)
			retries++
			// The caller tries again.
			mu.Unlock()
			return retries // exit
		}
		delete(m, k)
	}
	mu.Unlock()
	return -1
}

func CounterBeforeBreak(m map[string]int) (stalls int) {
	for k, n := range m { // want FinishSweep
		if n < 3 {
			stalls++ // once a pass
			break    // exit
		}
		delete(m, k)
	}
	return stalls
}

func ExitEndsBody(m map[string]int) bool {
	for k, n := range m { // want FinishSweep
		done, _ := even(n)
		if done {
			delete(m, k)
			continue
		}
		return false // exit
	}
	return true
}

func ContinueOuter(m map[string]int) (clean int) {
rounds:
	for range 1 {
		for k, n := range m { // want FinishSweep
			if n < 3 {
				continue rounds // exit
			}
			delete(m, k)
		}
		clean++
	}
	return clean
}

func Goto(m map[string]int) (clean bool) {
	for k, n := range m { // want FinishSweep
		if n < 3 {
			goto out // exit
		}
		delete(m, k)
	}
	clean = true
out:
	return clean
}

func DeferSeesResult(m map[string]int) (ok bool, seen bool) {
	defer func() { seen = ok }()
	ok = true
	for k, n := range m { // want FinishSweep
		if n < 3 {
			ok = false
			return // exit
		}
		delete(m, k)
	}
	return
}

func NamesTaken(m map[string]int) bool {
	allDone, nextEntry := 1, 2
	for k, n := range m { // want FinishSweep
		for range nextEntry {
			if n == allDone {
				return false // exit
			}
		}
		delete(m, k)
	}
	return true
}

func ScratchVariables(m map[string]int) (bool, error) {
	var done bool
	var err error
	for k, n := range m { // want FinishSweep
		if done, err = even(n); err != nil {
			return false, err
		}
		if !done {
			return false, nil // exit
		}
		delete(m, k)
	}
	return true, nil
}

func twoLoops(a, b map[string][]int) error {
	for k, list := range a { // want FinishSweep
		for _, n := range list {
			if n > 0 {
				return io.EOF // exit
			}
		}
		delete(a, k)
	}
	for k, list := range b { // want FinishSweep
		for _, n := range list {
			if n > 0 {
				return io.ErrNoProgress // exit
			}
		}
		delete(b, k)
	}
	return nil
}

type job struct {
	mu   sync.Mutex
	busy bool
	done chan struct{}
}

type queue struct {
	jobs    map[[2]int]*job
	open    sync.Map
	stalled bool
}

func (q *queue) entryLock() bool {
	for id, j := range q.jobs { // want FinishSweep
		j.mu.Lock()
		if j.busy {
			j.mu.Unlock()
			return false // exit
		}
		j.mu.Unlock()
		delete(q.jobs, id)
	}
	return true
}

func (q *queue) poll() {
	for id, j := range q.jobs { // want FinishSweep
		select {
		case <-j.done:
			delete(q.jobs, id)
		default:
			q.stalled = true
			return // exit
		}
	}
}

func (q *queue) fetched(get func([2]int, *job) error) (bool, error) {
	for id := range q.jobs { // want FinishSweep
		var j job
		if err := get(id, &j); err != nil {
			return false, err
		}
		if j.busy {
			return false, nil // exit
		}
		delete(q.jobs, id)
	}
	return true, nil
}

func (q *queue) callbackFlag() bool {
	clean := true
	q.open.Range(func(k, v any) bool { // want FinishSweep
		if v == nil {
			clean = false
			return false // exit
		}
		q.open.Delete(k)
		return true
	})
	return clean
}

func (q *queue) callbackOnce(retry chan<- int) {
	q.open.Range(func(k, v any) bool { // want FinishSweep
		if v == nil {
			retry <- 1
			return false // exit
		}
		q.open.Delete(k)
		return true
	})
}

func generic[M ~map[K]V, K comparable, V any](m *M, ready func(V) bool) bool {
	for k, v := range *m { // want FinishSweep
		if !ready(v) {
			return false // exit
		}
		delete(*m, k)
	}
	return true
}

func callsInBothGuards(m map[string]int, known, ready func(string) bool) bool {
	for k := range m { // want FinishSweep
		if !known(k) {
			return false // exit
		}
		if !ready(k) {
			return false // exit
		}
		delete(m, k)
	}
	return true
}
