//go:build !emptyanalyzer

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The baselines and directives of each release go on silencing its findings,
// and none of them turns stale.
func TestFilesOfReleases(t *testing.T) {
	dir := filepath.Join("testdata", "released")
	for _, release := range []string{"3ade89b", "d050277"} {
		usual, strict := "default-"+release+".json", "strict-"+release+".json"
		for _, args := range [][]string{{"-baseline", usual}, {"-strict", "-baseline", strict}, {"-baseline", strict}} {
			cmd := exec.CommandContext(t.Context(), tool, args...)
			cmd.Dir = dir
			if out, err := cmd.CombinedOutput(); err != nil || bytes.Contains(out, []byte("stale")) {
				t.Errorf("%v: %v\n%s", args, err, out)
			}
		}
	}
	run(t, dir, 1, tool)
}

const releasedFixtures = "fixtures-d050277.txtar"

// Whichever check and level a loop has now, the entry that was written for it accepts it.
func TestStrictBaselineOfFixtures(t *testing.T) {
	dir := extract(t, t.TempDir(), releasedFixtures)
	accepted := strings.Fields(string(must(os.ReadFile(filepath.Join(dir, "reported.txt")))))
	reportedAgain := func(args ...string) (findings []string) {
		cmd := exec.CommandContext(t.Context(), tool, append(args, "work")...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if status := cmd.ProcessState.ExitCode(); status != 0 && status != 1 {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		for line := range strings.Lines(string(out)) {
			if position, _, _ := strings.Cut(line, ": "); slices.Contains(accepted, filepath.ToSlash(position)) {
				findings = append(findings, line)
			}
		}
		return findings
	}
	if n := len(reportedAgain("-strict")); n < len(accepted)/2 {
		t.Fatalf("only %d of the %d places are reported without the baseline", n, len(accepted))
	}
	if findings := reportedAgain("-strict", "-baseline", "strict.json"); len(findings) > 0 {
		t.Errorf("the baseline no longer accepts:\n%s", strings.Join(findings, ""))
	}
}
