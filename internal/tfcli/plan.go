package tfcli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

const downloadThePlan = "Download a run's plan as JSON, and give it to check or migrate with --plan. " +
	"For fix, use --no-plan."

// Plan makes a plan and reads it.
func (c CLI) Plan(ctx context.Context, moreArgs []string) (*plan.Plan, error) {
	return c.withPlanFile(ctx, func(file string) error {
		// Under -json, which may come from the environment, errors would go to standard output.
		err := c.run(ctx, io.Discard, slices.Concat([]string{"plan", "-input=false", "-no-color"},
			c.Args, moreArgs, []string{"-json=false", "-out=" + file})...)
		if errors.Is(err, errNoSavedPlans) {
			return message.Error("This backend plans remotely, and cannot save a plan here.", downloadThePlan)
		}
		if errors.Is(err, errTiedToVCS) {
			return message.Error(
				"HCP Terraform does not save a plan from the CLI for a workspace that is connected to a repository.",
				downloadThePlan)
		}
		// With -detailed-exitcode, which may come from the environment, 2 is success.
		if f, failed := errors.AsType[failure](err); failed && f.status == 2 {
			if _, missing := os.Stat(file); missing == nil {
				return nil
			}
		}
		return err
	})
}

// Show reads a saved plan. Args may hold the variables that it was made with.
func (c CLI) Show(ctx context.Context, saved io.Reader) (*plan.Plan, error) {
	return c.withPlanFile(ctx, func(file string) error {
		content, err := io.ReadAll(io.LimitReader(saved, limit.PlanBytes))
		if err != nil {
			return err
		}
		return os.WriteFile(file, content, 0o600)
	})
}

// withPlanFile reads the saved plan that fill writes. A plan holds secrets, so
// it is kept in a folder that only the user can open, and always removed.
func (c CLI) withPlanFile(ctx context.Context, fill func(file string) error) (p *plan.Plan, err error) {
	dir, err := os.MkdirTemp("", "keyed-plan-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	file := filepath.Join(dir, "tfplan")
	if err := fill(file); err != nil {
		return nil, err
	}
	err = c.withVariables(func(variables []string) (err error) {
		p, err = c.show(ctx, file, variables)
		return err
	})
	return p, err
}

// withVariables runs a command other than plan. It needs the plan's variables if
// they decide a module's source or hold a passphrase, but older CLIs reject those
// flags. So they are given only after a failure without them.
func (c CLI) withVariables(run func(variables []string) error) error {
	variables, err := c.variables(), run(nil)
	if !errors.Is(err, ErrFailed) || len(variables) == 0 {
		return err
	}
	second := run(variables)
	if errors.Is(second, errUnknownFlag) {
		return err
	}
	return second
}

func (c CLI) variables() []string {
	fromEnvironment, _ := shellwords.Parse(os.Getenv("TF_CLI_ARGS_plan")) // The CLI reports a malformed one.
	variables, _ := SplitVariables(slices.Concat(fromEnvironment, c.Args))
	return variables
}

// VariablesForState returns the plan's variables if the state commands need them, as they do
// for a passphrase.
func (c CLI) VariablesForState(ctx context.Context) (needed []string) {
	if len(c.variables()) == 0 {
		return nil
	}
	err := c.withVariables(func(variables []string) error {
		needed = variables
		return c.run(ctx, io.Discard, append([]string{"state", "pull"}, variables...)...)
	})
	if err != nil {
		return nil
	}
	return needed
}

// SplitVariables separates -var and -var-file from the other arguments for plan.
func SplitVariables(args []string) (variables, others []string) {
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		switch {
		case !slices.Contains([]string{"-var", "--var", "-var-file", "--var-file"}, name):
			others = append(others, args[i])
		case hasValue || i+1 == len(args):
			variables = append(variables, args[i])
		default:
			variables = append(variables, args[i], args[i+1])
			i++
		}
	}
	return variables, others
}

func (c CLI) show(ctx context.Context, file string, variables []string) (*plan.Plan, error) {
	shown, pipe := io.Pipe()
	finished := make(chan error, 1)
	go func() {
		finished <- c.run(ctx, pipe, slices.Concat([]string{"show", "-json", "-no-color"}, variables, []string{file})...)
		pipe.Close()
	}()
	p, readErr := plan.Read(shown)
	shown.Close()
	// Failing to read the plan also breaks the CLI's pipe, so the CLI's own failure is
	// the cause only if it printed an error.
	runErr := <-finished
	if f, ok := errors.AsType[failure](runErr); ok && f.output != "" ||
		errors.Is(runErr, ErrInterrupted) || readErr == nil {
		return p, runErr
	}
	return nil, fmt.Errorf("Cannot use the plan that %s showed. %w", c.Name(), readErr)
}
