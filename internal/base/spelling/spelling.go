// Package spelling finds the word that somebody meant.
package spelling

import (
	"cmp"
	"slices"
	"strings"
)

// Nearest returns the first of the words that are closest to word. There must be one.
func Nearest(word string, words []string) string {
	return slices.MinFunc(words, func(a, b string) int { return cmp.Compare(Distance(word, a), Distance(word, b)) })
}

// Distance counts the letters to add, drop or replace to turn a into b, case aside.
func Distance(a, b string) int {
	from, to := strings.ToLower(a), []rune(strings.ToLower(b))
	row := make([]int, len(to)+1) // the distances from a prefix of a to each prefix of b
	for j := range row {
		row[j] = j
	}
	for _, letter := range from {
		diagonal := row[0]
		row[0]++
		for j, other := range to {
			if letter != other {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(to)]
}
