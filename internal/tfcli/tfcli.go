// Package tfcli runs the user's terraform or tofu in the current directory, with
// the user's environment. terraform-exec cannot: it passes on no arbitrary
// arguments, and drops TF_WORKSPACE, so it would plan the wrong workspace.
package tfcli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// LockFile is where init records the providers that it chose.
const LockFile = ".terraform.lock.hcl"

// ErrInterrupted is the error once the context is cancelled.
var ErrInterrupted = message.Error("Interrupted.", "Run the command again to start over.")

// A CLI is terraform, tofu or a wrapper around one of them.
type CLI struct{ path string }

// Find returns the chosen program, or else the CLI that the folder is for.
func Find(chosen string) (CLI, error) {
	candidates := []string{"terraform", "tofu"}
	if chosen != "" {
		candidates = []string{chosen}
	} else if FolderDialect() == config.OpenTofu {
		slices.Reverse(candidates)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return CLI{path}, nil
		}
	}
	return CLI{}, message.Error(fmt.Sprintf("Cannot find %s to run.", message.Alternatives(candidates)), "Install it, or give its path with --cli.")
}

// FolderDialect guesses the CLI from the files in the current directory.
func FolderDialect() config.Dialect {
	own, _ := filepath.Glob("*.tofu")
	lock, _ := os.ReadFile(LockFile)
	if bytes.Contains(lock, []byte("registry.opentofu.org")) || len(own) > 0 && !bytes.Contains(lock, []byte("registry.terraform.io")) {
		return config.OpenTofu
	}
	return config.Terraform
}

// Path is the program's absolute path.
func (c CLI) Path() string {
	if absolute, err := filepath.Abs(c.path); err == nil {
		return absolute
	}
	return c.path
}

// Name is what to call the CLI in a message.
func (c CLI) Name() string { return filepath.Base(c.path) }

// Dialect asks the CLI which one it is, since its name may be a wrapper's.
func (c CLI) Dialect(ctx context.Context) config.Dialect {
	switch strings.TrimSuffix(c.Name(), ".exe") {
	case "tofu":
		return config.OpenTofu
	case "terraform":
		if target, err := filepath.EvalSymlinks(c.path); err == nil && filepath.Base(target) == c.Name() {
			return config.Terraform
		}
	}
	var version bytes.Buffer
	_ = c.run(ctx, &version, "version") // A wrapper may not pass that on.
	switch {
	case strings.Contains(version.String(), "OpenTofu v"):
		return config.OpenTofu
	case strings.Contains(version.String(), "Terraform v"):
		return config.Terraform
	default:
		return FolderDialect()
	}
}

// A Failure is a command that the CLI ran and did not finish.
type Failure struct {
	command string
	// Output is what it wrote to standard error.
	Output string
	status int
	cause  error
}

func (f Failure) Error() string {
	return fmt.Sprintf("%s failed (%s).\n\n%s", f.command, f.cause, f.Output)
}

func (c CLI) run(ctx context.Context, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.path, args...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	done := interruptOnce(ctx, cmd)
	err := cmd.Run()
	done()
	switch {
	case ctx.Err() != nil:
		return ErrInterrupted
	case err == nil:
		return nil
	default:
		return Failure{c.Name() + " " + args[0], strings.TrimSpace(stderr.String()), cmd.ProcessState.ExitCode(), err}
	}
}
