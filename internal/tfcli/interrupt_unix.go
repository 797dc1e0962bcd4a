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

// patience is how long a CLI that may have had the terminal's Ctrl-C is left to
// stop by itself.
const patience = 15 * time.Second

// interruptOnce sees to it that the CLI gets exactly one interrupt, on which it
// releases the state lock; on a second it would exit at once. Call done when the
// command has ended.
func interruptOnce(ctx context.Context, cmd *exec.Cmd) (done func()) {
	if !ownsTerminal() {
		// In a process group of its own, it gets no signal but ours.
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
		return func() {}
	}
	// To ask for a code on the terminal it must stay in our group, where it gets
	// Ctrl-C too. A SIGINT sent to us alone looks the same, so that one is passed on
	// late.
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
