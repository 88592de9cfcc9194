// Package flat is a dependency whose lists are more than the elements of a map,
// though their names do not say so.
package flat

type Labels map[string]string

func (l Labels) ToSlice() (pairs []string) {
	for k, v := range l {
		pairs = append(pairs, k, v)
	}
	return pairs
}

func (l Labels) List() []string {
	lines := []string{"NAME"}
	for k := range l {
		lines = append(lines, k)
	}
	return lines
}
