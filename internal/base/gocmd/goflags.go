package gocmd

import (
	"fmt"
	"strings"
)

// SplitFlags splits the value of GOFLAGS as the go command does: quotes count
// only around a whole flag, and nothing is escaped within them.
func SplitFlags(value string) ([]string, error) {
	const space = " \t\r\n"
	var flags []string
	for rest := strings.TrimLeft(value, space); rest != ""; rest = strings.TrimLeft(rest, space) {
		if quote := rest[:1]; quote == `"` || quote == "'" {
			flag, after, closed := strings.Cut(rest[1:], quote)
			if !closed {
				return nil, fmt.Errorf("in GOFLAGS: unterminated %s string", quote)
			}
			flags, rest = append(flags, flag), after
			continue
		}
		end := strings.IndexAny(rest, space)
		if end < 0 {
			end = len(rest)
		}
		flags, rest = append(flags, rest[:end]), rest[end:]
	}
	return flags, nil
}
