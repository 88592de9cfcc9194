// Package display words and escapes text for a terminal.
package display

import (
	"fmt"
	"strings"
	"unicode"
)

// Printable replaces the characters that could forge a line of output or drive
// a terminal with Go escapes. Messages quote source text, which can hold any.
func Printable(s string) string {
	var out strings.Builder
	for _, c := range s {
		switch {
		case c == '\t' || !unicode.In(c, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			out.WriteRune(c)
		case c < 0x80:
			fmt.Fprintf(&out, `\x%02x`, c)
		default:
			fmt.Fprintf(&out, `\u%04x`, c)
		}
	}
	return out.String()
}

// PrintableLines is [Printable] for text that may have several lines.
func PrintableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Printable(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

// Count returns "1 loop" or "2 loops".
func Count(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return fmt.Sprintf("%d %s", n, plural)
}
