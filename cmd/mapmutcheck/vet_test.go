package main

import (
	"bytes"
	"flag"
	"path/filepath"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
)

var compareWithVet = flag.Bool("compare-with-vet", false, "compare with go vet on the fixtures and the standard library, which takes minutes")

// The command and go vet pass on types and facts by different means, so only a
// comparison shows that the analysis sees the same in both.
func TestSameAsVetEverywhere(t *testing.T) {
	if !*compareWithVet {
		t.Skip("needs -compare-with-vet")
	}
	dir := must(filepath.Abs(filepath.Join("..", "..", "testdata", "src")))
	skipCompiler := must(filepath.Abs(filepath.Join("testdata", "skip-compiler")))
	for _, test := range []struct{ name, pattern string }{{"fixtures", "./..."}, {"std", "std"}} {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv("GOCACHE", t.TempDir()) // it fills with empty objects
			want := diagnostics(t, dir, run(t, dir, 0, "go", "vet", "-toolexec="+skipCompiler, "-vettool="+tool, "-json", "-strict", test.pattern))

			t.Setenv("GOMAXPROCS", "8")
			t.Setenv("MAPMUTCHECK_CACHE", t.TempDir())
			first := run(t, dir, 1, tool, "-json", "-strict", test.pattern)
			if diff := gocmp.Diff(want, diagnostics(t, dir, first)); diff != "" {
				t.Errorf("(-go vet +standalone):\n%s", diff)
			}

			t.Setenv("GOMAXPROCS", "1")
			t.Setenv("MAPMUTCHECK_CACHE", t.TempDir())
			if second := run(t, dir, 1, tool, "-json", "-strict", test.pattern); !bytes.Equal(first, second) {
				t.Errorf("(-eight processors +one):\n%s", gocmp.Diff(string(first), string(second)))
			}
		})
	}
}
