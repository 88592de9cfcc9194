package ledger

import (
	"maps"
	"testing"
)

// This test fails about one run in eight.
func TestSettled(t *testing.T) {
	l := &Ledger{waiting: map[string]int{"january": 40, "february": 25}}
	if l.Settled(map[string]int{"january": 40}) {
		t.Error("settled although february is unpaid")
	}
	if want := (map[string]int{"february": 25}); !maps.Equal(l.waiting, want) {
		t.Errorf("waiting for %v, want %v", l.waiting, want)
	}
}
