//go:build unix

package forceorder_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestClosedOutput(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	for name, content := range map[string]string{"go.mod": "module m\n", "m.go": "package m\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "withanalyzer", "test")
	cmd.Dir, cmd.Stdout = dir, w
	cmd.Env = append(cmd.Environ(), "TMPDIR="+temp, "MAPMUTCHECK_CACHE=off")
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("got %v, want exit status 2", err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("temporary files were left: %v", left)
	}
}
