// Package list has loops whose order ends in another package.
package list

func Names(m map[string]int) (names []string) {
	for name := range m {
		names = append(names, "-"+name)
	}
	return names
}
