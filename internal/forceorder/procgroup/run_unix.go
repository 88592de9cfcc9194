//go:build unix

package procgroup

import (
	"os/exec"
	"syscall"
)

// Run is like cmd.Run for a command made by [exec.CommandContext], but ends the
// command's descendants with it, except those that have left its process group.
func Run(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	defer cmd.Cancel() //nolint:errcheck // it fails if nothing is left to end
	return cmd.Wait()
}
