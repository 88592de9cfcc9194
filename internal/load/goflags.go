package load

import (
	"errors"
	"fmt"
	"strings"
)

// SplitGOFLAGS splits the value of GOFLAGS as the go command does: quotes count
// only around a whole flag, and nothing is escaped within them.
func SplitGOFLAGS(goflags string) ([]string, error) {
	const space = " \t\r\n"
	var flags []string
	for rest := strings.TrimLeft(goflags, space); rest != ""; rest = strings.TrimLeft(rest, space) {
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

// checkGOFLAGS refuses an overlay: go list would describe its files, while the
// analysis and the fixes use those on disk.
func checkGOFLAGS(goflags string) error {
	flags, err := SplitGOFLAGS(goflags)
	if err != nil {
		return err
	}
	overlay := ""
	for _, flag := range flags {
		if name, value, _ := strings.Cut(flag, "="); name == "-overlay" || name == "--overlay" {
			overlay = value
		}
	}
	if overlay != "" {
		return errors.New("-overlay in GOFLAGS is not supported, because mapmutcheck analyses the files on disk")
	}
	return nil
}
