//go:build !emptyanalyzer

package main

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"testing"
)

// The baselines and directives of the first release go on silencing its findings,
// and none of them turns stale.
func TestFilesOfFirstRelease(t *testing.T) {
	for _, args := range [][]string{{"-baseline", "default.json"}, {"-strict", "-baseline", "strict.json"}, {"-baseline", "strict.json"}} {
		cmd := exec.CommandContext(t.Context(), tool, args...)
		cmd.Dir = filepath.Join("testdata", "released")
		if out, err := cmd.CombinedOutput(); err != nil || bytes.Contains(out, []byte("stale")) {
			t.Errorf("%v: %v\n%s", args, err, out)
		}
	}
	run(t, filepath.Join("testdata", "released"), 1, tool)
}
