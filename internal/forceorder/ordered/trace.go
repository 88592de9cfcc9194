//go:build go1.21

package ordered

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"sync"
)

const (
	maxKeySetsPerLoop  = 500
	maxVisitsPerKeySet = 4
	maxKeysPerVisit    = 12
)

// A Visit records the order chosen for one run of a loop.
type Visit struct {
	Loop         string
	KeySet       uint64   // a hash of the keys, whatever their order
	Keys         []string // the first few, in order
	Len          int
	Added        bool // these entries were added while the loop ran
	Unrepeatable bool // some keys differ only in an address
}

// Target returns the key of [Plan.Loops] for the loop's runs over these keys.
func (v Visit) Target() string { return v.Loop + "#" + strconv.FormatUint(v.KeySet, 16) }

var traced struct {
	sync.Mutex
	orders map[string]map[uint64][]uint64 // hashes, by loop and key set
}

// trace records a visit unless the same one has been recorded. Each is written at
// once, so that a crash loses none and no test sees a file left open.
func trace(loop string, e entries, a arrangement, keySet uint64, added bool) {
	if current.Trace == "" || e.len == 0 {
		return
	}
	var order uint64
	if current.Brief {
		// All of a loop's visits count as the same, but for this one difference.
		if keySet = 0; a.unrepeatable {
			keySet = 1
		}
	} else {
		for _, r := range a.ranks {
			order = mix(hashText(order^r.number, r.text))
		}
	}

	traced.Lock()
	defer traced.Unlock()
	if traced.orders == nil {
		traced.orders = make(map[string]map[uint64][]uint64)
	}
	if traced.orders[loop] == nil {
		traced.orders[loop] = make(map[uint64][]uint64)
	}
	keySets := traced.orders[loop]
	seen := keySets[keySet]
	if slices.Contains(seen, order) || len(seen) == maxVisitsPerKeySet || seen == nil && len(keySets) == maxKeySetsPerLoop {
		return
	}
	keySets[keySet] = append(seen, order)

	visit := Visit{Loop: loop, KeySet: keySet, Len: e.len, Added: added, Unrepeatable: a.unrepeatable}
	for _, r := range a.ranks[:min(e.len, maxKeysPerVisit)] {
		visit.Keys = append(visit.Keys, describe(e.key(r.index)))
	}
	// A visit that cannot be written is dropped: tests may use up their file
	// descriptors or drop privileges, and must not fail on our account.
	if file, err := os.OpenFile(current.Trace, os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_ = json.NewEncoder(file).Encode(visit)
		_ = file.Close()
	}
}
