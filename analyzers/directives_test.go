package analyzers_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mapmutcheck/mapmutcheck/analyzers"
)

func TestMisspeltAndMisplaced(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, fixtures(t), analyzers.Analyzer, "./misspelt")
}

func TestUnordered(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, fixtures(t), configured(t, analyzers.Options{Strict: true}), "./unordered/...")
}
