package forceorder_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestReplayInDocs runs the replay that the manual shows, which holds the example's loop to its place.
func TestReplayInDocs(t *testing.T) {
	root := filepath.Join("..", "..")
	page, err := os.ReadFile(filepath.Join(root, "docs", "run.md"))
	if err != nil {
		t.Fatal(err)
	}
	const start = "mapmutcheck run -order="
	_, rest, found := strings.Cut(string(page), start)
	if !found {
		t.Fatal("the page shows no replay")
	}
	line, _, _ := strings.Cut(start+rest, "\n")
	args := strings.Fields(line)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples", "statuses"))); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "MAPMUTCHECK_CACHE=off")
	out, err := cmd.CombinedOutput()
	if want := "+const Void = 3\n    +const Paid = 1\n    +const Overdue = 2\n"; err != nil || !strings.Contains(string(out), want) {
		t.Errorf("%s: got %v and\n%s", line, err, out)
	}
}
