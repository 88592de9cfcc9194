//go:build unix

package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The signal goes to the command alone, which must then stop its workers.
func TestInterrupt(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	for name, content := range map[string]string{"go.mod": "module m\n", "m.go": "package m\n\nvar Hang int\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	pidFile := filepath.Join(dir, "pid")
	cmd := exec.CommandContext(t.Context(), "mapmutcheck")
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "TMPDIR="+temp, "HANG_FILE="+pidFile, "MAPMUTCHECK_CACHE=off")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}

	worker := 0
	for deadline := time.Now().Add(time.Minute); worker == 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no worker started")
		}
		content, _ := os.ReadFile(pidFile)
		worker, _ = strconv.Atoi(strings.TrimSpace(string(content)))
	}
	// A test that a shell started in the background passes on an ignored SIGINT.
	stop := os.Interrupt
	if signal.Ignored(stop) {
		stop = syscall.SIGTERM
	}
	if err := cmd.Process.Signal(stop); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()

	if status := cmd.ProcessState.ExitCode(); status != 2 || stderr.String() != "mapmutcheck: interrupted\n" {
		t.Errorf("exit status %d, standard error %q", status, stderr.String())
	}
	if err := syscall.Kill(worker, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the worker is still there: %v", err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("temporary files were left: %v", left)
	}
}
