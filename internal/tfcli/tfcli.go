// Package tfcli runs the user's terraform or tofu with
// the user's environment. terraform-exec cannot: it passes on no arbitrary
// arguments, and drops TF_WORKSPACE, so it would plan the wrong workspace.
package tfcli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// ErrInterrupted is the error once the context is cancelled.
var ErrInterrupted = message.Error("Interrupted.", "Run the command again to start over.")

// A CLI is terraform, tofu or a wrapper around one of them, and where it runs.
type CLI struct {
	// Path is absolute. If the program was not found, Missing says so.
	Path    string
	Missing error
	// Dir is the root module's folder, and Workspace the one that is selected there.
	Dir, Workspace string
	// Args are for plan.
	Args []string

	// environment is added to the user's.
	environment []string
}

// With returns the CLI with a variable added to its environment, as NAME=VALUE.
func (c CLI) With(variable string) CLI {
	c.environment = append(slices.Clip(c.environment), variable)
	return c
}

// In returns the CLI for another workspace.
func (c CLI) In(workspace string) CLI {
	c.Workspace = workspace
	return c.With("TF_WORKSPACE=" + workspace)
}

// Find returns the first of the programs that is installed.
func Find(programs []string) CLI {
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			path, err = filepath.Abs(path)
			return CLI{Path: path, Missing: err}
		}
	}
	return CLI{
		Missing: message.Error("Cannot find "+message.Alternatives(programs)+" to run.",
			"Install it, or give its path with --cli."),
	}
}

// Name is what to call the CLI in a message.
func (c CLI) Name() string { return filepath.Base(c.Path) }

// Identify asks the CLI which one it is, since its name may be a wrapper's.
func (c CLI) Identify(ctx context.Context) (_ config.Dialect, known bool) {
	switch strings.TrimSuffix(c.Name(), ".exe") {
	case "tofu":
		return config.OpenTofu, true
	case "terraform":
		if target, err := filepath.EvalSymlinks(c.Path); err == nil && filepath.Base(target) == c.Name() {
			return config.Terraform, true
		}
	}
	var version bytes.Buffer
	command := []string{"version"}
	if c.IsTerragrunt() {
		command = []string{"run", "--no-auto-init", "--", "version"}
	}
	_ = c.run(ctx, &version, command...) // A wrapper may not pass that on.
	if strings.Contains(version.String(), "OpenTofu v") {
		return config.OpenTofu, true
	}
	return config.Terraform, strings.Contains(version.String(), "Terraform v")
}

// A failure is a command that the CLI ran and did not finish.
type failure struct {
	command string
	// output is what it wrote to standard error.
	output string
	status int
	cause  error
}

// ErrFailed matches every command that the CLI ran and did not finish, under errors.Is.
// The others match some of those, by what the CLI printed.
var (
	ErrFailed         = symptom("")
	ErrNotInitialised = symptom(`(?i)run(ning)?:?\s+"?(terraform|tofu)\s+init`)
	errNoSavedPlans   = symptom("Saving a generated plan is currently not supported")
	// ErrUnknownRepetition is for a count or for_each that cannot be used.
	ErrUnknownRepetition = symptom("Invalid (count|for_each) argument")
	errTiedToVCS         = symptom(`(?is)not\s+allowed\s+for\s+workspaces\s+with\s+a\s+VCS\s+connection`)
	errNoWorkspaces      = symptom("not supported")
	errUnknownFlag       = symptom("flag provided but not defined")
)

// A symptom is a pattern in a failure's output.
type symptom string

func (s symptom) Error() string { return string(s) }

func (f failure) Is(target error) bool {
	s, ok := target.(symptom)
	return ok && regexp.MustCompile(string(s)).MatchString(f.output)
}

func (f failure) Error() string {
	return fmt.Sprintf("%s failed (%s).\n\n%s", f.command, f.cause, f.output)
}

// Summary returns the first line of the first error that a failed command printed.
func Summary(err error) string {
	f, _ := errors.AsType[failure](err)
	_, rest, found := strings.Cut(f.output, "Error: ")
	if !found {
		rest = cmp.Or(f.output, err.Error())
	}
	summary, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(summary)
}

func (c CLI) run(ctx context.Context, stdout io.Writer, args ...string) error {
	if c.Missing != nil {
		return c.Missing
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, stdout, &stderr
	if cmd.Env = append(cmd.Environ(), c.environment...); c.IsTerragrunt() {
		cmd.Env = append(cmd.Env, "TG_TF_FORWARD_STDOUT=true") // Or it would log the output.
	}
	done := interruptOnce(ctx, cmd)
	err := cmd.Run()
	done()
	switch {
	case ctx.Err() != nil:
		return ErrInterrupted
	case err == nil:
		return nil
	default:
		return failure{c.Name() + " " + args[0], strings.TrimSpace(stderr.String()), cmd.ProcessState.ExitCode(), err}
	}
}
