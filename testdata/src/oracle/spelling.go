package oracle

import "maps"

// The sweep is found whether the delete of a single key comes first or second.
func pinnedDeleteFirst(m map[string]int, stale string) bool {
	for k, v := range m { // want `deletes from m but can return early`
		if v < 0 {
			return false
		}
		if k == stale {
			delete(m, k)
		} else if v == 0 {
			delete(m, k)
		}
	}
	return true
}

// Nothing sees what is left of a private copy.
func sweepsCopy(m map[string]int) bool {
	own := maps.Clone(m)
	for k, v := range own {
		if v < 0 {
			return false
		}
		delete(own, k)
	}
	return true
}

// The break is found although a goto stands between it and its condition.
func breaksInElse(m, out map[string]int, finish func()) {
	for k, v := range m { // want `stops at an entry that it skips`
		if v > 0 {
			if v > 9 {
				goto done
			}
			out[k] = v
		} else {
			break
		}
	}
	finish()
done:
}

type set map[string]bool

func (s set) remove(items ...string) set {
	for _, item := range items {
		delete(s, item)
	}
	return s
}

// A variadic helper that is given only the key is about that entry alone.
func removesByHelper(s set) {
	for k, done := range s {
		if done {
			s.remove(k)
		}
	}
}

// The delete that the exit stands in for is found although another comes first.
func blockedDeleteSecond(m map[int]int, acked map[int]bool) bool {
	for k, v := range m { // want `deletes from m but can return early`
		if v == 0 {
			delete(m, k)
			continue
		}
		if _, ok := acked[k]; !ok {
			return false
		}
		delete(m, k)
	}
	return true
}

// The goto is not taken for the break that stands between it and its condition.
func jumpsInElse(m, out map[string]int, finish func()) {
	for k, v := range m { // want `can stop early`
		if v > 0 {
			out[k] = v
			if v > 9 {
				break
			}
		} else {
			goto done
		}
	}
	finish()
done:
}

// A break comes to the same with the loop's label as without.
func breaksBothWays(m map[string]int) {
scan:
	for k, v := range m {
		if k == "" {
			break
		}
		if v > 0 {
			break scan
		}
	}
}
