package strict

import "log"

type listener struct {
	muted, closed bool
	inbox         chan string
}

func announce(listeners map[int]*listener, message string) {
	for id, l := range listeners { // want `loop over listeners stops at an entry that it skips`
		if l.muted {
			log.Printf("%d is muted", id)
			return
		}
		if l.closed {
			return
		}
		l.inbox <- message
	}
}

func collect(listeners map[int]*listener) (open []int) {
	for id, l := range listeners { // want `loop over listeners stops at an entry that it skips`
		if l.closed {
			break
		}
		open = append(open, id)
	}
	return open
}

type transfer struct {
	finished bool
	files    map[string]bool
}

// What is tested is a field of a copy, which is found by way of the entry.
func forgetFile(peers map[string]int, transfers map[int]transfer, file string) {
	for _, id := range peers { // want `loop over peers stops at an entry that it skips`
		copied := transfers[id]
		if copied.finished {
			return
		}
		delete(copied.files, file)
	}
}
