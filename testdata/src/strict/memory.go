package strict

import (
	"slices"
	"sort"
	"strings"
)

// This file has the memory that two iterations can share, and the folds that look like proofs.

type node struct {
	parent *node
	kids   []string
	level  int
	hits   int
}

func throughSecondPointer(nodes map[string]*node) {
	for name, n := range nodes { // want `two entries may lead to`
		n.parent.kids = append(n.parent.kids, name)
	}
	// reason: commutes
	for _, n := range nodes {
		n.parent.hits++
	}
	// reason: own-place
	for name, n := range nodes {
		n.kids = append(n.kids, name)
		n.level = 2 * n.level
	}
}

func readsAnotherEntry(nodes map[string]*node, root *node) {
	for _, n := range nodes { // want `two entries may lead to`
		n.level = n.parent.level + 1
	}
	for _, n := range nodes { // want `two entries may lead to`
		n.level += root.level
	}
}

func (n *node) depth() int { return n.parent.level + 1 }

func calleeReadsAnotherEntry(nodes map[string]*node) {
	for _, n := range nodes { // want `two entries may lead to`
		n.level = n.depth()
	}
}

func newNode(level int) *node { return &node{level: level} }

func fillsWhatItMakes(levels map[string]int, shared *node) map[string]*node {
	nodes := map[string]*node{}
	// reason: own-place
	for name, level := range levels {
		n := newNode(level)
		n.kids = append(n.kids, strings.ToUpper(name))
		nodes[name] = n
	}
	for _, level := range levels { // want `\[conflict\]`
		n := node{parent: shared}
		n.parent.level, n.hits = level, 1
	}
	return nodes
}

func pointersMayLeadToEqualKeys(m map[*string]int, out map[string]int) {
	for k, v := range m { // want `\[colliding-keys\]`
		out[*k] = v
	}
}

func minimum(m map[string]int) (a, b int) {
	for _, v := range m { // want `earlier entries`
		if a == 0 || v < a {
			a = v
		}
	}
	first := true
	// reason: commutes
	for _, v := range m {
		if first || v < b {
			b, first = v, false
		}
	}
	return a, b
}

func spreads(edges map[string]string, reached map[string]bool) {
	for from, to := range edges { // want `earlier entries`
		if reached[from] {
			reached[to] = true
		}
	}
	// reason: commutes
	for _, to := range edges {
		if !reached[to] {
			reached[to] = true
		}
	}
}

func groups(owners map[string]string) map[string]map[string]bool {
	byOwner := map[string]map[string]bool{}
	// reason: commutes
	for item, owner := range owners {
		if byOwner[owner] == nil {
			byOwner[owner] = map[string]bool{}
		}
		byOwner[owner][item] = true
	}
	return byOwner
}

func eitherKey(m map[string]int) int {
	for k, v := range m { // want `which entry supplies the outcome`
		if k == "a" || k == "b" {
			return v
		}
	}
	return 0
}

func sum[T int | float64](m map[string]T) (total T) {
	for _, v := range m { // want `floating-point`
		total += v
	}
	return total
}

func (n *node) report() { n.parent.kids = append(n.parent.kids, n.kids[0]) }

func calleeTakesValueFromReceiver(nodes map[*node]bool) {
	for n := range nodes { // want `two entries may lead to`
		n.report()
	}
}

func initialisesOnOtherPath(m map[string]int, totals map[bool]int) {
	for k, v := range m { // want `\[colliding-keys\]`
		if v == 0 {
			if _, ok := totals[k == ""]; !ok {
				totals[k == ""] = 100
			}
		} else {
			totals[k == ""] += v
		}
	}
}

func ring(m map[string]int) []string {
	last, i := make([]string, 3), 0
	for k := range m { // want `earlier entries`
		last[i%3] = k
		i++
	}
	sort.Strings(last)
	return last
}

func readByDeferredCall(m map[string]int, report func(int)) {
	last := 0
	defer func() { report(last) }()
	for _, v := range m { // want `which value stays`
		last = v
	}
}

func foldThroughPointers(sizes map[string]int, total, most *int) {
	// reason: commutes
	for _, size := range sizes {
		*total += size
		if size > *most {
			*most = size
		}
	}
}

func collectThroughPointer(names *[]string, sizes map[string]int) {
	for name := range sizes {
		*names = append(*names, name)
	}
}

func sortedAfterCollecting(sizes map[string]int) []string {
	var names []string
	collectThroughPointer(&names, sizes)
	slices.Sort(names)
	return names
}

func joinThroughPointer(line *string, sizes map[string]int) bool {
	for name := range sizes { // want `data in the map order of sizes`
		*line += name
	}
	return *line == "ab"
}
