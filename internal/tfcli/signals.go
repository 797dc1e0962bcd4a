package tfcli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// ErrCtrlC is the cause of a context that SIGINT cancelled.
var ErrCtrlC = errors.New("Ctrl-C")

// UntilSignalled returns a context that ends when the process is asked to stop.
func UntilSignalled() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		if <-signals == os.Interrupt {
			cancel(ErrCtrlC)
		}
		cancel(nil)
	}()
	return ctx
}

// Interruptible runs work that does no I/O, and gives up on it as soon as the
// context ends.
func Interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		result T
		err    error
	}
	finished := make(chan outcome, 1)
	go func() {
		result, err := work()
		finished <- outcome{result, err}
	}()
	select {
	case o := <-finished:
		if ctx.Err() == nil {
			return o.result, o.err
		}
	case <-ctx.Done():
	}
	var nothing T
	return nothing, ErrInterrupted
}
