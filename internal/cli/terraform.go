package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

var errInterrupted = message.Error("Interrupted.", "Run the command again to start over.")

// terraform runs the user's CLI in the current directory, with the user's
// environment. terraform-exec cannot: it passes on no arbitrary arguments, and
// drops TF_WORKSPACE, so it would plan the wrong workspace.
type terraform struct{ path string }

func findTerraform(chosen string) (terraform, error) {
	candidates := []string{"terraform", "tofu"}
	if chosen != "" {
		candidates = []string{chosen}
	} else if usesOpenTofu() {
		slices.Reverse(candidates)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return terraform{path}, nil
		}
	}
	return terraform{}, message.Error(fmt.Sprintf("Cannot find %s to run.", message.Alternatives(candidates)),
		"Give its path with --cli, or pass a plan's JSON with --plan.")
}

func usesOpenTofu() bool {
	own, _ := filepath.Glob("*.tofu")
	lock, _ := os.ReadFile(".terraform.lock.hcl")
	return len(own) > 0 || bytes.Contains(lock, []byte("registry.opentofu.org"))
}

// plan makes a plan and reads it.
func (t terraform) plan(ctx context.Context, args []string) (*migrate.Plan, error) {
	return t.withPlanFile(ctx, func(file string) error {
		return t.run(ctx, io.Discard, slices.Concat([]string{"plan", "-input=false", "-no-color"}, args, []string{"-out=" + file})...)
	})
}

// withPlanFile reads the saved plan that fill writes. A plan holds secrets, so
// it is kept in a folder that only the user can open, and always removed.
func (t terraform) withPlanFile(ctx context.Context, fill func(file string) error) (plan *migrate.Plan, err error) {
	dir, err := os.MkdirTemp("", "keyed-plan-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	file := filepath.Join(dir, "tfplan")
	if err := fill(file); err != nil {
		return nil, err
	}
	return t.show(ctx, file)
}

// show reads a saved plan.
func (t terraform) show(ctx context.Context, file string) (*migrate.Plan, error) {
	shown, pipe := io.Pipe()
	finished := make(chan error, 1)
	go func() {
		finished <- t.run(ctx, pipe, "show", "-json", "-no-color", file)
		pipe.Close()
	}()
	plan, readErr := migrate.Read(shown)
	shown.Close()
	// A plan that could not be read has also broken the CLI's pipe, so the CLI is
	// to blame only if it had something to say.
	runErr := <-finished
	if failure, ok := errors.AsType[cliFailure](runErr); ok && failure.output != "" || errors.Is(runErr, errInterrupted) || readErr == nil {
		return plan, runErr
	}
	return nil, fmt.Errorf("Cannot use the plan that %s showed. %w", filepath.Base(t.path), readErr)
}

type cliFailure struct {
	command, output string
	cause           error
}

func (f cliFailure) Error() string {
	return fmt.Sprintf("%s failed (%s).\n\n%s", f.command, f.cause, f.output)
}

func (t terraform) run(ctx context.Context, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, t.path, args...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	interruptOnce(cmd)
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return errInterrupted
	case err == nil, cmd.ProcessState.ExitCode() == 2 && slices.Contains(args, "-detailed-exitcode"):
		return nil
	default:
		return cliFailure{filepath.Base(t.path) + " " + args[0], strings.TrimSpace(stderr.String()), err}
	}
}
