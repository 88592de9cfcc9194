package oracle

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mapmutcheck/mapmutcheck/analyzers"
)

// TestFixtures checks the loops that stand for past disagreements.
func TestFixtures(t *testing.T) {
	strict, err := analyzers.New(analyzers.Options{Strict: true})
	if err != nil {
		t.Fatal(err)
	}
	dir, err := filepath.Abs(filepath.Join("..", "..", "testdata", "src"))
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range analysistest.Run(t, dir, strict, "./oracle") {
		for _, d := range result.Action.Diagnostics {
			if at := result.Action.Package.Fset.Position(d.Pos); filepath.Base(at.Filename) == "declined.go" && d.SuggestedFixes != nil {
				t.Errorf("%s: the fix is not declined", at)
			}
		}
	}
}
