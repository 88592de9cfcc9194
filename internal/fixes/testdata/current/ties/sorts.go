package ties

import (
	"slices"
	"sort"
)

type row struct {
	name string
	n    int
}

func Less(m map[string]int) []row {
	var rows []row
	for k, n := range m { // want TieBreakSort
		rows = append(rows, row{k, n})
	}
	sort.Slice(rows, func(i, j int) bool { return rows[i].n > rows[j].n }) // sort
	return rows
}

func KeysByValue(m map[string]int) []string {
	keys := make([]string, 0, len(m))
	for k := range m { // want TieBreakSort
		keys = append(keys, k)
	}
	sort.SliceStable(keys, func(i, j int) bool { // sort
		if len(keys[i]) != len(keys[j]) {
			return len(keys[i]) < len(keys[j])
		}
		return m[keys[i]] < m[keys[j]] // smallest first
	})
	return keys
}

func ThreeWay(m map[string]int) (names string) {
	rows := []*row{}
	for k, n := range m { // want TieBreakSort
		r := &row{n: n, name: k}
		rows = append(rows, r)
	}
	slices.SortFunc(rows, func(a, b *row) int { return b.n - a.n }) // sort
	for _, r := range rows {
		names += r.name
	}
	return names
}

func noKey(m map[string]int) (rows []row) {
	for _, n := range m { // want TieBreakSort: the elements do not hold the map's key
		rows = append(rows, row{n: n})
	}
	sort.Slice(rows, func(i, j int) bool { return rows[i].n > rows[j].n }) // sort
	return rows
}

func earlierElements(m map[string]int, rows []row) {
	for k, n := range m { // want TieBreakSort: the slice does not hold just one new element for each entry
		rows = append(rows, row{k, n})
	}
	sort.SliceStable(rows, func(i, j int) bool { return rows[i].n > rows[j].n }) // sort
}

func inconsistent(m map[string]int) (rows []row) {
	for k, n := range m { // want TieBreakSort: the comparator is not a plain chain of comparisons written in place
		rows = append(rows, row{k, n})
	}
	sort.Slice(rows, func(i, j int) bool { // sort
		if rows[i].n > rows[j].n {
			return true
		}
		return len(rows[i].name) < len(rows[j].name)
	})
	return rows
}

func total(m map[string]int) (rows []row) {
	for k, n := range m { // want TieBreakSort: the keys are compared already; make sure that every tie gets to that comparison
		rows = append(rows, row{k, n})
	}
	sort.Slice(rows, func(i, j int) bool { return rows[i].name > rows[j].name }) // sort
	return rows
}

func sortedBefore(m map[string]int) []string {
	var names []string
	for name := range m { // want TieBreakSort: the list is ordered or used before this sort; break the ties in the first sort
		names = append(names, name)
	}
	sort.Sort(sort.Reverse(sort.StringSlice(names)))
	sort.SliceStable(names, func(i, j int) bool { return m[names[i]] > m[names[j]] }) // sort
	return names
}

func sortedByEachColumn(m map[string]int, columns []int) (rows []row) {
	for k, n := range m { // want TieBreakSort: the list is sorted again and again, and a tie-break would undo the sort before; sort it by key first
		rows = append(rows, row{k, n})
	}
	for _, column := range columns {
		sort.SliceStable(rows, func(i, j int) bool { return rows[i].n%column < rows[j].n%column }) // sort
	}
	return rows
}
