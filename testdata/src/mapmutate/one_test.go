package mapmutate

import "testing"

// Any entry will do to make the fixture incomplete.
func spoil(t *testing.T, shares map[string]int) {
	for name, share := range shares {
		if share > 0 {
			t.Log("dropping", name)
			delete(shares, name)
			break
		}
	}
}
