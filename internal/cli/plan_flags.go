package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
	"github.com/keyedtf/terraform-provider-keyed/internal/stack"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// addPlanner adds --cli and the arguments after --.
func addPlanner(cmd *cobra.Command) *migrate.Planner {
	p := &migrate.Planner{}
	addProgram(cmd, &p.Program)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		p.Stack, p.Stdin = stackAt(cmd, ".", p.Program, args), cmd.InOrStdin()
		_, forPlanOnly := tfcli.SplitVariables(args)
		switch {
		case len(args) > 0 && cmd.ArgsLenAtDash() != 0:
			return message.Error(fmt.Sprintf("Unexpected argument %s.", message.Quote(withoutValue(args[0]))),
				"Give a plan with --plan, and arguments for plan after --.")
		case len(forPlanOnly) > 0 && !p.PlansItself():
			return message.Error("The arguments after -- are for plan, which does not run with --plan.",
				"Leave them out. Only -var and -var-file apply to a saved plan.")
		case p.PlansItself() && cmd.Flags().Changed("plan"):
			return message.Error("--plan is empty.", "Give a file, or - for standard input.")
		}
		return nil
	}
	return p
}

func addProgram(cmd *cobra.Command, program *string) {
	cmd.Flags().StringVar(program, "cli", "",
		"the `PATH` of terraform, tofu or terragrunt (default: terraform or tofu, whichever is installed)")
}

func stackAt(cmd *cobra.Command, dir, program string, args []string) stack.Stack {
	s := stack.At(dir, program, args)
	s.Progress = func(task string) { showProgress(cmd.ErrOrStderr(), task) }
	s.Notice = func(text string) { fmt.Fprintln(cmd.ErrOrStderr(), message.Visible(text)) }
	return s
}

// withoutValue cuts an argument at "=", after which there may be a secret.
func withoutValue(argument string) string {
	if name, _, hasValue := strings.Cut(argument, "="); hasValue {
		return name + "=..."
	}
	return argument
}

// addPlanFile adds --plan.
func addPlanFile(cmd *cobra.Command, p *migrate.Planner) *migrate.Planner {
	cmd.Flags().StringVar(&p.File, "plan", "",
		"read `FILE` instead of planning: show -json output, a saved plan, or - for standard input")
	return p
}

// addresses is the value of a flag that takes an address and may be repeated.
type addresses []address.Address

func (a *addresses) String() string { return "" }

func (a *addresses) Type() string { return "ADDRESS" }

func (a *addresses) Set(text string) error {
	parsed, err := address.Parse(text)
	if err != nil {
		return fmt.Errorf("it %w. Put it in single quotes, so that the shell keeps the double quotes around a key", err)
	}
	*a = append(*a, parsed)
	return nil
}

func addAllow(cmd *cobra.Command, allowed *[]address.Address) {
	cmd.Flags().Var((*addresses)(allowed), "allow",
		"accept the findings on an instance, resource or module; may be repeated")
}
