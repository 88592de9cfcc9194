package orderleak

import (
	"strings"
	"time"

	"example.com/fixtures/orderleak/lib"
)

func winner(votes map[string]int) string {
	best, most := "", 0
	for name, n := range votes { // want `map order decides between entries that tie`
		if n > most {
			best, most = name, n
		}
	}
	return best
}

func winnerByName(votes map[string]int) string {
	best, most := "", 0
	for name, n := range votes {
		if n > most || n == most && name < best {
			best, most = name, n
		}
	}
	return best
}

// No two regions answer in the same number of nanoseconds.
func nearest(latency map[string]time.Duration) string {
	best, least := "", time.Hour
	for region, d := range latency {
		if d < least {
			best, least = region, d
		}
	}
	return best
}

// Two names cannot both have a majority.
func elected(votes map[string]int, quorum int) string {
	best, most := "", 0
	for name, n := range votes {
		if n > most {
			best, most = name, n
		}
	}
	if most < quorum {
		return ""
	}
	return best
}

// The caller gets the count, to hold against its quorum.
func commonest(votes map[string]int) (best string, most int) {
	for name, n := range votes {
		if n > most {
			best, most = name, n
		}
	}
	return best, most
}

// Only one name gets past the quorum, in the loop or after it.
func electedEarly(votes map[string]int, quorum int) string {
	best, most := "", 0
	for name, n := range votes {
		if n >= quorum && n > most {
			best, most = name, n
		}
	}
	return best
}

func electedLate(votes map[string]int, quorum int) (string, bool) {
	best, most := "", 0
	for name, n := range votes {
		if n > most {
			best, most = name, n
		}
	}
	return best, votes[best] >= quorum
}

type replica struct{ weight, offset int }

func heaviest(replicas map[string]replica) string {
	best, most := "", 0
	for name, r := range replicas { // want `map order decides between entries that tie`
		if r.weight > most {
			best, most = name, r.weight
		}
	}
	return best
}

// Any replica that is furthest along will do.
func freshest(replicas map[string]replica) string {
	best, most := "", 0
	for name, r := range replicas {
		if r.offset > most {
			best, most = name, r.offset
		}
	}
	return best
}

// The numbers only pick slots in a list.
func slots(peers map[string]bool, work func(*int)) {
	slot, next := map[string]int{}, 0
	for peer := range peers {
		slot[peer] = next
		next++
	}
	results := make([]int, next)
	for peer := range peers {
		work(&results[slot[peer]])
	}
}

// Any of the least used entries may go.
func evict(uses map[string]int) {
	coldest, fewest := "", 1<<30
	for k, n := range uses {
		if n < fewest {
			coldest, fewest = k, n
		}
	}
	delete(uses, coldest)
}

func respell(text string, swaps map[string]string) string {
	for from, to := range swaps { // want `each replacement from swaps rewrites the result of the one before`
		text = strings.ReplaceAll(text, from, to)
	}
	return text
}

type dialect struct{ keywords map[string]string }

// The table is the package's own.
func (d dialect) translate(text string) string {
	for from, to := range d.keywords {
		text = strings.ReplaceAll(text, from, to)
	}
	return text
}

func escape(text string) string {
	for from, to := range map[string]string{"<": "&lt;", "&": "&amp;"} { // want `each replacement from a map`
		text = strings.ReplaceAll(text, from, to)
	}
	return text
}

func independent(text string) string {
	for from, to := range map[string]string{"\t": " ", "\r": ""} {
		text = strings.ReplaceAll(text, from, to)
	}
	return text
}

func placeholders(text string, values map[string]string) string {
	for name, value := range values {
		text = strings.ReplaceAll(text, "{"+name+"}", value)
	}
	return text
}

func number(symbols map[string]bool) map[string]int {
	codes, next := map[string]int{}, 0
	for symbol := range symbols { // want `loop numbers the entries of symbols in map order`
		codes[symbol] = next
		next++
	}
	return codes
}

// The numbers are positions in the list.
func intern(symbols map[string]bool) (list []string, position map[string]int) {
	position = map[string]int{}
	next := 0
	for symbol := range symbols {
		position[symbol] = next
		list = append(list, symbol)
		next++
	}
	return list, position
}

var (
	sizes  = map[string]int{"s": 1, "small": 1, "large": 3}
	colors = map[string]int{"red": 1, "blue": 2}

	sizeNames  = lib.Invert(sizes) // want `sizes is inverted although "s" and "small" have the same value`
	colorNames = lib.Invert(colors)
)

func init() {
	for name, size := range sizes { // want `sizes is inverted`
		sizeNames[size] = name
	}
}
