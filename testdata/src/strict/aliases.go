package strict

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
)

// This file has memory that goes by two names, and values that only look the same.

type config struct {
	values map[string]string
}

func secondNameInStruct(refs map[string]string) *config {
	values := map[string]string{}
	c := &config{values: values}
	for name, ref := range refs { // want `loop over refs`
		c.values[name] = values[ref] + "/"
	}
	return c
}

func secondNameByBranch(refs map[string]string, locals, globals map[string]int, export bool) {
	dst := locals
	if export {
		dst = globals
	}
	for name, ref := range refs { // want `loop over refs`
		dst[name] = globals[ref]
	}
}

func secondNameByManyBranches(refs map[string]string, scopes [4]map[string]int, globals map[string]int, depth int) {
	dst := globals
	if depth > 0 {
		dst = scopes[0]
	}
	if depth > 1 {
		dst = scopes[1]
	}
	if depth > 2 {
		dst = scopes[2]
	}
	if depth > 3 {
		dst = scopes[3]
	}
	for name, ref := range refs { // want `loop over refs`
		dst[name] = globals[ref]
	}
}

func secondNameAfterTheLoop(c *config, prefix string) {
	renamed := map[string]string{}
	// reason: own-place
	for name, value := range c.values {
		renamed[prefix+name] = value
	}
	c.values = renamed
}

func keyAtTwoLevels(costs map[string]map[string]int, links map[string]setting) {
	for from, to := range links { // want `loop over links`
		costs[from][to.name] = to.rank
		costs[to.name][from] = to.rank
	}
}

func keyAtOneLevel(groups map[string]map[string]int, members map[string]setting) {
	// reason: own-place
	for name, group := range members {
		groups[group.name][name] = group.rank
	}
}

func appendToSharedGroup(base map[string][]string, languages map[string]string) map[string][]string {
	commands := map[string][]string{}
	for file, language := range languages { // want `loop over languages`
		commands[file] = append(base[language], file)
	}
	return commands
}

func firstGetsPastFilter(nodes map[string]node) (least int) {
	found := false
	for _, n := range nodes { // want `loop over nodes`
		if !found || n.hits > 0 && n.level < least {
			least, found = n.level, true
		}
	}
	return least
}

func twoSetsOfSeen(pairs map[string]node) (matched int) {
	levels, hits := map[int]bool{}, map[int]bool{}
	for _, n := range pairs { // want `loop over pairs`
		if !levels[n.level] && !hits[n.hits] {
			levels[n.level], hits[n.hits] = true, true
			matched++
		}
	}
	return matched
}

func refilledByLibrary(c *config, data []byte) (text string) {
	if len(c.values) == 0 {
		_ = json.Unmarshal(data, &c.values)
		for name := range c.values { // want `c.values`
			text += name
		}
	}
	return text
}

func addToWhatIsThere(costs map[string]int, loads []int) {
	i := 0
	for _, cost := range costs { // want `loop over costs`
		loads[i] += cost
		i++
	}
	slices.Sort(loads)
}

func twoPinnedExits(m map[string]int, wanted string) int {
	for k, v := range m { // want `loop over m`
		if k == wanted {
			return v
		}
		if k == "default" {
			return v
		}
	}
	return 0
}

type report struct {
	to    io.Writer
	lines []string
}

func (r *report) Write([]byte) (int, error) { return fmt.Fprint(r.to, r.lines) }

func usedByMethodNamedWrite(m map[string]int, to io.Writer) int {
	var keys []string
	for k := range m { // want `map order of m`
		keys = append(keys, k)
	}
	_, _ = (&report{to, keys}).Write(nil)
	slices.Sort(keys)
	return len(keys)
}

func compactedAfterRenaming(m map[string]int, rename map[string]string) int {
	var keys []string
	for k := range m { // want `map order of m`
		keys = append(keys, k)
	}
	for i, key := range keys {
		keys[i] = rename[key]
	}
	return len(slices.Compact(keys))
}
