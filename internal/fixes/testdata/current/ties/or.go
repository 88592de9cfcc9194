package ties

import (
	order "cmp"
	. "slices"
)

func Or(m map[string]int) (rows []row) {
	for k, n := range m { // want TieBreakSort
		rows = append(rows, row{k, n})
	}
	SortFunc(rows, func(a, b row) int { // sort
		return order.Or(
			order.Compare(a.n%2, b.n%2), // even first
			order.Compare(a.n, b.n),     // then small
		)
	})
	return rows
}

func dotImport(m map[int]bool) (list []int) {
	for k := range m { // want SortKeys
		list = append(list, k)
	}
	return list
}
