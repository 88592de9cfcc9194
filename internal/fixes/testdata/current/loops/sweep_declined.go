package loops

import (
	"fmt"
	"sync"
	"sync/atomic"

	"example.com/current/blog"
)

func resultNamesEntry(m map[string]int) error {
	for k, n := range m { // want FinishSweep: the result depends on which entry ends the loop
		if n > 0 {
			return fmt.Errorf("%s is not ready", k) // exit
		}
		delete(m, k)
	}
	return nil
}

func exitsDisagree(m map[string]int) bool {
	for k, n := range m { // want FinishSweep: the exits disagree, and which of them should win is for the author to say
		if n > 0 {
			return false // exit
		}
		if n < 0 {
			return true // exit
		}
		delete(m, k)
	}
	return true
}

func countsFirst(m map[string]int, seen *int) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		*seen++
		if n > 0 {
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func sendsEntry(m map[string]int, c chan string) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		if n > 0 {
			c <- k
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func keepsEntry(m map[string]int) (blocker string) {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		if n > 0 {
			blocker = k
			break // exit
		}
		delete(m, k)
	}
	return blocker
}

func deletesBlocker(m map[string]int) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		if n > 0 {
			delete(m, k)
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func mayDeleteBlocker(m map[string]int) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		if n > 1 {
			delete(m, k)
		}
		if n > 0 {
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func worksFirst(m map[string]int, work func(string) error) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		if err := work(k); err != nil {
			panic(err)
		}
		if n > 0 {
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func worksWithSameError(m map[string]int, work, test func(int) error) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		err := work(n)
		if err != nil {
			panic(err)
		}
		err = test(n)
		if err != nil {
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func worksInInnerLoop(m map[string]int, work func(int)) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		for i := range n {
			if i > 3 {
				return false // exit
			}
			work(i)
		}
		delete(m, k)
	}
	return true
}

func worksThenBreaksSwitch(m map[string]int, work func(int)) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		switch {
		case n > 5:
			work(n)
			if n > 6 {
				break
			}
			continue
		}
		if n > 0 {
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func printsProduct(m map[string]int) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		if n > 0 {
			fmt.Println(k)
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func receives(m map[string]int, c []chan int) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		select {
		case <-c[n]:
			return false // exit
		default:
		}
		delete(m, k)
	}
	return true
}

func guardCounts(m map[string]int, total *atomic.Int64) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		if total.Add(int64(n)) > 9 {
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func holdsLock(m map[string]int, mu *sync.Mutex) bool {
	for k, n := range m { // want FinishSweep: a lock taken for the entry is still held at the exit
		mu.Lock()
		if n > 0 {
			return false // exit
		}
		mu.Unlock()
		delete(m, k)
	}
	return true
}

func quota(m map[string]int) bool {
	used := 0
	for k, n := range m { // want FinishSweep: the exit's condition depends on what the loop has done so far
		if used > 9 {
			return false // exit
		}
		used += n
		delete(m, k)
	}
	return true
}

func looksAtOtherEntries(m map[string]string) bool {
	for k, n := range m { // want FinishSweep: the exit's condition depends on what the loop has done so far
		if _, ok := m[n]; ok {
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func errorBreak(m map[string]int) (ok bool, err error) {
	for k, n := range m { // want FinishSweep: another exit leads to the code after the loop, where the two could not be told apart
		if n < 0 {
			err = fmt.Errorf("bad %s", k)
			break
		}
		if n > 0 {
			return false, nil // exit
		}
		delete(m, k)
	}
	return err == nil, err
}

func assignedVariables(m map[string]int) (k string, n int) {
	for k, n = range m { // want FinishSweep: the loop's variables outlive it
		if n > 0 {
			break // exit
		}
		delete(m, k)
	}
	return k, n
}

func retried(m map[string]int) bool {
again:
	for k, n := range m { // want FinishSweep: a goto would jump over a new variable
		if n > 0 {
			return false // exit
		}
		delete(m, k)
	}
	if len(m) > 0 {
		goto again
	}
	return true
}

func jumpedOver(m map[string]int) bool {
	if m == nil {
		goto out
	}
	for k, n := range m { // want FinishSweep: a goto would jump over a new variable
		if n > 0 {
			return false // exit
		}
		delete(m, k)
	}
out:
	return true
}

func fallsThrough(m map[string]int, work func()) bool {
	for k, n := range m { // want FinishSweep: a switch on the way to the exit falls through
		switch n {
		case 1:
			work()
			fallthrough
		case 2:
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func trueRedeclared(m map[string]int, true bool) bool {
	for k, n := range m { // want FinishSweep: the name true is redeclared
		if n > 0 {
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func callbackResult(m *sync.Map) {
	m.Range(func(k, v any) bool { // want FinishSweep: the callback's result is not a constant
		return v == nil // exit
	})
}

func worksAfterGuard(m map[string]int, test, retry func(string) bool) bool {
	for k := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		if ok := test(k); !ok {
			ok = retry(k)
			println(ok)
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func drain(m map[string]int) func(func(string) bool) {
	return func(more func(string) bool) {
		for k := range m { // want FinishSweep: the caller has asked the loop to stop
			if !more(k) {
				return // exit
			}
			delete(m, k)
		}
	}
}

type Blogger struct{}

func (Blogger) Send(string) {}

func namedAlmostLikeLogger(m map[string]int, b Blogger) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		if n > 0 {
			b.Send(k)
			return false // exit
		}
		delete(m, k)
	}
	return true
}

func packageAlmostLikeLog(m map[string]int) bool {
	for k, n := range m { // want FinishSweep: what is done for an entry before the exit would be repeated for other entries
		if n > 0 {
			blog.Send(k)
			return false // exit
		}
		delete(m, k)
	}
	return true
}
