//go:build !unix

package cli

import "os/exec"

// interruptOnce leaves the CLI to the console's Ctrl-C, on which it releases
// the state lock. The default would kill it.
func interruptOnce(cmd *exec.Cmd) { cmd.Cancel = nil }
