package outcome

import (
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/lazyregexp"
)

// A spot is a place in the usual text where another can differ from it.
type spot struct {
	line, word int  // word is wholeLine if lines come and go
	before     bool // the place is the gap before that line or word
}

const wholeLine = -1

// spots are the places that hold noise.
type spots map[spot]bool

func (s spots) learn(usual, other string) {
	merge(usual, other, func(at spot) bool {
		s[at] = true
		return true
	})
}

// cover returns other with the usual text in each of the spots.
func (s spots) cover(usual, other string) string {
	return merge(usual, other, func(at spot) bool {
		// A line that comes and goes can also come back changed, or as its neighbour.
		return s[at] || s[spot{line: at.line, word: wholeLine}] ||
			at.word == wholeLine && at.before && s[spot{line: at.line - 1, word: wholeLine}]
	})
}

// A time of day or a decimal fraction is one word, so that the minutes are set aside
// as soon as the seconds have been seen to change.
var (
	word       = lazyregexp.New(`(?s)(?:\d[.:]\d(?:[.:]\d)*|[\pL\pN])+|.`)
	withDigits = lazyregexp.New(`[\pL\pN]*\d(?:[.:]\d|[\pL\pN])*`)
)

// shape blanks the words that are most likely to be noise, so that a line is paired
// with its counterpart even if every line has a time stamp.
func shape(text string) string { return withDigits().ReplaceAllString(text, "0") }

// merge returns other, but with the usual text wherever they differ and revert says so.
func merge(usual, other string, revert func(spot) bool) string {
	if usual == other {
		return usual
	}
	lines := func(text string) []string { return slices.Collect(strings.Lines(text)) }
	revertLine := func(line int, before bool) bool { return revert(spot{line, wholeLine, before}) }
	return mergeParts(lines(usual), lines(other), revertLine, func(line int, usual, other string) string {
		revertWord := func(word int, before bool) bool { return revert(spot{line, word, before}) }
		return mergeParts(word().FindAllString(usual, -1), word().FindAllString(other, -1), revertWord, func(word int, usual, other string) string {
			if revertWord(word, false) {
				return usual
			}
			return other
		})
	})
}

// mergeParts is [merge] for lines or words. It leaves to mergePair each part that has
// a counterpart which is not the same.
func mergeParts(usual, other []string, revert func(i int, before bool) bool, mergePair func(i int, usual, other string) string) string {
	var out strings.Builder
	for _, run := range align(usual, other) {
		a, b := usual[run.a0:run.a1], other[run.b0:run.b1]
		if len(a) == len(b) {
			for i := range a {
				if a[i] == b[i] {
					out.WriteString(a[i])
				} else {
					out.WriteString(mergePair(run.a0+i, a[i], b[i]))
				}
			}
			continue
		}
		reverted := len(a) > 0 || revert(run.a0, true)
		for i := range a {
			reverted = revert(run.a0+i, false) && reverted // revert must hear of each
		}
		if reverted {
			b = a
		}
		out.WriteString(strings.Join(b, ""))
	}
	return out.String()
}
