//go:build !unix

package tfcli

import (
	"context"
	"os/exec"
)

// interruptOnce leaves the CLI to the console's Ctrl-C, on which it releases
// the state lock. The default would kill it.
func interruptOnce(_ context.Context, cmd *exec.Cmd) (done func()) {
	cmd.Cancel = nil
	return func() {}
}
