package ledger

import "testing"

func TestSettled(t *testing.T) {
	l := &Ledger{Waiting: map[string]int{"january": 40, "february": 25}}
	if l.Settled(map[string]int{"january": 40}) {
		t.Error("settled although february is unpaid")
	}
	if len(l.Waiting) != 1 {
		t.Errorf("waiting for %v", l.Waiting)
	}
}
