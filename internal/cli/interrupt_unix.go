//go:build unix

package cli

import (
	"os"
	"os/exec"
	"syscall"
)

// interruptOnce sees to it that the CLI gets exactly one interrupt, on which it
// releases the state lock; on a second it would exit at once. In a process
// group of its own it misses the terminal's Ctrl-C, and gets only ours.
func interruptOnce(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
}
