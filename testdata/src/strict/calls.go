package strict

import (
	"fmt"
	"time"
)

type journal struct{ lines []string }

func (j *journal) LogEntry(line string) { j.lines = append(j.lines, line) }
func (j *journal) Lock(name string)     { j.lines = append(j.lines, name) }

func KeepsWhatItLogs(j *journal, m map[string]int) {
	for k := range m { // want `\[escape\]`
		j.LogEntry(k)
	}
}

func KeepsWhatItLocks(j *journal, m map[string]int) {
	for k := range m { // want `\[escape\]`
		j.Lock(k)
	}
}

func appendAtMostThree(list []string, s string) []string {
	if len(list) == 3 {
		return list
	}
	return append(list, s)
}

func cappedBeforeItIsCounted(m map[string]int) bool {
	var list []string
	for k := range m { // want `\[conflict\]`
		list = appendAtMostThree(list, k)
	}
	return len(list) > 0 && list[0] == "a"
}

func handsOutResults(m, out map[string]int, next func() int) {
	for k := range m { // want `\[conflict\]`
		out[k] = next()
	}
}

type emitter interface{ Emit(string) }

func emitsThroughGetter(m map[string]int, c interface{ Sink() emitter }) {
	for k := range m { // want `\[conflict\]`
		c.Sink().Emit(k)
	}
}

func double(n int) int { return 2 * n }

func computesResults(m, out map[string]int) {
	// reason: own-place
	for k, v := range m {
		out[k] = double(v)
	}
}

func cutsKeys(m, out map[string]int) {
	for k, v := range m { // want `\[colliding-keys\]`
		out[k[:1]] = v
	}
	for k, v := range m { // want `\[colliding-keys\]`
		out[fmt.Sprintf("%.1s", k)] = v
	}
	// reason: own-place
	for k, v := range m {
		out[fmt.Sprintf("old/%s", k)] = v
	}
}

func sweepsUntilDeadline(m map[string]bool, deadline time.Time) {
	for k, done := range m { // want `\[partial-sweep\]`
		if time.Now().After(deadline) {
			return
		}
		if done {
			delete(m, k)
		}
	}
}
