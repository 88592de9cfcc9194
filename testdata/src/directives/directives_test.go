package directives

import "testing"

// The directive on the loop says nothing about this test.
func TestLineAbove(t *testing.T) {
	m := map[string]bool{"a": true, "b": false}
	LineAbove(m)
	if len(m) != 1 { // want `flaky assertion: LineAbove leaves m`
		t.Error(m)
	}
}
