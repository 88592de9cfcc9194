package review

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// An error is this sweep's only way to say "not yet".
func Migrated(waiting map[string]int, check func(tenant string, version int) error) error {
	for tenant, version := range waiting { // want `finish the loop.*\[partial-sweep\]`
		if err := check(tenant, version); err != nil {
			return err
		}
		delete(waiting, tenant)
	}
	return nil
}

func Idle(load map[string]int) string {
	for host, n := range load { // want `which entry supplies the outcome`
		if n < 10 {
			return host
		}
	}
	return ""
}

func Flags(options map[string]string) string {
	var flags []string
	for name, value := range options { // want `\[escape\]`
		flags = append(flags, "--"+name+"="+value)
	}
	return strings.Join(flags, " ")
}

func Fold(headers map[string]string) map[string]string {
	folded := map[string]string{}
	for name, value := range headers { // want `\[colliding-keys\]`
		folded[strings.ToLower(name)] = value
	}
	return folded
}

func BySection(settings map[string]string) map[string]string {
	last := map[string]string{}
	for name, value := range settings { // want `\[colliding-keys\]`
		last[strings.Split(name, ".")[0]] = value
	}
	return last
}

func Unflatten(flat map[string]any) map[string]any {
	root := map[string]any{}
	for name, value := range flat { // want `\[conflict\]`
		parts, node := strings.Split(name, "/"), root
		for i := 0; i < len(parts)-1; i++ {
			child, ok := node[parts[i]].(map[string]any)
			if !ok {
				child = map[string]any{}
				node[parts[i]] = child
			}
			node = child
		}
		node[parts[len(parts)-1]] = value
	}
	return root
}

// The entry that goes may be the new one.
func Remember(cache map[string]int, key string, limit int) {
	cache[key] = 1
	if len(cache) > limit {
		for victim := range cache { // want `\[change-and-exit\]`
			delete(cache, victim)
			break
		}
	}
}

type Result struct {
	Runner      string
	Time, Score int
}

// The second comparison shows that times tie.
func Podium(results map[string]Result) (all []Result) {
	for _, r := range results { // want `\[tied-ranking\]`
		all = append(all, r)
	}
	slices.SortFunc(all, func(a, b Result) int { return cmp.Or(a.Time-b.Time, b.Score-a.Score) })
	return all
}

func Timeout(options map[string]int) (timeout int) {
	for name, value := range options { // want `settle which should win`
		switch name {
		case "timeout":
			timeout = value
		case "deadline":
			timeout = value
		}
	}
	return timeout
}

func ByPosition(m map[int]Result) (hits []Result) {
	for _, h := range m { // want `has a comparator that is no ordering`
		hits = append(hits, h)
	}
	sort.Slice(hits, func(i, j int) bool { return hits[i].Time < hits[j].Time || hits[i].Score < hits[j].Score })
	return hits
}
