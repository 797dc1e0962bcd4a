package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/fix"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/paths"
	"github.com/keyedtf/terraform-provider-keyed/internal/stack"
)

func newFixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix [FOLDER...] [flags] [-- PLAN_ARGS...]",
		Short: "Rewrite blocks that count over a list, move their state, and prove it",
		Long: `Rewrite every block whose instances stand for a list's items, in some root
modules and the local modules that they call, so that editing one item changes
only that item. With no FOLDER, the root is the current one.

fix writes the moved blocks too, and plans before and after to prove that no
object and no output changes. A family that fails the proof is left as it was.
It never applies. Exits with 2 if some blocks were left.`,
		Example: `  ` + program + ` fix --dry-run
  ` + program + ` fix -- -var-file=prod.tfvars
  ` + program + ` fix envs/dev envs/prod
  ` + program + ` fix --no-plan    # in a shared module`,
	}
	keys := &choice{name: "auto", choices: []string{"auto", "names", "numbers"}, kind: "KIND"}
	f, output, cli := fix.Fix{}, addFormat(cmd), ""
	addProgram(cmd, &cli)
	keys.addTo(cmd, "keys", "names, numbers, or auto for names where they are safe")
	flags := cmd.Flags()
	flags.Func("key",
		"the attributes that identify the items of one block's family, as `ADDRESS=PATH[,PATH]`; may be repeated", func(
			text string,
		) error {
			given, err := fix.ParseKeyPaths(text)
			f.KeyPaths = append(f.KeyPaths, given)
			return err
		})
	flags.StringArrayVar(&f.Pools, "pool", nil,
		"a `LIST` that the items pick from in turn, such as var.zones; may be repeated")
	flags.Var((*addresses)(&f.Only), "only", "convert just this block's family, or its fleet; may be repeated")
	plain := flags.Bool("plain", false, "use names through a for expression, and no provider")
	flags.BoolVar(&f.NoPlan, "no-plan", false, "for a module with no state: use numbers, and only validate")
	flags.IntVar(&f.UpTo, "up-to", 0,
		"cover `N` indexes with moved blocks, for numbers (default: those in the states, or else 8 to 32)")
	flags.StringVar(&f.Out, "out", "moved.tf",
		"the name of the `FILE` for the moves; a .tf.json file takes one line for each block")
	flags.BoolVar(&f.DryRun, "dry-run", false, "print a diff, and leave everything as it was")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if f.Stacks = stacksFor(cmd, cli, args); keys.name != "auto" {
			f.Keys = decision.Scheme(keys.name)
		}
		if err := settleFixFlags(&f, *plain, flags.Changed("up-to")); err != nil {
			return err
		}
		result, err := f.Run(cmd.Context())
		if err != nil {
			return err
		}
		if f.DryRun {
			if err := output.printPayload(cmd, result.Diff); err != nil {
				return err
			}
		}
		return output.print(cmd, result, result.Clean, func(p *page) { p.fix(result) })
	}
	return cmd
}

// stacksFor returns a stack for each folder before the --. With several, progress is shown
// even in a log.
func stacksFor(cmd *cobra.Command, program string, args []string) (stacks []stack.Stack) {
	folders, forPlan := args, []string(nil)
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		folders, forPlan = args[:dash], args[dash:]
	}
	for _, folder := range folders {
		// What is no folder may be a variable that was meant for plan.
		if _, err := os.Stat(folder); err != nil {
			folder = withoutValue(folder)
		}
		s := stackAt(cmd, paths.Short(folder), program, forPlan)
		if len(folders) > 1 {
			s.Progress = func(task string) { s.Notice(s.Dir + ": " + task + "...") }
		}
		if !slices.ContainsFunc(stacks, func(other stack.Stack) bool { return other.Dir == s.Dir }) {
			stacks = append(stacks, s)
		}
	}
	if stacks == nil {
		return []stack.Stack{stackAt(cmd, ".", program, forPlan)}
	}
	return stacks
}

// mostIndexes bounds --up-to. That many moved blocks add minutes to every plan.
const mostIndexes = 5000

func settleFixFlags(f *fix.Fix, plain, hasUpTo bool) error {
	wantsNames := f.Keys == decision.Names || plain
	switch {
	case hasUpTo && (f.UpTo < 1 || f.UpTo > mostIndexes):
		return message.Error(fmt.Sprintf("--up-to is %d.", f.UpTo),
			"Give a number from 1 to "+message.Number(mostIndexes)+".")
	case wantsNames && f.NoPlan:
		return message.Error("Names come from a plan, and --no-plan makes none.",
			"Leave out --no-plan, or leave out --keys names and --plain.")
	case wantsNames && f.Keys == decision.Numbers:
		return message.Error("--plain is for names, not for --keys numbers.", "Leave out one or the other.")
	case f.NoPlan && len(f.Stacks[0].Args) > 0:
		return message.Error("The arguments after -- are for plan, which does not run with --no-plan.",
			"Leave out one or the other.")
	case filepath.Base(f.Out) != f.Out || !config.Terraform.Reads(f.Out, nil) || (&config.File{Path: f.Out}).IsOverride():
		return message.Error("--out is "+message.Quote(f.Out)+".",
			"Give a name such as moved.tf or moved.tf.json, with no folder: each module gets its own moves.")
	case plain:
		f.Keys = decision.Plain
	}
	return nil
}
