package spelling

import "testing"

func TestDistance(t *testing.T) {
	for pair, want := range map[[2]string]int{
		{"", "key"}: 3, {"key", ""}: 3, {"Hash", "hash"}: 0, {"has", "hash"}: 1, {"ingore", "ignore"}: 2, {"kitten", "sitting"}: 3,
	} {
		if got := Distance(pair[0], pair[1]); got != want {
			t.Errorf("Distance(%q, %q) = %d, want %d", pair[0], pair[1], got, want)
		}
	}
}
