//go:build unix

package tfcli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// patience is how long to wait for a CLI that may already have had the terminal's
// Ctrl-C, before interrupting it.
const patience = 15 * time.Second

// interruptOnce makes sure that the CLI gets exactly one interrupt. On the first it
// releases the state lock, and on a second it would exit at once. Call done when the
// command has ended.
func interruptOnce(ctx context.Context, cmd *exec.Cmd) (done func()) {
	if !ownsTerminal() {
		// In a process group of its own, it gets no signal but ours.
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
		return func() {}
	}
	// To prompt on the terminal, as for an MFA code, the CLI must stay in our process
	// group, where Ctrl-C reaches it directly. A SIGINT sent only to us looks the same,
	// so it is passed on only if the CLI has not stopped after a while.
	ended := make(chan struct{})
	cmd.Cancel = func() error {
		if !errors.Is(context.Cause(ctx), ErrCtrlC) {
			return cmd.Process.Signal(os.Interrupt)
		}
		go func() {
			select {
			case <-ended:
			case <-time.After(patience):
				_ = cmd.Process.Signal(os.Interrupt) // It may have just ended.
			}
		}()
		return nil
	}
	return func() { close(ended) }
}

// ownsTerminal reports whether this process is in a terminal's foreground.
func ownsTerminal() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	foreground, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && foreground == syscall.Getpgrp()
}
