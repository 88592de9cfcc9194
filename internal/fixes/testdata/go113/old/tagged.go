//go:build go1.16
// +build go1.16

package old

import "sort"

var _ sort.Interface

func buildTagIsOlderThanSlices(m map[string]int) {
	for k := range m { // want SortKeys
		print(k)
	}
}
