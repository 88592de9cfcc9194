package forceorder

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
)

func TestImpact(t *testing.T) {
	root := filepath.Join(t.TempDir(), "testdata", ".m") // which are no names of the project's own
	roots := []*gocmd.Package{
		{ImportPath: "lib", EmbedPatterns: []string{"all:assets", "*.tmpl"}},
		{ImportPath: "lib/inner"},
		{ImportPath: "user"},
		{ImportPath: "apart"},
	}
	for _, p := range roots {
		p.Dir = filepath.Join(root, p.ImportPath)
	}
	listed := append([]*gocmd.Package{{ImportPath: "user.test", Dir: roots[2].Dir, Deps: []string{"lib", "user"}}}, roots...)
	for changed, want := range map[string]string{
		"lib/lib.go":              "lib user",
		"lib/lib.h":               "lib user",
		"lib/page.tmpl":           "lib user",
		"lib/assets/deep/gone.md": "lib user",
		"lib/lib_test.go":         "lib",
		"lib/golden.txt":          "lib",
		"lib/testdata/m/go.mod":   "lib lib/inner",
		"unlisted/x.go":           "",
		"docs/guide.md":           "",
		".github/workflows/a.yml": "",
		"go.sum":                  "lib lib/inner user apart",
		"fixtures/data.json":      "lib lib/inner user apart",
	} {
		im := newImpact([]string{filepath.Join(root, changed)}, root, listed)
		var got []string
		for _, p := range roots {
			if im.affects(p) {
				got = append(got, p.ImportPath)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", changed, got, want)
		}
	}
}
