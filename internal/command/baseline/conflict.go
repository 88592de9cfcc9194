package baseline

import (
	"bytes"
	"regexp"
)

// conflict matches what git leaves in a file that it could not merge. The part
// after ||||||| is there only in the styles diff3 and zdiff3.
var conflict = regexp.MustCompile(`(?ms)^<{7} .*?\n(?P<ours>.*?)(?:^\|{7} .*?)?^={7}\r?\n(?P<theirs>.*?)^>{7} .*?$`)

// looseComma matches the comma that one side can be left with, if the other has removed the last entry.
var looseComma = regexp.MustCompile(`(?m),(\s*^\s*\])`)

func hasConflictMarker(data []byte) bool { return bytes.Contains(data, []byte("\n<<<<<<< ")) }

// parseConflicted returns a baseline that accepts what either side of a merge does.
func parseConflicted(data []byte) (Baseline, error) {
	merged := Baseline{Version: version}
	inMerged := map[Entry]int{} // equal entries accept one finding each
	for _, side := range []string{"${ours}", "${theirs}"} {
		b, err := parse(looseComma.ReplaceAll(conflict.ReplaceAll(data, []byte(side)), []byte("$1")))
		if err != nil {
			return Baseline{}, err
		}
		inSide := map[Entry]int{}
		for _, e := range b.Findings {
			if inSide[e]++; inSide[e] > inMerged[e] {
				inMerged[e]++
				merged.Findings = append(merged.Findings, e)
			}
		}
	}
	return merged, nil
}
