//go:build !unix

package procgroup

import "os/exec"

// Run is cmd.Run on a system without process groups.
func Run(cmd *exec.Cmd) error { return cmd.Run() }
