package orderleak

import (
	"fmt"
	"strings"

	"example.com/fixtures/orderleak/lib"
)

func winner(votes map[string]int) string {
	best, most := "", 0
	// reason: best-by-count
	for name, n := range votes { // want `\[tied-maximum\]`
		if n > most {
			best, most = name, n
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

type dialect struct{ Keywords map[string]string }

// The table is set up once, by somebody who knows what it is for.
func (d dialect) translate(text string) string {
	for from, to := range d.Keywords {
		text = strings.ReplaceAll(text, from, to)
	}
	return text
}

func escape(text string) string {
	// reason: entries-clash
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

func number(symbols map[string]bool) string {
	codes, next := map[string]int{}, 0
	// reason: numbers-shown
	for symbol := range symbols { // want `loop numbers the entries of symbols in map order`
		codes[symbol] = next
		next++
	}
	return fmt.Sprintf("var codes = %#v", codes)
}

// The numbers are handles, and any will do.
func allocate(handles map[string]int, next int) {
	for name := range handles {
		handles[name] = next
		next++
	}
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

func longestMatch(patterns map[string]bool, matches func(string) bool) (best string) {
	longest := 0
	for pattern := range patterns {
		if matches(pattern) && len(pattern) > longest {
			best, longest = pattern, len(pattern)
		}
	}
	return best
}
