package ties

import "time"

func Largest(m map[string]int) (best string) {
	most := 0
	for k, n := range m { // want TieBreak
		if n > most {
			best, most = k, n
		}
	}
	return best
}

func LastWins(m map[string]int) string {
	best, most := "", 4
	for k, n := range m { // want TieBreak
		if k != "b" && most <= n {
			best = k
			most = n
		}
	}
	return best
}

func HasDefault(m map[string]int) (string, string) {
	best, most := "none", 0
	for k, n := range m { // want TieBreak
		if n > most {
			best, most = k, n
		}
	}
	other, bound := "none", 4
	for k, n := range m { // want TieBreak
		if n > bound {
			other, bound = k, n
		}
	}
	return best, other
}

func equalsBound(m map[string]int) string {
	best, most := "0", 4
	for k, n := range m { // want TieBreak: nothing tells for sure whether an entry has won yet; add a flag for that, and compare the keys on a tie
		if n >= most {
			best, most = k, n
		}
	}
	return best
}

func shortest(m map[string]int) (best string) {
	for k := range m { // want TieBreak: nothing tells for sure whether an entry has won yet; add a flag for that, and compare the keys on a tie
		if best == "" || len(k) < len(best) {
			best = k
		}
	}
	return best
}

func newest(m map[int]time.Time) (id int, at time.Time) {
	for k, t := range m { // want TieBreak: nothing tells for sure whether an entry has won yet; add a flag for that, and compare the keys on a tie
		if t.After(at) {
			id, at = k, t
		}
	}
	return id, at
}

func evaluatedTwice(m map[string]int, score func(int) int) (best string, most int) {
	for k, n := range m { // want TieBreak: more is done for a new best entry than to record it; do that after the loop
		if score(n) > most {
			best, most = k, score(n)
		}
	}
	return best, most
}

func runnerUp(m map[string]int) (best, second string, most int) {
	for k, n := range m { // want TieBreak: the loop uses the best entry so far for something else; find the best in a loop of its own
		if n > most {
			second, best, most = best, k, n
		}
	}
	return best, second, most
}

func threshold(m map[string]int, limit int) (best string) {
	for k, n := range m { // want TieBreak: the condition is not one plain comparison with the best value so far; add the key as its last comparison
		if n > limit {
			best = k
		}
	}
	return best
}

func pointerKeys(m map[*int]int) (best *int, most int) {
	for k, n := range m { // want TieBreak: the keys are not strings or integers; sort them by something that tells them apart
		if n > most {
			best, most = k, n
		}
	}
	return best, most
}

func favourite(m map[string]int) (best string, most int) {
	for k, n := range m { // want TieBreak: the condition is not one plain comparison with the best value so far; add the key as its last comparison
		if n > most || n == most && k == "main" {
			best, most = k, n
		}
	}
	return best, most
}

func largestKey(m map[string]int) (best string) {
	for k := range m { // want TieBreak: the keys are compared already; make sure that every tie gets to that comparison
		if k > best {
			best = k
		}
	}
	return best
}

func Flagged(m map[string]int) (best string) {
	most, found := 0, false
	for k, n := range m { // want TieBreak
		if !found || n >= most {
			best, most, found = k, n, true
		}
	}
	return best
}

func newestByName(m map[string]time.Time) (name string, at time.Time) {
	for k, t := range m { // want TieBreak
		if t.After(at) {
			name, at = k, t
		}
	}
	return name, at
}
