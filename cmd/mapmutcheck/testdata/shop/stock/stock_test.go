package stock

import "testing"

func TestClearEmpty(t *testing.T) {
	s := &Shelf{Items: map[string]int{"tea": 0, "rice": 2}}
	s.ClearEmpty()
	if len(s.Items) != 1 {
		t.Errorf("left %v", s.Items)
	}
}
