// Package oracle has one loop for each kind of disagreement that internal/oracle
// has found. It is analysed at the strict level.
package oracle

// An entry that is deleted and stored again may be visited again.
func storesAgain(m map[string]int) {
	for k, v := range m { // want `changes entries of m other than the current one`
		delete(m, k)
		m[k] = v + 1
	}
}

func storesInPlace(m map[string]int) {
	for k, v := range m {
		if v < 0 {
			delete(m, k)
			continue
		}
		m[k] = v + 1
	}
}

// Keys that differ can start alike.
func byInitial(m, out map[string]int) {
	for k, v := range m { // want `stores to one place for several entries`
		out[k[:1]] = v
	}
}

func byLowByte(m map[int]int, out map[byte]int) {
	for k, v := range m { // want `stores to one place for several entries`
		out[byte(k)] = v
	}
}

// What one entry reads, its neighbour writes.
func readsNeighbour(m, out map[int]int) {
	for k, v := range m { // want `depends on what it has done for earlier entries`
		out[k] = out[k+1] + v
	}
}

func readsOwnSlot(m, out map[int]int) {
	for k, v := range m {
		out[k+1] = out[k+1] + v
	}
}

// A maximum commutes, unless the maximum so far decides whether it is taken.
func guardedMaximum(m map[int]int) (best int) {
	for k, v := range m { // want `depends on what it has done for earlier entries`
		if v >= best {
			best = max(best, k)
		}
	}
	return best
}

type choice struct{ name string }

// The store is the last word on c.name, and comes from whichever entry is first.
func (c *choice) takeFirst(m map[string]int) {
	for k := range m { // want `map order decides which entry supplies the outcome`
		c.name = k
		return
	}
}
