package sorting

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// Each marked loop could be sorted and still pass its test, with harm to the program.
const declined = `package p

import "reflect"

func F(m map[string]int, floats map[float64]int, points map[[2]int]int, v reflect.Value) (kept []*int) {
	for k := range m { // changes its own map
		delete(m, k)
	}
	for k, n := range m { // changes its own map
		m[k+"x"] = n
	}
	for _, n := range m { // share the variable n
		kept = append(kept, &n)
	}
	for k := range floats { // NaN
		print(k)
	}
	for k := range points { // no order of their own
		print(k[0])
	}
	for it := v.MapRange(); it.Next(); { // not advanced by one plain loop
		it.Next()
	}
	return kept
}
`

func TestDeclined(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"go.mod": {Data: []byte("module p\n\ngo 1.21\n")}, "p.go": {Data: []byte(declined)}}); err != nil {
		t.Fatal(err)
	}
	file, err := Load(t.Context(), filepath.Join(dir, "p.go"), "")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(declined, "\n") {
		if _, reason, marked := strings.Cut(line, "// "); marked {
			column := 1 + max(strings.Index(line, "for"), strings.Index(line, "MapRange"))
			if _, err := file.SortKeys(i+1, column); err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("%s: got %v", line, err)
			}
		}
	}
}
